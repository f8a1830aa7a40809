package dev.tvec.engine.stream;

import dev.tvec.engine.plan.ReusablePlan;
import dev.tvec.engine.resolve.Values;
import dev.tvec.engine.run.Program;
import dev.tvec.ir.Node;
import dev.tvec.ir.Walk;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The work on streamed vectors of one length, from sources or packs to drains, as one plan. */
final class Piecework {
  /** A power of two of the engine's blocks, small enough to stay in cache. */
  static final int PIECE = Program.BLOCK << 5;

  private final Values values;
  private final List<Node> inputs;
  private final Walk work;
  private final List<Drain> drains;
  private final List<Storage> buffers = new ArrayList<>();

  /** What each scan has reached, in the order of {@link PieceGraph#carried}. */
  private final List<Storage> carries = new ArrayList<>();

  private @Nullable PiecePlan whole;
  private long offset;

  /** Its outputs are the carries and then each drain's, which end at {@code ends}. */
  private record PiecePlan(ReusablePlan reusable, List<Storage> outputs, List<Integer> ends) {}

  /** Refuses work that cannot be done piece by piece, before anything is read. */
  Piecework(Values values, List<Node> inputs, Walk work, List<Drain> drains) {
    this.values = values;
    this.inputs = inputs;
    this.work = work;
    this.drains = drains;
    for (Node start : PieceGraph.probe(inputs, work).starts) {
      carries.add(Keeping.copyOf(values.storageOf(start)));
    }
    for (Node input : inputs) {
      buffers.add(Storage.allocate(input.type(), PIECE));
    }
  }

  List<Node> inputs() {
    return inputs;
  }

  /** Where the next piece of that input goes. */
  Storage buffer(int input) {
    return buffers.get(input);
  }

  /** Runs on the first {@code count} elements of the buffers: a whole piece, unless it is last. */
  void run(int count) {
    values.resources().workers().poll();
    PiecePlan plan = count == PIECE && whole != null ? whole : plan(count);
    whole = plan;
    List<Storage> arguments = new ArrayList<>();
    arguments.add(Storage.ofArray(ElementType.I64, new long[] {offset}));
    for (Storage buffer : buffers) {
      arguments.add(Storage.ofArray(buffer.type(), Objects.requireNonNull(buffer.array()), count));
    }
    arguments.addAll(carries);
    plan.reusable.run(
        arguments.toArray(new Storage[0]), plan.outputs.toArray(new Storage[0]), offset);
    for (int i = 0; i < carries.size(); i++) {
      carries.get(i).set(0, plan.outputs.get(i).get(0));
    }
    for (int i = 0; i < drains.size(); i++) {
      drains.get(i).accept(plan.outputs.subList(plan.ends.get(i), plan.ends.get(i + 1)), count);
    }
    offset += count;
  }

  /** Runs on the last elements, and delivers the results. */
  void finish(int count) {
    if (count > 0 || offset == 0) {
      run(count);
    }
    drains.forEach(Drain::finish);
  }

  private PiecePlan plan(int count) {
    PieceGraph graph = PieceGraph.of(inputs, work, count);
    List<Node> results = new ArrayList<>(graph.carried);
    List<Integer> ends = new ArrayList<>(List.of(results.size()));
    for (Drain drain : drains) {
      results.addAll(drain.outputs(drain.operands().stream().map(graph::piece).toList()));
      ends.add(results.size());
    }
    List<Storage> outputs = new ArrayList<>();
    for (Node result : results) {
      outputs.add(Storage.allocate(result.type(), result.dims().length()));
    }
    return new PiecePlan(
        Objects.requireNonNull(values.prepare(graph.parameters, results)), outputs, ends);
  }
}
