package dev.tvec.conformance;

import static dev.tvec.conformance.Sketch.sketch;
import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.LaneType.I64;
import static dev.tvec.spi.Opcode.ADD;
import static dev.tvec.spi.Opcode.DIV;
import static dev.tvec.spi.Opcode.EQ;
import static dev.tvec.spi.Opcode.MAX;
import static dev.tvec.spi.Opcode.MIN;
import static dev.tvec.spi.Opcode.MUL;
import static dev.tvec.spi.Opcode.OR;
import static dev.tvec.spi.Opcode.SELECT;

import dev.tvec.spi.Instruction.Reduce;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** {@code Reduce}, on values for which another order, or a position counted twice, shows. */
final class ReduceKernels {
  private static final List<LaneType> TYPES = List.of(I32, I64, F32, F64);
  private static final List<Opcode> OPCODES = List.of(ADD, MUL, MIN, MAX);

  private ReduceKernels() {}

  static List<Kernel> all() {
    List<Kernel> kernels = new ArrayList<>();
    for (LaneType type : TYPES) {
      for (Opcode opcode : OPCODES) {
        kernels.add(
            sketch("reduce by " + opcode, type, (sketch, _) -> alone(sketch, type, opcode)));
      }
      for (int count : new int[] {4, 15, Reduce.WIDTH, 24, 37}) {
        kernels.add(
            sketch(
                "reduce " + count + " positions", type, (sketch, _) -> fixed(sketch, type, count)));
      }
      kernels.add(sketch("reduce at every count", type, ReduceKernels::atEveryCount));
      kernels.add(sketch("reduce edge values", type, ReduceKernels::edges));
      kernels.add(sketch("reduce an update in place", type, ReduceKernels::update));
      if (type.isReal()) {
        kernels.add(sketch("reduce zeros", type, ReduceKernels::zeros));
        kernels.add(sketch("reduce one NaN", type, ReduceKernels::oneNan));
      }
    }
    for (LaneType type : LaneType.values()) {
      kernels.add(sketch("reduce several types from", type, ReduceKernels::severalTypes));
    }
    kernels.add(sketch("reduce the most at once", I32, ReduceKernels::most));
    return kernels;
  }

  /**
   * Fills a new buffer with odd integers, or with inexact reals near 1, whose sums and products
   * never settle at zero, infinity or NaN.
   */
  private static int tame(Sketch sketch, LaneType type) {
    int target = sketch.buffer(type);
    Value zero = sketch.integer(0);
    sketch.lanes(
        sketch.integer(2 * CallData.GREATEST_COUNT),
        true,
        () -> {
          Value noise = sketch.compute(MUL, sketch.position(), sketch.integer(0x9E37_79B9));
          Value value = sketch.convert(sketch.compute(OR, noise, sketch.integer(1)), type);
          if (type.isReal()) {
            Value scale = sketch.constant(type, CallData.encode(type, 7e9));
            value = sketch.compute(ADD, sketch.compute(DIV, value, scale), sketch.number(type, 1));
          }
          sketch.store(target, zero, value);
        });
    return target;
  }

  /** Reduces one value by each opcode in the same lanes, and stores the results at a place. */
  private static void byEach(
      Sketch sketch, Value count, boolean repeatable, Value place, Supplier<Value> body) {
    List<Value> results = new ArrayList<>();
    sketch.lanes(
        count,
        repeatable,
        () -> {
          Value value = body.get();
          OPCODES.forEach(opcode -> results.add(sketch.reduce(opcode, value)));
        });
    results.forEach(result -> sketch.output(place, result));
  }

  /** The second lanes use the result of the first, and also reduce it as a uniform value. */
  private static void alone(Sketch sketch, LaneType type, Opcode opcode) {
    Value count = sketch.count();
    Value offset = sketch.offset();
    int source = tame(sketch, type);
    List<Value> results = new ArrayList<>();
    sketch.lanes(
        count, true, () -> results.add(sketch.reduce(opcode, sketch.load(source, offset))));
    sketch.lanes(
        count,
        true,
        () -> {
          sketch.output(offset, sketch.combine(sketch.load(source, offset), results.getFirst()));
          results.add(sketch.reduce(opcode, results.getFirst()));
        });
    results.forEach(result -> sketch.output(offset, result));
  }

  /** A backend that knows the count may pick narrower vectors, or leave out the tail. */
  private static void fixed(Sketch sketch, LaneType type, int count) {
    Value start = sketch.count();
    int source = tame(sketch, type);
    byEach(sketch, sketch.integer(count), true, start, () -> sketch.load(source, start));
  }

  /** The totals must also start anew in each round of the outer loop. */
  private static void atEveryCount(Sketch sketch, LaneType type) {
    Value start = sketch.count();
    int source = tame(sketch, type);
    sketch.each(
        sketch.integer(CallData.SWEEP),
        count -> byEach(sketch, count, true, count, () -> sketch.load(source, start)));
  }

  private static void edges(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value offset = sketch.offset();
    int source = sketch.buffer(type);
    byEach(sketch, count, true, offset, () -> sketch.load(source, offset));
  }

  /** No position may run twice, and the order is the same as if it might. */
  private static void update(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value offset = sketch.offset();
    int target = tame(sketch, type);
    byEach(
        sketch,
        count,
        false,
        offset,
        () -> {
          Value value = sketch.load(target, offset);
          sketch.store(target, offset, sketch.compute(ADD, value, value));
          return value;
        });
  }

  /** Zeros of one sign, but for one position. The last round has none of the other sign. */
  private static void zeros(Sketch sketch, LaneType type) {
    Value count = sketch.parameter(I32, 0, CallData.SWEEP);
    Value plus = sketch.number(type, 0);
    Value minus = sketch.constant(type, CallData.encode(type, -0.0));
    atEachPosition(sketch, count, plus, () -> minus);
    atEachPosition(sketch, count, minus, () -> plus);
  }

  /** A NaN wins wherever it stands, and whatever its sign. */
  private static void oneNan(Sketch sketch, LaneType type) {
    Value count = sketch.parameter(I32, 0, CallData.SWEEP);
    int source = tame(sketch, type);
    long positive = CallData.encode(type, Double.NaN);
    long sign = CallData.encode(type, -0.0);
    for (long bits : new long[] {positive, positive | sign}) {
      atEachPosition(
          sketch, count, sketch.constant(type, bits), () -> sketch.load(source, sketch.integer(0)));
    }
  }

  private static void atEachPosition(Sketch sketch, Value count, Value odd, Supplier<Value> usual) {
    sketch.each(
        sketch.compute(ADD, count, sketch.integer(1)),
        place ->
            byEach(
                sketch,
                count,
                true,
                place,
                () ->
                    sketch.compute(
                        SELECT, sketch.test(EQ, sketch.position(), place), odd, usual.get())));
  }

  /** Totals of different widths in the same lanes, which also load a type that may be narrower. */
  private static void severalTypes(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value offset = sketch.offset();
    int source = type.isReal() ? tame(sketch, type) : sketch.buffer(type);
    List<Value> results = new ArrayList<>();
    sketch.lanes(
        count,
        true,
        () -> {
          Value value = sketch.load(source, offset);
          for (LaneType total : TYPES) {
            Value third =
                total.isReal()
                    ? sketch.compute(DIV, sketch.convert(value, total), sketch.number(total, 3))
                    : sketch.convert(value, total);
            results.add(sketch.reduce(ADD, third));
          }
        });
    results.forEach(result -> sketch.output(offset, result));
  }

  private static void most(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    int source = tame(sketch, type);
    int target = sketch.buffer(type);
    List<Value> results = new ArrayList<>();
    sketch.lanes(
        count,
        false,
        () -> {
          for (int i = 0; i < Reduce.MOST; i++) {
            Value value = sketch.load(source, sketch.integer(i));
            results.add(sketch.reduce(OPCODES.get(i % OPCODES.size()), value));
          }
        });
    for (int i = 0; i < Reduce.MOST; i++) {
      sketch.store(target, sketch.integer(i), results.get(i));
    }
  }
}
