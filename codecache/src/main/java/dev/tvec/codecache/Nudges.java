package dev.tvec.codecache;

import dev.tvec.spi.Code;

/**
 * Carries vector code over HotSpot's thresholds without running it boxed. A call without buffers
 * goes round an empty loop, as often as its first scalar says, and HotSpot counts those rounds.
 */
final class Nudges {
  private static final Object[] NO_BUFFERS = {};

  /** A quarter of what on-stack replacement waits for. */
  private static final long[] LONG_LOOP = {16_000};

  private static final int SURELY_INTERPRETED = 3;

  /** From 100 calls on, HotSpot may compile a method without profiling it. */
  private static final int MOST_LONG_LOOPS = 60;

  // C2 takes first the method with the most calls times rounds.
  private static final long[] SHORT_LOOP = {100};
  private static final int SHORT_LOOPS = 1_000;

  private final Code code;
  private int longLoops;
  private long quickest = Long.MAX_VALUE;

  Nudges(Code code) {
    this.code = code;
  }

  /**
   * Returns whether HotSpot has started a profile, which shows in the loop's speed. While C2's
   * queue is long it starts one only for on-stack replacement, and a busy program keeps that queue
   * long for seconds.
   */
  boolean startProfile() {
    while (longLoops < MOST_LONG_LOOPS) {
      long start = System.nanoTime();
      code.run(NO_BUFFERS, LONG_LOOP);
      long nanos = System.nanoTime() - start;
      if (++longLoops > SURELY_INTERPRETED) {
        if (nanos > quickest / 2) {
          return false;
        }
        longLoops = MOST_LONG_LOOPS;
      }
      quickest = Math.min(quickest, nanos);
    }
    return true;
  }

  void askForC2() {
    for (int call = 0; call < SHORT_LOOPS; call++) {
      code.run(NO_BUFFERS, SHORT_LOOP);
    }
  }
}
