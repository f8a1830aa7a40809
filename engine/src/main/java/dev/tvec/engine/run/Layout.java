package dev.tvec.engine.run;

import dev.tvec.ir.Scope;
import dev.tvec.llo.Stream;

/**
 * How a collective takes its operands: in boxes of the axes that it keeps, and in passes along the
 * axis that it folds. Only {@link #horizontal} and {@link #leaf} affect the order of a sum, and
 * they follow from the logical shape alone.
 */
final class Layout {
  /** The longest run that is combined without a pairwise step. */
  static final int LEAF = 4096;

  static final long INDIRECT = Long.MIN_VALUE;

  private static final int VECTOR = 16;
  private static final int INTERLEAVED_LEAF = 256;
  private static final int VERTICAL_LEAF = 64;
  private static final int VERTICAL_WIDTH = 1024;

  /** Whether its one axis is all the grid's positions in order. */
  final boolean linear;

  final long[] lengths;
  final int axis;
  final long length;

  /** Whether the lanes run along the folded axis; otherwise they run across it. */
  final boolean horizontal;

  final int leaf;

  /** The most positions on the folded axis that the ports hold. */
  final int step;

  final Tiling tiling;

  /** The layout of one value for each kept position of a box, and how many there are. */
  final long[] keptStrides;

  final int width;
  final long[] portStrides;

  /** All positions in row-major order, at most {@code step} at a time. */
  static Layout linear(Bound bound, int step) {
    return new Layout(true, new long[] {bound.domain.length()}, 0, step);
  }

  /** Along the grid's pinned axis. It lays out the ports to match. */
  static Layout alongAxis(Bound bound) {
    Layout layout = new Layout(false, bound.grid.lengths, bound.grid.pinned, LEAF);
    for (Stream port : bound.phase.ports()) {
      bound.grid.setStrides(port.index(), layout.portStrides);
    }
    return layout;
  }

  private Layout(boolean linear, long[] lengths, int axis, int longest) {
    this.linear = linear;
    this.lengths = lengths;
    this.axis = axis;
    this.length = lengths[axis];
    long inner = Grid.rowMajor(lengths, Grid.NO_AXIS)[axis];
    this.horizontal = linear || (length >= Scope.Axis.SHORTEST_SPLIT && inner < VECTOR);
    this.leaf = !horizontal ? VERTICAL_LEAF : inner == 1 ? longest : INTERLEAVED_LEAF;
    long size =
        horizontal
            ? longest / Math.min(length, leaf)
            : length < Scope.Axis.SHORTEST_SPLIT
                ? Math.clamp(LEAF / length, 256, VERTICAL_WIDTH)
                : VERTICAL_WIDTH;
    this.tiling = new Tiling(lengths, axis, size, size);
    this.keptStrides = new long[lengths.length];
    long[] extents = tiling.extents;
    int fastest = horizontal ? Grid.NO_AXIS : laneAxis(extents);
    long stride = 1;
    if (fastest != Grid.NO_AXIS) {
      keptStrides[fastest] = 1;
      stride = extents[fastest];
    }
    for (int each = lengths.length - 1; each >= 0; each--) {
      if (each != axis && each != fastest) {
        keptStrides[each] = stride;
        stride *= extents[each];
      }
    }
    this.width = (int) stride;
    this.step = (int) Math.min(Math.min(length, leaf), horizontal ? leaf : 2 * LEAF / width);
    this.portStrides = new long[lengths.length];
    for (int each = 0; each < lengths.length; each++) {
      long across = horizontal ? keptStrides[each] * step : keptStrides[each];
      portStrides[each] = each != axis ? across : horizontal ? 1 : width;
    }
  }

  /** The innermost kept axis that fills a vector, or else the longest. */
  private int laneAxis(long[] extents) {
    int best = Grid.NO_AXIS;
    for (int each = extents.length - 1; each >= 0; each--) {
      if (each != axis && (best < 0 || (extents[best] < VECTOR && extents[each] > extents[best]))) {
        best = each;
      }
    }
    return best;
  }

  int capacity() {
    return width * step;
  }

  long leaves() {
    return Math.ceilDiv(length, leaf);
  }

  /** The stride between the rows that a kernel sees in a port. */
  int portRowStride() {
    return horizontal ? step : width;
  }

  /** That stride for memory that a kernel can use where it lies; else {@link #INDIRECT}. */
  long rowStrideOf(long[] strides) {
    long factor = horizontal ? INDIRECT : 1;
    for (int each = strides.length - 1; each >= 0; each--) {
      if (each != axis && tiling.extents[each] > 1) {
        factor = factor == INDIRECT ? strides[each] : factor;
        if (strides[each] != factor * keptStrides[each]) {
          return INDIRECT;
        }
      }
    }
    if (horizontal) {
      return strides[axis] != 1 ? INDIRECT : factor == INDIRECT ? 0 : factor;
    }
    return strides[axis];
  }

  /** How many kept values reach to the end of a box. A box at an edge may have gaps among them. */
  int count(long[] low, long[] high) {
    long last = 0;
    for (int each = 0; each < keptStrides.length; each++) {
      last += (high[each] - low[each] - 1) * keptStrides[each];
    }
    return (int) last + 1;
  }
}
