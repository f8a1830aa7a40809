package dev.tvec.engine.sort;

import static dev.tvec.engine.sort.Keys.arrayOf;

import dev.tvec.mm.Storage;
import java.util.Arrays;

/**
 * Sorts one range of keys. The threads each sort runs of it, and then share every round of merging
 * evenly, whatever the keys: a binary search finds the inputs of any slice of the output.
 */
final class MergeSort {
  /** Up to this length, a second thread costs more than it saves. */
  static final int SHORTEST_RUN = 1 << 14;

  /** A run cannot be cancelled, so this bounds the wait. */
  static final int LONGEST_RUN = 1 << 21;

  private MergeSort() {}

  static void sort(Storage keys, int from, int to, Team team) {
    int length = to - from;
    int run = Math.clamp(Math.ceilDiv(length, team.threads()), SHORTEST_RUN, LONGEST_RUN);
    if (length <= run) {
      sortRun(arrayOf(keys), from, to);
      return;
    }
    team.forEach(
        Math.ceilDiv(length, run),
        index -> {
          int start = from + (int) index * run;
          sortRun(arrayOf(keys), start, start + Math.min(run, to - start));
        });
    Storage spare = team.pool().take(keys.type(), length);
    try {
      Place source = new Place(keys, from);
      Place target = new Place(spare, 0);
      for (long width = run; width < length; width *= 2) {
        mergePairs(source, target, length, width, team);
        Place merged = target;
        target = source;
        source = merged;
      }
      if (source.keys() == spare) {
        team.forEachSlice(
            0, length, (start, end) -> spare.copyTo(start, keys, from + start, end - start));
      }
    } finally {
      team.pool().give(spare);
    }
  }

  private record Place(Storage keys, int at) {}

  private static void sortRun(Object keys, int from, int to) {
    if (keys instanceof int[] ints) {
      Arrays.sort(ints, from, to);
    } else {
      Arrays.sort((long[]) keys, from, to);
    }
  }

  private static void mergePairs(Place source, Place target, int length, long width, Team team) {
    team.forEachSlice(
        0,
        length,
        (from, to) -> {
          for (long pair = from - from % (2 * width); pair < to; pair += 2 * width) {
            int start = (int) pair;
            int middle = (int) Math.min(pair + width, length);
            int end = (int) Math.min(pair + 2 * width, length);
            Pair runs =
                new Pair(
                    source.keys(), source.at() + start, source.at() + middle, source.at() + end);
            int first = Math.max(from, start);
            runs.merge(
                first - start,
                Math.min(to, end) - start,
                arrayOf(target.keys()),
                target.at() + first);
          }
        });
  }

  /** The sorted runs {@code [start, middle)} and {@code [middle, end)}. */
  private record Pair(Storage keys, int start, int middle, int end) {
    /** Writes the keys whose ranks are from {@code first} up to {@code last}. */
    void merge(int first, int last, Object into, int at) {
      int skipped = leftAmongLeast(first);
      int taken = leftAmongLeast(last);
      int left = start + skipped;
      int leftEnd = start + taken;
      int right = middle + (first - skipped);
      int rightEnd = middle + (last - taken);
      Object from = arrayOf(keys);
      if (from instanceof int[] ints) {
        int[] merged = (int[]) into;
        while (left < leftEnd && right < rightEnd) {
          int a = ints[left];
          int b = ints[right];
          int rightIsLess = (int) (((long) b - a) >>> 63);
          merged[at++] = Math.min(a, b);
          left += 1 - rightIsLess;
          right += rightIsLess;
        }
      } else {
        long[] longs = (long[]) from;
        long[] merged = (long[]) into;
        while (left < leftEnd && right < rightEnd) {
          long a = longs[left];
          long b = longs[right];
          int rightIsLess = Long.compare(b, a) >>> 31;
          merged[at++] = a ^ ((a ^ b) & -rightIsLess);
          left += 1 - rightIsLess;
          right += rightIsLess;
        }
      }
      System.arraycopy(from, left, into, at, leftEnd - left);
      System.arraycopy(from, right, into, at + (leftEnd - left), rightEnd - right);
    }

    /** How many of the {@code count} least keys are in the left run. */
    private int leftAmongLeast(int count) {
      int low = Math.max(0, count - (end - middle));
      int high = Math.min(count, middle - start);
      while (low < high) {
        int left = (low + high) >>> 1;
        if (keys.get(start + left) <= keys.get(middle + (count - left - 1))) {
          low = left + 1;
        } else {
          high = left;
        }
      }
      return low;
    }
  }
}
