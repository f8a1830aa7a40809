package dev.tvec.engine.run;

import dev.tvec.ir.Dims;

/** A stream's address at each position of a stage: a base, plus a function of each coordinate. */
record Access(long base, Polyline[] axes) {
  /** Whether each position's address is that position, in row-major order. */
  boolean isIdentity(Dims domain) {
    long start = base;
    for (int axis = 0; axis < axes.length; axis++) {
      long least = axes[axis].least(1, domain.stride(axis));
      if (least != -axes[axis].least(-1, domain.stride(axis))) {
        return false;
      }
      start += least;
    }
    return start == 0;
  }

  /** How many rows away from its own, on axis 0, a position may read a buffer with such rows. */
  long reach(long rowLength) {
    long least = base;
    long greatest = base;
    for (int axis = 0; axis < axes.length; axis++) {
      long step = axis == 0 ? rowLength : 0;
      least += axes[axis].least(1, step);
      greatest -= axes[axis].least(-1, step);
    }
    return Math.max(
        Math.abs(Math.floorDiv(least, rowLength)), Math.abs(Math.floorDiv(greatest, rowLength)));
  }
}
