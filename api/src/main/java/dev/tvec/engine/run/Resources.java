package dev.tvec.engine.run;

import dev.tvec.codecache.KernelCache;
import dev.tvec.mm.BufferPool;
import dev.tvec.trt.Workers;
import java.util.concurrent.atomic.LongAdder;

/**
 * What the runs of one engine share.
 *
 * @param memoryLimit the most bytes of temporaries and new results that one run may hold
 * @param kernelsRun counts tasks
 */
public record Resources(
    Workers workers,
    BufferPool pool,
    KernelCache kernels,
    long memoryLimit,
    LongAdder kernelsRun) {}
