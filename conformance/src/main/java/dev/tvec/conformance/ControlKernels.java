package dev.tvec.conformance;

import static dev.tvec.conformance.Sketch.sketch;
import static dev.tvec.spi.LaneType.BOOL;
import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.LaneType.I16;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.LaneType.I64;
import static dev.tvec.spi.Opcode.ADD;
import static dev.tvec.spi.Opcode.AND;
import static dev.tvec.spi.Opcode.DIV;
import static dev.tvec.spi.Opcode.GT;
import static dev.tvec.spi.Opcode.LT;
import static dev.tvec.spi.Opcode.MAX;
import static dev.tvec.spi.Opcode.MIN;
import static dev.tvec.spi.Opcode.MUL;
import static dev.tvec.spi.Opcode.NE;
import static dev.tvec.spi.Opcode.NEG;
import static dev.tvec.spi.Opcode.SELECT;
import static dev.tvec.spi.Opcode.SUB;

import dev.tvec.conformance.Sketch.Round;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;

/** Loops, loads, stores and copies, at every type, in the shapes that the engine writes. */
final class ControlKernels {
  private ControlKernels() {}

  static List<Kernel> all() {
    List<Kernel> kernels = new ArrayList<>();
    for (LaneType type : LaneType.values()) {
      kernels.add(sketch("fill", type, ControlKernels::fill));
      kernels.add(sketch("rows", type, ControlKernels::rows));
      kernels.add(sketch("update in place", type, ControlKernels::update));
      kernels.add(sketch("compress", type, ControlKernels::compress));
      kernels.add(sketch("rotate variables", type, ControlKernels::rotate));
      kernels.add(sketch("nested loops", type, ControlKernels::nestedLoops));
      kernels.add(sketch("scan and bins", type, ControlKernels::scanAndBins));
      kernels.add(sketch("early exit", type, ControlKernels::earlyExit));
      for (int lanes : new int[] {1, 2, 5, 64 / type.bytes(), 70}) {
        kernels.add(
            sketch("reduce " + lanes + " lanes", type, (sketch, _) -> reduce(sketch, type, lanes)));
      }
      if (type.bytes() >= Integer.BYTES) {
        kernels.add(sketch("prefix sum", type, ControlKernels::prefixSum));
      }
      if (type != BOOL) {
        kernels.add(sketch("copy backwards", type, (sketch, _) -> copy(sketch, type, 1, -1)));
        kernels.add(sketch("copy every third", type, (sketch, _) -> copy(sketch, type, 1, 3)));
        kernels.add(sketch("transpose", type, ControlKernels::transpose));
        kernels.add(sketch("interleave", type, (sketch, _) -> copy(sketch, type, 3, 1)));
        kernels.add(sketch("interleave strides", type, (sketch, _) -> copy(sketch, type, 2, -2)));
      }
      if (type.isReal()) {
        kernels.add(sketch("patch", type, ControlKernels::patch));
        kernels.add(sketch("running extremes", type, ControlKernels::extremes));
      }
    }
    return kernels;
  }

  private static void fill(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value offset = sketch.offset();
    Value argument = sketch.parameter(type, type == BOOL ? 0 : -100, 1);
    int source = sketch.buffer(type);
    sketch.lanes(
        count,
        true,
        () -> {
          sketch.output(offset, argument);
          sketch.output(offset, sketch.number(type, 1));
          sketch.output(offset, sketch.load(source, offset, false));
        });
  }

  /** The last row ends with its buffer, so reading past a tail throws. */
  private static void rows(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value rows = sketch.parameter(I32, 1, 4);
    int source = sketch.buffer(type);
    sketch.each(
        rows,
        row -> {
          Value before = sketch.compute(MUL, sketch.compute(SUB, rows, row), count);
          Value start = sketch.compute(SUB, sketch.integer(Kernel.SAMPLE_LENGTH), before);
          sketch.when(
              sketch.test(NE, row, sketch.integer(1)),
              () ->
                  sketch.lanes(
                      count,
                      true,
                      () -> {
                        Value value = sketch.load(source, start);
                        sketch.output(start, value);
                        sketch.output(start, sketch.convert(value, F64));
                      }));
        });
  }

  private static void update(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value offset = sketch.offset();
    int target = sketch.buffer(type);
    int source = sketch.buffer(type);
    sketch.lanes(
        count,
        false,
        () -> {
          Value step = sketch.load(source, sketch.integer(0));
          sketch.store(target, offset, sketch.combine(sketch.load(target, offset), step));
          sketch.output(offset, sketch.load(target, offset));
        });
  }

  /** Clears what {@code Compress} may have spoilt. */
  private static void compress(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    int source = sketch.buffer(type);
    int target = sketch.buffer(type);
    Value kept = sketch.compress(target, source, sketch.offset(), sketch.offset(), count);
    sketch.output(sketch.integer(0), kept);
    Value rest = sketch.compute(SUB, count, kept);
    sketch.lanes(rest, true, () -> sketch.store(target, kept, sketch.number(type, 0)));
  }

  /** Also sums fractions of like size, where another order shows and no NaN hides it. */
  private static void prefixSum(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value offset = sketch.offset();
    Value zero = sketch.integer(0);
    sketch.prefixSum(sketch.buffer(type), zero, sketch.buffer(type), offset, count);
    int integers = sketch.buffer(I16);
    int thirds = sketch.buffer(type);
    sketch.lanes(
        count,
        true,
        () -> {
          Value whole = sketch.convert(sketch.load(integers, zero), type);
          sketch.store(thirds, zero, sketch.compute(DIV, whole, sketch.number(type, 3)));
        });
    sketch.prefixSum(sketch.buffer(type), offset, thirds, zero, count);
  }

  /** It stops at an end of the source, so that reading too far throws. */
  private static void copy(Sketch sketch, LaneType type, int ways, int step) {
    Value count = sketch.count();
    Value gap = sketch.offset();
    Value last = sketch.compute(SUB, count, sketch.integer(1));
    Value from =
        step < 0
            ? sketch.compute(MUL, last, sketch.integer(-step))
            : sketch.compute(
                SUB,
                sketch.integer(Kernel.SAMPLE_LENGTH - 1),
                sketch.compute(
                    ADD,
                    sketch.compute(MUL, last, sketch.integer(step)),
                    sketch.compute(MUL, gap, sketch.integer(ways - 1))));
    int source = sketch.buffer(type);
    sketch.copy(
        new Instruction.Copy(
            sketch.buffer(type), sketch.offset(), source, from, gap, count, ways, step));
  }

  private static void transpose(Sketch sketch, LaneType type) {
    int most = 40;
    int source = sketch.buffer(type);
    sketch.copy(
        new Instruction.Transpose(
            sketch.buffer(type),
            sketch.offset(),
            sketch.parameter(LaneType.I32, most, most + 9),
            source,
            sketch.offset(),
            sketch.parameter(LaneType.I32, 0, most + 9),
            sketch.parameter(LaneType.I32, 0, most),
            sketch.parameter(LaneType.I32, 0, most)));
  }

  /** Variables that take each other's values must change at once. */
  private static void rotate(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value rounds = sketch.parameter(I64, 0, 5);
    int source = sketch.buffer(type);
    Value zero = sketch.integer(0);
    Runnable loop =
        () -> {
          List<Value> initial =
              List.of(
                  sketch.load(source, zero),
                  sketch.load(source, sketch.integer(3)),
                  sketch.number(type, 1));
          sketch
              .repeat(rounds, initial, (_, now) -> Round.of(now.get(1), now.get(2), now.get(0)))
              .forEach(last -> sketch.output(zero, last));
        };
    loop.run();
    sketch.lanes(count, true, loop);
  }

  /** The outer loop's variable passes through the inner loop, which at first has no rounds. */
  private static void nestedLoops(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value rounds = sketch.parameter(I32, 2, 4);
    int source = sketch.buffer(type);
    BiFunction<Value, List<Value>, Round> inner =
        (round, now) -> Round.of(sketch.combine(now.getFirst(), sketch.load(source, round)));
    sketch.lanes(
        count,
        true,
        () -> {
          List<Value> last =
              sketch.repeat(
                  rounds,
                  List.of(sketch.number(type, 1)),
                  (round, now) -> new Round(sketch.repeat(round, now, inner), null));
          sketch.output(sketch.integer(0), last.getFirst());
        });
  }

  private static void scanAndBins(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    int keys = sketch.buffer(I32);
    int bins = sketch.buffer(type);
    int source = sketch.buffer(type);
    sketch.repeat(
        count,
        List.of(sketch.number(type, 0)),
        (i, now) -> {
          Value value = sketch.load(source, i);
          Value key = sketch.compute(AND, sketch.load(keys, i), sketch.integer(63));
          sketch.store(bins, key, sketch.combine(sketch.load(bins, key), value));
          sketch.output(i, now.getFirst());
          Value next = sketch.combine(now.getFirst(), value);
          return new Round(List.of(next), sketch.test(LT, i, sketch.integer(600)));
        });
  }

  /** Each lane runs for a number of rounds of its own. */
  private static void earlyExit(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value offset = sketch.offset();
    LaneType counting = type.bytes() == Long.BYTES ? I32 : I16;
    int budgets = sketch.buffer(counting);
    int source = sketch.buffer(type);
    sketch.lanes(
        count,
        true,
        () -> {
          Value budget =
              sketch.compute(AND, sketch.load(budgets, offset), sketch.number(counting, 7));
          List<Value> initial = List.of(sketch.number(type, 0), budget, sketch.number(BOOL, 1));
          sketch
              .repeat(
                  sketch.integer(6),
                  initial,
                  (round, now) -> {
                    Value alive = sketch.compute(AND, now.get(2), sketch.convert(now.get(1), BOOL));
                    Value changed = sketch.combine(now.get(0), sketch.load(source, round));
                    Value left = sketch.compute(SUB, now.get(1), sketch.convert(alive, counting));
                    return new Round(
                        List.of(sketch.compute(SELECT, alive, changed, now.get(0)), left, alive),
                        alive);
                  })
              .forEach(
                  last ->
                      sketch.output(
                          offset, last.type() == BOOL ? sketch.convert(last, counting) : last));
        });
  }

  /** A constant number of lanes, each with accumulators that take varying and uniform loads. */
  private static void reduce(Sketch sketch, LaneType type, int lanes) {
    Value rounds = sketch.parameter(I32, 0, 12);
    int source = sketch.buffer(type);
    sketch.lanes(
        sketch.integer(lanes),
        false,
        () -> {
          List<Value> initial = Collections.nCopies(4, sketch.number(type, 0));
          sketch
              .repeat(
                  rounds,
                  initial,
                  (round, now) -> {
                    Value start = sketch.compute(MUL, round, sketch.integer(4 * lanes));
                    Value[] next = new Value[now.size()];
                    for (int i = 0; i < next.length; i++) {
                      Value offset =
                          sketch.compute(
                              ADD, start, sketch.integer(CallData.GREATEST_COUNT + i * lanes));
                      next[i] = sketch.combine(now.get(i), sketch.load(source, offset, i > 0));
                    }
                    return Round.of(next);
                  })
              .forEach(last -> sketch.output(sketch.integer(0), last));
        });
  }

  /** Meets NaNs of both signs. The third variable is also read by the fourth. */
  private static void extremes(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value rounds = sketch.parameter(I32, 1, 3);
    int firsts = sketch.buffer(type);
    int others = sketch.buffer(type);
    Value zero = sketch.integer(0);
    sketch.lanes(
        count,
        true,
        () -> {
          Value first = sketch.load(firsts, zero);
          List<Value> initial =
              List.of(first, sketch.compute(NEG, first), first, sketch.number(type, 0));
          sketch
              .repeat(
                  rounds,
                  initial,
                  (round, now) -> {
                    Value other = sketch.load(others, round);
                    return Round.of(
                        sketch.compute(MAX, now.get(0), sketch.compute(NEG, other)),
                        sketch.compute(MIN, now.get(1), other),
                        sketch.compute(MAX, now.get(2), other),
                        sketch.compute(MIN, now.get(3), now.get(2)));
                  })
              .forEach(last -> sketch.output(zero, last));
        });
  }

  /** With a condition that varies and one that does not, and with operands of another width. */
  private static void patch(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value offset = sketch.offset();
    Value always = sketch.parameter(BOOL, 0, 1);
    int firsts = sketch.buffer(type);
    int seconds = sketch.buffer(F32);
    Runnable body =
        () -> {
          Value first = sketch.load(firsts, offset);
          Value second = sketch.load(seconds, offset);
          Value rare = sketch.test(GT, first, sketch.number(type, 1 << 30));
          Value patched =
              sketch.patch(rare, sketch.compute(NEG, first), (a, b) -> a % b, first, second);
          sketch.output(offset, patched);
          sketch.output(
              offset,
              sketch.patch(always, second, (a, b) -> a / 3 - b, patched, sketch.number(type, 2)));
        };
    body.run();
    sketch.lanes(count, true, body);
  }
}
