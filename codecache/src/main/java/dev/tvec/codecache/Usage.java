package dev.tvec.codecache;

import java.util.concurrent.atomic.AtomicLong;

/** How much a kernel has run, estimated from the few calls that are timed. */
final class Usage {
  /** Odds are out of this. */
  static final int CERTAIN = 1 << 12;

  /** The running time between two timed calls, on average. */
  private static final long INTERVAL_NANOS = 250_000;

  private static final int EXACT_CALLS = 100;

  private final AtomicLong calls = new AtomicLong();
  private final AtomicLong nanos = new AtomicLong();
  private volatile long firstUsed;
  private volatile long lastUsed;

  /** Counts a call that was timed at the given odds, and returns the odds for the next ones. */
  int add(long elapsed, long now, int odds) {
    // No branches: C2 would take early calls for ones that never come, and discard its callers at
    // the next new kernel.
    long later = Long.signum(calls.get());
    firstUsed = later * firstUsed + (1 - later) * (now - elapsed);
    lastUsed = now;
    // A call that lost its processor must not stand for thousands like it.
    nanos.addAndGet(Math.min(elapsed * (CERTAIN / odds), Math.max(elapsed, 8 * INTERVAL_NANOS)));
    long early = (calls.addAndGet(CERTAIN / odds) - EXACT_CALLS) >>> 63;
    return Integer.highestOneBit(
        Math.clamp(elapsed * CERTAIN / INTERVAL_NANOS + early * CERTAIN, 1, CERTAIN));
  }

  long calls() {
    return calls.get();
  }

  long nanos() {
    return nanos.get();
  }

  /** The nanoseconds from the start of the first call to the end of the last timed one. */
  long age() {
    return lastUsed - firstUsed;
  }

  /** When the last timed call ended, by {@link System#nanoTime}. */
  long lastUsed() {
    return lastUsed;
  }
}
