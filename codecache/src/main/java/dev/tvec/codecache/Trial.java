package dev.tvec.codecache;

import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import org.jspecify.annotations.Nullable;

/**
 * Warms one tier on sample calls and races it against the tier in use.
 *
 * <p>Vector code is boxed until C2 compiles it, and running it boxed is slow and fills C2's queue
 * with the Vector API's own methods. So it makes only as many small calls as a profile needs.
 * {@link Nudges} carry it over HotSpot's thresholds.
 */
final class Trial {
  enum Verdict {
    OPEN,
    WON,
    LOST
  }

  private static final long STEP_NANOS = 1_000_000;
  private static final long LEAST_PAUSE_NANOS = 4_000_000;

  /** A pause is this many times as long as the step before it, which leaves the processor to C2. */
  private static final int REST = 12;

  /** While C2 is at work, one slow step must not keep the finished code waiting. */
  private static final long LONGEST_WAIT_NANOS = 16_000_000;

  /** A boxed sample is costly, so the nudges tell when to try one. They may be wrong. */
  private static final int PAUSES_PER_SAMPLE = 32;

  private static final int PROFILING_CALLS = Samples.ROUND;

  /**
   * A call is slow if it takes this many times as long as on the tier in use, and a little more.
   */
  private static final int SLOW = 3;

  private static final long SLACK_NANOS = 5_000;

  private static final int MOST_PAUSES = 2_000;

  /** Plain code runs this many races without a pause, which is about what C2 waits for. */
  private static final int EAGER_RACES = 48;

  private static final int MOST_RACES = 300;

  /** Vector code races only once C2 has compiled it, so it gets no faster. */
  private static final int MOST_VECTOR_RACES = 12;

  private static final double MARGIN = 1.05;
  private static final int WINS = 2;

  final Tier challenger;
  private final Samples samples;
  private final @Nullable Nudges nudges;

  /** What each call of a round took on the tier in use; 0 until that is needed. */
  private final long[] standards = new long[Samples.ROUND];

  private int calls;

  /** The calls in a row that were not slow. */
  private int streak;

  private int pauses;
  private int races;
  private int wins;

  private boolean pausing;
  private long due;
  private double speedUp;

  Trial(Kernel kernel, Tier challenger) {
    this.challenger = challenger;
    this.samples = new Samples(kernel);

    this.nudges = challenger.mayBox ? new Nudges(challenger.code()) : null;
  }

  long delay(long now) {
    return pausing ? due - now : 0;
  }

  /** How many times faster the challenger was in the latest race. */
  double speedUp() {
    return speedUp;
  }

  Verdict step(Tier incumbent) {
    long start = System.nanoTime();
    pausing = false;
    if (nudges != null && !nudges.startProfile()) {
      pauseFor(nudges.pause());
      return Verdict.OPEN;
    }
    do {
      boolean profiling = calls < PROFILING_CALLS;
      boolean waits = nudges != null && !profiling && streak == 0 && !nudges.askForC2();
      if (waits && (pauses + 1) % PAUSES_PER_SAMPLE != 0) {
        return rest(start, true);
      }
      int call = calls++ % Samples.ROUND;
      long nanos = samples.timeSmall(challenger.code(), call);
      if (calls >= PROFILING_CALLS / 2 && calls < PROFILING_CALLS / 2 + samples.largeCalls()) {
        samples.timeLarge(challenger.code(), 0);
      } else if (!profiling
          && challenger.mayBox
          && nanos > SLOW * standard(incumbent, call) + SLACK_NANOS) {
        return rest(start, waits);
      } else if (!profiling && ++streak >= Samples.ROUND) {
        return race(incumbent.code(), start);
      }
    } while (System.nanoTime() - start < STEP_NANOS);
    return Verdict.OPEN;
  }

  private long standard(Tier incumbent, int call) {
    if (standards[call] == 0) {
      standards[call] =
          Math.min(
              samples.timeSmall(incumbent.code(), call), samples.timeSmall(incumbent.code(), call));
    }
    return standards[call];
  }

  private Verdict rest(long start, boolean waitsForC2) {
    streak = 0;
    pauseFor(waitsForC2 ? Math.min(restAfter(start), LONGEST_WAIT_NANOS) : restAfter(start));
    return ++pauses < MOST_PAUSES ? Verdict.OPEN : Verdict.LOST;
  }

  private static long restAfter(long start) {
    return Math.max(LEAST_PAUSE_NANOS, REST * (System.nanoTime() - start));
  }

  private void pauseFor(long nanos) {
    pausing = true;
    due = System.nanoTime() + nanos;
  }

  /** Compares the best of a few alternating runs, which leaves out interruptions. */
  private Verdict race(Code incumbent, long start) {
    long ours = 0;
    long theirs = 0;
    for (int large = 0; large < Samples.LARGE; large++) {
      long ourBest = Long.MAX_VALUE;
      long theirBest = Long.MAX_VALUE;
      for (int attempt = 0; attempt < 2; attempt++) {
        ourBest = Math.min(ourBest, samples.timeLarge(challenger.code(), large));
        theirBest = Math.min(theirBest, samples.timeLarge(incumbent, large));
      }
      ours += ourBest;
      theirs += theirBest;
    }
    speedUp = (double) theirs / Math.max(ours, 1);
    wins = speedUp > MARGIN ? wins + 1 : 0;
    streak = 1;
    if (wins == 0 && ++races >= EAGER_RACES) {
      pauseFor(restAfter(start));
    }
    int mostRaces = challenger.mayBox ? MOST_VECTOR_RACES : MOST_RACES;
    return wins >= WINS ? Verdict.WON : races >= mostRaces ? Verdict.LOST : Verdict.OPEN;
  }
}
