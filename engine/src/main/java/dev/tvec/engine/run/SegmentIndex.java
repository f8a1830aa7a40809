package dev.tvec.engine.run;

import dev.tvec.llo.call.Box;
import dev.tvec.mm.Storage;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds segments in the valid offsets of a nesting. */
final class SegmentIndex {
  private final Storage storage;
  private final long @Nullable [] array;

  SegmentIndex(Storage storage) {
    this.storage = storage;
    this.array = (long[]) storage.array();
  }

  private long segments() {
    return storage.length() - 1;
  }

  private long get(long segment) {
    return array != null ? array[(int) segment] : storage.get(segment);
  }

  /** The segment that holds a position. */
  private long segmentOf(long position) {
    return lastAtMost(position, 0);
  }

  /** The last segment {@code s} with {@code get(s) + weight * s <= limit}. */
  private long lastAtMost(long limit, int weight) {
    long low = 0;
    for (long high = segments() - 1; low < high; ) {
      long middle = (low + high + 1) >>> 1;
      if (get(middle) + weight * middle <= limit) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** Sets {@code box} for a range, as {@link Step.Segments} says. */
  void cover(long from, long to, int leaf, Box box) {
    if (leaf == 0) {
      box.low[0] = from;
      box.high[0] = to;
      box.low[1] = segmentOf(from);
      box.high[1] = segmentOf(to - 1) + 1;
      return;
    }
    // The range has the segments and leaves whose number plus first position lies in it.
    long first = lastAtMost(from, 1);
    long last = lastAtMost(to - 1, 1);
    box.low[0] = nextLeaf(first, from, leaf);
    box.high[0] = nextLeaf(last, to, leaf);
    box.low[1] = first + (first + get(first) < from && box.low[0] == get(first + 1) ? 1 : 0);
    box.high[1] = last + 1;
  }

  /**
   * The first position from {@code unit} on where a leaf of this segment starts, or else its end.
   */
  private long nextLeaf(long segment, long unit, int leaf) {
    long start = get(segment);
    return Math.min(start + Math.ceilDiv(unit - segment - start, leaf) * leaf, get(segment + 1));
  }

  /** Writes the segments of {@code count} positions that are {@code step} apart. */
  void segmentIds(long first, long step, int[] into, int at, int count) {
    if (step != 1) {
      for (int i = 0; i < count; i++) {
        into[at + i] = (int) segmentOf(first + i * step);
      }
      return;
    }
    // Marks and a running sum take no branch that depends on a segment's length.
    Arrays.fill(into, at, at + count, 0);
    long start = segmentOf(first);
    for (long segment = start + 1; get(segment) < first + count; segment++) {
      into[at + (int) (get(segment) - first)]++;
    }
    int id = (int) start;
    for (int i = at; i < at + count; i++) {
      id += into[i];
      into[i] = id;
    }
  }
}
