package dev.tvec.engine.run;

import dev.tvec.mm.Storage;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The valid offsets of a nesting. */
final class Offsets {
  private final Storage storage;
  private final long @Nullable [] array;

  Offsets(Storage storage) {
    this.storage = storage;
    this.array = (long[]) storage.array();
  }

  long segments() {
    return storage.length() - 1;
  }

  long get(long segment) {
    return array != null ? array[(int) segment] : storage.get(segment);
  }

  /** The segment that holds a position. */
  long segmentOf(long position) {
    return lastAtMost(position, 0);
  }

  /** The last segment {@code s} with {@code get(s) + weight * s <= limit}. */
  long lastAtMost(long limit, int weight) {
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
