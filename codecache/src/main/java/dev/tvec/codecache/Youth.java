package dev.tvec.codecache;

import java.util.concurrent.atomic.AtomicLong;

/** How long all kernels of this JVM have run, over all threads, until that no longer matters. */
final class Youth {
  /** HotSpot needs about this long to compile the interpreter's loops. */
  private static final long COLD_NANOS = 50_000_000;

  /**
   * The first generated code costs over half a second of processor time, which a short program had
   * better keep.
   */
  private static final long OPENING_NANOS = 170_000_000;

  private static final AtomicLong RUN = new AtomicLong();

  private Youth() {}

  static boolean isCold() {
    return RUN.get() < COLD_NANOS;
  }

  /**
   * Counts running time, and returns whether there has been enough for any code to be generated.
   */
  static boolean isOverAfter(long nanos) {
    return RUN.get() >= OPENING_NANOS || RUN.addAndGet(nanos) >= OPENING_NANOS;
  }

  static void end() {
    RUN.accumulateAndGet(OPENING_NANOS, Math::max);
  }
}
