package dev.tvec.engine.run;

import dev.tvec.codecache.KernelCache;
import dev.tvec.engine.device.Offload;
import dev.tvec.engine.matmul.MatrixProduct;
import dev.tvec.mm.BufferPool;
import dev.tvec.trt.Workers;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * What the runs of one engine share.
 *
 * @param memoryLimit the most bytes of temporaries and new results that one run may hold
 * @param kernelsRun counts tasks
 * @param offload null unless the engine may use a device
 */
public record Resources(
    Workers workers,
    BufferPool pool,
    KernelCache kernels,
    MatrixProduct products,
    long memoryLimit,
    LongAdder kernelsRun,
    Tapes tapes,
    @Nullable Offload offload) {
  public Resources(
      Workers workers,
      BufferPool pool,
      KernelCache kernels,
      long memoryLimit,
      LongAdder kernelsRun,
      @Nullable Offload offload) {
    this(
        workers,
        pool,
        kernels,
        new MatrixProduct(workers, pool, kernels),
        memoryLimit,
        kernelsRun,
        new Tapes(),
        offload);
  }

  /** Refuses an evaluation that would hold more than the limit. */
  public void requireMemory(double bytes) {
    if (bytes > memoryLimit) {
      throw new IllegalStateException(
          "this evaluation needs %.0f bytes for its results and temporaries; the engine's memory limit is %d bytes"
              .formatted(bytes, memoryLimit));
    }
  }
}
