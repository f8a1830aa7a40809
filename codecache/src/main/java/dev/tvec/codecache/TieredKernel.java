package dev.tvec.codecache;

import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.Launcher;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A runnable kernel that changes tier while it is in use. Calls are timed at random, a few in each
 * millisecond of running time; the others write nothing that threads share.
 */
public final class TieredKernel implements Launcher {
  /** The running time that earns a kernel generated code. */
  private static final long HOT_NANOS = 10_000_000;

  /** One pass over a user's data can be hot too, but is over before any code is ready. */
  private static final long LASTING_NANOS = 100_000_000;

  /** Each further review waits this many times longer, which bounds the time that they waste. */
  private static final int BACK_OFF = 4;

  private static final long NEVER = Long.MAX_VALUE;

  final Kernel kernel;
  final Usage usage = new Usage();
  final Tier first;
  private final @Nullable Promoter promoter;

  private volatile Code code;
  private volatile Tier tier;

  /** Read without a lock: any recent value will do. */
  private int odds = Usage.CERTAIN;

  // Guarded by usage.
  private final Watch watch = new Watch();
  private long reviewAt = HOT_NANOS;
  private long probation = HOT_NANOS / 16;

  /** The promoter's notes, which only its thread touches. */
  @Nullable Review review;

  /** Without a promoter it stays on its first tier. */
  TieredKernel(Kernel kernel, Tier first, @Nullable Promoter promoter) {
    this.kernel = kernel;
    this.first = first;
    this.promoter = promoter;
    tier = first;
    code = first.code();
  }

  @Override
  public void run(Object[] buffers, long[] scalars, long work) {
    int chance = odds;
    if ((ThreadLocalRandom.current().nextInt() & (Usage.CERTAIN - 1)) >= chance) {
      code.run(buffers, scalars);
    } else {
      runTimed(buffers, scalars, work, chance);
    }
  }

  /** The name of the backend whose code runs now. */
  public String tier() {
    return tier.name();
  }

  private void runTimed(Object[] buffers, long[] scalars, long work, int chance) {
    Tier used = tier;
    long start = System.nanoTime();
    used.code().run(buffers, scalars);
    long end = System.nanoTime();
    odds = usage.add(end - start, end, chance);
    if (promoter != null && needsReview(used, end - start, work)) {
      promoter.request(this);
    }
  }

  private boolean needsReview(Tier used, long elapsed, long work) {
    synchronized (usage) {
      if (used.interprets()) {
        watch.interpreted(elapsed, work);
      } else if (!tier.interprets() && watch.turnedSlow(elapsed, work)) {
        KernelEvents.demoted(kernel, tier);
        use(first);
        probation = Math.min(probation * BACK_OFF, 1000 * HOT_NANOS);
        reviewAt = usage.nanos() + probation;
      }
      if (usage.nanos() < reviewAt || usage.age() < LASTING_NANOS) {
        return false;
      }
      reviewAt = NEVER;
      return true;
    }
  }

  Tier current() {
    return tier;
  }

  void promote(Tier winner, double speedUp) {
    synchronized (usage) {
      watch.arm();
      use(winner);
    }
    KernelEvents.promoted(kernel, winner, speedUp);
  }

  /** Asks for another review once the kernel has run several times as long as it has so far. */
  void reviewLater() {
    synchronized (usage) {
      reviewAt = Math.min(reviewAt, BACK_OFF * usage.nanos());
    }
  }

  /** Asks again after a little more use, since the promoter had no room or saw no use. */
  void reviewSoon() {
    synchronized (usage) {
      reviewAt = Math.min(reviewAt, usage.nanos() + HOT_NANOS / 4);
    }
  }

  private void use(Tier next) {
    tier = next;
    code = next.code();
    odds = Usage.CERTAIN;
  }
}
