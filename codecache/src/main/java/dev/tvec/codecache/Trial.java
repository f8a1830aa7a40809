package dev.tvec.codecache;

import com.sun.management.ThreadMXBean;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import java.lang.management.ManagementFactory;

/**
 * Warms one tier on sample calls and races it against the tier in use.
 *
 * <p>It calls without pause until HotSpot has seen enough to queue the code for C2, and then only
 * now and again: the compiler needs the processor, but drops a method that nobody calls.
 */
final class Trial {
  enum Verdict {
    OPEN,
    WON,
    LOST
  }

  /** HotSpot profiles after about 250 calls, and looks at the profile every 1,024. */
  private static final int EAGER_CALLS = 1_500;

  private static final long STEP_NANOS = 1_000_000;
  private static final long PAUSE_NANOS = 4_000_000;

  /** Steps after the eager ones that boxed code may take, while C2 works through its queue. */
  private static final int PATIENCE = 2_000;

  /** The share of that patience which a lost race uses up. */
  private static final int DEFEAT = 5;

  /** Compiled vector code allocates nothing, or now and then one vector of the many in a loop. */
  private static final int BOXING_DROP = 8;

  private static final double MARGIN = 1.05;
  private static final int WINS = 2;

  private static final class Allocation {
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  }

  final Tier challenger;
  final boolean vectorised;
  private final Samples samples;

  private int calls;
  private long roundBytes;
  private boolean boxed = true;
  private int patience = PATIENCE;
  private long due;
  private boolean pausing;
  private int wins;
  private double speedUp;

  Trial(Kernel kernel, Tier challenger) {
    this.challenger = challenger;
    vectorised = challenger.name().equals("vector");
    samples = new Samples(kernel);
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
    do {
      warm();
    } while (System.nanoTime() - start < STEP_NANOS && (boxed || calls % Samples.ROUND != 0));
    if (!boxed) {
      speedUp = race(incumbent.code());
      wins = speedUp > MARGIN ? wins + 1 : 0;
    }
    pausing = calls >= EAGER_CALLS && wins == 0;
    if (pausing) {
      patience -= boxed ? 1 : DEFEAT;
      long end = System.nanoTime();
      due = end + Math.clamp(4 * (end - start), PAUSE_NANOS, 5 * PAUSE_NANOS);
    }
    return wins >= WINS ? Verdict.WON : patience <= 0 ? Verdict.LOST : Verdict.OPEN;
  }

  private void warm() {
    long before = allocated();
    samples.time(challenger.code(), calls++ % Samples.ROUND);
    roundBytes += allocated() - before;
    if (calls % Samples.ROUND == 0) {
      // The first round also allocates to link the code.
      if (calls == 2 * Samples.ROUND && challenger.coldBytes < 0) {
        challenger.coldBytes = roundBytes;
      }
      boxed = challenger.coldBytes < 0 || roundBytes > challenger.coldBytes / BOXING_DROP;
      roundBytes = 0;
    }
  }

  private long allocated() {
    return vectorised ? Allocation.THREADS.getCurrentThreadAllocatedBytes() : 0;
  }

  /** Compares the best of a few alternating runs, which leaves out interruptions. */
  private double race(Code incumbent) {
    long ours = 0;
    long theirs = 0;
    for (int call = 0; call < Samples.LARGE; call++) {
      long ourBest = Long.MAX_VALUE;
      long theirBest = Long.MAX_VALUE;
      for (int attempt = 0; attempt < 3; attempt++) {
        ourBest = Math.min(ourBest, samples.time(challenger.code(), call));
        theirBest = Math.min(theirBest, samples.time(incumbent, call));
      }
      ours += ourBest;
      theirs += theirBest;
    }
    return (double) theirs / Math.max(ours, 1);
  }
}
