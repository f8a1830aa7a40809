package dev.tvec.engine.sort;

import dev.tvec.trt.Workers;

/**
 * Follows a rank through a moving window. One heap has the elements up to that rank, and another
 * the rest, negated, so the two answers are their tops. The rank changes by little from one window
 * to the next.
 */
final class WindowRanks implements Questions.Answerer {
  private static final long WIDEST = 1 << 30;

  private final Questions questions;
  private final Workers workers;
  private final OrderKeys keys;
  private final long width;
  private final Heap lower;
  private final Heap upper;

  WindowRanks(Questions questions, long width, Workers workers) {
    this.questions = questions;
    this.workers = workers;
    this.keys = new OrderKeys(questions.values());
    this.width = Math.min(width, questions.values().length());
    if (this.width > WIDEST) {
      throw new IllegalArgumentException(
          "rolling: a quantile's window may have at most " + WIDEST + " elements");
    }
    int span = (int) Long.highestOneBit(2 * this.width - 1);
    this.lower = new Heap(span);
    this.upper = new Heap(span);
  }

  @Override
  public void answer(long range, long from, long to) {
    lower.clear();
    upper.clear();
    long first = Math.max(questions.ranges().start(range), from - width + 1);
    for (long at = first; at < to; at++) {
      if (at % Team.SLICE == 0) {
        workers.poll();
      }
      enter(keys.at(at), at, at - width < first ? -1 : at - width);
      if (at >= from) {
        balance(Math.clamp(questions.arguments().get(at) + 1, 1, lower.size() + upper.size()));
        questions.set(0, at, lower.topPosition());
        questions.set(1, at, upper.size() == 0 ? lower.topPosition() : ~upper.topPosition());
      }
    }
  }

  /**
   * The new element takes the place of the one that leaves, and then the tops trade if they are out
   * of order.
   */
  private void enter(long key, long position, long leaving) {
    int place = leaving < 0 ? -1 : lower.placeOf(leaving);
    if (place >= 0) {
      lower.replace(place, key, position);
    } else if (leaving >= 0) {
      upper.replace(upper.placeOf(~leaving), ~key, ~position);
    } else {
      upper.add(~key, ~position);
    }
    if (lower.size() > 0
        && upper.size() > 0
        && (lower.topKey() == ~upper.topKey()
            ? lower.topPosition() > ~upper.topPosition()
            : lower.topKey() > ~upper.topKey())) {
      long risingKey = lower.topKey();
      long rising = lower.topPosition();
      lower.replace(0, ~upper.topKey(), ~upper.topPosition());
      upper.replace(0, ~risingKey, ~rising);
    }
  }

  private void balance(int lowerSize) {
    while (lower.size() != lowerSize) {
      Heap giver = lower.size() > lowerSize ? lower : upper;
      (giver == lower ? upper : lower).add(~giver.topKey(), ~giver.topPosition());
      giver.remove(0);
    }
  }
}
