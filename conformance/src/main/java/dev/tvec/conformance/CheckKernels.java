package dev.tvec.conformance;

import static dev.tvec.conformance.Sketch.sketch;
import static dev.tvec.spi.LaneType.BOOL;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.LaneType.I64;
import static dev.tvec.spi.Opcode.ADD;
import static dev.tvec.spi.Opcode.DIV;
import static dev.tvec.spi.Opcode.EQ;
import static dev.tvec.spi.Opcode.GE;
import static dev.tvec.spi.Opcode.LT;
import static dev.tvec.spi.Opcode.MUL;
import static dev.tvec.spi.Opcode.OR;
import static dev.tvec.spi.Opcode.REM;
import static dev.tvec.spi.Opcode.SELECT;
import static dev.tvec.spi.Opcode.SUB;

import dev.tvec.conformance.Sketch.Round;
import dev.tvec.spi.Instruction.Check;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** {@code Check}: which lane it notes, and when it leaves an earlier fault in the report. */
final class CheckKernels {
  /** Does not fit 32 bits, as the number of an element need not. */
  private static final long ORIGIN = 5L << 32;

  /** The room that each kernel's report has. */
  private static final int PLACES = 4;

  private final Sketch sketch;
  private final LaneType type;
  private final int source;
  private final int report;
  private final Value zero;
  private final Value origin;

  private CheckKernels(Sketch sketch, LaneType type) {
    this.sketch = sketch;
    this.type = type;
    this.source = sketch.buffer(type);
    this.report = sketch.buffer(I64);
    this.zero = sketch.integer(0);
    this.origin = sketch.constant(I64, ORIGIN);
  }

  static List<Kernel> all() {
    List<Kernel> kernels = new ArrayList<>();
    for (LaneType type : List.of(I32, I64)) {
      kernels.add(kernel("check the ends", type, CheckKernels::ends));
      kernels.add(kernel("check each lane", type, CheckKernels::eachLane));
      kernels.add(kernel("check several lanes", type, CheckKernels::severalLanes));
      kernels.add(kernel("check after a fault", type, CheckKernels::afterFault));
      kernels.add(kernel("check uniform values", type, CheckKernels::uniform));
      kernels.add(kernel("check in a loop", type, CheckKernels::inLoop));
    }
    for (LaneType type : LaneType.values()) {
      kernels.add(kernel("check and gather", type, CheckKernels::gather));
    }
    return kernels;
  }

  private static Kernel kernel(String name, LaneType type, Consumer<CheckKernels> body) {
    return sketch(name, type, (sketch, _) -> body.accept(new CheckKernels(sketch, type)));
  }

  /** The first lane, the last, and those just outside, which a tail must not run. */
  private void ends() {
    Value count = sketch.count();
    Value stride = sketch.parameter(I64, 1, 9);
    List<Value> targets =
        List.of(zero, sketch.compute(SUB, count, sketch.integer(1)), count, sketch.integer(-1));
    clear();
    sketch.lanes(
        count,
        true,
        () -> {
          Value value = sketch.load(source, sketch.integer(1));
          for (int place = 0; place < PLACES; place++) {
            Value bad = sketch.test(EQ, sketch.position(), targets.get(place));
            check(bad, place, wide(0), stride, value);
          }
        });
  }

  /** One bad lane, at each position in turn. */
  private void eachLane() {
    Value count = sketch.parameter(I32, 0, CallData.SWEEP);
    sketch.each(
        count,
        target -> {
          clear();
          for (int place = 0; place < 2; place++) {
            int own = place;
            sketch.lanes(
                count,
                place == 0,
                () -> {
                  Value bad = sketch.test(EQ, sketch.position(), target);
                  check(bad, own, wide(2), wide(3), sketch.load(source, zero));
                });
          }
          keep(target);
        });
  }

  /** With a negative stride, the lowest element is in the last bad lane. */
  private void severalLanes() {
    Value count = sketch.count();
    Value offset = sketch.offset();
    clear();
    sketch.lanes(
        count,
        true,
        () -> {
          Value value = sketch.load(source, offset);
          Value some = sketch.test(LT, value, sketch.number(type, 0));
          Value rest = sketch.test(GE, sketch.position(), offset);
          check(some, 0, wide(0), wide(1), value);
          check(some, 1, wide(0), wide(-7), value);
          check(rest, 2, wide(0), origin, value);
          check(rest, 3, wide(0), wide(-1), value);
        });
  }

  /**
   * The report has a fault of round 1. Against it stand the rounds 0, 1 and 2, each with a lower,
   * the same and a higher element.
   */
  private void afterFault() {
    Value count = sketch.count();
    Value three = sketch.integer(3);
    sketch.each(
        sketch.integer(9),
        trial -> {
          Value round = sketch.convert(sketch.compute(DIV, trial, three), I64);
          Value first = sketch.compute(REM, trial, three);
          sketch.store(report, zero, wide(1));
          sketch.store(report, sketch.integer(1), sketch.constant(I64, ORIGIN + 1));
          sketch.store(report, sketch.integer(2), wide(-99));
          sketch.lanes(
              count,
              true,
              () -> {
                Value bad = sketch.test(GE, sketch.position(), first);
                check(bad, 0, round, wide(1), sketch.load(source, trial));
              });
          keep(trial);
        });
  }

  /** Outside lanes, and inside them with a condition or a value that does not vary. */
  private void uniform() {
    Value count = sketch.count();
    Value always = sketch.parameter(BOOL, 0, 1);
    Value offset = sketch.offset();
    Value single = sketch.load(source, offset);
    clear();
    check(always, 0, wide(4), wide(5), single);
    sketch.lanes(
        count,
        true,
        () -> {
          Value value = sketch.load(source, offset);
          check(always, 1, wide(4), wide(-5), single);
          check(always, 2, wide(4), wide(-5), value);
          check(sketch.test(LT, value, single), 3, wide(4), wide(5), single);
        });
  }

  /** Later lanes turn bad in earlier rounds, so the first fault that a group meets is not final. */
  private void inLoop() {
    Value count = sketch.count();
    Value rounds = sketch.parameter(I64, 3, 6);
    Value step = sketch.integer(21);
    clear();
    sketch.lanes(
        count,
        true,
        () -> {
          List<Value> last =
              sketch.repeat(
                  rounds,
                  List.of(sketch.position()),
                  (round, now) -> {
                    Value next = sketch.compute(ADD, now.getFirst(), step);
                    Value bad = sketch.test(GE, next, count);
                    Value early = sketch.test(GE, next, sketch.integer(100));
                    check(bad, 0, round, wide(2), sketch.load(source, zero));
                    check(early, 1, round, wide(-2), sketch.convert(next, type));
                    return Round.of(next);
                  });
          sketch.output(zero, last.getFirst());
        });
  }

  /** As the engine gathers: it notes a bad index, and reads element 0 in its place. */
  private void gather() {
    Value count = sketch.count();
    Value offset = sketch.offset();
    int indices = sketch.buffer(I32);
    clear();
    sketch.lanes(
        count,
        true,
        () -> {
          Value index = sketch.load(indices, offset);
          Value bad =
              sketch.compute(
                  OR,
                  sketch.test(LT, index, zero),
                  sketch.test(GE, index, sketch.integer(Kernel.SAMPLE_LENGTH)));
          check(bad, 0, wide(0), wide(1), index);
          sketch.output(offset, sketch.gather(source, sketch.compute(SELECT, bad, zero, index)));
        });
  }

  private void check(Value bad, int place, Value round, Value stride, Value value) {
    sketch.check(new Check(bad, report, place * Check.WORDS, round, origin, stride, value));
  }

  /** The report starts with arbitrary numbers, which would hide most faults. */
  private void clear() {
    Value none = sketch.constant(I64, Long.MAX_VALUE);
    sketch.each(sketch.integer(PLACES * Check.WORDS), word -> sketch.store(report, word, none));
  }

  /** Copies the report to a row of a new buffer, before the next trial overwrites it. */
  private void keep(Value row) {
    Value words = sketch.integer(PLACES * Check.WORDS);
    Value start = sketch.compute(MUL, row, words);
    sketch.each(
        words, word -> sketch.output(sketch.compute(ADD, start, word), sketch.load(report, word)));
  }

  private Value wide(int number) {
    return sketch.number(I64, number);
  }
}
