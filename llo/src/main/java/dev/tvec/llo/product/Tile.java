package dev.tvec.llo.product;

import dev.tvec.mm.ElementType;

/**
 * The part of the result that stays in registers while the inner index runs.
 *
 * @param height its rows
 * @param vectors the vectors in each row
 * @param lanes the elements in each vector
 * @param packed whether the right operand is copied into panels as wide as the tile. Otherwise its
 *     rows stream past, a few at a time
 */
public record Tile(ElementType type, int height, int vectors, int lanes, boolean packed) {
  private static final int MOST_ROWS = 8;
  private static final int MOST_VECTORS = 4;
  private static final int WIDEST_TILE_ROWS = 6;

  /** The number of values that {@link #number} can take. */
  public static final int KINDS = 2 * MOST_ROWS * MOST_VECTORS * 2;

  /** So few rows use each element of the right operand too seldom to repay packing it. */
  private static final int MOST_UNPACKED_ROWS = 16;

  /** Packing so little does not wait for memory, so it is repaid sooner. */
  private static final long CACHED_BYTES = 2 << 20;

  private static final int FEW_ROWS = 4;

  private static final int WIDEST_BITS = 512;

  /** The tile for a result of this shape. {@code vectorBits} is 0 where there are no vectors. */
  public static Tile choose(ElementType type, int vectorBits, long rows, Layout right) {
    int lanes = (vectorBits == 0 ? WIDEST_BITS : vectorBits) / Byte.SIZE / type.bytes();
    long needed = Math.ceilDiv(right.columns().count(), lanes);
    boolean cached = right.rows().count() * right.columns().count() <= CACHED_BYTES / type.bytes();
    if (rows <= (cached ? FEW_ROWS : MOST_UNPACKED_ROWS)
        && needed >= 4 * MOST_VECTORS
        && right.liesInRows()) {
      return new Tile(type, rows == 1 ? 1 : FEW_ROWS, 1, lanes, false);
    }
    // The widest vectors come with 32 registers; the others may have only 16.
    boolean roomy = vectorBits >= WIDEST_BITS;
    int widest = roomy ? MOST_VECTORS : 2;
    // A row or two more than the widest tile has fit one strip of a narrower one.
    int most = roomy && rows > WIDEST_TILE_ROWS && rows <= MOST_ROWS ? widest - 1 : widest;
    // The narrowest tile that needs no more panels computes the least padding.
    int vectors = (int) Math.ceilDiv(needed, Math.ceilDiv(needed, most));
    int tallest = vectors < widest ? MOST_ROWS : WIDEST_TILE_ROWS;
    return new Tile(
        type, rows == 1 ? 1 : rows <= FEW_ROWS ? FEW_ROWS : tallest, vectors, lanes, true);
  }

  public int width() {
    return vectors * lanes;
  }

  /** Tells apart the tiles for one vector width. */
  public int number() {
    int shape = (height - 1) * MOST_VECTORS + vectors - 1;
    return shape * 4 + (packed ? 2 : 0) + (type == ElementType.F32 ? 1 : 0);
  }
}
