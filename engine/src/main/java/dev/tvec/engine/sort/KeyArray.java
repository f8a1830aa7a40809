package dev.tvec.engine.sort;

import dev.tvec.mm.Storage;
import java.util.Arrays;

/** The innermost loops of a sort, once for {@code int} keys and once for {@code long}. */
sealed interface KeyArray {
  /** The least and the greatest of some keys. */
  record Bounds(long least, long greatest) {
    Bounds union(Bounds other) {
      return new Bounds(Math.min(least, other.least), Math.max(greatest, other.greatest));
    }

    /** The bits that any key needs once the least is subtracted. */
    int bits() {
      return Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
    }
  }

  /** The bits {@code (key - origin) >>> shift & mask}. */
  record Digit(long origin, int shift, int mask) {}

  static KeyArray of(Storage keys) {
    Object array = Keys.arrayOf(keys);
    return array instanceof int[] ints ? new Ints(ints) : new Longs((long[]) array);
  }

  long get(int at);

  Bounds bounds(int from, int to);

  /**
   * The first position after {@code from} with a lesser key than the one before it, or {@code to}.
   */
  int firstDescent(int from, int to);

  /** Adds one to a digit's count for each key that has it. */
  void count(int from, int to, Digit digit, int[] counts);

  /** As {@link #count}, in one pass, for {@code digit} and the equally wide one above it. */
  void countTwo(int from, int to, Digit digit, int[] lowCounts, int[] highCounts);

  /** Moves each key to its digit's next place in {@code target}, which is of the same class. */
  void scatter(int from, int to, Digit digit, int[] places, KeyArray target);

  void sortByComparing(int from, int to);

  record Ints(int[] keys) implements KeyArray {
    @Override
    public long get(int at) {
      return keys[at];
    }

    @Override
    public Bounds bounds(int from, int to) {
      int least = Integer.MAX_VALUE;
      int greatest = Integer.MIN_VALUE;
      for (int i = from; i < to; i++) {
        least = Math.min(least, keys[i]);
        greatest = Math.max(greatest, keys[i]);
      }
      return new Bounds(least, greatest);
    }

    @Override
    public int firstDescent(int from, int to) {
      for (int i = from + 1; i < to; i++) {
        if (keys[i] < keys[i - 1]) {
          return i;
        }
      }
      return to;
    }

    @Override
    public void count(int from, int to, Digit digit, int[] counts) {
      int origin = (int) digit.origin();
      int shift = digit.shift();
      int mask = digit.mask();
      for (int i = from; i < to; i++) {
        counts[(keys[i] - origin) >>> shift & mask]++;
      }
    }

    @Override
    public void countTwo(int from, int to, Digit digit, int[] lowCounts, int[] highCounts) {
      int origin = (int) digit.origin();
      int shift = digit.shift();
      int mask = digit.mask();
      int width = Integer.bitCount(mask);
      for (int i = from; i < to; i++) {
        int both = (keys[i] - origin) >>> shift;
        lowCounts[both & mask]++;
        highCounts[both >>> width & mask]++;
      }
    }

    @Override
    public void scatter(int from, int to, Digit digit, int[] places, KeyArray target) {
      int[] into = ((Ints) target).keys;
      int origin = (int) digit.origin();
      int shift = digit.shift();
      int mask = digit.mask();
      for (int i = from; i < to; i++) {
        int key = keys[i];
        into[places[(key - origin) >>> shift & mask]++] = key;
      }
    }

    @Override
    public void sortByComparing(int from, int to) {
      Arrays.sort(keys, from, to);
    }
  }

  record Longs(long[] keys) implements KeyArray {
    @Override
    public long get(int at) {
      return keys[at];
    }

    @Override
    public Bounds bounds(int from, int to) {
      long least = Long.MAX_VALUE;
      long greatest = Long.MIN_VALUE;
      for (int i = from; i < to; i++) {
        least = Math.min(least, keys[i]);
        greatest = Math.max(greatest, keys[i]);
      }
      return new Bounds(least, greatest);
    }

    @Override
    public int firstDescent(int from, int to) {
      for (int i = from + 1; i < to; i++) {
        if (keys[i] < keys[i - 1]) {
          return i;
        }
      }
      return to;
    }

    @Override
    public void count(int from, int to, Digit digit, int[] counts) {
      long origin = digit.origin();
      int shift = digit.shift();
      int mask = digit.mask();
      for (int i = from; i < to; i++) {
        counts[(int) ((keys[i] - origin) >>> shift) & mask]++;
      }
    }

    @Override
    public void countTwo(int from, int to, Digit digit, int[] lowCounts, int[] highCounts) {
      long origin = digit.origin();
      int shift = digit.shift();
      int mask = digit.mask();
      int width = Integer.bitCount(mask);
      for (int i = from; i < to; i++) {
        int both = (int) ((keys[i] - origin) >>> shift);
        lowCounts[both & mask]++;
        highCounts[both >>> width & mask]++;
      }
    }

    @Override
    public void scatter(int from, int to, Digit digit, int[] places, KeyArray target) {
      long[] into = ((Longs) target).keys;
      long origin = digit.origin();
      int shift = digit.shift();
      int mask = digit.mask();
      for (int i = from; i < to; i++) {
        long key = keys[i];
        into[places[(int) ((key - origin) >>> shift) & mask]++] = key;
      }
    }

    @Override
    public void sortByComparing(int from, int to) {
      Arrays.sort(keys, from, to);
    }
  }
}
