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
   * A power of two of positions that is worth a claim, and leaves each thread two or more.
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
    // Blocks of even work pair up, as long as that lengthens no thread's share.
    for (long each = Math.ceilDiv(positions, length * threads);
        even
            && each % 2 == 0
            && each > FEWEST_BLOCKS_PER_THREAD
            && length < LARGEST_BLOCK
            && 2 * length * (work / positions) <= WORTH_STEALING;
        each /= 2) {
      length *= 2;
    }
    return length;
  }
}
