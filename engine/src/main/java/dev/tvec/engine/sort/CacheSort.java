package dev.tvec.engine.sort;

import dev.tvec.engine.sort.KeyArray.Bounds;
import dev.tvec.mm.Storage;
import org.jspecify.annotations.Nullable;

/**
 * Sorts ranges that fit the cache, in place, on one thread. A range is ordered by its two highest
 * digits, which leaves few ties. All ranges pass through one scratch array, so that it stays warm.
 */
final class CacheSort {
  /** Two arrays of this many longs fill a second-level cache. */
  static final int LONGEST = 1 << 16;

  /** Up to this length, setting up the counts costs more than comparing. */
  private static final int LONGEST_COMPARED = 64;

  /** With this many bits more than its length has, about one key in 32 of a range is tied. */
  private static final int SPARE_BITS = 5;

  private final Storage storage;
  private final KeyArray keys;
  private final Loans loans;
  private final Team team;
  private final @Nullable Digit[] lowByWidth = new Digit[Digit.WIDEST + 2];
  private final @Nullable Digit[] highByWidth = new Digit[Digit.WIDEST + 1];
  private @Nullable KeyArray scratch;

  CacheSort(Storage keys, Loans loans, Team team) {
    this.storage = keys;
    this.keys = KeyArray.of(keys);
    this.loans = loans;
    this.team = team;
  }

  void sort(int from, int to) {
    if (to - from <= LONGEST_COMPARED) {
      keys.sortByComparing(from, to);
    } else if (keys.firstDescent(from, to) < to) {
      int unsorted = sortByHighestDigits(from, to);
      if (unsorted > 0) {
        sortTies(from, to, unsorted);
      }
    }
  }

  /** Returns how many low bits it left out. */
  private int sortByHighestDigits(int from, int to) {
    if (scratch == null) {
      scratch = KeyArray.of(loans.take(storage.type(), Math.min(storage.length(), LONGEST)));
    }
    int length = to - from;
    Bounds bounds = keys.bounds(from, to);
    int wanted = Integer.SIZE - Integer.numberOfLeadingZeros(length) + SPARE_BITS;
    int highWidth = Math.clamp(Math.min(wanted, bounds.bits()) / 2, Digit.NARROWEST, Digit.WIDEST);
    int highShift = bounds.shiftFor(highWidth);
    // The low digit takes the odd bit.
    int lowWidth = Math.clamp(highShift, Digit.NARROWEST, highWidth + 1);
    int lowShift = Math.max(0, highShift - lowWidth);
    Digit low = digit(lowByWidth, lowWidth, keys, scratch);
    Digit high = digit(highByWidth, highWidth, scratch, keys);
    low.count(from, to, lowShift);
    Digit.placesFromCounts(low.counts(), 0, 0);
    low.scatter(from, to);
    high.count(0, length, highShift);
    Digit.placesFromCounts(high.counts(), bounds.least() >> highShift, from);
    high.scatter(0, length);
    return lowShift;
  }

  private Digit digit(@Nullable Digit[] byWidth, int width, KeyArray source, KeyArray target) {
    Digit digit = byWidth[width];
    if (digit == null) {
      digit = new Digit(source, target, loans.counts(width), team);
      byWidth[width] = digit;
    }
    return digit;
  }

  private void sortTies(int from, int to, int unsorted) {
    for (int at = keys.firstDescent(from, to); at < to; at = keys.firstDescent(at, to)) {
      long tied = keys.get(at) >> unsorted;
      int start = at - 1;
      while (start > from && keys.get(start - 1) >> unsorted == tied) {
        start--;
      }
      while (at < to && keys.get(at) >> unsorted == tied) {
        at++;
      }
      sort(start, at);
    }
  }
}
