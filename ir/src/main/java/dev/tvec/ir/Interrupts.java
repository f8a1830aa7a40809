package dev.tvec.ir;

import java.util.concurrent.CancellationException;

/** Lets an interrupt stop the planning of a large graph. */
public final class Interrupts {
  private Interrupts() {}

  /** The thread stays interrupted. */
  public static void poll() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the thread that asked for this work was interrupted");
    }
  }
}
