package dev.tvec.engine.sort;

import static dev.tvec.engine.sort.Keys.arrayOf;

import dev.tvec.engine.sort.KeyArray.Bounds;
import dev.tvec.engine.sort.KeyArray.Digit;
import dev.tvec.mm.BufferPool;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Sorts ranges of one array of keys, in linear time. The threads split a long range into buckets by
 * its highest digit. A range that fits the cache is then ordered by its two highest digits, which
 * leaves few ties. Digits start at the highest bit in which a range's keys differ, so clustered
 * keys cost a few more levels at worst.
 */
final class RadixSort implements AutoCloseable {
  private static final int LONGEST_COMPARED = 64;
  private static final int DIGIT_BITS = 11;
  private static final int BUCKETS = 1 << DIGIT_BITS;

  /** With this many bits more than its length has, about one key in 32 of a range is tied. */
  private static final int SPARE_BITS = 5;

  private static final int MOST_CHUNKS = 256;

  private final BufferPool pool;
  private final Storage keyStorage;
  private final Storage spareStorage;
  private final KeyArray keys;
  private final KeyArray spare;

  RadixSort(Storage keyStorage, BufferPool pool) {
    this.pool = pool;
    this.keyStorage = keyStorage;
    this.keys = KeyArray.of(keyStorage);
    this.spareStorage = pool.take(keyStorage.type(), keyStorage.length());
    this.spare = KeyArray.of(spareStorage);
  }

  /** Several threads may sort ranges that do not overlap. */
  void sort(int from, int to, Team team) {
    if (to - from <= LONGEST_COMPARED) {
      keys.sortByComparing(from, to);
    } else if (to - from <= 2 * Team.SLICE) {
      try (Counters counters = new Counters(2)) {
        sortInCache(from, to, counters.get(0), counters.get(1));
      }
    } else {
      sortBuckets(from, to, team);
    }
  }

  static Bounds bounds(KeyArray keys, int from, int to, Team team) {
    if (to - from <= Team.SLICE) {
      return keys.bounds(from, to);
    }
    AtomicReference<Bounds> all = new AtomicReference<>(keys.bounds(from, from + 1));
    team.forEachSlice(
        from, to, (start, end) -> all.accumulateAndGet(keys.bounds(start, end), Bounds::union));
    return all.get();
  }

  private void sortInCache(int from, int to, int[] low, int[] high) {
    if (to - from <= LONGEST_COMPARED) {
      keys.sortByComparing(from, to);
      return;
    }
    if (keys.firstDescent(from, to) == to) {
      return;
    }
    Bounds bounds = keys.bounds(from, to);
    long origin = bounds.least();
    int wanted = Integer.SIZE - Integer.numberOfLeadingZeros(to - from) + SPARE_BITS;
    int digitBits = Math.min(Math.ceilDiv(Math.min(wanted, bounds.bits()), 2), DIGIT_BITS);
    int unsorted = Math.max(0, bounds.bits() - 2 * digitBits);
    int mask = (1 << digitBits) - 1;
    Digit digit = new Digit(origin, unsorted, mask);
    Arrays.fill(low, 0, mask + 1, 0);
    Arrays.fill(high, 0, mask + 1, 0);
    keys.countTwo(from, to, digit, low, high);
    placesFromCounts(low, mask + 1, from);
    placesFromCounts(high, mask + 1, from);
    keys.scatter(from, to, digit, low, spare);
    spare.scatter(from, to, new Digit(origin, unsorted + digitBits, mask), high, keys);
    if (unsorted == 0) {
      return;
    }
    for (int at = keys.firstDescent(from, to); at < to; at = keys.firstDescent(at, to)) {
      long tied = (keys.get(at) - origin) >>> unsorted;
      int start = at - 1;
      while (start > from && (keys.get(start - 1) - origin) >>> unsorted == tied) {
        start--;
      }
      while (at < to && (keys.get(at) - origin) >>> unsorted == tied) {
        at++;
      }
      sortInCache(start, at, low, high);
    }
  }

  private static void placesFromCounts(int[] counts, int buckets, int from) {
    for (int bucket = 0, place = from; bucket < buckets; bucket++) {
      int count = counts[bucket];
      counts[bucket] = place;
      place += count;
    }
  }

  private void sortBuckets(int from, int to, Team team) {
    Bounds bounds = bounds(keys, from, to, team);
    if (bounds.bits() == 0) {
      return;
    }
    int shift = Math.max(0, bounds.bits() - DIGIT_BITS);
    int[] starts = split(from, to, new Digit(bounds.least(), shift, BUCKETS - 1), team);
    int longestAlone = team.longestAlone(to - from);
    Team alone = team.alone();
    // Buckets differ widely in size, so a slice takes those that start in it.
    team.forEachSlice(
        from,
        to,
        (start, end) -> {
          for (int bucket = 0; starts[bucket] < end; bucket++) {
            if (starts[bucket] >= start && starts[bucket + 1] - starts[bucket] <= longestAlone) {
              fetchAndSort(starts[bucket], starts[bucket + 1], alone);
            }
          }
        });
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      if (starts[bucket + 1] - starts[bucket] > longestAlone) {
        fetchAndSort(starts[bucket], starts[bucket + 1], team);
      }
    }
  }

  private void fetchAndSort(int from, int to, Team team) {
    if (from < to) {
      team.forEachSlice(
          from, to, (start, end) -> spareStorage.copyTo(start, keyStorage, start, end - start));
      sort(from, to, team);
    }
  }

  /** Moves the keys to the spare array by {@code digit}, and returns where each bucket starts. */
  private int[] split(int from, int to, Digit digit, Team team) {
    int chunks = Math.min(Math.ceilDiv(to - from, 2 * Team.SLICE), MOST_CHUNKS);
    int[] edges = new int[chunks + 1];
    Arrays.setAll(edges, chunk -> from + (int) ((long) (to - from) * chunk / chunks));
    try (Counters counters = new Counters(chunks)) {
      team.forEach(
          chunks,
          chunk -> {
            Arrays.fill(counters.get(chunk), 0);
            keys.count(edges[chunk], edges[chunk + 1], digit, counters.get(chunk));
          });
      int[] starts = new int[BUCKETS + 1];
      for (int chunk = 0; chunk < chunks; chunk++) {
        int[] counts = counters.get(chunk);
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
          int earlier = starts[bucket];
          starts[bucket] += counts[bucket];
          counts[bucket] = earlier;
        }
      }
      placesFromCounts(starts, BUCKETS + 1, from);
      team.forEach(
          chunks,
          chunk -> {
            int[] places = counters.get(chunk);
            for (int bucket = 0; bucket < BUCKETS; bucket++) {
              places[bucket] += starts[bucket];
            }
            keys.scatter(edges[chunk], edges[chunk + 1], digit, places, spare);
          });
      return starts;
    }
  }

  @Override
  public void close() {
    pool.give(spareStorage);
  }

  /** Pooled arrays, each with a count for every bucket. */
  private final class Counters implements AutoCloseable {
    private final List<Storage> taken = new ArrayList<>();

    Counters(int arrays) {
      for (int i = 0; i < arrays; i++) {
        taken.add(pool.take(ElementType.I32, BUCKETS));
      }
    }

    int[] get(int index) {
      return (int[]) arrayOf(taken.get(index));
    }

    @Override
    public void close() {
      taken.forEach(pool::give);
    }
  }
}
