package dev.tvec.engine.sort;

import java.util.Arrays;

/** Moves keys from one array to another by one digit, stably, on one thread. */
final class Digit {
  /** From this width on, a power of two is one of the pool's capacities. */
  static final int NARROWEST = 5;

  /** The next places of this many bits' buckets still fit the first-level cache. */
  static final int WIDEST = 11;

  private final int[] counts;
  private final Team alone;
  private int shift;

  // Kept in fields so that their calls stay virtual. Inlined, the loops spill registers.
  private final Team.Pass counting;
  private final Team.Pass scattering;

  Digit(KeyArray source, KeyArray target, int[] counts, Team team) {
    this.counts = counts;
    this.alone = team.alone();
    this.counting = source.counting(this);
    this.scattering = source.scattering(this, target);
  }

  int shift() {
    return shift;
  }

  int[] counts() {
    return counts;
  }

  /** Sets {@link #counts}, which the caller must turn into first places before a scatter. */
  void count(int from, int to, int shift) {
    this.shift = shift;
    Arrays.fill(counts, 0);
    alone.forEachSlice(from, to, counting);
  }

  /** Moves the keys that were counted. */
  void scatter(int from, int to) {
    alone.forEachSlice(from, to, scattering);
  }

  /** Digits wrap round, so the buckets start at that of {@code least}, the least shifted key. */
  static void placesFromCounts(int[] counts, long least, int from) {
    int first = (int) least & (counts.length - 1);
    accumulate(counts, 0, first, accumulate(counts, first, counts.length, from));
  }

  private static int accumulate(int[] counts, int from, int to, int start) {
    int place = start;
    for (int digit = from; digit < to; digit++) {
      int count = counts[digit];
      counts[digit] = place;
      place += count;
    }
    return place;
  }
}
