package dev.tvec.codecache;

/** How much a kernel has run, estimated from the few calls that are timed. */
final class Usage {
  /** Odds are out of this. */
  static final int CERTAIN = 1 << 12;

  /** The running time between two timed calls, on average. */
  private static final long INTERVAL_NANOS = 250_000;

  private static final int EXACT_CALLS = 100;

  private long calls;
  private long nanos;
  private long firstUsed;
  private long lastUsed;

  /** Counts a call that was timed at the given odds, and returns the odds for the next ones. */
  synchronized int add(long elapsed, long now, int odds) {
    if (calls == 0) {
      firstUsed = now;
    }
    calls += CERTAIN / odds;
    // A call that lost its processor must not stand for thousands like it.
    nanos += Math.min(elapsed * (CERTAIN / odds), Math.max(elapsed, 8 * INTERVAL_NANOS));
    lastUsed = now;
    return calls < EXACT_CALLS
        ? CERTAIN
        : Integer.highestOneBit(Math.clamp(elapsed * CERTAIN / INTERVAL_NANOS, 1, CERTAIN));
  }

  synchronized long calls() {
    return calls;
  }

  synchronized long nanos() {
    return nanos;
  }

  /** The nanoseconds from the end of the first call to the end of the last timed one. */
  synchronized long age() {
    return lastUsed - firstUsed;
  }

  /** When the last timed call ended, by {@link System#nanoTime}. */
  synchronized long lastUsed() {
    return lastUsed;
  }
}
