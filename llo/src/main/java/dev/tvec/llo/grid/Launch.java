package dev.tvec.llo.grid;

import dev.tvec.llo.call.Argument;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.Instructions;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One run of a grid kernel.
 *
 * @param buffers those of the plan, {@link #STATUS}, or the stage's scratch, which is numbered
 *     after the plan's
 * @param scalars fixed numbers, and constants of the graph
 * @param work roughly the instructions of all its items
 */
public record Launch(Kernel kernel, int[] buffers, Argument[] scalars, int items, double work) {
  /** Where an item says that it gave up. */
  public static final int STATUS = -1;

  /** Whether it needs a look at the status afterwards. */
  boolean mayGiveUp() {
    return Instructions.flatten(kernel.body()).stream()
        .anyMatch(
            each ->
                each instanceof Instruction.Patch
                    || (each instanceof Instruction.Store store && store.buffer() == 0));
  }

  /** The types of its values. */
  Set<LaneType> types() {
    return Instructions.flatten(kernel.body()).stream()
        .flatMap(each -> Instructions.results(each).stream())
        .map(Value::type)
        .collect(Collectors.toCollection(() -> EnumSet.noneOf(LaneType.class)));
  }
}
