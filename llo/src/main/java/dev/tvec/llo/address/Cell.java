package dev.tvec.llo.address;

import dev.tvec.llo.call.Box;
import dev.tvec.spi.Kernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A box of a grid that one call can take. Within it every address is affine, but for a thin border
 * at either end of some axes, which the nest corrects from a table.
 *
 * @param head for each axis, the width of the border at its start
 * @param tail that at its end
 */
public record Cell(long[] lengths, long[] low, long[] high, int[] head, int[] tail) {
  /** The widest border that a nest takes itself: four pixels of four channels. */
  static final int THIN = 16;

  /** Bounds the table of corrections, to well within the buffers of a sample call. */
  private static final int MOST_CORRECTIONS = Kernel.SAMPLE_LENGTH / 2;

  public static Cell whole(long[] lengths) {
    return new Cell(
        lengths,
        new long[lengths.length],
        lengths,
        new int[lengths.length],
        new int[lengths.length]);
  }

  /**
   * The cells that make up a grid. Bit {@code i} of {@code bordered} allows borders on axis {@code
   * i}.
   */
  public static List<Cell> of(long[] lengths, List<Access> accesses, int bordered) {
    List<Cell> cells = List.of(whole(lengths));
    long corrections = 0;
    for (int axis = 0; axis < lengths.length; axis++) {
      long[] breaks = breaks(accesses, axis, lengths[axis]);
      if (breaks.length == 2) {
        continue;
      }
      int interior = longest(breaks);
      long head = breaks[interior];
      long tail = lengths[axis] - breaks[interior + 1];
      boolean thin = (bordered >> axis & 1) != 0 && Math.max(head, tail) <= THIN;
      corrections += thin ? (head + tail + 1) * accesses.size() : 0;
      thin = thin && corrections <= MOST_CORRECTIONS && staysNarrow(accesses, axis, head);
      List<Cell> finer = new ArrayList<>();
      for (Cell cell : cells) {
        for (int k = 0; k < (thin ? 1 : breaks.length - 1); k++) {
          finer.add(
              thin
                  ? cell.with(axis, 0, lengths[axis], (int) head, (int) tail)
                  : cell.with(axis, breaks[k], breaks[k + 1], 0, 0));
        }
      }
      cells = finer;
    }
    return cells;
  }

  private static long[] breaks(List<Access> accesses, int axis, long length) {
    long[] breaks = {0, length};
    for (Access access : accesses) {
      for (int piece = 1;
          axis < access.axes().length && piece < access.axes()[axis].count();
          piece++) {
        long start = access.axes()[axis].start(piece);
        if (Arrays.binarySearch(breaks, start) < 0) {
          breaks = Arrays.copyOf(breaks, breaks.length + 1);
          breaks[breaks.length - 1] = start;
          Arrays.sort(breaks);
        }
      }
    }
    return breaks;
  }

  private static int longest(long[] breaks) {
    int longest = 0;
    for (int k = 1; k + 1 < breaks.length; k++) {
      longest = breaks[k + 1] - breaks[k] > breaks[longest + 1] - breaks[longest] ? k : longest;
    }
    return longest;
  }

  /** Whether the corrections fit an {@code int}, as those of an index of 2^31 elements may not. */
  private static boolean staysNarrow(List<Access> accesses, int axis, long interior) {
    boolean narrow = true;
    for (Access access : accesses) {
      if (axis < access.axes().length && access.breaks(axis)) {
        Polyline line = access.axes()[axis];
        long slope = line.slope(line.pieceAt(interior));
        narrow &= -line.least(-1, slope) - line.least(1, slope) <= Integer.MAX_VALUE / 2;
      }
    }
    return narrow;
  }

  private Cell with(int axis, long from, long to, int before, int after) {
    Cell cell = new Cell(lengths, low.clone(), high.clone(), head.clone(), tail.clone());
    cell.low[axis] = from;
    cell.high[axis] = to;
    cell.head[axis] = before;
    cell.tail[axis] = after;
    return cell;
  }

  public boolean hasBorder(int axis) {
    return head[axis] + tail[axis] > 0;
  }

  /** Its bounds, or null if it is the whole grid. */
  public @Nullable Box box() {
    boolean whole = true;
    for (int axis = 0; axis < lengths.length; axis++) {
      whole &= spans(axis);
    }
    return whole ? null : new Box(low, high);
  }

  /** Whether it is the whole of an axis. */
  public boolean spans(int axis) {
    return low[axis] == 0 && high[axis] == lengths[axis];
  }

  /**
   * The strides of an address, borders apart. One position takes the main stride, to share a
   * kernel.
   */
  public long[] strides(Access access) {
    long[] strides = new long[access.axes().length];
    for (int axis = 0; axis < strides.length; axis++) {
      Polyline line = access.axes()[axis];
      long first = low[axis] + head[axis];
      strides[axis] =
          high[axis] - tail[axis] - first == 1 ? line.mainSlope() : line.slope(line.pieceAt(first));
    }
    return strides;
  }

  /** The address that those strides would give at coordinate 0. */
  public long base(Access access, long[] strides) {
    long base = access.base();
    for (int axis = 0; axis < strides.length; axis++) {
      long first = low[axis] + head[axis];
      base += access.axes()[axis].at(first) - strides[axis] * first;
    }
    return base;
  }
}
