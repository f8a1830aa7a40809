package dev.tvec.codecache;

import dev.tvec.spi.Code;

/**
 * Carries vector code over HotSpot's thresholds without running it boxed. A call without buffers
 * goes round an empty loop, as often as its first scalar says, and HotSpot counts those rounds.
 */
final class Nudges {
  private static final Object[] NO_BUFFERS = {};

  /** HotSpot's interpreter looks for compiled code once in so many rounds. */
  private static final int PERIOD = 1024;

  private static final long[] PROBE = {PERIOD};
  private static final int SURELY_INTERPRETED = 3;

  /** Enough for on-stack replacement, and short of a period, so that a probe looks at its start. */
  private static final long[] LONG_LOOP = {(60 - SURELY_INTERPRETED) * PERIOD - 8};

  /**
   * These stay below the 40,000 profiled rounds that call C2. It would compile the kernel without
   * types, which leaves it boxed and can take many seconds.
   */
  private static final int MOST_PROBES = 36;

  private static final long FIRST_PAUSE_NANOS = 500_000;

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
  private int probes;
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
    if (probes == 0) {
      for (int i = 0; i < SURELY_INTERPRETED; i++) {
        quickest = Math.min(quickest, time(PROBE));
      }
      code.run(NO_BUFFERS, LONG_LOOP);
    } else if (probes < MOST_PROBES && time(PROBE) < quickest / 2) {
      probes = MOST_PROBES;
    }
    return ++probes > MOST_PROBES;
  }

  /**
   * The nanoseconds before the next try, which add up to what C1 may need for a few large kernels.
   */
  long pause() {
    return (long) (FIRST_PAUSE_NANOS * Math.pow(1.15, probes));
  }

  /** Returns whether C2 seems to be done. */
  boolean askForC2() {
    for (int call = 0; call < CALLS; call++) {
      code.run(NO_BUFFERS, NO_LOOP);
    }
    return time(SHORT_LOOP) < COMPILED_NANOS;
  }

  private long time(long[] rounds) {
    long start = System.nanoTime();
    code.run(NO_BUFFERS, rounds);
    return System.nanoTime() - start;
  }
}
