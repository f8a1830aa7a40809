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

  private static final long PAUSE_NANOS = 200_000;

  /**
   * C2 takes the busiest method first, and its thresholds rise with its queue. These calls have no
   * rounds, which would queue the loop in the method's place.
   */
  private static final int CALLS = 30_000;

  private static final long[] NO_LOOP = {0};

  // Only C2 is through so many rounds in so little time, since it removes the loop.
  private static final long[] SHORT_LOOP = {2_000};
  private static final long COMPILED_NANOS = 400;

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

  /**
   * The nanoseconds before the next try, which add up to what C1 may need for a few large kernels.
   */
  long pause() {
    return longLoops * PAUSE_NANOS;
  }

  /** Returns whether C2 seems to be done. */
  boolean askForC2() {
    for (int call = 0; call < CALLS; call++) {
      code.run(NO_BUFFERS, NO_LOOP);
    }
    long start = System.nanoTime();
    code.run(NO_BUFFERS, SHORT_LOOP);
    return System.nanoTime() - start < COMPILED_NANOS;
  }
}
