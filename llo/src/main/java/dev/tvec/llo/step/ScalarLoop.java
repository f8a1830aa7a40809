package dev.tvec.llo.step;

import dev.tvec.ir.Node;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A loop whose round has single values only, and writes to its arrays in place.
 *
 * @param step its buffers are the report and each part of the state; its scalars, the first round's
 *     number and how many to run. It stops after a round that faults, or whose condition is false
 * @param work roughly the operators of one round
 */
public record ScalarLoop(StepKernel step, long work) {
  /**
   * Null if the round has anything else.
   *
   * @param conditional whether the last of the state says to go on
   */
  public static @Nullable ScalarLoop of(
      Node counter, List<Node> state, List<Node> next, boolean conditional) {
    try {
      return write(new StepWriter(next), counter, state, next, conditional);
    } catch (StepWriter.Unfit _) {
      return null;
    }
  }

  private static ScalarLoop write(
      StepWriter writer, Node counter, List<Node> state, List<Node> next, boolean conditional) {
    KernelBuilder builder = writer.builder;
    List<Integer> singles = new ArrayList<>();
    for (int i = 0; i < state.size(); i++) {
      int buffer = builder.buffer(KernelBuilder.laneType(state.get(i).type()));
      if (state.get(i).dims().length() == 1) {
        singles.add(i);
      } else {
        writer.allowWrites(state.get(i), buffer);
      }
    }
    Value first = builder.parameter(LaneType.I64, 0, 7);
    Value count = builder.parameter(LaneType.I32, 1, 512);
    Value zero = builder.integer(0);
    List<Value> last =
        builder.repeatWhile(
            zero,
            count,
            singles.stream().map(i -> builder.load(1 + i, zero)).toList(),
            (round, now) -> {
              Value number = builder.add(first, builder.convert(round, LaneType.I64));
              writer.enter(number);
              writer.bind(counter, number);
              IntStream.range(0, singles.size())
                  .forEach(k -> writer.bind(state.get(singles.get(k)), now.get(k)));
              List<Value> after = singles.stream().map(i -> writer.value(next.get(i))).toList();
              // The second time, it finds an array that a write for another has changed again.
              for (int i = 0; i < 2 * state.size(); i++) {
                int part = i % state.size();
                if (!singles.contains(part) && writer.array(next.get(part)) != 1 + part) {
                  throw new StepWriter.Unfit();
                }
              }
              return new KernelBuilder.Round(
                  after,
                  conditional
                      ? builder.compute(Opcode.AND, after.getLast(), writer.isSound())
                      : writer.isSound());
            });
    IntStream.range(0, singles.size())
        .forEach(k -> builder.store(1 + singles.get(k), zero, last.get(k)));
    return new ScalarLoop(
        writer.finish("rounds of single values"), builder.size() * writer.innerRounds());
  }
}
