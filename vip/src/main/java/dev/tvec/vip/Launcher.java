package dev.tvec.vip;

/** A kernel in the form that the engine calls. Many threads may call it at once. */
public interface Launcher {
  /**
   * Does what {@link dev.tvec.spi.Code#run} does.
   *
   * @param work about the number of elements, so that calls of different sizes can be compared
   */
  void run(Object[] buffers, long[] scalars, long work);
}
