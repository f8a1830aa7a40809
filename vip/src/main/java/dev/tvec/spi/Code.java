package dev.tvec.spi;

/** A kernel in runnable form. Many threads call it at once. */
@FunctionalInterface
public interface Code {
  /**
   * Runs the kernel. Both arrays may be longer than the kernel needs, and are left unchanged.
   *
   * @param buffers one primitive array for each of {@link Kernel#buffers()}; two may be the same
   * @param scalars one value for each of {@link Kernel#parameters()}, encoded as {@link LaneType}
   *     describes
   */
  void run(Object[] buffers, long[] scalars);
}
