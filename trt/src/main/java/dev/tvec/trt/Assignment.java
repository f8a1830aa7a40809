package dev.tvec.trt;

import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** What a thread is working for, and so who can tell it to stop. */
sealed interface Assignment permits Bulk, Spawned {
  /** Set while a thread runs a task, or helps with another thread's bulk. */
  ThreadLocal<@Nullable Assignment> CURRENT = new ThreadLocal<>();

  /** Throws {@link CancellationException} if the work is no longer wanted. */
  void poll();

  /** The innermost task that this is part of. */
  @Nullable Spawned<?> task();

  static @Nullable Assignment current() {
    return CURRENT.get();
  }

  static @Nullable Spawned<?> currentTask() {
    Assignment assignment = current();
    return assignment == null ? null : assignment.task();
  }

  static void poll(Thread caller, @Nullable Assignment assignment) {
    if (caller.isInterrupted()) {
      throw new CancellationException("the thread that asked for this work was interrupted");
    }
    if (assignment != null) {
      assignment.poll();
    }
  }
}
