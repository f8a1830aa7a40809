package dev.tvec.engine.sort;

import static dev.tvec.engine.sort.Keys.arrayOf;

import dev.tvec.engine.sort.KeyArray.Bounds;
import dev.tvec.mm.Storage;

/**
 * Finds the stable order of one range by sorting longs that hold a key above its position. Where a
 * key does not fit, its high bits go first, and its low bits then settle the ties.
 */
final class IndexSort {
  private final Storage keys;
  private final long[] packed;
  private final RadixSort packedSort;
  private final Team team;

  IndexSort(Storage keys, Storage positions, RadixSort packedSort, Team team) {
    this.keys = keys;
    this.packedSort = packedSort;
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
      packedSort.sort(from, to);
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
    Bounds bounds = RadixSort.bounds(keys, from, to, RadixSort.LOADED, team);
    long origin = bounds.least();
    int lowBits = Math.max(0, bounds.bits() + positionBits - (Long.SIZE - 1));
    team.forEachSlice(
        from,
        to,
        (start, end) -> {
          for (int i = start; i < end; i++) {
            packed[i] = (wide[i] - origin) >>> lowBits << positionBits | (i - from);
          }
        });
    packedSort.sort(from, to);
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
        packedSort.sort(start, end);
      }
      if (end - polled > Team.SLICE) {
        team.workers().poll();
        polled = end;
      }
    }
  }
}
