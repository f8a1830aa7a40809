package dev.tvec.codecache;

/**
 * A spell in which no trial runs boxed code. HotSpot drops from its queues any method that has not
 * been called for 50 ms, which leaves the kernels themselves. Only the promoter's thread uses it.
 */
final class Lull {
  private static final long NANOS = 100_000_000;

  private int current;
  private long began;

  /** Notes that boxed code has just run, and returns the number of the lull that follows. */
  int restart() {
    began = System.nanoTime();
    return current;
  }

  int current() {
    return current;
  }

  boolean isOver(int number) {
    if (number == current && System.nanoTime() - began >= NANOS) {
      restart();
      current++;
    }
    return number != current;
  }
}
