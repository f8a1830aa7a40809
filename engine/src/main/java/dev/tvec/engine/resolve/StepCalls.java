package dev.tvec.engine.resolve;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.llo.step.StepKernel;
import dev.tvec.mm.Storage;
import dev.tvec.spi.Instruction.Check;
import dev.tvec.vip.Launcher;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arguments of one thread's calls of a {@link StepKernel}, and the faults that they report. */
final class StepCalls {
  /** A fault, with the round or the position at which it was found. */
  record Found(long round, Form form, long value) {}

  final Object[] buffers;
  final long[] scalars;
  private final StepKernel step;
  final Launcher launcher;
  private final long[] report;

  StepCalls(StepKernel step, Launcher launcher) {
    this.step = step;
    this.launcher = launcher;
    this.buffers = new Object[step.kernel().buffers().size()];
    this.scalars = new long[step.kernel().parameters().size()];
    this.report = new long[step.checks().size() * Check.WORDS];
    Arrays.fill(report, Long.MAX_VALUE);
    buffers[0] = report;
    for (int i = 0, first = scalars.length - step.constants().size();
        i < step.constants().size();
        i++) {
      scalars[first + i] = step.constants().get(i);
    }
  }

  /**
   * Whether all that a kernel would read, and these values besides, lie in arrays of their own
   * lengths.
   */
  static boolean suits(StepKernel step, List<Node> state, List<Node> given) {
    return Stream.of(step.arrays(), state, given)
        .flatMap(List::stream)
        .allMatch(
            node ->
                node.form().operation() instanceof Stored stored && step.arrays().contains(node)
                    ? stored.storage().fillsArray()
                    : node.dims().length() <= Storage.MAXIMUM_ARRAY_LENGTH);
  }

  /** Gives the kernel the arrays that it reads. */
  void bind(Function<Node, Storage> storages) {
    for (int i = 0, first = buffers.length - step.arrays().size(); i < step.arrays().size(); i++) {
      buffers[first + i] = requireNonNull(storages.apply(step.arrays().get(i)).array());
    }
  }

  /** Calls the kernel, and returns its first fault if it met one. */
  @Nullable Found run(long work) {
    launcher.run(buffers, scalars, work);
    Found first = null;
    for (int at = 0; at < report.length; at += Check.WORDS) {
      if (report[at] < (first == null ? Long.MAX_VALUE : first.round())) {
        first = new Found(report[at], step.checks().get(at / Check.WORDS), report[at + 2]);
      }
      report[at] = Long.MAX_VALUE;
    }
    return first;
  }
}
