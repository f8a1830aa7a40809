package dev.tvec.codecache;

import com.sun.management.ThreadMXBean;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import java.lang.management.ManagementFactory;

/**
 * Warms one tier on sample calls and races it against the tier in use.
 *
 * <p>Vector code is boxed until C2 compiles it, and running it boxed floods C2's queue with the
 * Vector API's own methods. So it runs one round for the profile and then rests in a {@link Lull},
 * where calls without buffers, which return at once, carry it over HotSpot's thresholds.
 */
final class Trial {
  enum Verdict {
    OPEN,
    WON,
    LOST,
    /** Still open, but boxed for longer than compiling usually takes. */
    STALLED
  }

  private static final long STEP_NANOS = 1_000_000;
  private static final long PAUSE_NANOS = 5_000_000;
  private static final Object[] NO_BUFFERS = {};
  private static final long[] NO_SCALARS = {};

  /** Empty calls before the first round: enough for C1, and too few for C2. */
  private static final int FIRST_NUDGES = 150;

  private static final int NUDGES = 4_000;
  private static final int USUAL_BOXED_ROUNDS = 6;
  private static final int MOST_BOXED_ROUNDS = 30;

  /** Plain code runs this many rounds without a pause, which is about what C2 waits for. */
  private static final int EAGER_ROUNDS = 48;

  private static final int MOST_ROUNDS = 300;

  /** Compiled vector code allocates nothing, or now and then one vector of the many in a loop. */
  private static final int BOXING_DROP = 8;

  private static final double MARGIN = 1.05;
  private static final int WINS = 2;

  private static final class Allocation {
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  }

  final Tier challenger;
  private final Samples samples;
  private final Lull lull;

  private boolean linked;
  private int rounds;
  private int boxedRounds;
  private int call;
  private long bytes;

  /** The lull that it rests in, or -1. */
  private int restsIn = -1;

  private int furtherLulls;
  private boolean pausing;
  private long due;
  private int wins;
  private double speedUp;

  Trial(Kernel kernel, Tier challenger, Lull lull) {
    this.challenger = challenger;
    this.lull = lull;
    samples = new Samples(kernel);
    linked = challenger.coldBytes > 0;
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
    if (!linked && challenger.mayBox) {
      // Linking allocates too, and must not be taken for boxing.
      samples.time(challenger.code(), 0);
      linked = true;
      restsIn = lull.restart();
    } else if (resting()) {
      for (int left = rounds == 0 ? FIRST_NUDGES : NUDGES; left > 0; left--) {
        challenger.code().run(NO_BUFFERS, NO_SCALARS);
      }
      pause(PAUSE_NANOS);
    } else if (continueRound(start)) {
      return judge(incumbent, start);
    }
    return Verdict.OPEN;
  }

  private boolean resting() {
    if (restsIn >= 0 && lull.isOver(restsIn)) {
      restsIn = furtherLulls-- > 0 ? lull.current() : -1;
    }
    return restsIn >= 0;
  }

  /** Returns whether the round is complete. */
  private boolean continueRound(long start) {
    long before = allocated();
    do {
      if (challenger.mayBox) {
        // Long loops can bring C2 within one round, and it must have seen the empty call by then.
        challenger.code().run(NO_BUFFERS, NO_SCALARS);
      }
      samples.time(challenger.code(), call++);
    } while (call < Samples.ROUND && System.nanoTime() - start < STEP_NANOS);
    bytes += allocated() - before;
    if (bytes > 0 && call < Samples.ROUND) {
      lull.restart();
    }
    return call == Samples.ROUND;
  }

  private Verdict judge(Tier incumbent, long start) {
    challenger.coldBytes = Math.max(challenger.coldBytes, bytes);
    boolean boxed = bytes > challenger.coldBytes / BOXING_DROP;
    call = 0;
    bytes = 0;
    rounds++;
    if (boxed) {
      wins = 0;
      restsIn = lull.restart();
      // A long wait means that C2 is short of processor time, and more rounds only add to its work.
      furtherLulls = boxedRounds / 3;
      if (++boxedRounds == USUAL_BOXED_ROUNDS) {
        return Verdict.STALLED;
      }
      return boxedRounds < MOST_BOXED_ROUNDS ? Verdict.OPEN : Verdict.LOST;
    }
    speedUp = race(incumbent.code());
    wins = speedUp > MARGIN ? wins + 1 : 0;
    if (wins == 0 && rounds >= EAGER_ROUNDS) {
      pause(Math.clamp(4 * (System.nanoTime() - start), PAUSE_NANOS, 4 * PAUSE_NANOS));
    }
    return wins >= WINS ? Verdict.WON : rounds >= MOST_ROUNDS ? Verdict.LOST : Verdict.OPEN;
  }

  private void pause(long nanos) {
    pausing = true;
    due = System.nanoTime() + nanos;
  }

  private long allocated() {
    return challenger.mayBox ? Allocation.THREADS.getCurrentThreadAllocatedBytes() : 0;
  }

  /** Compares the best of a few alternating runs, which leaves out interruptions. */
  private double race(Code incumbent) {
    long ours = 0;
    long theirs = 0;
    for (int large = 0; large < Samples.LARGE; large++) {
      long ourBest = Long.MAX_VALUE;
      long theirBest = Long.MAX_VALUE;
      for (int attempt = 0; attempt < 2; attempt++) {
        ourBest = Math.min(ourBest, samples.time(challenger.code(), large));
        theirBest = Math.min(theirBest, samples.time(incumbent, large));
      }
      ours += ourBest;
      theirs += theirBest;
    }
    return (double) theirs / Math.max(ours, 1);
  }
}
