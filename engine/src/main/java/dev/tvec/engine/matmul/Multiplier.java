package dev.tvec.engine.matmul;

import static dev.tvec.llo.product.TileKernel.LEFT;
import static dev.tvec.llo.product.TileKernel.RESULT;
import static dev.tvec.llo.product.TileKernel.RIGHT;
import static dev.tvec.llo.product.TileKernel.START;
import static java.util.Objects.requireNonNull;

import dev.tvec.codecache.TieredKernel;
import dev.tvec.llo.product.Blocking;
import dev.tvec.llo.product.Tile;
import dev.tvec.llo.product.TileKernel;
import dev.tvec.mm.BufferPool;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Claims;
import org.jspecify.annotations.Nullable;

/**
 * One thread's share of a product. The kernel works on arrays in place. Segments, the sums of a
 * streamed product, and the columns beyond the last whole panel pass through scratch arrays, whose
 * padding never reaches the result.
 */
final class Multiplier implements AutoCloseable {

  private static final float[] SINGLE_ZEROS = new float[Blocking.WIDEST];
  private static final double[] DOUBLE_ZEROS = new double[Blocking.WIDEST];

  private final Product whole;
  private final Tile tile;
  private final Blocking blocking;
  private final TieredKernel kernel;
  private final Packer packer;
  private final BufferPool pool;
  private final Claims claims;

  /**
   * Whether the kernel reads the right operand where it lies: to stream it, or since it is one
   * panel as it stands.
   */
  private final boolean inPlace;

  private final long height;
  private final long inner;
  private final long columns;
  private final @Nullable Storage[] scratch = new Storage[TileKernel.BUFFERS];
  private final Object[] buffers = new Object[TileKernel.BUFFERS];
  private final long[] scalars = new long[TileKernel.SCALARS];

  // The current matrix, the current slice of the inner index, and the current block's columns.
  private Product product;
  private long start;
  private int depth;
  private long firstColumn;
  private int width;

  Multiplier(
      Product product,
      Tile tile,
      Blocking blocking,
      TieredKernel kernel,
      Packer packer,
      BufferPool pool,
      Claims claims) {
    this.whole = product;
    this.product = product;
    this.tile = tile;
    this.blocking = blocking;
    this.kernel = kernel;
    this.packer = packer;
    this.pool = pool;
    this.claims = claims;
    this.height = product.rows();
    this.inner = product.inner();
    this.columns = product.columns();
    this.inPlace =
        product.right().arrayOfRows() != null
            && (!tile.packed()
                || (columns == tile.width()
                    && product.right().layout().rows().stride() == columns));
  }

  /** Computes the block that has this corner, in that matrix of the batch. */
  void block(long item, long top, long column) {
    product = whole.item(item);
    long bottom = Math.min(top + blocking.height(), height);
    firstColumn = column;
    width = (int) Math.min(blocking.width(), columns - column);
    int even = width - width % tile.width();
    for (start = 0; start < inner; start += depth) {
      depth = (int) Math.min(blocking.depth(), inner - start);
      pack(inPlace ? even : 0);
      for (long row = top; row < bottom; row += blocking.band()) {
        claims.poll();
        int rows = (int) Math.min(blocking.band(), bottom - row);
        bindLeft(row, rows);
        run(row, rows, 0, even);
        run(row, rows, even, width - even);
      }
    }
  }

  /** Copies the slice of the right operand into panels, from a column of the block on. */
  private void pack(int from) {
    if (from < width && tile.packed()) {
      packer.panels(product.right(), start, firstColumn, depth, width, panels(), tile.width());
    } else if (from < width) {
      packer.rectangle(
          product.right(),
          start,
          firstColumn + from,
          depth,
          width - from,
          panels(),
          from,
          blocking.width());
    }
  }

  private void bindLeft(long row, int rows) {

    Object array = product.left().arrayOfRows();
    if (array != null) {
      bind(
          LEFT,
          array,
          product.left().positionOf(row, start),
          product.left().layout().rows().stride());
    } else {
      Object copy = scratch(LEFT, blocking.band() * blocking.depth());
      packer.rectangle(product.left(), row, start, rows, depth, copy, 0, depth);
      bind(LEFT, copy, 0, depth);
    }
  }

  private void bindRight(int column, boolean full) {
    Object array = product.right().arrayOfRows();
    if (array != null && full && inPlace) {
      bind(
          RIGHT,
          array,
          product.right().positionOf(start, firstColumn + column),
          product.right().layout().rows().stride());
    } else if (!tile.packed()) {
      bind(RIGHT, panels(), column, blocking.width());
    } else {
      bind(RIGHT, panels(), (long) column * depth, tile.width());
      scalars[TileKernel.PANEL_STRIDE] = (long) tile.width() * depth;
    }
  }

  /** Adds the slice's terms to {@code count} columns of the block, in some of its rows. */
  private void run(long row, int rows, int column, int count) {
    if (count == 0) {
      return;
    }
    int panels = Math.ceilDiv(count, tile.width());
    int padded = panels * tile.width();
    bindRight(column, count == padded);
    scalars[TileKernel.ROWS] = rows;
    scalars[TileKernel.PANELS] = panels;
    scalars[TileKernel.DEPTH] = depth;
    long work = (long) Math.max(rows, tile.height()) * padded * (depth + 1);
    long at = product.resultAt() + row * columns + firstColumn + column;
    Storage result = product.result();
    Object array = result.array();
    // Sums that are streamed into would share cache lines with those of the next thread.
    if (array != null && count == padded && tile.packed()) {
      extend(array, at, columns, work);
      return;
    }
    Object copy = scratch(RESULT, blocking.band() * blocking.width());
    if (start > 0) {
      result.read(at, columns, 1, copy, 0, padded, rows, count);
    }
    extend(copy, 0, padded, work);
    result.write(at, columns, 1, copy, 0, padded, rows, count);
  }

  private void extend(Object sums, long offset, long rowStride, long work) {
    bind(RESULT, sums, offset, rowStride);
    if (start == 0) {
      bind(START, tile.type() == ElementType.F32 ? SINGLE_ZEROS : DOUBLE_ZEROS, 0, 0);
    } else {
      bind(START, sums, offset, rowStride);
    }
    kernel.run(buffers, scalars, work);
  }

  private void bind(int operand, Object array, long offset, long rowStride) {
    buffers[operand] = array;
    scalars[2 * operand] = offset;
    scalars[2 * operand + 1] = rowStride;
  }

  private Object panels() {
    return scratch(RIGHT, blocking.depth() * blocking.width());
  }

  private Object scratch(int operand, int length) {
    Storage storage = scratch[operand];
    if (storage == null) {
      storage = pool.take(tile.type(), length);
      scratch[operand] = storage;
    }
    return requireNonNull(storage.array());
  }

  @Override
  public void close() {
    for (Storage storage : scratch) {
      if (storage != null) {
        pool.give(storage);
      }
    }
  }
}
