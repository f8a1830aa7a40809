package dev.tvec.engine.matmul;

import dev.tvec.codecache.KernelCache;
import dev.tvec.codecache.TieredKernel;
import dev.tvec.llo.product.Blocking;
import dev.tvec.llo.product.Tile;
import dev.tvec.llo.product.TileKernel;
import dev.tvec.mm.BufferPool;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Workers;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Multiplies real matrices. Each element of a result is one chain of fused multiply-adds, from +0
 * in ascending order of the inner index, so its bits depend on its row and column alone. Many
 * threads may call one instance at once.
 */
public final class MatrixProduct {
  /** Up to this many multiplications, packing costs more than vectors gain. */
  private static final int MOST_PLAIN = 256;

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
    Product product = new Product(left, right, result, rows, inner, columns);
    if (product.multiplications() <= MOST_PLAIN) {
      PlainProduct.compute(product);
      return;
    }
    Tile tile = Tile.choose(result.type(), kernels.vectorBits(), rows, columns);
    Blocking blocking =
        Blocking.of(tile, rows, inner, columns, onCallerOnly ? 1 : workers.threads());
    TieredKernel kernel = kernelFor(tile);
    long down = Math.ceilDiv(rows, blocking.height());
    workers.bulk(
        down * Math.ceilDiv(columns, blocking.width()),
        false,
        onCallerOnly,
        claims -> {
          try (Multiplier multiplier =
              new Multiplier(product, tile, blocking, kernel, pool, claims)) {
            for (long block = claims.next(); block >= 0; block = claims.next()) {
              multiplier.block(block % down * blocking.height(), block / down * blocking.width());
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
