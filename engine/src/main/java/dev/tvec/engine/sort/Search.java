package dev.tvec.engine.sort;

import java.util.Arrays;

/**
 * Searches for a tile of arguments at a time, in the part of the range that its least and greatest
 * leave. Sorted arguments that lie close together are merged with it. Other binary searches advance
 * in step, with no branch on the data, so that their cache misses overlap.
 */
final class Search implements Questions.Answerer {
  private static final int TILE = 256;

  /** A merge compares so many elements at once, and pays if few arguments need a second step. */
  private static final int STRIDE = 8;

  private final Questions questions;
  private final OrderKeys keys;
  private final OrderKeys arguments;
  private final boolean upper;
  private final long[] wanted = new long[TILE];
  private final long[] found = new long[TILE];

  Search(Questions questions, boolean upper) {
    this.questions = questions;
    this.keys = new OrderKeys(questions.values());
    this.arguments = new OrderKeys(questions.arguments());
    this.upper = upper;
  }

  @Override
  public void answer(long range, long from, long to) {
    long start = questions.ranges().start(range);
    long end = questions.ranges().start(range + 1);
    long low = start;
    for (long at = from; at < to; at += TILE) {
      int count = (int) Math.min(TILE, to - at);
      long least = Long.MAX_VALUE;
      long greatest = Long.MIN_VALUE;
      boolean sorted = true;
      for (int i = 0; i < count; i++) {
        wanted[i] = arguments.at(at + i);
        sorted &= wanted[i] >= greatest;
        least = Math.min(least, wanted[i]);
        greatest = Math.max(greatest, wanted[i]);
      }
      // The last tile ended at low, which is where this one starts if the arguments are sorted.
      low = low > start && precedes(keys.at(low - 1), least) ? low : start;
      long high = low;
      for (long step = count; high < end && precedes(keys.at(high), greatest); step *= 2) {
        low = precedes(keys.at(high), least) ? high + 1 : low;
        high = Math.min(end, high + step);
      }
      if (sorted && high - low <= 4L * STRIDE * count && high + STRIDE <= end) {
        merge(count, low, high);
      } else {
        search(count, low, high - low);
      }
      for (int i = 0; i < count; i++) {
        questions.answers().set(at + i, found[i] - start);
      }
      low = found[count - 1];
    }
  }

  private boolean precedes(long key, long argument) {
    return upper ? key <= argument : key < argument;
  }

  private void search(int count, long low, long length) {
    Arrays.fill(found, 0, count, low);
    for (long left = length; left > 0; left /= 2) {
      advance(count, left - left / 2);
    }
  }

  private void advance(int count, long step) {
    for (int i = 0; i < count; i++) {
      found[i] += step & maskOf(found[i] + step - 1, wanted[i]);
    }
  }

  private void merge(int count, long low, long high) {
    long at = low;
    for (int i = 0; i < count; ) {
      long passed = 0;
      for (int ahead = 0; ahead < STRIDE; ahead++) {
        passed -= maskOf(at + ahead, wanted[i]);
      }
      at = Math.min(at + passed, high);
      found[i] = at;
      if (passed < STRIDE || at == high) {
        i++;
      }
    }
  }

  /** All ones if the element there precedes the argument. */
  private long maskOf(long position, long argument) {
    long key = keys.at(position);
    return upper ? ~OrderKeys.isLess(argument, key) : OrderKeys.isLess(key, argument);
  }
}
