package dev.tvec.engine.run;

import dev.tvec.ir.Dims;
import dev.tvec.llo.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes one worker through a box of a grid: cell by cell, and within a cell tile by tile. The lanes
 * of a tile run along whichever axis costs least, so a short last axis is still vectorised.
 */
final class Cursor {
  /** The width of a tile that is read across its rows, so that it uses whole cache lines. */
  private static final int TRANSPOSING_WIDTH = 64;

  private static final int VECTOR = 16;

  /** What an element costs to copy through scratch, in instructions. */
  private static final int COPY = 2;

  private final Worker worker;
  private final Bound bound;
  private final Ruler[] rulers;
  private final Tile tile;
  private final int rank;
  private final long[] first;
  private final long[] extents;
  private final int[] intervals;
  private final long[] addresses;
  private long portOrigin;
  private boolean entered;
  private boolean interleaved;
  private int laneAxis;
  private int rowAxis;

  /** The box to run. Its owner sets it. */
  final long[] low;

  final long[] high;

  /** {@code ports} has the array of each port, or null for one that is read where it lies. */
  Cursor(Worker worker, Bound bound, @Nullable Object[] ports) {
    this.worker = worker;
    this.bound = bound;
    this.rulers = bound.grid.rulers;
    this.tile = new Tile(worker, bound, ports);
    this.rank = rulers.length;
    this.first = new long[rank];
    this.extents = new long[rank];
    this.intervals = new int[rank];
    this.addresses = new long[bound.streams.length];
    this.low = new long[rank];
    this.high = new long[rank];
  }

  /** Runs the box. {@code origin} is the address that the ports' arrays start at. */
  void run(long origin) {
    portOrigin = origin;
    cells(0);
  }

  /** Runs a range of positions in row-major order, into the start of the ports. */
  void runRange(long from, long to) {
    portOrigin = from;
    range(0, from, to, bound.domain.length());
  }

  /** The axes before {@code axis} are fixed, and leave {@code size} positions. */
  private void range(int axis, long from, long to, long size) {
    if (axis == rank - 1) {
      slab(axis, from, to);
      return;
    }
    long inner = size / rulers[axis].length();
    for (long at = from; at < to; ) {
      long index = at / inner;
      long start = index * inner;
      long whole = at == start ? (to - at) / inner : 0;
      if (whole > 0) {
        slab(axis, index, index + whole);
        at += whole * inner;
      } else {
        low[axis] = index;
        high[axis] = index + 1;
        range(axis + 1, at - start, Math.min(to - start, inner), inner);
        at = start + inner;
      }
    }
  }

  /** Runs a range of one axis, with the axes after it whole. */
  void slab(int axis, long from, long to) {
    low[axis] = from;
    high[axis] = to;
    for (int inner = axis + 1; inner < rank; inner++) {
      low[inner] = 0;
      high[inner] = rulers[inner].length();
    }
    cells(0);
  }

  private void cells(int axis) {
    long[] breaks = rulers[axis].breaks();
    for (int k = 0; breaks[k] < high[axis]; k++) {
      long start = Math.max(breaks[k], low[axis]);
      long extent = Math.min(breaks[k + 1], high[axis]) - start;
      if (extent > 0) {
        entered &= extents[axis] == extent && intervals[axis] == k;
        first[axis] = start;
        extents[axis] = extent;
        intervals[axis] = k;
        if (axis + 1 < rank) {
          cells(axis + 1);
        } else {
          cell();
        }
      }
    }
  }

  private void cell() {
    Stream[] streams = bound.streams;
    for (int s = 0; s < streams.length; s++) {
      addresses[s] =
          switch (streams[s].role()) {
            case INPUT, OUTPUT -> -worker.origin(streams[s].buffer());
            case PORT -> -portOrigin;
            case INDEX, SEGMENT_IDS, INSIDE, POSITION -> 0;
          };
    }
    for (int axis = 0; axis < rank; axis++) {
      long[] offsets = rulers[axis].offsets()[intervals[axis]];
      long[] strides = strides(axis);
      for (int s = 0; s < streams.length; s++) {
        addresses[s] += offsets[s] + strides[s] * first[axis];
      }
    }
    if (!entered) {
      enter();
    }
    planes(0);
  }

  /** Lays tiles out in the current cell. The next block usually has the same one. */
  private void enter() {
    entered = true;
    laneAxis = cheapestLanes();
    rowAxis = Grid.NO_AXIS;
    for (int axis = 0; axis < rank; axis++) {
      if (axis != laneAxis && extents[axis] >= (rowAxis < 0 ? 2 : extents[rowAxis])) {
        rowAxis = axis;
      }
    }
    interleaved = false;
    for (int axis = 0; axis < rank; axis++) {
      if (axis != laneAxis && isInterleaved(axis)) {
        rowAxis = axis;
        interleaved = true;
      }
    }
    tile.enter(strides(laneAxis), rowAxis < 0 ? null : strides(rowAxis));
  }

  /** Whether an output alternates between the few positions on this axis, as colours do. */
  private boolean isInterleaved(int axis) {
    for (int s = 0; s < addresses.length; s++) {
      if (bound.streams[s].isWritten()
          && Mover.interleaves(strides(axis)[s], strides(laneAxis)[s], extents[axis])) {
        return true;
      }
    }
    return false;
  }

  private long[] strides(int axis) {
    return rulers[axis].strides()[intervals[axis]];
  }

  private int cheapestLanes() {
    int best = rank - 1;
    if (rank == 1 || (extents[best] >= VECTOR && copyingCost(best) == 0)) {
      return best;
    }
    double least = Double.POSITIVE_INFINITY;
    for (int axis = rank - 1; axis >= 0; axis--) {
      long extent = extents[axis];
      double lanes = extent >= VECTOR ? 12 : extent >= VECTOR / 2 ? 3 : 1;
      double perRow = 16 + addresses.length;
      double cost = bound.region.work() / lanes + perRow / extent + copyingCost(axis);
      if (cost < least) {
        least = cost;
        best = axis;
      }
    }
    return best;
  }

  private int copyingCost(int axis) {
    long[] strides = strides(axis);
    int cost = 0;
    for (int s = 0; s < strides.length; s++) {
      long stride = strides[s];
      if (stride != 0 && stride != 1) {
        boolean skips = bound.drawn[s] && Math.abs(stride) > Dims.MAXIMUM_RANK;
        cost += skips ? 1000 : COPY;
      }
    }
    return cost;
  }

  private void planes(int axis) {
    if (axis == rank) {
      tiles();
    } else if (axis == laneAxis || axis == rowAxis || extents[axis] == 1) {
      planes(axis + 1);
    } else {
      for (long i = 0; i < extents[axis]; i++) {
        planes(axis + 1);
        advance(axis, 1);
      }
      advance(axis, -extents[axis]);
    }
  }

  private void advance(int axis, long steps) {
    long[] strides = strides(axis);
    for (int s = 0; s < strides.length; s++) {
      addresses[s] += steps * strides[s];
    }
  }

  private void tiles() {
    long count = extents[laneAxis];
    long rows = rowAxis < 0 ? 1 : extents[rowAxis];
    int capacity = tile.capacity();
    if (count * rows <= capacity) {
      tile.run(addresses, 0, 0, (int) rows, (int) count);
      return;
    }
    boolean narrow = tile.transposes() && rows * TRANSPOSING_WIDTH >= capacity / 2;
    long widest =
        interleaved
            ? capacity / rows / TRANSPOSING_WIDTH * TRANSPOSING_WIDTH
            : narrow ? TRANSPOSING_WIDTH : capacity;
    int width = (int) Math.min(count, widest);
    int height = capacity / width;
    for (long row = 0; row < rows; row += height) {
      for (long lane = 0; lane < count; lane += width) {
        tile.run(
            addresses,
            row,
            lane,
            (int) Math.min(height, rows - row),
            (int) Math.min(width, count - lane));
      }
    }
  }
}
