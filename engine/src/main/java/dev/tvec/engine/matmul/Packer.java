package dev.tvec.engine.matmul;

import dev.tvec.llo.product.Layout;
import dev.tvec.llo.product.PackKernels;
import dev.tvec.vip.Launcher;
import org.jspecify.annotations.Nullable;

/** Copies parts of a product's operands to scratch, for one thread. */
final class Packer {
  /** The {@link PackKernels} that a product's layouts call for. */
  record Kernels(@Nullable Launcher transposing, @Nullable Launcher panelling) {
    static final Kernels NONE = new Kernels(null, null);
  }

  private final Kernels kernels;
  private final Object[] buffers = new Object[2];
  private final long[] scalars = new long[PackKernels.SCALARS];

  Packer(Kernels kernels) {
    this.kernels = kernels;
  }

  /** Copies the rectangle with this corner to rows of {@code into} that are {@code gap} apart. */
  void rectangle(
      Factor factor, long top, long left, int height, int width, Object into, int at, int gap) {
    Layout.Axes rows = factor.layout().rows();
    Layout.Axes columns = factor.layout().columns();
    Object array = factor.storage().array();
    Launcher kernel = factor.layout().isTransposed() ? kernels.transposing() : null;
    for (int row = 0, down; row < height; row += down) {
      down = (int) Math.min(height - row, rows.runFrom(top + row));
      for (int column = 0, across; column < width; column += across) {
        across = (int) Math.min(width - column, columns.runFrom(left + column));
        long from = factor.positionOf(top + row, left + column);
        int to = at + row * gap + column;
        if (kernel != null && array != null) {
          bind(into, to, gap, array, from, columns.stride());
          run(kernel, down, across, across);
        } else {
          factor.storage().read(from, rows.stride(), columns.stride(), into, to, gap, down, across);
        }
      }
    }
  }

  /**
   * The same to panels of {@code breadth} columns, one after the other. The last may be partly
   * filled.
   */
  void panels(Factor factor, long top, long left, int height, int width, Object into, int breadth) {
    Object array = factor.arrayOfRows();
    Launcher kernel = kernels.panelling();
    int column = 0;
    if (kernel != null && array != null && width >= breadth) {
      column = width - width % breadth;
      bind(into, 0, breadth, array, factor.positionOf(top, left), factor.layout().rows().stride());
      run(kernel, height, width / breadth, column);
    }
    for (; column < width; column += breadth) {
      rectangle(
          factor,
          top,
          left + column,
          height,
          Math.min(breadth, width - column),
          into,
          column * height,
          breadth);
    }
  }

  private void bind(
      Object target, int targetAt, int targetGap, Object source, long sourceAt, long sourceGap) {
    buffers[0] = target;
    buffers[1] = source;
    scalars[PackKernels.TARGET_OFFSET] = targetAt;
    scalars[PackKernels.TARGET_GAP] = targetGap;
    scalars[PackKernels.SOURCE_OFFSET] = sourceAt;
    scalars[PackKernels.SOURCE_GAP] = sourceGap;
  }

  private void run(Launcher kernel, int rows, int count, int columns) {
    scalars[PackKernels.ROWS] = rows;
    scalars[PackKernels.COUNT] = count;
    kernel.run(buffers, scalars, (long) rows * columns);
  }
}
