package dev.tvec.examples;

/** Some calls in a row. Times are milliseconds, counted from the start of the very first call. */
record Attempt(double start, double end, double fastest, double median, TierTimes tiers) {
  /** Small kernels may never get hot, and at this share they are not worth waiting for. */
  private static final double NEGLIGIBLE = 0.05;

  /** Whether the interpreter took a share that matters, of the kernels' time and of the clock's. */
  boolean isInterpreted() {
    return tiers.interpreted() > NEGLIGIBLE * Math.max(tiers.total(), end - start);
  }
}
