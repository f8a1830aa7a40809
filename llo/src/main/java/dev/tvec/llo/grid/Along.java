package dev.tvec.llo.grid;

import dev.tvec.ir.Scope;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.schedule.Bound;
import dev.tvec.vip.math.Formula;

/** Row-major positions around an axis: {@code outer} rows of {@code length} times {@code inner}. */
record Along(long outer, long length, long inner) {
  /** Around the axis that a dense collective folds. */
  static Along of(Bound bound) {
    long all = bound.domain.length();
    if (bound.scope instanceof Scope.All) {
      return new Along(1, all, 1);
    }
    long length = bound.grid.lengths[bound.grid.pinned];
    long inner = Grid.rowMajor(bound.grid.lengths, Grid.NO_AXIS)[bound.grid.pinned];
    return new Along(all / length / inner, length, inner);
  }

  long size() {
    return outer * length * inner;
  }

  /** With one position for each run of so many along the axis. */
  Along inRunsOf(long run) {
    return new Along(outer, Math.ceilDiv(length, run), inner);
  }

  /** The run that a kernel's item takes, when there is an item for each of {@link #inRunsOf}. */
  Run runOf(GridKernel kernel, Formula item, Formula run) {
    Formula whole = kernel.number(length);
    Formula stride = kernel.number(inner);
    Formula[] at = GridKernel.split(item, whole.sub(1).div(run).add(1), stride);
    Formula first = at[1].mul(run);
    return new Run(
        at[0].mul(whole).add(first).mul(stride).add(at[2]), stride, whole.sub(first).min(run));
  }

  record Run(Formula start, Formula stride, Formula count) {
    Formula at(Formula number) {
      return start.add(number.mul(stride));
    }
  }
}
