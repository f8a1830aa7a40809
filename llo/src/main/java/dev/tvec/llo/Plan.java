package dev.tvec.llo;

import dev.tvec.hlo.Fusion;
import dev.tvec.hlo.Stage;
import dev.tvec.ir.Dump;
import dev.tvec.ir.Graph;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Term;
import dev.tvec.llo.Stream.Role;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** All that follows from a graph's structure. It holds no lengths and nothing of a user's. */
public record Plan(Fusion fusion, List<Phase> phases) {
  /** The low-level pipeline. */
  public static Plan lower(Fusion fusion, Dump dump) {
    List<Phase> phases = new ArrayList<>();
    for (Stage stage : fusion.stages()) {
      phases.add(lower(fusion, stage));
    }
    Plan plan = new Plan(fusion, phases);
    if (dump.wants("llo")) {
      dump.write("llo", "the plan", PlanPrinter.text(plan));
    }
    return plan;
  }

  private static Phase lower(Fusion fusion, Stage stage) {
    Graph graph = fusion.graph();
    List<Term> fed = new ArrayList<>();
    Set<Integer> readWhole = new LinkedHashSet<>();
    List<Integer> written = new ArrayList<>();
    Term keys = null;
    for (Term consumer : stage.consumers()) {
      boolean folds = consumer.kind() == Kind.REDUCE || consumer.kind() == Kind.SCAN;
      boolean permutes = consumer.kind() == Kind.PACK || consumer.kind() == Kind.SCATTER;
      int results = folds ? consumer.collective().combiner().width() : 1;
      int streamed = folds ? results : permutes ? 2 : 0;
      for (int i = 0; i < consumer.arity(); i++) {
        Term operand = graph.operand(consumer, i);
        if (i < streamed) {
          fed.add(operand);
        } else if (folds
            && i == consumer.arity() - 1
            && consumer.collective().scope() instanceof Scope.Keys) {
          keys = operand;
        } else if (!permutes && !(folds && operand.kind() == Kind.CONSTANT)) {
          readWhole.add(fusion.bufferOf(operand));
        }
      }
      for (int i = 0; i < results; i++) {
        written.add(fusion.bufferOf(consumer) + i);
      }
    }
    if (keys != null) {
      fed.add(keys);
    }
    Expand expansion = new Expand(fusion, stage);
    List<Item> items = expansion.run(fed);
    Region region = Partition.run(items, expansion.streams());
    boolean irregular =
        stage.kind() == Kind.REDUCE
            && fed.size() <= Producer.MOST_PORTS
            && (keys != null
                || stage.consumers().getFirst().collective().scope() instanceof Scope.Segments);
    List<Stream> ports = new ArrayList<>();
    for (Stream stream : region.streams()) {
      if (stream.role() == Role.PORT) {
        ports.add(stream);
      } else if (stream.role() == Role.OUTPUT) {
        written.add(stream.buffer());
      } else if (stream.role() == Role.SEGMENT_IDS) {
        readWhole.add(stream.buffer());
      }
    }
    addGatherSources(region.steps(), readWhole);
    return new Phase(
        stage,
        region,
        ports,
        irregular ? Producer.of(items) : null,
        List.copyOf(readWhole),
        written);
  }

  private static void addGatherSources(List<Step> steps, Set<Integer> buffers) {
    for (Step step : steps) {
      if (step instanceof Step.Gather gather) {
        buffers.add(gather.buffer());
      } else if (step instanceof Step.Loop loop) {
        addGatherSources(loop.body(), buffers);
      }
    }
  }
}
