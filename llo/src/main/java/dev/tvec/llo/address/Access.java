package dev.tvec.llo.address;

import org.jspecify.annotations.Nullable;

/** An address at each position of a grid: a base, plus a function of each coordinate. */
public record Access(long base, Polyline[] axes) {
  public static Access affine(long[] lengths, long[] strides) {
    Polyline[] axes = new Polyline[lengths.length];
    for (int axis = 0; axis < axes.length; axis++) {
      axes[axis] = Polyline.affine(lengths[axis], 0, strides[axis]);
    }
    return new Access(0, axes);
  }

  /** Its stride on an axis, borders apart. There is none on an axis that it does not have. */
  public long stride(int axis) {
    return axis >= 0 && axis < axes.length ? axes[axis].mainSlope() : 0;
  }

  /** Whether an axis has a border, or any other break. */
  public boolean breaks(int axis) {
    return axes[axis].count() > 1;
  }

  public boolean isAffine() {
    boolean affine = true;
    for (int axis = 0; axis < axes.length; axis++) {
      affine &= !breaks(axis);
    }
    return affine;
  }

  /** Whether each position's address is that position, in row-major order. */
  public boolean isIdentity() {
    long start = base;
    long stride = 1;
    for (int axis = axes.length - 1; axis >= 0; axis--) {
      long least = axes[axis].least(1, stride);
      if (least != -axes[axis].least(-1, stride)) {
        return false;
      }
      start += least;
      stride *= axes[axis].length;
    }
    return start == 0;
  }

  /** The least of {@code sign * (address - coordinate * step)}, with steps for the first axes. */
  public long least(int sign, long... steps) {
    long least = sign * base;
    for (int axis = 0; axis < axes.length; axis++) {
      least += axes[axis].least(sign, axis < steps.length ? steps[axis] : 0);
    }
    return least;
  }

  /**
   * The same without the breaks of axis 0, if it only wraps around a buffer of this length there;
   * otherwise null. It then reaches past the buffer's ends.
   */
  public @Nullable Access unwrapped(long length) {
    Polyline line = axes[0];
    int middle = line.pieceAt(line.length / 2);
    for (int piece = 0; piece < line.count(); piece++) {
      if (line.slope(piece) != line.slope(middle)
          || (line.offset(piece) - line.offset(middle)) % length != 0) {
        return null;
      }
    }
    Polyline[] straight = axes.clone();
    straight[0] = Polyline.affine(line.length, line.offset(middle), line.slope(middle));
    return breaks(0) ? new Access(base, straight) : null;
  }

  /** The place in a row of this length; null unless axis 0 alone picks the row. */
  public @Nullable Access withinRows(long row) {
    for (int piece = 0; piece < axes[0].count(); piece++) {
      if (axes[0].offset(piece) % row != 0 || axes[0].slope(piece) % row != 0) {
        return null;
      }
    }
    Polyline[] others = axes.clone();
    others[0] = Polyline.ZERO;
    long first = Math.floorDiv(new Access(base, others).least(1), row) * row;
    Access within = new Access(base - first, others);
    return -within.least(-1) < row ? within : null;
  }
}
