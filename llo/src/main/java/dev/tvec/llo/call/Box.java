package dev.tvec.llo.call;

/** A range on each axis of a grid. A thread reuses a few of these for all its calls. */
public final class Box {
  public final long[] low;
  public final long[] high;

  public Box(long[] low, long[] high) {
    this.low = low;
    this.high = high;
  }

  public Box(int rank) {
    this(new long[rank], new long[rank]);
  }

  public long extent(int axis) {
    return high[axis] - low[axis];
  }

  /** The positions on its first axes. */
  public long size(int rank) {
    long size = 1;
    for (int axis = 0; axis < rank; axis++) {
      size *= extent(axis);
    }
    return size;
  }

  /**
   * Becomes what the two have in common on the axes of {@code cell}, and says whether that is
   * anything.
   */
  public boolean intersect(Box box, Box cell) {
    boolean any = true;
    for (int axis = 0; axis < cell.low.length; axis++) {
      low[axis] = Math.max(box.low[axis], cell.low[axis]);
      high[axis] = Math.min(box.high[axis], cell.high[axis]);
      any &= low[axis] < high[axis];
    }
    return any;
  }
}
