package dev.tvec.codecache;

import dev.tvec.spi.Kernel;
import dev.tvec.vip.Launcher;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A runnable kernel that changes tier while it is in use. Calls are timed at random, a few in each
 * millisecond of running time; the others write nothing that threads share.
 */
public final class TieredKernel implements Launcher {
  /**
   * The running time that earns a kernel generated code. Compiling takes about five times as long,
   * but on another thread.
   */
  private static final long HOT_NANOS = 16_000_000;

  private static final long LONGEST_PROBATION_NANOS = 10_000_000_000L;

  /** Each further review waits this many times longer, which bounds the time that they waste. */
  private static final int BACK_OFF = 4;

  private static final long NEVER = Long.MAX_VALUE;

  final Kernel kernel;
  final Usage usage = new Usage();
  final Tier first;
  private final @Nullable Promoter promoter;

  private volatile Tier tier;

  /** Read without a lock: any recent value will do. */
  private int odds = Usage.CERTAIN;

  // Threads race on these without a lock. A lost update only moves a review.
  private final Watch watch = new Watch();
  private volatile long reviewAt = HOT_NANOS;
  private long probation = HOT_NANOS / 4;

  /** Whether somebody waits for its review. Guarded by the promoter. */
  boolean awaited;

  /** The promoter's notes, which only its thread touches. */
  @Nullable Review review;

  /** Without a promoter it stays on its first tier. */
  TieredKernel(Kernel kernel, Tier first, @Nullable Promoter promoter) {
    this.kernel = kernel;
    this.first = first;
    this.promoter = promoter;
    tier = first;
  }

  @Override
  public void run(Object[] buffers, long[] scalars, long work) {
    int chance = odds;
    boolean timed = (ThreadLocalRandom.current().nextInt() & (Usage.CERTAIN - 1)) < chance;
    Tier used = tier;
    long start = timed ? System.nanoTime() : 0;
    // One call for both, so that C2 knows of the interpreter here even if all its calls were timed.
    used.code().run(buffers, scalars);
    if (timed) {
      count(used, System.nanoTime() - start, work, chance);
    }
  }

  /** The name of the backend whose code runs now. */
  public String tier() {
    return tier.name();
  }

  /** Whether no generated code has taken over. */
  public boolean interprets() {
    return tier.interprets();
  }

  /** Counts work that plain Java has just done in the interpreter's place. */
  public void countStandIn(long elapsed, long work) {
    count(first, elapsed, work, Usage.CERTAIN);
  }

  private void count(Tier used, long elapsed, long work, int chance) {
    odds = usage.add(elapsed, System.nanoTime(), chance);
    if (promoter == null) {
      return;
    } else if (used.interprets()) {
      watch.interpreted(elapsed, work);
    } else if (!tier.interprets() && watch.turnedSlow(elapsed, work)) {
      KernelEvents.demoted(kernel, tier);
      use(first);
      probation = Math.min(probation * BACK_OFF, LONGEST_PROBATION_NANOS);
      reviewAt = usage.nanos() + probation;
    }
    if (Youth.isOverAfter(elapsed * (Usage.CERTAIN / chance)) && usage.nanos() >= reviewAt) {
      reviewAt = NEVER;
      promoter.request(this);
    }
  }

  void timeNextCall() {
    odds = Usage.CERTAIN;
  }

  Tier current() {
    return tier;
  }

  void promote(Tier winner, double speedUp) {
    watch.arm();
    reviewAt = NEVER;
    use(winner);
    KernelEvents.promoted(kernel, winner, speedUp);
  }

  /** Asks for another review once the kernel has run several times as long as it has so far. */
  void reviewLater() {
    reviewAt = Math.max(HOT_NANOS, BACK_OFF * usage.nanos());
  }

  /** Asks again after a little more use, since the promoter had no room or saw no use. */
  void reviewSoon() {
    reviewAt = usage.nanos() + HOT_NANOS;
  }

  private void use(Tier next) {
    tier = next;

    odds = Usage.CERTAIN;
  }
}
