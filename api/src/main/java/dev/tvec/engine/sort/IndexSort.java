package dev.tvec.engine.sort;

import static dev.tvec.engine.sort.Keys.arrayOf;

import dev.tvec.mm.Storage;
import dev.tvec.trt.Workers;

/**
 * Finds the stable order of one range by sorting longs that hold a key above its position. Where a
 * key does not fit, its high bits go first, and its low bits then settle the ties.
 */
final class IndexSort {
  private final Storage keys;
  private final Storage positions;
  private final long[] packed;
  private final Team team;

  private long least;
  private long greatest;

  IndexSort(Storage keys, Storage positions, Team team) {
    this.keys = keys;
    this.positions = positions;
    this.packed = (long[]) arrayOf(positions);
    this.team = team;
  }

  /** Sets {@code positions[from, to)}, counting from {@code from}. */
  void sort(int from, int to) {
    int positionBits = Integer.SIZE - Integer.numberOfLeadingZeros(to - from - 1);
    if (arrayOf(keys) instanceof int[] narrow) {
      team.forEachSlice(
          from,
          to,
          (start, end) -> {
            for (int i = start; i < end; i++) {
              packed[i] = (long) narrow[i] << positionBits | (i - from);
            }
          });
      MergeSort.sort(positions, from, to, team);
    } else {
      sortWide((long[]) arrayOf(keys), from, to, positionBits);
    }
    long mask = (1L << positionBits) - 1;
    team.forEachSlice(
        from,
        to,
        (start, end) -> {
          for (int i = start; i < end; i++) {
            packed[i] &= mask;
          }
        });
  }

  private void sortWide(long[] wide, int from, int to, int positionBits) {
    least = Long.MAX_VALUE;
    greatest = Long.MIN_VALUE;
    team.forEachSlice(from, to, (start, end) -> widenBounds(wide, start, end));
    long origin = least;
    int lowBits = Math.max(0, positionBits + 1 - Long.numberOfLeadingZeros(greatest - origin));
    team.forEachSlice(
        from,
        to,
        (start, end) -> {
          for (int i = start; i < end; i++) {
            packed[i] = (wide[i] - origin) >>> lowBits << positionBits | (i - from);
          }
        });
    MergeSort.sort(positions, from, to, team);
    if (lowBits == 0) {
      return;
    }
    int polled = from;
    for (int start = from, end; start < to; start = end) {
      end = start + 1;
      while (end < to && (packed[end] ^ packed[start]) >>> positionBits == 0) {
        end++;
      }
      if (end - start > 1) {
        team.forEachSlice(
            start,
            end,
            (first, last) -> {
              for (int i = first; i < last; i++) {
                int position = (int) (packed[i] & ((1L << positionBits) - 1));
                long low = (wide[from + position] - origin) & ((1L << lowBits) - 1);
                packed[i] = low << positionBits | position;
              }
            });
        MergeSort.sort(positions, start, end, team);
      }
      if (end - polled > Team.SLICE) {
        Workers.poll();
        polled = end;
      }
    }
  }

  private void widenBounds(long[] wide, int from, int to) {
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      low = Math.min(low, wide[i]);
      high = Math.max(high, wide[i]);
    }
    synchronized (this) {
      least = Math.min(least, low);
      greatest = Math.max(greatest, high);
    }
  }
}
