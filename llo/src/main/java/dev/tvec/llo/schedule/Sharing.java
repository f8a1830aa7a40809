package dev.tvec.llo.schedule;

/** When threads share work, and in what portions. */
public final class Sharing {
  /** Less work than this, in instructions on single elements, does not repay waking a thread. */
  private static final double WORTH_SHARING = 300_000;

  /** So many even out the speeds of the threads, and their claims still cost little. */
  private static final int BLOCKS_PER_THREAD = 16;

  /** The same for blocks that each repeat some work, or leave totals for a later step. */
  public static final int DEAR_BLOCKS_PER_THREAD = 4;

  /**
   * A stolen block finds its data in another core's cache, and so does its owner in the next run.
   * With less work than this in it, that costs more than the balance gains.
   */
  private static final double WORTH_STEALING = 1_500_000;

  private static final int FEWEST_BLOCKS_PER_THREAD = 2;

  /** Larger blocks may lengthen the longest share by this factor. */
  private static final double MOST_IMBALANCE = 1.125;

  /** Between two blocks a thread looks for a cancellation. */
  static final long LARGEST_BLOCK = 1 << 17;

  private static final long SMALLEST_BLOCK = 256;

  private Sharing() {}

  static boolean isWorthSharing(double work) {
    return work >= WORTH_SHARING;
  }

  /** How many blocks to make of work that is dear to cut. */
  static long dearBlocks(double work, int threads) {
    return threads > 1 && isWorthSharing(work) ? (long) DEAR_BLOCKS_PER_THREAD * threads : 1;
  }

  /**
   * A power of two of positions that is worth a claim, and keeps the threads balanced.
   *
   * @param even whether all positions take about as long
   */
  static long blockLength(long positions, double work, int threads, boolean even) {
    if (threads == 1 || !isWorthSharing(work)) {
      return LARGEST_BLOCK;
    }
    long balanced = positions / ((long) BLOCKS_PER_THREAD * threads);
    long worthwhile = (long) (WORTH_SHARING / 2 / (work / positions));
    long length =
        Math.clamp(
            Long.highestOneBit(Math.max(balanced, worthwhile)), SMALLEST_BLOCK, LARGEST_BLOCK);
    long allowed = (long) (MOST_IMBALANCE * shareOf(positions, threads, length));
    long longest = Math.min(LARGEST_BLOCK, (long) (WORTH_STEALING / (work / positions)));
    for (long pair = 2 * length; even && pair <= longest; pair *= 2) {
      long share = shareOf(positions, threads, pair);
      if (share <= allowed && share >= FEWEST_BLOCKS_PER_THREAD * pair) {
        length = pair;
      }
    }
    return length;
  }

  /** The positions of the thread that gets the most blocks. */
  private static long shareOf(long positions, int threads, long length) {
    return Math.ceilDiv(positions, length * threads) * length;
  }
}
