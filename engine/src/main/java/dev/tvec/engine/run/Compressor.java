package dev.tvec.engine.run;

import dev.tvec.mm.ElementType;

/** Calls the kernel that keeps the elements where a mask is true. */
final class Compressor {
  private final Worker worker;
  private final Kernels kernels;
  private final int[] kept = new int[1];

  Compressor(Worker worker, Kernels kernels) {
    this.worker = worker;
    this.kernels = kernels;
  }

  /** Returns how many of one component of {@code in} went to the start of {@code target}. */
  int compress(
      ElementType type,
      Span in,
      int component,
      Object mask,
      int maskStart,
      Object target,
      int count) {
    Object[] buffers = worker.buffers(4);
    long[] scalars = worker.scalars(3);
    buffers[0] = in.arrays[component];
    buffers[1] = mask;
    buffers[2] = target;
    buffers[3] = kept;
    scalars[0] = in.start(component);
    scalars[1] = maskStart;
    scalars[2] = count;
    kernels.compress(type).run(buffers, scalars, count);
    return kept[0];
  }
}
