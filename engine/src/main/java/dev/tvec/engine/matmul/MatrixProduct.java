package dev.tvec.engine.matmul;

import dev.tvec.codecache.KernelCache;
import dev.tvec.codecache.TieredKernel;
import dev.tvec.llo.product.Blocking;
import dev.tvec.llo.product.Tile;
import dev.tvec.llo.product.TileKernel;
import dev.tvec.mm.BufferPool;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Workers;
import dev.tvec.vip.Launcher;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Multiplies real matrices. Each element of a result is one chain of fused multiply-adds, from +0
 * in ascending order of the inner index, so its bits depend on its row and column alone. Many
 * threads may call one instance at once.
 */
public final class MatrixProduct {
  /** Up to this many multiplications, packing costs more than vectors gain. */
  private static final int MOST_PLAIN = 256;

  /**
   * After about this many multiplications in plain loops, a product looks whether its kernel is
   * ready.
   */
  private static final long STAND_IN_WORK = 1 << 27;

  private static final double WORTH_SHARING = 1 << 19;

  private final Workers workers;
  private final BufferPool pool;
  private final KernelCache kernels;

  /** Spares each product the writing and hashing of its kernel. */
  private final AtomicReferenceArray<@Nullable TieredKernel> known =
      new AtomicReferenceArray<>(Tile.KINDS);

  public MatrixProduct(Workers workers, BufferPool pool, KernelCache kernels) {
    this.workers = workers;
    this.pool = pool;
    this.kernels = kernels;
  }

  /**
   * Writes {@code left × right} to {@code result}, which overlaps neither. All three are row-major
   * and of one real type. Any of the sizes may be 0.
   */
  public void multiply(
      Storage left,
      Storage right,
      Storage result,
      long rows,
      long inner,
      long columns,
      boolean onCallerOnly) {
    multiply(new Product(left, 0, right, result, 0, rows, inner, columns), onCallerOnly);
  }

  public void multiply(Product product, boolean onCallerOnly) {
    long rows = product.rows();
    long inner = product.inner();
    long columns = product.columns();
    if (product.multiplications() <= MOST_PLAIN) {
      PlainProduct.compute(product, workers);
      return;
    }
    long top = 0;
    long standInNanos = 0;
    while (top < rows) {
      int bits = kernels.knownVectorBits(standInNanos);
      Tile tile = bits < 0 ? null : Tile.choose(product.result().type(), bits, rows, columns);
      TieredKernel kernel = tile == null ? null : kernelFor(tile);
      if (tile != null && kernel != null && !kernel.interprets()) {
        byTiles(product, top, tile, kernel, onCallerOnly);
        return;
      }
      long bands = Math.ceilDiv(STAND_IN_WORK / RowMultiplier.HEIGHT, inner * columns);
      long bottom = Math.min(rows, top + Math.max(bands, workers.threads()) * RowMultiplier.HEIGHT);
      standInNanos = byRows(product, top, bottom, onCallerOnly);
      if (kernel != null) {
        kernel.countStandIn(standInNanos, (bottom - top) * inner * columns);
      }
      top = bottom;
    }
    kernels.knownVectorBits(standInNanos);
  }

  /** The kernel that a product of these sizes needs, if any. */
  public List<Launcher> kernelsFor(ElementType type, long rows, long inner, long columns) {
    return (double) rows * inner * columns <= MOST_PLAIN
        ? List.of()
        : List.of(kernelFor(Tile.choose(type, kernels.vectorBits(), rows, columns)));
  }

  /** Returns the nanoseconds that its threads took together. */
  private long byRows(Product product, long top, long bottom, boolean onCallerOnly) {
    long across = Math.ceilDiv(product.columns(), RowMultiplier.WIDTH);
    LongAdder nanos = new LongAdder();
    workers.bulk(
        across * Math.ceilDiv(bottom - top, RowMultiplier.HEIGHT),
        false,
        onCallerOnly || product.multiplications() < WORTH_SHARING,
        claims -> {
          long start = System.nanoTime();
          RowMultiplier multiplier = new RowMultiplier(product, claims);
          for (long block = claims.next(); block >= 0; block = claims.next()) {
            long row = top + block / across * RowMultiplier.HEIGHT;
            multiplier.block(
                row,
                (int) Math.min(RowMultiplier.HEIGHT, bottom - row),
                block % across * RowMultiplier.WIDTH);
          }
          nanos.add(System.nanoTime() - start);
        });
    return nanos.sum();
  }

  /** Computes the rows from {@code top} on. */
  private void byTiles(
      Product product, long top, Tile tile, TieredKernel kernel, boolean onCallerOnly) {
    long rows = product.rows() - top;
    Blocking blocking =
        Blocking.of(
            tile, rows, product.inner(), product.columns(), onCallerOnly ? 1 : workers.threads());
    long down = Math.ceilDiv(rows, blocking.height());
    workers.bulk(
        down * Math.ceilDiv(product.columns(), blocking.width()),
        false,
        onCallerOnly,
        claims -> {
          try (Multiplier multiplier =
              new Multiplier(product, tile, blocking, kernel, pool, claims)) {
            for (long block = claims.next(); block >= 0; block = claims.next()) {
              multiplier.block(
                  top + block % down * blocking.height(), block / down * blocking.width());
            }
          }
        });
  }

  private TieredKernel kernelFor(Tile tile) {
    TieredKernel kernel = known.get(tile.number());
    if (kernel == null) {
      kernel = kernels.get(TileKernel.of(tile));
      known.set(tile.number(), kernel);
    }
    return kernel;
  }
}
