package dev.tvec.llo.product;

import java.util.Arrays;

/** Where the elements of a batch of matrices lie in their buffer. Immutable. */
public record Layout(long offset, Axes batch, Axes rows, Axes columns) {
  /**
   * Some axes that count as one index, in row-major order. There is at least one, and no two could
   * merge.
   */
  public record Axes(long[] lengths, long[] strides) {
    /** The axes from {@code from} below {@code to}. */
    public static Axes of(long[] lengths, long[] strides, int from, int to) {
      long[] merged = new long[to - from + 1];
      long[] steps = new long[merged.length];
      int last = 0;
      merged[0] = 1;
      steps[0] = 1;
      for (int axis = from; axis < to; axis++) {
        if (lengths[axis] != 1) {
          if (merged[last] != 1 && steps[last] != strides[axis] * lengths[axis]) {
            merged[++last] = 1;
          }
          merged[last] *= lengths[axis];
          steps[last] = strides[axis];
        }
      }
      return new Axes(Arrays.copyOf(merged, last + 1), Arrays.copyOf(steps, last + 1));
    }

    public long count() {
      long count = 1;
      for (long length : lengths) {
        count *= length;
      }
      return count;
    }

    public long offsetOf(long index) {
      long offset = 0;
      long rest = index;
      for (int axis = lengths.length - 1; axis > 0; axis--) {
        offset += rest % lengths[axis] * strides[axis];
        rest /= lengths[axis];
      }
      return offset + rest * strides[0];
    }

    /** How many indices from this one on are one {@link #stride} apart. */
    public long runFrom(long index) {
      long length = lengths[lengths.length - 1];
      return isEven() ? length - index : length - index % length;
    }

    public long stride() {
      return strides[strides.length - 1];
    }

    /** Whether one stride serves for all. */
    public boolean isEven() {
      return lengths.length == 1;
    }
  }

  /** One matrix, in row-major order. */
  public static Layout plain(long rows, long columns) {
    return of(0, new long[] {rows, columns}, new long[] {columns, 1}, 0, 1);
  }

  /** The rows are the axes from {@code firstRow} below {@code firstColumn}. */
  public static Layout of(
      long offset, long[] lengths, long[] strides, int firstRow, int firstColumn) {
    return new Layout(
        offset,
        Axes.of(lengths, strides, 0, firstRow),
        Axes.of(lengths, strides, firstRow, firstColumn),
        Axes.of(lengths, strides, firstColumn, lengths.length));
  }

  /**
   * Whether each row is a run, and the rows are evenly spaced. A kernel can then read it in place.
   */
  public boolean liesInRows() {
    return rows.isEven() && columns.isEven() && columns.stride() == 1;
  }

  /** Whether neighbouring rows are adjacent, and neighbouring columns are not. */
  public boolean isTransposed() {
    return rows.stride() == 1 && Math.abs(columns.stride()) > 1;
  }

  public Layout transposed() {
    return new Layout(offset, batch, columns, rows);
  }

  /** Whether it is what {@link #plain} gives. */
  public boolean isPlain() {
    return offset == 0 && batch.count() == 1 && liesInRows() && rows.stride() == columns.count();
  }
}
