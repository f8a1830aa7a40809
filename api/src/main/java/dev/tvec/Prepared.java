package dev.tvec;

import dev.tvec.engine.resolve.PreparedCall;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A call that {@link TVecs#prepare} has traced, bound to the engine that was current then. One
 * thread uses it at a time, so a server prepares one for each thread.
 */
public final class Prepared implements Runnable {
  private final PreparedCall call;
  private final AtomicBoolean busy = new AtomicBoolean();

  Prepared(PreparedCall call) {
    this.call = call;
  }

  /**
   * Reads the memory that the call wrapped, as it is now, and writes every destination. All outputs
   * see the inputs as they were when the run began. Draws are fresh in each run.
   *
   * @throws IllegalStateException if another thread is using it, or its engine is closed
   */
  @Override
  public void run() {
    enter("run");
    try {
      call.run();
    } finally {
      busy.setRelease(false);
    }
  }

  /**
   * Returns when its kernels run at full speed. It changes none of the caller's memory and uses up
   * no draw. Ordinary calls and other prepared ones of the same structure share the warm code.
   */
  public void warmUp() {
    enter("warmUp");
    try {
      call.warmUp();
    } finally {
      busy.setRelease(false);
    }
  }

  private void enter(String name) {
    if (!busy.compareAndSet(false, true)) {
      throw new IllegalStateException(
          name + ": another thread is using this prepared call; prepare one for each thread");
    }
  }
}
