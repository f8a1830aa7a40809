package dev.tvec.codecache;

import java.util.concurrent.atomic.AtomicLong;

/** The time in which HotSpot compiles the interpreter's loops, and needs a processor for that. */
final class Youth {
  /** The running time of all kernels of this JVM together. */
  private static final long NANOS = 60_000_000;

  private static final AtomicLong RUN = new AtomicLong();

  private Youth() {}

  static boolean isOver() {
    return RUN.get() >= NANOS;
  }

  static boolean isOverAfter(long nanos) {
    return isOver() || RUN.addAndGet(nanos) >= NANOS;
  }

  static void end() {
    RUN.set(NANOS);
  }
}
