package dev.tvec.llo.product;

import static dev.tvec.llo.nest.Nest.ROWS_TOGETHER;

import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Writes the kernel that extends the chains of a block of the result, tile by tile. The block has
 * any number of rows, and a whole number of panels, each as wide as the tile.
 */
public final class TileKernel {
  // The buffers. Operand i has its offset in scalar 2i, and its row stride in scalar 2i + 1.
  public static final int LEFT = 0;
  public static final int RIGHT = 1;
  public static final int RESULT = 2;

  /** What the chains go on from: zeros, or the result so far. */
  public static final int START = 3;

  public static final int BUFFERS = 4;

  // The other scalars. The last three are at least 1.
  public static final int PANEL_STRIDE = 8;
  public static final int ROWS = 9;
  public static final int PANELS = 10;
  public static final int DEPTH = 11;
  public static final int SCALARS = 12;

  private final KernelBuilder builder = new KernelBuilder();
  private final Tile tile;
  private final LaneType type;
  private final Value zero = builder.integer(0);
  private final Value[] offsets = new Value[BUFFERS];
  private final Value[] strides = new Value[BUFFERS];
  private final Value panelStride;
  private final Value rows;
  private final Value panels;
  private final Value depth;

  private TileKernel(Tile tile) {
    this.tile = tile;
    type = KernelBuilder.laneType(tile.type());
    int width = tile.width();
    int mostPanels = tile.packed() ? 2 : Math.min(8, 128 / width);
    for (int operand = 0; operand < BUFFERS; operand++) {
      builder.buffer(type);
      int stride = operand == RIGHT && tile.packed() ? width : mostPanels * width;
      offsets[operand] = builder.parameter(LaneType.I32, 0, 16);
      strides[operand] = builder.parameter(LaneType.I32, stride, stride);
    }
    panelStride = builder.parameter(LaneType.I32, 0, width);
    rows = builder.parameter(LaneType.I32, 1, 2 * tile.height());
    panels = builder.parameter(LaneType.I32, 1, mostPanels);
    depth = builder.parameter(LaneType.I32, 1, tile.packed() ? 60 : 3 * ROWS_TOGETHER);
  }

  public static Kernel of(Tile tile) {
    return new TileKernel(tile).build();
  }

  private Kernel build() {
    if (tile.packed()) {
      Value lanes = builder.integer(tile.lanes());
      eachStrip(
          top ->
              builder.each(
                  zero, panels, panel -> builder.lanes(lanes, false, () -> tile(top, panel))));
    } else {
      stream();
    }
    return builder.build(
        "matmul "
            + type
            + " "
            + tile.height()
            + (tile.packed() ? "x" + tile.width() : " streamed"));
  }

  private void eachStrip(Consumer<Value> body) {
    Value height = builder.integer(tile.height());
    Value strips = builder.ceilDivide(rows, height);
    builder.each(zero, strips, strip -> body.accept(builder.multiply(strip, height)));
  }

  /** Rows past the end repeat the last one, and so store the same values in the same place. */
  private Value row(Value top, int i) {
    return builder.compute(Opcode.MIN, builder.add(top, i), builder.add(rows, -1));
  }

  /** The sums stay in the result, and the lanes run along all of the block. */
  private void stream() {
    Value width = builder.multiply(panels, builder.integer(tile.width()));
    builder.each(
        zero,
        rows,
        row ->
            builder.lanes(
                width,
                false,
                () ->
                    builder.store(
                        RESULT, rowStart(RESULT, row), builder.load(START, rowStart(START, row)))));
    Value unrolled = builder.integer(ROWS_TOGETHER);
    Value groups = builder.compute(Opcode.DIV, depth, unrolled);
    builder.each(
        zero,
        groups,
        group ->
            eachStrip(
                top -> addTerms(top, builder.multiply(group, unrolled), ROWS_TOGETHER, width)));
    builder.each(
        builder.multiply(groups, unrolled),
        depth,
        k -> eachStrip(top -> addTerms(top, k, 1, width)));
  }

  private void addTerms(Value top, Value first, int count, Value width) {
    Value[] resultRows = new Value[tile.height()];
    Value[][] factors = new Value[count][tile.height()];
    for (int i = 0; i < tile.height(); i++) {
      resultRows[i] = rowStart(RESULT, row(top, i));
      Value left = builder.add(rowStart(LEFT, row(top, i)), first);
      for (int k = 0; k < count; k++) {
        factors[k][i] = builder.loadUniform(LEFT, builder.add(left, k));
      }
    }
    builder.lanes(
        width,
        false,
        () -> {
          Value[] sums = new Value[tile.height()];
          Arrays.setAll(sums, i -> builder.load(RESULT, resultRows[i]));
          for (int k = 0; k < count; k++) {
            Value other = builder.load(RIGHT, rowStart(RIGHT, builder.add(first, k)));
            for (int i = 0; i < sums.length; i++) {
              sums[i] = builder.compute(Opcode.FMA, factors[k][i], other, sums[i]);
            }
          }
          for (int i = 0; i < sums.length; i++) {
            builder.store(RESULT, resultRows[i], sums[i]);
          }
        });
  }

  private void tile(Value top, Value panel) {
    Value column = builder.multiply(panel, builder.integer(tile.width()));
    List<Value> leftRows = new ArrayList<>();
    List<Value> resultRows = new ArrayList<>();
    List<Value> initial = new ArrayList<>();
    for (int i = 0; i < tile.height(); i++) {
      Value row = row(top, i);
      leftRows.add(rowStart(LEFT, row));
      resultRows.add(rowStart(RESULT, row));
      for (int j = 0; j < tile.vectors(); j++) {
        initial.add(
            builder.load(
                START, builder.add(builder.add(rowStart(START, row), column), j * tile.lanes())));
      }
    }
    Value panelStart = builder.add(offsets[RIGHT], builder.multiply(panel, panelStride));
    List<Value> sums =
        builder.repeat(zero, depth, initial, (k, now) -> extend(now, leftRows, panelStart, k));
    for (int i = 0; i < sums.size(); i++) {
      Value place = builder.add(resultRows.get(i / tile.vectors()), column);
      builder.store(RESULT, builder.add(place, i % tile.vectors() * tile.lanes()), sums.get(i));
    }
  }

  private List<Value> extend(List<Value> sums, List<Value> leftRows, Value panelStart, Value k) {
    // A constant stride lets HotSpot move the bounds checks out of the loop.
    Value along = builder.multiply(k, builder.integer(tile.width()));
    List<Value> rightRow = new ArrayList<>();
    for (int j = 0; j < tile.vectors(); j++) {
      rightRow.add(
          builder.load(RIGHT, builder.add(builder.add(along, panelStart), j * tile.lanes())));
    }
    List<Value> next = new ArrayList<>();
    for (Value leftRow : leftRows) {
      Value factor = builder.loadUniform(LEFT, builder.add(leftRow, k));
      for (Value other : rightRow) {
        next.add(builder.compute(Opcode.FMA, factor, other, sums.get(next.size())));
      }
    }
    return next;
  }

  private Value rowStart(int operand, Value row) {
    return builder.add(offsets[operand], builder.multiply(row, strides[operand]));
  }
}
