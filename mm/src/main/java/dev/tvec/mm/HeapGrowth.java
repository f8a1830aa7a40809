package dev.tvec.mm;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Stops large results from growing the heap without a collection. After marking, G1 frees no large
 * array until small ones have filled its young generation, and tvec makes few of those. Each result
 * then gets untouched pages, which take ten times as long as computing it.
 */
final class HeapGrowth {
  /** G1's least size of an array that has regions to itself. */
  static final long LARGE_BYTES = 512 << 10;

  private static final int LITTER_BYTES = 64 << 10;

  /** Any collection clears it. */
  private static WeakReference<Object> witness = new WeakReference<>(null);

  /** The heap's size when the witness was made. */
  private static long size;

  private static boolean helps = true;

  @SuppressWarnings("UnusedVariable") // Or C2 would not allocate it.
  private static volatile byte @Nullable [] litter;

  private HeapGrowth() {}

  /** Fills the young generation if the heap has grown by half since the last collection. */
  static synchronized void beforeLargeArray() {
    if (helps && Runtime.getRuntime().totalMemory() > size + size / 2) {
      for (long left = size; left > 0 && !witness.refersTo(null); left -= LITTER_BYTES) {
        litter = new byte[LITTER_BYTES];
      }
      helps = witness.refersTo(null);
    }
    if (witness.refersTo(null)) {
      witness = new WeakReference<>(new Object());
      size = Runtime.getRuntime().totalMemory();
    }
  }
}
