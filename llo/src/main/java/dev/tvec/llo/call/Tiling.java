package dev.tvec.llo.call;

import java.util.Arrays;

/**
 * Cuts a box into tiles, in row-major order.
 *
 * @param extents for each axis; it may be longer than the box
 * @param least for each axis, the shortest remainder that is not added to the tile before it
 */
public record Tiling(long[] extents, long[] least) {
  /** Leaves the last tile on each axis as short as it comes out. */
  public static Tiling exact(long... extents) {
    long[] least = new long[extents.length];
    Arrays.fill(least, 1);
    return new Tiling(extents, least);
  }

  /** The greatest extent of a tile, on an axis of this length. */
  public long capacity(int axis, long length) {
    return Math.min(length, extents[axis] + least[axis] - 1);
  }

  public long count(Box whole) {
    long count = 1;
    for (int axis = 0; axis < extents.length; axis++) {
      count *= count(axis, whole.extent(axis));
    }
    return count;
  }

  public long count(int axis, long length) {
    return length <= extents[axis] ? 1 : (length - least[axis]) / extents[axis] + 1;
  }

  /** The tile has all of any further axis, such as that of a fold's keys. */
  public void tile(Box whole, long index, Box tile) {
    for (int axis = extents.length; axis < Math.min(whole.low.length, tile.low.length); axis++) {
      tile.low[axis] = whole.low[axis];
      tile.high[axis] = whole.high[axis];
    }
    long rest = index;
    for (int axis = extents.length - 1; axis >= 0; axis--) {
      long count = count(axis, whole.extent(axis));
      long place = axis == 0 ? rest : count == 1 ? 0 : rest % count;
      rest = axis == 0 || count == 1 ? rest : rest / count;
      tile.low[axis] = whole.low[axis] + place * extents[axis];
      tile.high[axis] = place == count - 1 ? whole.high[axis] : tile.low[axis] + extents[axis];
    }
  }
}
