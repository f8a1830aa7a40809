package dev.tvec.engine.resolve;

import dev.tvec.engine.plan.Runner;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.frontend.trace.Template;
import dev.tvec.ir.AwaitsValues.Recurrence;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Updates;
import dev.tvec.llo.step.RecurrenceKernels;
import dev.tvec.mm.Storage;
import dev.tvec.vip.Launcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A recurrence with its kernels. Its inputs are the operands before its captures, and the captures
 * that change.
 */
final class RecurrenceRoutine implements Routine {
  private final Values values;
  private final Spares spares;
  private final Recurrence recurrence;
  private final List<Node> given;
  private final boolean[] spent;
  private final int width;
  private final int streams;
  private final Sequences.Kernels kernels;

  /** {@code given} are the parameters of {@code trace} among the captures of the step. */
  RecurrenceRoutine(
      Values values,
      Spares spares,
      Recurrence recurrence,
      Trace trace,
      Template step,
      List<Node> operands,
      List<Node> given,
      boolean[] spent) {
    this.values = values;
    this.spares = spares;
    this.recurrence = recurrence;
    this.given = given;
    this.spent = spent;
    this.width = recurrence.results().size();
    this.streams = recurrence.step().parameters() - width;
    List<Node> leaves =
        operands.subList(0, width + streams).stream()
            .map(node -> Graphs.parameter(trace, node.type(), Dims.SCALAR))
            .toList();
    values.evaluate(
        step.captured().stream()
            .filter(
                node ->
                    node.traces().isEmpty()
                        && !(Updates.elementsOf(node).form().operation()
                            instanceof Operation.Stored))
            .toList());
    this.kernels =
        new Sequences.Kernels(
            new RecurrenceKernels(
                leaves.subList(0, width), leaves.subList(width, leaves.size()), step.apply(leaves)),
            values.resources().kernels());
  }

  @Override
  public void run(Storage[] inputs, Storage[] outputs) {
    values.resources().kernelsRun().increment();
    List<Storage> copies = new ArrayList<>();
    UnaryOperator<Storage> inArray =
        storage -> {
          if (storage.fillsArray()) {
            return storage;
          }
          copies.add(spares.copyOf(storage));
          return copies.getLast();
        };
    List<Storage> all = Arrays.stream(inputs).map(inArray).toList();
    Map<Node, Storage> tables = new HashMap<>();
    for (Node node : kernels.arrays()) {
      tables.put(
          node,
          given.contains(node)
              ? all.get(all.size() - given.size() + given.indexOf(node))
              : inArray.apply(Runner.storageOf(node)));
    }
    Arrays.setAll(
        outputs,
        i ->
            spares.take(
                recurrence.results().get(i).type(), recurrence.results().get(i).dims().length()));
    Sequences data =
        new Sequences(
            recurrence,
            kernels,
            tables,
            all.subList(0, width),
            all.subList(width, width + streams),
            List.of(outputs));
    new Speculation(
            values.resources(),
            data,
            recurrence.segmented() ? (long[]) all.get(width + streams).array() : null)
        .run();
    copies.forEach(spares::give);
    spares.give(inputs, spent, 0);
  }

  @Override
  public String explain() {
    long sequences = recurrence.outer() * recurrence.inner();
    return "recur runs in 1 kernel over "
        + (recurrence.segmented()
            ? "the segments of " + recurrence.length() + " elements"
            : sequences + " x " + recurrence.length() + " steps")
        + ", with sequences or guessed chunks in its lanes\n  slower: it stores its inputs and its results whole\n";
  }

  @Override
  public List<Launcher> kernels() {
    return kernels.all();
  }
}
