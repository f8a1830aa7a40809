package dev.tvec.engine.run;

/** Cuts a grid into boxes, which are whole on the inner axes as far as their size allows. */
final class Tiling {
  private static final int VECTOR = 16;

  private final long[] lengths;
  final long[] extents;
  private final long boxesPerSlab;

  /**
   * Boxes of at most {@code size} positions.
   *
   * @param whole an axis that is neither cut nor counted, or {@link Grid#NO_AXIS}
   * @param widest the most positions on the last axis
   */
  Tiling(long[] lengths, int whole, long size, long widest) {
    this.lengths = lengths;
    this.extents = lengths.clone();
    long room = size;
    long boxes = 1;
    for (int axis = lengths.length - 1; axis >= 0; axis--) {
      if (axis != whole) {
        long most = Math.max(1, axis == lengths.length - 1 ? Math.min(room, widest) : room);
        if (most < lengths[axis]) {
          extents[axis] = most > VECTOR ? most / VECTOR * VECTOR : most;
        }
        room /= extents[axis];
        boxes *= axis == 0 ? 1 : Math.ceilDiv(lengths[axis], extents[axis]);
      }
    }
    this.boxesPerSlab = boxes;
  }

  long count() {
    return count(0, lengths[0]);
  }

  /** The boxes of the part from {@code first} below {@code limit} on axis 0. */
  long count(long first, long limit) {
    return Math.ceilDiv(limit - first, extents[0]) * boxesPerSlab;
  }

  void box(long index, long[] low, long[] high) {
    box(index, 0, lengths[0], low, high);
  }

  void box(long index, long first, long limit, long[] low, long[] high) {
    long rest = index;
    for (int axis = lengths.length - 1; axis > 0; axis--) {
      low[axis] = 0;
      if (extents[axis] < lengths[axis]) {
        long boxes = Math.ceilDiv(lengths[axis], extents[axis]);
        low[axis] = rest % boxes * extents[axis];
        rest /= boxes;
      }
      high[axis] = Math.min(low[axis] + extents[axis], lengths[axis]);
    }
    low[0] = first + rest * extents[0];
    high[0] = Math.min(low[0] + extents[0], limit);
  }
}
