package dev.tvec.engine.sort;

import dev.tvec.engine.sort.KeyArray.Bounds;
import dev.tvec.mm.Storage;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Sorts ranges of one array of keys, in linear time. The threads split a long range into buckets by
 * its highest digit, until each is short enough for {@link CacheSort}. Digits start at the highest
 * bit in which a range's keys differ, so clustered keys cost a few more levels at worst.
 */
final class RadixSort implements AutoCloseable {
  /** Takes keys that have reached their places, while they are in the cache. It may spoil them. */
  interface Delivery {
    void accept(Storage sorted, int from, int to);
  }

  /** For keys that are already in their array. */
  static final Team.Pass LOADED = (_, _) -> {};

  /** A bucket of this size is sorted in or near the first-level cache, and repays its counts. */
  private static final int BUCKET_BYTES = 1 << 15;

  /** Enough keys to estimate the length of a bucket within a factor of two. */
  private static final int SAMPLES = 256;

  /** Just enough to balance the load, since one thread adds up the counts of all chunks. */
  private static final int CHUNKS_PER_THREAD = 4;

  private final Storage keys;
  private final Team team;
  private final Loans loans;
  private final CacheSort inCache;
  private @Nullable Storage spare;

  RadixSort(Storage keys, Team team) {
    this.keys = keys;
    this.team = team;
    this.loans = new Loans(team.pool());
    this.inCache = new CacheSort(keys, loans, team);
  }

  /** Sorts in place. */
  void sort(int from, int to) {
    if (to - from <= CacheSort.LONGEST) {
      inCache.sort(from, to);
    } else {
      sort(from, to, LOADED, this::copyBack);
    }
  }

  /** Sorts the keys that {@code load} writes, and delivers each once, in parts of any order. */
  void sort(int from, int to, Team.Pass load, Delivery delivery) {
    if (to - from <= CacheSort.LONGEST) {
      team.alone().forEachSlice(from, to, load);
      inCache.sort(from, to);
      delivery.accept(keys, from, to);
      return;
    }
    if (spare == null) {
      spare = loans.take(keys.type(), keys.length());
    }
    new Splitter(keys, spare, delivery, team).sort(from, to, load);
  }

  private void copyBack(Storage sorted, int from, int to) {
    if (!sorted.sameMemory(keys)) {
      sorted.copyTo(from, keys, from, to - from);
    }
  }

  /** Takes the bounds of each slice straight after loading it. */
  static Bounds bounds(Storage storage, int from, int to, Team.Pass load, Team team) {
    KeyArray keys = KeyArray.of(storage);
    if (to - from <= Team.SLICE) {
      load.run(from, to);
      return keys.bounds(from, to);
    }
    AtomicReference<Bounds> all = new AtomicReference<>(new Bounds(Long.MAX_VALUE, Long.MIN_VALUE));
    team.forEachSlice(
        from,
        to,
        (start, end) -> {
          load.run(start, end);
          all.accumulateAndGet(keys.bounds(start, end), Bounds::union);
        });
    return all.get();
  }

  @Override
  public void close() {
    loans.close();
  }

  /** One split, from {@code source} to {@code target}. The next one goes the other way. */
  private record Splitter(Storage source, Storage target, Delivery delivery, Team team) {
    void sort(int from, int to, Team.Pass load) {
      Bounds bounds = bounds(source, from, to, load, team);
      if (bounds.bits() == 0) {
        team.forEachSlice(from, to, (start, end) -> delivery.accept(source, start, end));
        return;
      }
      int[] starts = split(from, to, bounds);
      int longestAlone = Math.max(team.longestAlone(to - from), CacheSort.LONGEST);
      // Buckets differ widely in size, so a slice takes those that start in it.
      team.forEachSlice(from, to, (start, end) -> sortAlone(starts, start, end, longestAlone));
      for (int bucket = 0; starts[bucket] < to; bucket++) {
        if (starts[bucket + 1] - starts[bucket] > longestAlone) {
          next(team).sort(starts[bucket], starts[bucket + 1], LOADED);
        }
      }
    }

    private Splitter next(Team threads) {
      return new Splitter(/* source= */ target, /* target= */ source, delivery, threads);
    }

    private void sortAlone(int[] starts, int start, int end, int longest) {
      try (Loans loans = new Loans(team.pool())) {
        CacheSort inCache = new CacheSort(target, loans, team);
        for (int bucket = 0; starts[bucket] < end; bucket++) {
          int from = starts[bucket];
          int to = starts[bucket + 1];
          if (from < start || from == to || to - from > longest) {
            continue;
          }
          if (to - from <= CacheSort.LONGEST) {
            inCache.sort(from, to);
            delivery.accept(target, from, to);
          } else {
            next(team.alone()).sort(from, to, LOADED);
          }
        }
      }
    }

    /** Moves the keys to their buckets, and returns the edges between them. */
    private int[] split(int from, int to, Bounds bounds) {
      KeyArray keys = KeyArray.of(source);
      KeyArray buckets = KeyArray.of(target);
      int most = team.onCallerOnly() ? 1 : CHUNKS_PER_THREAD * team.workers().threads();
      int chunks = Math.min((to - from) / Team.SLICE, most);
      int[] edges = new int[chunks + 1];
      Arrays.setAll(edges, chunk -> from + (int) ((long) (to - from) * chunk / chunks));
      try (Loans loans = new Loans(team.pool())) {
        int width = digitWidth(from, to, bounds);
        int shift = bounds.shiftFor(width);
        Digit[] digits = new Digit[chunks];
        Arrays.setAll(digits, _ -> new Digit(keys, buckets, loans.counts(width), team));
        team.forEach(chunks, chunk -> digits[chunk].count(edges[chunk], edges[chunk + 1], shift));
        int[] starts = loans.counts(width);
        Arrays.fill(starts, 0);
        for (Digit chunk : digits) {
          int[] own = chunk.counts();
          for (int digit = 0; digit < starts.length; digit++) {
            int earlier = starts[digit];
            starts[digit] += own[digit];
            own[digit] = earlier;
          }
        }
        Digit.placesFromCounts(starts, bounds.least() >> shift, from);
        team.forEach(
            chunks,
            chunk -> {
              int[] places = digits[chunk].counts();
              for (int digit = 0; digit < places.length; digit++) {
                places[digit] += starts[digit];
              }
              digits[chunk].scatter(edges[chunk], edges[chunk + 1]);
            });
        int[] ascending = new int[starts.length + 1];
        int first = (int) (bounds.least() >> shift);
        Arrays.setAll(ascending, bucket -> starts[(first + bucket) & (starts.length - 1)]);
        ascending[starts.length] = to;
        return ascending;
      }
    }

    /**
     * The narrowest digit that makes buckets short enough, since a scatter to fewer places misses
     * the cache less. Reals crowd into a few exponents, so the length alone cannot tell.
     */
    private int digitWidth(int from, int to, Bounds bounds) {
      KeyArray keys = KeyArray.of(source);
      int shift = bounds.shiftFor(Digit.WIDEST);
      int step = (to - from) / SAMPLES;
      long[] samples = new long[SAMPLES];
      Arrays.setAll(samples, i -> keys.get(from + i * step));
      Arrays.sort(samples);
      int pairs = 0;
      for (int i = 1, earlier = 0; i < SAMPLES; i++) {
        if (samples[i] == samples[i - 1]) {
          // With few values, a wide digit leaves buckets of one value, which need no more work.
          return Digit.WIDEST;
        }
        earlier = samples[i] >> shift == samples[i - 1] >> shift ? earlier + 1 : 0;
        pairs += earlier;
      }
      // The length of an average key's bucket, by the chance that two samples share one.
      long typical = Math.max(2L * pairs * step / SAMPLES, (to - from) >> Digit.WIDEST);
      int width = Digit.WIDEST;
      long wanted = BUCKET_BYTES / source.type().bytes();
      for (; width > Digit.NARROWEST && 2 * typical <= wanted; width--) {
        typical *= 2;
      }
      return width;
    }
  }
}
