package dev.tvec.conformance;

import static dev.tvec.conformance.Sketch.sketch;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.LaneType.I64;
import static dev.tvec.spi.Opcode.ADD;
import static dev.tvec.spi.Opcode.AND;
import static dev.tvec.spi.Opcode.MUL;
import static dev.tvec.spi.Opcode.SUB;

import dev.tvec.conformance.Sketch.Round;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import java.util.ArrayList;
import java.util.List;

/** {@code Position}, {@code Gather} and {@code Length}, beside lanes of every width. */
final class IndexKernels {
  private static final int LAST = Kernel.SAMPLE_LENGTH - 1;

  private IndexKernels() {}

  static List<Kernel> all() {
    List<Kernel> kernels = new ArrayList<>();
    for (LaneType type : LaneType.values()) {
      kernels.add(sketch("position", type, IndexKernels::position));
      kernels.add(sketch("gather", type, IndexKernels::gather));
      kernels.add(sketch("gather at every count", type, IndexKernels::gatherAtEveryCount));
      kernels.add(sketch("gather in a loop", type, IndexKernels::gatherInLoop));
      kernels.add(sketch("length", type, IndexKernels::length));
    }
    return kernels;
  }

  /** Positions start anew in each lanes, and no offset of a load or a store moves them. */
  private static void position(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value offset = sketch.offset();
    int source = sketch.buffer(type);
    for (boolean repeatable : new boolean[] {true, false}) {
      sketch.lanes(
          count,
          repeatable,
          () -> {
            Value position = sketch.position();
            sketch.output(offset, position);
            sketch.output(
                offset,
                sketch.combine(sketch.load(source, offset), sketch.convert(position, type)));
          });
    }
  }

  /** Indices that repeat and reach both ends; one gather also finds the indices of another. */
  private static void gather(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value offset = sketch.offset();
    int source = sketch.buffer(type);
    int indices = sketch.buffer(I32);
    sketch.lanes(
        count,
        true,
        () -> {
          Value index = bounded(sketch, sketch.load(indices, offset));
          Value further = bounded(sketch, sketch.gather(indices, index));
          sketch.output(offset, sketch.gather(source, index));
          sketch.output(offset, sketch.gather(source, further));
        });
  }

  /** The last position reads element 0, so a lane past the count would throw. */
  private static void gatherAtEveryCount(Sketch sketch, LaneType type) {
    Value step = sketch.parameter(I32, 1, 64);
    int source = sketch.buffer(type);
    sketch.each(
        sketch.integer(CallData.SWEEP),
        count -> {
          Value row = sketch.compute(MUL, count, sketch.integer(CallData.SWEEP));
          Value last = sketch.compute(SUB, count, sketch.integer(1));
          for (boolean repeatable : new boolean[] {true, false}) {
            sketch.lanes(
                count,
                repeatable,
                () -> {
                  Value left = sketch.compute(SUB, last, sketch.position());
                  sketch.output(row, sketch.gather(source, sketch.compute(MUL, left, step)));
                });
          }
        });
  }

  /** Backends run several groups of such a loop in step. Its indices are narrowed from I64. */
  private static void gatherInLoop(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    Value rounds = sketch.parameter(I32, 1, 3);
    int source = sketch.buffer(type);
    int links = sketch.buffer(I64);
    sketch.lanes(
        count,
        true,
        () -> {
          List<Value> last =
              sketch.repeat(
                  rounds,
                  List.of(sketch.position(), sketch.number(type, 0)),
                  (_, now) -> {
                    Value link = sketch.convert(sketch.gather(links, now.getFirst()), I32);
                    Value index = bounded(sketch, sketch.compute(ADD, link, sketch.position()));
                    return Round.of(index, sketch.gather(source, index));
                  });
          last.forEach(value -> sketch.output(sketch.integer(0), value));
        });
  }

  /** The last element, and the running extremes of single elements from the end backwards. */
  private static void length(Sketch sketch, LaneType type) {
    Value count = sketch.count();
    int source = sketch.buffer(type);
    Value last = sketch.compute(SUB, sketch.length(source), sketch.integer(1));
    Value first = sketch.load(source, last);
    List<Opcode> opcodes =
        type == LaneType.BOOL ? List.of(AND, Opcode.OR) : List.of(Opcode.MIN, Opcode.MAX);
    List<Value> extremes =
        sketch.repeat(
            count,
            List.of(first, first),
            (i, now) -> {
              Value element = sketch.load(source, sketch.compute(SUB, last, i));
              Value least = sketch.compute(opcodes.getFirst(), now.getFirst(), element);
              sketch.output(i, least);
              return Round.of(least, sketch.compute(opcodes.getLast(), now.getLast(), element));
            });
    extremes.forEach(value -> sketch.output(sketch.integer(0), value));
  }

  private static Value bounded(Sketch sketch, Value index) {
    return sketch.compute(AND, index, sketch.integer(LAST));
  }
}
