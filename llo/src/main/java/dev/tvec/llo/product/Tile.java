package dev.tvec.llo.product;

import dev.tvec.mm.ElementType;

/**
 * The part of the result that stays in registers while the inner index runs.
 *
 * @param height its rows
 * @param vectors the vectors in each row
 * @param lanes the elements in each vector
 * @param packed whether the right operand is always copied into panels as wide as the tile
 */
public record Tile(ElementType type, int height, int vectors, int lanes, boolean packed) {
  private static final int MOST_ROWS = 8;
  private static final int MOST_VECTORS = 4;

  /** The number of values that {@link #number} can take. */
  public static final int KINDS = 2 * MOST_ROWS * MOST_VECTORS * 2;

  /** So few rows use each element of the right operand too seldom to repay packing it. */
  private static final int MOST_UNPACKED_ROWS = 16;

  private static final int FEW_ROWS = 4;

  private static final int WIDEST_BITS = 512;

  /** The tile for a result of this shape. {@code vectorBits} is 0 where there are no vectors. */
  public static Tile choose(ElementType type, int vectorBits, long rows, long columns) {
    int lanes = (vectorBits == 0 ? WIDEST_BITS : vectorBits) / Byte.SIZE / type.bytes();
    // The widest vectors come with 32 registers; the others may have only 16.
    boolean roomy = vectorBits >= WIDEST_BITS;
    int most = roomy ? MOST_VECTORS : 2;
    long needed = Math.ceilDiv(columns, lanes);
    // The narrowest tile that needs no more panels computes the least padding.
    int vectors = (int) Math.ceilDiv(needed, Math.ceilDiv(needed, most));
    int height = rows == 1 ? 1 : rows <= FEW_ROWS ? FEW_ROWS : vectors < most ? MOST_ROWS : 6;
    return new Tile(
        type, height, vectors, lanes, rows > MOST_UNPACKED_ROWS || needed < 4 * MOST_VECTORS);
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
