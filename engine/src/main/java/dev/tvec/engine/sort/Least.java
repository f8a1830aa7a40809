package dev.tvec.engine.sort;

import dev.tvec.trt.Workers;

/**
 * Finds a range's least elements in one pass. Most elements only fail the test against the greatest
 * of those so far.
 */
final class Least implements Questions.Answerer {
  private final Questions questions;
  private final Workers workers;
  private final OrderKeys keys;
  private final Heap best = new Heap(1);

  Least(Questions questions, Workers workers) {
    this.questions = questions;
    this.workers = workers;
    this.keys = new OrderKeys(questions.values());
  }

  @Override
  public void answer(long range, long from, long to) {
    long start = questions.ranges().start(range);
    long end = questions.ranges().start(range + 1);
    long at = start;
    for (; at < start + (to - from); at++) {
      best.add(keys.at(at), at);
    }
    for (; at < end && from < to; at += Team.SLICE) {
      if (end - at > Team.SLICE) {
        workers.poll();
      }
      offer(at, (int) Math.min(Team.SLICE, end - at));
    }
    for (long answer = to - 1; answer >= from; answer--) {
      questions.answers().set(answer, best.topPosition() - start);
      best.remove(0);
    }
  }

  private void offer(long from, int count) {
    long threshold = best.topKey();
    for (int i = 0; i < count; i++) {
      long key = keys.at(from + i);
      if (key < threshold) {
        best.replace(0, key, from + i);
        threshold = best.topKey();
      }
    }
  }
}
