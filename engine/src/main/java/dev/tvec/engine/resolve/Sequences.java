package dev.tvec.engine.resolve;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.AwaitsValues.Recurrence;
import dev.tvec.ir.Node;
import dev.tvec.llo.step.RecurrenceKernels;
import dev.tvec.llo.step.StepKernel;
import dev.tvec.mm.Storage;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.Launcher;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The data of one run of a recurrence. Sequence {@code q} is column {@code q % inner} of plane
 * {@code q / inner}.
 *
 * @param tables the arrays that the step reads
 * @param initial each has one element, or one for each sequence
 */
record Sequences(
    Recurrence shape,
    Kernels kernels,
    Map<Node, Storage> tables,
    List<Storage> initial,
    List<Storage> inputs,
    List<Storage> results) {
  /** The three kernels, each written when it is first wanted. Thread-safe. */
  static final class Kernels {
    enum Which {
      IN_LANES,
      ALONE,
      VERIFYING
    }

    private record Linked(StepKernel step, Launcher launcher) {}

    private final RecurrenceKernels writer;
    private final Function<Kernel, Launcher> link;
    private final Map<Which, Linked> known = new EnumMap<>(Which.class);

    Kernels(RecurrenceKernels writer, Function<Kernel, Launcher> link) {
      this.writer = writer;
      this.link = link;
    }

    private synchronized Linked get(Which which) {
      return known.computeIfAbsent(
          which,
          _ -> {
            StepKernel step =
                which == Which.IN_LANES ? writer.inLanes() : writer.alone(which == Which.VERIFYING);
            return new Linked(step, link.apply(step.kernel()));
          });
    }

    List<Launcher> all() {
      return Arrays.stream(Which.values()).map(which -> get(which).launcher()).toList();
    }

    /** What any of them reads besides the inputs. */
    List<Node> arrays() {
      return get(Which.ALONE).step().arrays();
    }
  }

  long count() {
    return shape.outer() * shape.inner();
  }

  /** Where a step of a sequence lies. */
  long position(long sequence, long step) {
    return (sequence / shape.inner() * shape.length() + step) * shape.inner()
        + sequence % shape.inner();
  }

  /** New calls of a kernel, on the arrays of these inputs, results and state. */
  StepCalls calls(Kernels.Which which, List<Storage> own) {
    Kernels.Linked kernel = kernels.get(which);
    StepCalls calls = new StepCalls(kernel.step(), kernel.launcher());
    calls.bind(node -> requireNonNull(tables.get(node)));
    for (int i = 0; i < own.size(); i++) {
      calls.buffers[1 + i] = requireNonNull(own.get(i).array());
    }
    return calls;
  }
}
