package dev.tvec.engine.sort;

import dev.tvec.mm.Storage;
import java.util.Arrays;

/**
 * The innermost loops of a sort, once for {@code int} keys and once for {@code long}.
 *
 * <p>A key's digit is {@code key >> shift & (counts.length - 1)}, where the length is a power of
 * two. Written just so, it needs no bounds check.
 */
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

    /** The least shift that leaves the keys with at most {@code 1 << width} consecutive values. */
    int shiftFor(int width) {
      int shift = Math.max(0, bits() - width);
      return (greatest >> shift) - (least >> shift) < 1 << width ? shift : shift + 1;
    }
  }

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
  Team.Pass counting(Digit digit);

  /**
   * Moves each key to its digit's next place in {@code target}, which is of the same class. The key
   * is stored before its place advances, which is up to a third quicker than the reverse.
   */
  Team.Pass scattering(Digit digit, KeyArray target);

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
    public Team.Pass counting(Digit digit) {
      return (from, to) -> {
        int shift = digit.shift();
        int[] counts = digit.counts();
        for (int i = from; i < to; i++) {
          counts[keys[i] >> shift & (counts.length - 1)]++;
        }
      };
    }

    @Override
    public Team.Pass scattering(Digit digit, KeyArray target) {
      int[] into = ((Ints) target).keys;
      return (from, to) -> {
        int shift = digit.shift();
        int[] places = digit.counts();
        for (int i = from; i < to; i++) {
          int key = keys[i];
          int bucket = key >> shift & (places.length - 1);
          int place = places[bucket];
          into[place] = key;
          places[bucket] = place + 1;
        }
      };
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
    public Team.Pass counting(Digit digit) {
      return (from, to) -> {
        int shift = digit.shift();
        int[] counts = digit.counts();
        for (int i = from; i < to; i++) {
          counts[(int) (keys[i] >> shift) & (counts.length - 1)]++;
        }
      };
    }

    @Override
    public Team.Pass scattering(Digit digit, KeyArray target) {
      long[] into = ((Longs) target).keys;
      return (from, to) -> {
        int shift = digit.shift();
        int[] places = digit.counts();
        for (int i = from; i < to; i++) {
          long key = keys[i];
          int bucket = (int) (key >> shift) & (places.length - 1);
          int place = places[bucket];
          into[place] = key;
          places[bucket] = place + 1;
        }
      };
    }

    @Override
    public void sortByComparing(int from, int to) {
      Arrays.sort(keys, from, to);
    }
  }
}
