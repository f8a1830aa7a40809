package dev.tvec.llo.fold;

import dev.tvec.mm.ElementType;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;

/**
 * The kernels that bring a tile into scratch and out of it. Their buffers are a source and a
 * target. Their scalars are the target's offset and row stride, the rows, the count, and then their
 * own.
 */
public final class Staging {
  /** The most elements in a row of {@link #count}. */
  public static final int LONGEST_COUNT = 1024;

  private final KernelBuilder builder = new KernelBuilder();
  private final LaneType type;
  private final int source;
  private final int target;
  private final Value offset;
  private final Value rowStride;
  private final Value rows;
  private final Value count;

  private Staging(ElementType element, int sampleCount) {
    type = KernelBuilder.laneType(element);
    source = builder.buffer(type);
    target = builder.buffer(type);
    offset = builder.parameter(LaneType.I32, 0, 63);
    rowStride = builder.parameter(LaneType.I32, 0, 256);
    rows = builder.parameter(LaneType.I32, 1, 3);
    count = builder.parameter(LaneType.I32, 1, sampleCount);
  }

  /** An {@link Instruction.Copy} of each row. Scalars: the source's offset, row stride and gap. */
  public static Kernel copy(ElementType element, int ways, int step) {
    Staging it = new Staging(element, Math.min(512, 1536 / ways / Math.abs(step)));
    KernelBuilder builder = it.builder;
    int least = step < 0 ? 1536 : 0;
    Value from = builder.parameter(LaneType.I32, least, least + 63);
    Value fromStride = builder.parameter(LaneType.I32, 0, 64);
    Value gap = builder.parameter(LaneType.I32, 0, 64);
    builder.each(
        builder.integer(0),
        it.rows,
        row -> {
          Value start = builder.add(from, builder.multiply(row, fromStride));
          builder.copy(
              new Instruction.Copy(
                  it.target, it.startOf(row), it.source, start, gap, it.count, ways, step));
        });
    return builder.build("copy " + it.type + " ways " + ways + " step " + step);
  }

  /**
   * Counts. The source holds 0, 1, 2 and so on. Scalars: the first number, and the steps between
   * rows and between lanes.
   */
  public static Kernel count(ElementType element) {
    Staging it = new Staging(element, LONGEST_COUNT);
    KernelBuilder builder = it.builder;
    Value first = builder.parameter(it.type, 0, 63);
    Value down = builder.parameter(it.type, 0, 63);
    Value across = builder.parameter(it.type, 0, 3);
    Value zero = builder.integer(0);
    builder.each(
        zero,
        it.rows,
        row -> {
          Value start = builder.add(first, builder.multiply(builder.convert(row, it.type), down));
          builder.lanes(
              it.count,
              true,
              () -> {
                Value along = builder.multiply(builder.load(it.source, zero), across);
                builder.store(it.target, it.startOf(row), builder.add(start, along));
              });
        });
    return builder.build("count " + it.type);
  }

  private Value startOf(Value row) {
    return builder.add(offset, builder.multiply(row, rowStride));
  }
}
