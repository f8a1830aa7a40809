package dev.tvec.engine.run;

import dev.tvec.mm.Storage;
import java.util.List;

/** Takes one worker's results of a phase's collectives to their buffers, a box at a time. */
final class Outlet {
  private static final long[] ADJACENT = {1};

  private final Worker worker;
  private final Mover mover;
  private final List<Integer> buffers;
  private final long[] strides;
  private final long[] scratchStrides;
  private final Span span;
  private final boolean[] direct;
  private final long[] low;
  private final long[] extents;

  /** For results that are one run of each buffer, at most {@code capacity} long. */
  static Outlet linear(Worker worker, Bound bound, long capacity) {
    return new Outlet(worker, bound, ADJACENT, ADJACENT).allocate(0, 0, capacity);
  }

  /** For a scan, whose results lie as its operands do. */
  static Outlet scanned(Worker worker, Bound bound, Layout layout) {
    long[] strides = Grid.rowMajor(layout.lengths, Grid.NO_AXIS);
    return new Outlet(worker, bound, strides, layout.portStrides)
        .allocate(layout.rowStrideOf(strides), layout.portRowStride(), layout.capacity());
  }

  /** For a reduction, whose totals are {@linkplain #write written} from the caller's scratch. */
  static Outlet reduced(Worker worker, Bound bound, Layout layout) {
    return new Outlet(
        worker, bound, Grid.rowMajor(layout.lengths, layout.axis), layout.keptStrides);
  }

  private Outlet(Worker worker, Bound bound, long[] strides, long[] scratchStrides) {
    this.worker = worker;
    this.mover = new Mover(worker, bound.kernels);
    this.buffers = bound.phase.written();
    this.strides = strides;
    this.scratchStrides = scratchStrides;
    this.span = new Span(bound.foldWidth());
    this.direct = new boolean[span.arrays.length];
    this.low = new long[strides.length];
    this.extents = new long[strides.length];
  }

  private Outlet allocate(long rowStride, long scratchRowStride, long capacity) {
    for (int i = 0; i < direct.length; i++) {
      Storage storage = worker.storage(buffers.get(i));
      direct[i] = storage.array() != null && rowStride != Layout.INDIRECT;
      span.arrays[i] =
          Worker.arrayOf(direct[i] ? storage : worker.borrow(storage.type(), capacity));
      span.rowStrides[i] = direct[i] ? rowStride : scratchRowStride;
    }
    return this;
  }

  /** Where to put the results for a range; then call {@link #flush}. */
  Span aim(long from, long to) {
    low[0] = from;
    extents[0] = to - from;
    return aim();
  }

  /** Where to put the results for a box; then call {@link #flush}. */
  Span aim(long[] from, long[] to) {
    setBox(from, to);
    return aim();
  }

  private Span aim() {
    for (int i = 0; i < direct.length; i++) {
      span.offsets[i] = direct[i] ? addressIn(i) : 0;
    }
    return span.at(0);
  }

  void flush() {
    writeAll(span.at(0));
  }

  /** Writes the totals of a box. */
  void write(Span totals, long[] from, long[] to) {
    setBox(from, to);
    writeAll(totals);
  }

  private void setBox(long[] from, long[] to) {
    for (int axis = 0; axis < low.length; axis++) {
      low[axis] = from[axis];
      extents[axis] = strides[axis] == 0 ? 1 : to[axis] - from[axis];
    }
  }

  private long addressIn(int component) {
    return Grid.dot(strides, low) - worker.origin(buffers.get(component));
  }

  private void writeAll(Span values) {
    for (int i = 0; i < direct.length; i++) {
      if (!direct[i]) {
        writeBox(worker.storage(buffers.get(i)), addressIn(i), values.arrays[i], values.start(i));
      }
    }
  }

  /** Moves rectangles of the axis that is adjacent in scratch, by the innermost other one. */
  private void writeBox(Storage target, long address, Object array, int start) {
    int lanes = Grid.NO_AXIS;
    int rows = Grid.NO_AXIS;
    long planes = 1;
    for (int axis = 0; axis < extents.length; axis++) {
      if (extents[axis] != 1 && scratchStrides[axis] == 1) {
        lanes = axis;
      } else if (extents[axis] != 1) {
        planes *= rows < 0 ? 1 : extents[rows];
        rows = axis;
      }
    }
    for (long plane = 0; plane < planes; plane++) {
      long rest = plane;
      long at = address;
      long from = start;
      for (int axis = 0; rest > 0; axis++) {
        if (axis != lanes && axis != rows) {
          at += rest % extents[axis] * strides[axis];
          from += rest % extents[axis] * scratchStrides[axis];
          rest /= extents[axis];
        }
      }
      mover.write(
          target,
          at,
          rows < 0 ? 0 : strides[rows],
          lanes < 0 ? 1 : strides[lanes],
          array,
          (int) from,
          rows < 0 ? 0 : (int) scratchStrides[rows],
          rows < 0 ? 1 : (int) extents[rows],
          lanes < 0 ? 1 : (int) extents[lanes]);
    }
  }
}
