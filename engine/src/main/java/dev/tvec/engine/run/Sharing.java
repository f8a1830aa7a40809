package dev.tvec.engine.run;

/** When threads share work, and in what portions. */
final class Sharing {
  /** Less work than this, in instructions on single elements, stays on the caller. */
  static final double WORTH_SHARING = 150_000;

  private static final int BLOCKS_PER_THREAD = 16;

  private Sharing() {}

  static boolean isWorthSharing(double work) {
    return work >= WORTH_SHARING;
  }

  /** A power of two of positions that is worth a claim, and leaves each thread several. */
  static long blockLength(Bound bound, int threads) {
    if (threads == 1 || !isWorthSharing(bound.work())) {
      return bound.domain.length();
    }
    long balanced = bound.domain.length() / ((long) BLOCKS_PER_THREAD * threads);
    return Long.highestOneBit(Math.max(balanced, (long) (WORTH_SHARING / 2) / bound.cost));
  }
}
