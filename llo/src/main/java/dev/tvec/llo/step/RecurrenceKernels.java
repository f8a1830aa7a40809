package dev.tvec.llo.step;

import dev.tvec.ir.Node;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The kernels of a recurrence. The buffers of each are the report, the inputs, the results, and for
 * each part of the state an array that holds it before and after the call.
 */
public final class RecurrenceKernels {
  /** The width of a tile in a sample call. */
  private static final int SAMPLE_LANES = 64;

  private final List<Node> state;
  private final List<Node> inputs;
  private final List<Node> next;

  /** From parameters of rank 0, and the next state in terms of them. */
  public RecurrenceKernels(List<Node> state, List<Node> inputs, List<Node> next) {
    this.state = state;
    this.inputs = inputs;
    this.next = next;
  }

  private StepWriter open() {
    StepWriter writer = new StepWriter(next);
    for (List<Node> nodes : List.of(inputs, state, state)) {
      nodes.forEach(node -> writer.builder.buffer(KernelBuilder.laneType(node.type())));
    }
    return writer;
  }

  private int result(int part) {
    return 1 + inputs.size() + part;
  }

  private List<Value> load(KernelBuilder builder, int first, Value at) {
    return IntStream.range(0, state.size()).mapToObj(i -> builder.load(first + i, at)).toList();
  }

  private void store(KernelBuilder builder, int first, Value at, List<Value> values) {
    IntStream.range(0, state.size()).forEach(i -> builder.store(first + i, at, values.get(i)));
  }

  private List<Value> advance(StepWriter writer, Value at, List<Value> now) {
    KernelBuilder builder = writer.builder;
    writer.enter(builder.convert(at, LaneType.I64));
    IntStream.range(0, state.size()).forEach(i -> writer.bind(state.get(i), now.get(i)));
    IntStream.range(0, inputs.size())
        .forEach(i -> writer.bind(inputs.get(i), builder.load(1 + i, at)));
    return next.stream().map(writer::value).toList();
  }

  /**
   * One sequence in each lane of a tile. Its scalars are the lanes, the steps, and the length of a
   * row.
   */
  public StepKernel inLanes() {
    StepWriter writer = open();
    KernelBuilder builder = writer.builder;
    Value lanes = builder.parameter(LaneType.I32, 1, SAMPLE_LANES);
    Value steps = builder.parameter(LaneType.I32, 1, Kernel.SAMPLE_LENGTH / SAMPLE_LANES / 2);
    Value pitch = builder.parameter(LaneType.I32, SAMPLE_LANES, SAMPLE_LANES);
    Value zero = builder.integer(0);
    int held = result(state.size());
    builder.lanes(
        lanes,
        false,
        () ->
            store(
                builder,
                held,
                zero,
                builder.repeat(
                    zero,
                    steps,
                    load(builder, held, zero),
                    (step, now) -> {
                      Value row = builder.multiply(step, pitch);
                      List<Value> after = advance(writer, row, now);
                      store(builder, result(0), row, after);
                      return after;
                    })));
    return writer.finish("recur in lanes");
  }

  /**
   * One sequence where it lies, up to its first fault, whose round is its position. Its scalars are
   * the first position, the steps, and their stride.
   *
   * @param verifies whether it stops once a state has the bits that the results held already. The
   *     first element of one more buffer says if it did
   */
  public StepKernel alone(boolean verifies) {
    StepWriter writer = open();
    KernelBuilder builder = writer.builder;
    int merged = builder.buffer(LaneType.BOOL);
    Value first = builder.parameter(LaneType.I32, 0, 63);
    Value steps = builder.parameter(LaneType.I32, 1, 1024);
    Value stride = builder.parameter(LaneType.I32, 1, 2);
    Value zero = builder.integer(0);
    int held = result(state.size());
    List<Value> initial = new ArrayList<>(load(builder, held, zero));
    initial.add(builder.constant(LaneType.BOOL, 1));
    List<Value> last =
        builder.repeatWhile(
            zero,
            steps,
            initial,
            (step, now) -> {
              Value at = builder.add(first, builder.multiply(step, stride));
              List<Value> after = new ArrayList<>(advance(writer, at, now));
              Value differs =
                  verifies
                      ? differ(builder, after, load(builder, result(0), at))
                      : initial.getLast();
              store(builder, result(0), at, after);
              after.add(differs);
              return new KernelBuilder.Round(
                  after, builder.compute(Opcode.AND, differs, writer.isSound()));
            });
    store(builder, held, zero, last);
    builder.store(merged, zero, builder.compute(Opcode.NOT, last.getLast()));
    return writer.finish(verifies ? "recur until it merges" : "recur in sequence");
  }

  private static Value differ(KernelBuilder builder, List<Value> ones, List<Value> others) {
    Value differs = builder.constant(LaneType.BOOL, 0);
    for (int i = 0; i < ones.size(); i++) {
      Value one = bits(builder, ones.get(i));
      differs =
          builder.compute(
              Opcode.OR,
              differs,
              builder.compute(
                  one.type() == LaneType.BOOL ? Opcode.XOR : Opcode.NE,
                  one,
                  bits(builder, others.get(i))));
    }
    return differs;
  }

  private static Value bits(KernelBuilder builder, Value value) {
    return value.type().isReal()
        ? builder.reinterpret(value, value.type() == LaneType.F32 ? LaneType.I32 : LaneType.I64)
        : value;
  }
}
