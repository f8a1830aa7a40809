package dev.tvec.llo.schedule;

import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.body.Stream;
import dev.tvec.llo.body.Stream.Role;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.CallSignature;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Which way a stage runs through its grid. The order follows the strides of the data, so that a
 * transposed operand or a short last axis costs little.
 *
 * @param lanes the axis of the lanes
 * @param across another axis, of which a tile should have several rows, or {@link Grid#NO_AXIS}
 * @param transposes whether that is because some operand is adjacent along it, and strided in the
 *     lanes
 */
record LoopOrder(int lanes, int across, boolean transposes) {
  /** The lanes that fill a vector of 32-bit elements, on the widest machines. */
  static final int VECTOR = 16;

  /** The positions of a tile that has registers: a few of those fit the first-level cache. */
  static final int TILE = 1024;

  /** The rows that share a loop over lanes, where they share loads or hide each other's latency. */
  static final int JAM = 4;

  // What things cost, in instructions on single elements.
  private static final double SHUFFLED_PER_BYTE = 0.6;
  private static final double COPIED = 5;
  private static final double SCATTERED = 8;
  private static final double DRAWN_OUT_OF_ORDER = 8;
  private static final double ROW = 12;

  /**
   * A block that transposes is this many rows deep, so that both sides use whole pages of memory.
   */
  private static final int TRANSPOSED_BLOCK = 128;

  /** The cheapest order that has its lanes on one of the axes whose bits are in {@code allowed}. */
  static LoopOrder of(Bound bound, int allowed, boolean storesPorts) {
    int best = Grid.NO_AXIS;
    double least = Double.POSITIVE_INFINITY;
    for (int axis = bound.grid.lengths.length - 1; axis >= 0; axis--) {
      double cost = (allowed >> axis & 1) == 0 ? least : cost(bound, axis, storesPorts);
      if (cost < least) {
        least = cost;
        best = axis;
      }
    }
    return along(bound, best, storesPorts);
  }

  /** The order with its lanes on that axis. */
  static LoopOrder along(Bound bound, int lanes, boolean storesPorts) {
    int rank = bound.grid.lengths.length;
    for (Stream stream : bound.streams) {
      Access access = bound.accessOf(stream);
      for (int axis = rank - 1; axis >= 0 && isMemory(stream, storesPorts); axis--) {
        if (axis != lanes
            && access.stride(axis) != 0
            && Math.abs(access.stride(axis)) < Math.abs(access.stride(lanes))) {
          return new LoopOrder(lanes, axis, true);
        }
      }
    }
    return new LoopOrder(lanes, lanes == rank - 1 ? rank - 2 : rank - 1, false);
  }

  private static boolean isMemory(Stream stream, boolean storesPorts) {
    return switch (stream.role()) {
      case INPUT, OUTPUT, SEGMENTED -> true;
      case PORT -> storesPorts;
      case INDEX, INSIDE, POSITION -> false;
    };
  }

  private static double cost(Bound bound, int axis, boolean storesPorts) {
    long extent = bound.grid.lengths[axis];
    double lanes = 0.75 * Math.min(VECTOR, Long.highestOneBit(extent));
    // A row that is too short for a vector has a constant count, and so no loop of its own.
    double row = (extent > VECTOR ? ROW : 0) + bound.streams.size();
    double cost = bound.phase.region().work() / lanes + row / extent;
    for (Stream stream : bound.streams) {
      long stride = Math.abs(bound.accessOf(stream).stride(axis));
      if (stride > 1 && isMemory(stream, storesPorts)) {
        cost +=
            stride <= Copies.LONGEST_STEP / 2
                ? SHUFFLED_PER_BYTE * stream.type().bytes()
                : stream.role() == Role.INPUT ? COPIED : SCATTERED;
      } else if (stride > Copies.LONGEST_STEP && stream.role() == Role.POSITION) {
        cost += DRAWN_OUT_OF_ORDER;
      }
    }
    return cost;
  }

  /**
   * Tiles of about {@code size} positions, which are whole on the inner axes as far as that allows.
   */
  Tiling tiling(long[] lengths, long size, boolean jams) {
    long[] extents = new long[lengths.length];
    long[] least = new long[lengths.length];
    Arrays.fill(least, 1);
    long rows =
        transposes
            ? size > TILE ? TRANSPOSED_BLOCK : VECTOR
            : !jams ? 1 : size > TILE ? JAM * JAM : JAM;
    rows = across == Grid.NO_AXIS ? 1 : Math.min(rows, lengths[across]);
    extents[lanes] = Math.max(VECTOR, size / rows / VECTOR * VECTOR);
    least[lanes] = VECTOR;
    long room = Math.max(1, size / Math.min(extents[lanes], lengths[lanes]));
    if (across != Grid.NO_AXIS) {
      extents[across] = Math.max(rows, room > JAM ? room / JAM * JAM : room);
      least[across] = jams ? JAM : 1;
      room = Math.max(1, room / Math.min(extents[across], lengths[across]));
    }
    for (int axis = lengths.length - 1; axis >= 0; axis--) {
      if (axis != lanes && axis != across) {
        extents[axis] = room;
        room = Math.max(1, room / lengths[axis]);
      }
    }
    return new Tiling(extents, least);
  }

  /** The axes of the plain loops, outermost first, without {@code skipped}. */
  int[] outer(int rank, int skipped) {
    List<Integer> axes = new ArrayList<>();
    for (int axis = 0; axis < rank; axis++) {
      if (axis != lanes && axis != skipped && axis != across) {
        axes.add(axis);
      }
    }
    if (across != Grid.NO_AXIS && across != skipped) {
      axes.add(across);
    }
    return CallSignature.toArray(axes);
  }
}
