package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.llo.call.Box;
import dev.tvec.mm.Storage;

/** Finds segments in the valid offsets of a nesting, for one thread. */
final class SegmentIndex {
  private final long[] offsets;
  private final int segments;

  /** The latest answer, which the next is likely to follow closely. */
  private int latest;

  SegmentIndex(Storage storage) {
    this.offsets = (long[]) requireNonNull(storage.array());
    this.segments = (int) storage.length() - 1;
  }

  boolean isOf(Storage storage) {
    return storage.array() == offsets;
  }

  /** The last segment {@code s} with {@code offsets[s] + weight * s <= limit}. */
  private int lastAtMost(long limit, long weight) {
    long low = latest;
    long high = latest;
    for (long step = 1; offsets[(int) low] + weight * low > limit; step *= 4) {
      high = low - 1;
      low = Math.max(0, low - step);
    }
    for (long step = 1;
        high < segments - 1 && offsets[(int) high + 1] + weight * (high + 1) <= limit;
        step *= 4) {
      low = high + 1;
      high = Math.min(segments - 1, high + step);
    }
    while (low < high) {
      long middle = (low + high + 1) >>> 1;
      if (offsets[(int) middle] + weight * middle <= limit) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return latest = (int) low;
  }

  /** Whether a multiple of {@code step} lies in a segment of more than {@code longest} elements. */
  boolean hasLonger(long step, long longest) {
    for (long position = step; position < offsets[segments]; position += step) {
      int segment = lastAtMost(position, 0);
      if (offsets[segment + 1] - offsets[segment] > longest) {
        return true;
      }
    }
    return false;
  }

  /** Sets {@code box} for a range, as {@link Step.Overlapping} says. */
  void overlapping(long from, long to, boolean whole, Box box) {
    int first = lastAtMost(from, 0);
    int end = lastAtMost(to - 1, 0) + 1;
    if (whole) {
      // Empty segments go with the elements after them, and the last ones with those before.
      first = from == 0 ? 0 : Math.min(first, lastAtMost(from - 1, 0) + 1);
      end = to == offsets[segments] ? segments : end;
    }
    box.low[0] = whole ? offsets[first] : from;
    box.high[0] = whole ? offsets[end] : to;
    box.low[1] = first;
    box.high[1] = end;
    box.low[2] = from;
    box.high[2] = to;
  }

  /**
   * Sets {@code box} to the segments, or the leaves of segments, whose number plus first position
   * lies in a range.
   */
  void cover(long from, long to, int leaf, Box box) {
    int first = lastAtMost(from, 1);
    int last = lastAtMost(to - 1, 1);
    box.low[0] = nextLeaf(first, from, leaf);
    box.high[0] = nextLeaf(last, to, leaf);
    box.low[1] =
        first + (first + offsets[first] < from && box.low[0] == offsets[first + 1] ? 1L : 0L);
    box.high[1] = last + 1L;
  }

  /**
   * The first position from {@code unit} on where a leaf of this segment starts, or else its end.
   */
  private long nextLeaf(int segment, long unit, int leaf) {
    long start = offsets[segment];
    long end = offsets[segment + 1];
    long size = leaf == 0 ? Math.max(1, end - start) : leaf;
    return Math.min(start + Math.ceilDiv(unit - segment - start, size) * size, end);
  }
}
