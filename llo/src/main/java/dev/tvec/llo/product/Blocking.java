package dev.tvec.llo.product;

import static dev.tvec.llo.nest.Nest.ROWS_TOGETHER;

import dev.tvec.llo.schedule.Sharing;

/**
 * How a product is cut. A thread takes one block of the result at a time. For each slice of the
 * inner index it packs that part of the right operand, which then stays in its second-level cache
 * while the block's rows pass by. Threads share nothing that they write, so none waits for another.
 *
 * @param height the rows of a block
 * @param width the columns of a block, a multiple of the tile's
 * @param depth the length of a slice
 * @param band the rows of one kernel call
 */
public record Blocking(long height, int width, int depth, int band) {
  private static final int PACKED_BYTES = 512 << 10;

  /** Narrower blocks allow deeper slices, but read the left operand more often. */
  private static final int NARROWEST_BYTES = 1024;

  /**
   * With no more rows than this, reading the right operand is much of the work, so a block takes
   * whole pages of it.
   */
  private static final int FEW_ROWS = 128;

  private static final int PAGE_BYTES = 4096;

  /** A multiple of every tile's width. */
  public static final int WIDEST = 3 << 10;

  /** Bounds the elements that one call reads on the left, and those that it writes. */
  private static final int BAND_ELEMENTS = 1 << 14;

  /** The fewest multiplications that repay handing a block to another thread. */
  private static final double LEAST_WORK = 1 << 17;

  private static final int SHORTEST_SPARE_BLOCK = 256;

  public static Blocking of(Tile tile, long rows, Layout right, int threads) {
    long inner = right.rows().count();
    long columns = right.columns().count();
    boolean turns = right.isTransposed();
    long rowBytes =
        Math.min(
            rows <= FEW_ROWS && !turns ? PAGE_BYTES : NARROWEST_BYTES,
            evenPart(columns, columns, tile.width()) * tile.type().bytes());
    int depth =
        (int)
            evenPart(
                inner,
                Math.min(BAND_ELEMENTS, PACKED_BYTES / rowBytes),
                tile.packed() ? 1 : ROWS_TOGETHER);
    int widest = Math.min(WIDEST, PACKED_BYTES / tile.type().bytes() / depth);
    double work =
        (double) Math.max(rows, 8)
            * depth
            * Math.ceilDiv(inner, depth)
            * Math.max(columns, tile.width());
    long busy = (long) Math.clamp(work / LEAST_WORK, 1, threads);
    long across = Math.ceilDiv(columns, Math.max(1, widest / tile.width()) * tile.width());
    if (rows < columns) {
      across = Math.ceilDiv(across, busy) * busy;
    }
    int width = (int) evenPart(columns, Math.ceilDiv(columns, across), tile.width());
    across = Math.ceilDiv(columns, width);
    long down = Math.ceilDiv(busy, across);
    if (busy > 1) {
      long spare =
          Math.min(
              Math.ceilDiv(busy * Sharing.DEAR_BLOCKS_PER_THREAD, across),
              rows / SHORTEST_SPARE_BLOCK);
      down *= Math.max(1, spare / down);
    }
    long height = evenPart(rows, Math.ceilDiv(rows, down), tile.height());
    int band =
        (int)
            evenPart(
                height,
                tile.packed() ? BAND_ELEMENTS / Math.max(depth, width) : height,
                tile.height());
    return new Blocking(height, width, depth, band);
  }

  /** The size of equal parts of at most {@code most}, rounded up to a multiple of {@code unit}. */
  private static long evenPart(long total, long most, int unit) {
    return Math.ceilDiv(Math.ceilDiv(total, Math.ceilDiv(total, most)), unit) * unit;
  }
}
