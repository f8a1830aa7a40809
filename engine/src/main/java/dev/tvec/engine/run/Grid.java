package dev.tvec.engine.run;

import dev.tvec.ir.Dims;
import java.util.ArrayList;
import java.util.List;

/**
 * A stage's positions, on as few axes as its streams allow. The intervals of the axes cut it into
 * <i>cells</i>, such as a stencil's interior and borders, and no cell has a branch in it.
 */
final class Grid {
  static final int NO_AXIS = -1;

  /** At least one. */
  final Ruler[] rulers;

  final long[] lengths;

  /** The axis that was kept apart, or {@link #NO_AXIS}. */
  final int pinned;

  /** Merges axes, except for {@code apart}. */
  Grid(Dims domain, Access[] accesses, int apart) {
    List<Ruler> axes = new ArrayList<>();
    long[] bases = new long[accesses.length];
    int kept = NO_AXIS;
    for (int axis = 0; axis < domain.rank(); axis++) {
      Ruler ruler = Ruler.of(accesses, axis, domain.get(axis));
      boolean alone = axes.isEmpty() || axis == apart || kept == axes.size() - 1;
      if (axis != apart && ruler.length() == 1) {
        for (int s = 0; s < bases.length; s++) {
          bases[s] += ruler.offsets()[0][s];
        }
        continue;
      }
      Ruler merged = alone ? null : axes.getLast().mergedWith(ruler);
      if (merged != null) {
        axes.removeLast();
      }
      axes.add(merged != null ? merged : ruler);
      kept = axis == apart ? axes.size() - 1 : kept;
    }
    if (axes.isEmpty()) {
      axes.add(Ruler.unit(accesses.length));
    }
    rulers = axes.toArray(new Ruler[0]);
    pinned = kept;
    lengths = new long[rulers.length];
    for (int axis = 0; axis < lengths.length; axis++) {
      lengths[axis] = rulers[axis].length();
    }
    for (long[] offsets : rulers[0].offsets()) {
      for (int s = 0; s < bases.length; s++) {
        offsets[s] += bases[s] + accesses[s].base();
      }
    }
  }

  /** Lays a stream out anew. Only while the grid is being bound. */
  void setStrides(int stream, long[] strides) {
    for (int axis = 0; axis < rulers.length; axis++) {
      for (int k = 0; k < rulers[axis].intervals(); k++) {
        rulers[axis].offsets()[k][stream] = 0;
        rulers[axis].strides()[k][stream] = strides[axis];
      }
    }
  }

  /** Whether one formula gives a stream's address in every cell. */
  boolean isAffine(int stream) {
    for (Ruler ruler : rulers) {
      for (int k = 1; k < ruler.intervals(); k++) {
        if (ruler.offsets()[k][stream] != ruler.offsets()[0][stream]
            || ruler.strides()[k][stream] != ruler.strides()[0][stream]) {
          return false;
        }
      }
    }
    return true;
  }

  /** A stream's strides in the first cell. */
  long[] strides(int stream) {
    long[] strides = new long[rulers.length];
    for (int axis = 0; axis < strides.length; axis++) {
      strides[axis] = rulers[axis].strides()[0][stream];
    }
    return strides;
  }

  /** A stream's address at the first position. */
  long start(int stream) {
    long start = 0;
    for (Ruler ruler : rulers) {
      start += ruler.offsets()[0][stream];
    }
    return start;
  }

  /** Row-major strides, as if {@code skipped} were not there. */
  static long[] rowMajor(long[] lengths, int skipped) {
    long[] strides = new long[lengths.length];
    long stride = 1;
    for (int axis = lengths.length - 1; axis >= 0; axis--) {
      if (axis != skipped) {
        strides[axis] = stride;
        stride *= lengths[axis];
      }
    }
    return strides;
  }

  static long dot(long[] strides, long[] position) {
    long sum = 0;
    for (int axis = 0; axis < strides.length; axis++) {
      sum += strides[axis] * position[axis];
    }
    return sum;
  }
}
