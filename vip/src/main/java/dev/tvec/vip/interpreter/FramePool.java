package dev.tvec.vip.interpreter;

import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/**
 * Frames for all kernels and threads. A call never blocks, so few run at once however many threads
 * exist; one that finds every slot taken uses a frame of its own and drops it.
 */
final class FramePool {
  /** The slots where threads look first. The others fill only under contention. */
  private static final int HOMES =
      Integer.highestOneBit(Runtime.getRuntime().availableProcessors()) * 4;

  private static final int SLOTS = 2 * HOMES;
  private static final long LARGEST_KEPT_BYTES = 4 << 20;

  /** Ints between two flags, so that each has a cache line to itself. */
  private static final int STRIDE = 32;

  private static final AtomicIntegerArray TAKEN = new AtomicIntegerArray((SLOTS + 1) * STRIDE);
  private static final @Nullable RegisterFile[] FRAMES = new RegisterFile[SLOTS];

  private FramePool() {}

  static RegisterFile acquire() {
    int home = (int) Thread.currentThread().threadId() & (HOMES - 1);
    for (int probe = 0; probe < SLOTS; probe++) {
      int slot = (home + probe) & (SLOTS - 1);
      if (TAKEN.compareAndSet(flag(slot), 0, 1)) {
        RegisterFile frame = FRAMES[slot];
        if (frame == null) {
          frame = new RegisterFile(slot);
          FRAMES[slot] = frame;
        }
        return frame;
      }
    }
    return new RegisterFile(-1);
  }

  static void release(RegisterFile frame) {
    if (frame.slot >= 0) {
      if (frame.bytes() > LARGEST_KEPT_BYTES) {
        FRAMES[frame.slot] = null;
      }
      TAKEN.setRelease(flag(frame.slot), 0);
    }
  }

  private static int flag(int slot) {
    return (slot + 1) * STRIDE;
  }
}
