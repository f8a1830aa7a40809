package dev.tvec.engine.matmul;

import dev.tvec.codecache.KernelCache;
import dev.tvec.codecache.TieredKernel;
import dev.tvec.llo.product.Blocking;
import dev.tvec.llo.product.Layout;
import dev.tvec.llo.product.PackKernels;
import dev.tvec.llo.product.Tile;
import dev.tvec.llo.product.TileKernel;
import dev.tvec.mm.BufferPool;
import dev.tvec.mm.ElementType;
import dev.tvec.spi.Kernel;
import dev.tvec.trt.Workers;
import dev.tvec.vip.Launcher;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;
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

  /** Threads claim small matrices in runs of about this many multiplications. */
  private static final double LEAST_CLAIM = 1 << 16;

  /** With so many in a batch, threads take whole matrices. */
  private static final int MATRICES_PER_THREAD = 4;

  private final Workers workers;
  private final BufferPool pool;
  private final KernelCache kernels;

  /** Spares each product the writing and hashing of its kernel. */
  private final AtomicReferenceArray<@Nullable TieredKernel> known =
      new AtomicReferenceArray<>(Tile.KINDS + 2 * ElementType.values().length);

  public MatrixProduct(Workers workers, BufferPool pool, KernelCache kernels) {
    this.workers = workers;
    this.pool = pool;
    this.kernels = kernels;
  }

  /**
   * The rows from {@code top} below {@code bottom}, in {@code count} matrices from number {@code
   * first} on.
   */
  private record Share(Product product, long first, long count, long top, long bottom) {
    long rows() {
      return bottom - top;
    }

    double work() {
      return (double) count
          * (double) rows()
          * (double) product.inner()
          * (double) product.columns();
    }
  }

  /** All three are of one real type. Any of the sizes may be 0. */
  public void multiply(Product product, boolean onCallerOnly) {
    long items = product.items();
    long rows = product.rows();
    if (new Share(product, 0, items, 0, rows).work() <= MOST_PLAIN) {
      for (long item = 0; item < items; item++) {
        PlainProduct.compute(product.item(item), workers);
      }
      return;
    }
    long standInNanos = 0;
    // The rows of all the matrices count together.
    for (long done = 0; done < items * rows; ) {
      int bits = kernels.knownVectorBits(standInNanos);
      Tile tile =
          bits < 0
              ? null
              : Tile.choose(product.result().type(), bits, rows, product.right().layout());
      TieredKernel kernel = tile == null ? null : kernelFor(tile);
      Share share;
      if (tile != null && kernel != null && !kernel.interprets()) {
        share = next(product, done, Long.MAX_VALUE);
        byTiles(share, tile, kernel, onCallerOnly);
        standInNanos = 0;
      } else {
        long bands =
            Math.ceilDiv(STAND_IN_WORK / RowMultiplier.HEIGHT, product.inner() * product.columns());
        share = next(product, done, Math.max(bands, workers.threads()) * RowMultiplier.HEIGHT);
        standInNanos = byRows(share, onCallerOnly);
        if (kernel != null) {
          kernel.countStandIn(standInNanos, (long) share.work());
        }
      }
      done += share.count() * share.rows();
    }
    kernels.knownVectorBits(standInNanos);
  }

  /** At most so many of the rows that are left: whole matrices, or else part of one. */
  private static Share next(Product product, long done, long most) {
    long rows = product.rows();
    long item = done / rows;
    long top = done % rows;
    return top == 0 && most >= rows
        ? new Share(product, item, Math.min(product.items() - item, most / rows), 0, rows)
        : new Share(product, item, 1, top, top + Math.min(rows - top, most));
  }

  /** The kernels that a product needs, if any. */
  public List<Launcher> kernelsFor(ElementType type, Layout left, Layout right) {
    long rows = left.rows().count();
    if ((double) right.batch().count() * rows * right.rows().count() * right.columns().count()
        <= MOST_PLAIN) {
      return List.of();
    }
    Tile tile = Tile.choose(type, kernels.vectorBits(), rows, right);
    Packer.Kernels packers = packersFor(tile, left, right);
    return Stream.of(kernelFor(tile), packers.transposing(), packers.panelling())
        .filter(Objects::nonNull)
        .toList();
  }

  /** Returns the nanoseconds that its threads took together. */
  private long byRows(Share share, boolean onCallerOnly) {
    Product product = share.product();
    long across = Math.ceilDiv(product.columns(), RowMultiplier.WIDTH);
    long blocks = across * Math.ceilDiv(share.rows(), RowMultiplier.HEIGHT);
    LongAdder nanos = new LongAdder();
    workers.bulk(
        share.count() * blocks,
        false,
        onCallerOnly || share.work() < WORTH_SHARING,
        claims -> {
          long start = System.nanoTime();
          RowMultiplier multiplier = new RowMultiplier(product, claims);
          for (long block = claims.next(); block >= 0; block = claims.next()) {
            long row = share.top() + block % blocks / across * RowMultiplier.HEIGHT;
            multiplier.block(
                product.item(share.first() + block / blocks),
                row,
                (int) Math.min(RowMultiplier.HEIGHT, share.bottom() - row),
                block % across * RowMultiplier.WIDTH);
          }
          nanos.add(System.nanoTime() - start);
        });
    return nanos.sum();
  }

  private void byTiles(Share share, Tile tile, TieredKernel kernel, boolean onCallerOnly) {
    Product product = share.product();
    int threads =
        onCallerOnly || share.count() >= (long) MATRICES_PER_THREAD * workers.threads()
            ? 1
            : workers.threads();
    Blocking blocking = Blocking.of(tile, share.rows(), product.right().layout(), threads);
    Packer.Kernels packers = packersFor(tile, product.left().layout(), product.right().layout());
    long down = Math.ceilDiv(share.rows(), blocking.height());
    long blocks = down * Math.ceilDiv(product.columns(), blocking.width());
    long total = share.count() * blocks;
    long run = (long) Math.ceil(LEAST_CLAIM * total / share.work());
    workers.bulk(
        Math.ceilDiv(total, run),
        false,
        onCallerOnly || (blocks == 1 && share.work() < WORTH_SHARING),
        claims -> {
          try (Multiplier multiplier =
              new Multiplier(product, tile, blocking, kernel, new Packer(packers), pool, claims)) {
            for (long claim = claims.next(); claim >= 0; claim = claims.next()) {
              for (long block = claim * run; block < Math.min(total, (claim + 1) * run); block++) {
                multiplier.block(
                    share.first() + block / blocks,
                    share.top() + block % down * blocking.height(),
                    block % blocks / down * blocking.width());
              }
            }
          }
        });
  }

  private TieredKernel kernelFor(Tile tile) {
    return known(tile.number(), () -> TileKernel.of(tile));
  }

  private Packer.Kernels packersFor(Tile tile, Layout left, Layout right) {
    ElementType type = tile.type();
    int number = Tile.KINDS + 2 * type.ordinal();
    return new Packer.Kernels(
        left.isTransposed() || right.isTransposed()
            ? known(number, () -> PackKernels.transposing(type))
            : null,
        tile.packed() && right.liesInRows()
            ? known(number + 1, () -> PackKernels.panelling(type))
            : null);
  }

  private TieredKernel known(int number, Supplier<Kernel> writer) {
    TieredKernel kernel = known.get(number);
    if (kernel == null) {
      kernel = kernels.get(writer.get());
      known.set(number, kernel);
    }
    return kernel;
  }
}
