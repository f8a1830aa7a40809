package dev.tvec.engine.sort;

import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import org.jspecify.annotations.Nullable;

/** Consecutive ranges of positions from zero, each of which is sorted by itself. */
public final class Ranges {
  private final long count;
  private final long evenLength;
  private final @Nullable Storage offsets;

  private Ranges(long count, long evenLength, @Nullable Storage offsets) {
    this.count = count;
    this.evenLength = evenLength;
    this.offsets = offsets;
  }

  /** {@code count} ranges of {@code length} elements each. */
  public static Ranges even(long count, long length) {
    if (count < 0 || length < 0 || (length > 0 && count > Long.MAX_VALUE / length)) {
      throw new IllegalArgumentException(
          "there cannot be " + count + " ranges of " + length + " elements");
    }
    return new Ranges(count, length, null);
  }

  /** The ranges between {@code offsets}, which must start at zero and never fall. */
  public static Ranges ofOffsets(Storage offsets) {
    if (offsets.type() != ElementType.I64 || offsets.length() == 0) {
      throw new IllegalArgumentException("offsets are one or more I64 elements, not " + offsets);
    }
    return new Ranges(offsets.length() - 1, 0, offsets);
  }

  long count() {
    return count;
  }

  /** Where {@code range} starts, which is where the one before it ends. */
  long start(long range) {
    return offsets == null ? range * evenLength : offsets.get(range);
  }

  long length(long range) {
    return start(range + 1) - start(range);
  }

  long elements() {
    return start(count);
  }

  /** A measure of the work before {@code range}. Even an empty range takes time to pass. */
  long workBefore(long range) {
    return start(range) + range;
  }

  /** The first range with at least {@code work} before it; {@link #count} if there is none. */
  long firstAfter(long work) {
    long low = 0;
    long high = count;
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (workBefore(middle) < work) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The range that has the element at this position. */
  long containing(long position) {
    long low = 0;
    long high = count - 1;
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (start(middle + 1) <= position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
