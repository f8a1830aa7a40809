package dev.tvec.engine.sort;

import dev.tvec.mm.BufferPool;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Workers;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Sorts ranges of numbers, stably, in the order of {@link java.util.Arrays#sort(double[])}: -0.0
 * before 0.0, and NaNs last with their bits intact. The result does not depend on the threads.
 *
 * <p>Threads first take batches of short ranges; then all work together on each long one.
 */
public final class Sorter {
  /** The work in a batch, which only its last range can take it past. */
  private static final int BATCH = 1 << 14;

  private final Workers workers;
  private final BufferPool pool;

  public Sorter(Workers workers, BufferPool pool) {
    this.workers = workers;
    this.pool = pool;
  }

  /**
   * Writes each range of {@code values}, sorted, to {@code result}, which must not overlap it.
   *
   * @throws IllegalArgumentException before any write, if a range is longer than an array can be
   * @throws java.util.concurrent.CancellationException as {@link Workers#poll} does
   */
  public void sort(Storage values, Storage result, Ranges ranges, boolean onCallerOnly) {
    run(values, result, ranges, new Team(workers, pool, onCallerOnly), false);
  }

  /** As {@link #sort}, but writes where in its range each sorted element was, as I64. */
  public void sortIndex(Storage values, Storage result, Ranges ranges, boolean onCallerOnly) {
    run(values, result, ranges, new Team(workers, pool, onCallerOnly), true);
  }

  private static void run(
      Storage values, Storage result, Ranges ranges, Team team, boolean positions) {
    check(values, result, positions ? ElementType.I64 : values.type(), ranges);
    if (ranges.elements() == 0) {
      return;
    }
    long longestAlone = team.longestAlone(ranges.elements());
    Queue<Long> longRanges = new ConcurrentLinkedQueue<>();
    team.forEach(
        Math.toIntExact(ranges.workBefore(ranges.count() - 1) / BATCH + 1),
        batch -> {
          long first = ranges.firstAfter((long) batch * BATCH);
          long last = ranges.firstAfter((batch + 1L) * BATCH);
          if (first < last && ranges.length(last - 1) > longestAlone) {
            longRanges.add(--last);
          }
          if (first < last) {
            new RangeBatch(values, ranges, first, last, team.alone()).sortInto(result, positions);
          }
        });
    for (long range : longRanges) {
      new RangeBatch(values, ranges, range, range + 1, team).sortInto(result, positions);
    }
  }

  private static void check(Storage values, Storage result, ElementType resultType, Ranges ranges) {
    long elements = ranges.elements();
    if (values.type() == ElementType.BOOL
        || result.type() != resultType
        || values.length() < elements
        || result.length() < elements) {
      throw new IllegalArgumentException(
          "cannot sort " + elements + " numbers from " + values + " into " + result);
    }
    if (elements <= Storage.MAXIMUM_ARRAY_LENGTH) {
      return;
    }
    // A range that is too long holds one of these points, so the others need no look.
    for (long work = 1; work < ranges.workBefore(ranges.count()); work += 1 << 30) {
      long length = ranges.length(ranges.firstAfter(work) - 1);
      if (length > Storage.MAXIMUM_ARRAY_LENGTH) {
        throw new IllegalArgumentException(
            "cannot sort "
                + length
                + " elements together: a vector, row or segment to sort may have at most "
                + Storage.MAXIMUM_ARRAY_LENGTH);
      }
    }
  }
}
