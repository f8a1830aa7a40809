package dev.tvec.trt;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A spawned piece of work, and its future. Completing the future from outside stops the work. */
final class Spawned<T> extends CompletableFuture<T> implements Assignment {
  /** Past this many tasks on one stack, a wait takes another thread, and so another stack. */
  private static final int MAXIMUM_DEPTH = 32;

  private final Scheduler scheduler;

  /** Dropped when taken, so that a future does not keep its inputs alive. */
  private @Nullable Supplier<T> work;

  private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private int depth;

  Spawned(Scheduler scheduler, Supplier<T> work) {
    this.scheduler = scheduler;
    this.work = work;
  }

  /** Runs the work. Only the thread that claimed this from the scheduler may call it. */
  void run() {
    Supplier<T> taken = work;
    work = null;
    boolean completedHere = false;
    try {
      completedHere = taken != null && !isDone() && complete(inScope(taken));
    } catch (Throwable thrown) {
      completedHere = failAlone(thrown);
    } finally {
      scheduler.finish(this, !completedHere);
    }
  }

  private T inScope(Supplier<T> taken) {
    Assignment before = Assignment.current();
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    CURRENT.set(this);
    try {
      return taken.get();
    } finally {
      thread.setContextClassLoader(own);
      CURRENT.set(before);
    }
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    boolean cancelled = cancelAlone();
    if (cancelled) {
      scheduler.cancelDescendants(this);
    }
    return cancelled;
  }

  boolean cancelAlone() {
    return super.cancel(false);
  }

  /** This is how {@link #orTimeout} ends a future. */
  @Override
  public boolean completeExceptionally(Throwable cause) {
    boolean completed = failAlone(cause);
    if (completed) {
      scheduler.cancelDescendants(this);
    }
    return completed;
  }

  boolean failAlone(Throwable cause) {
    return super.completeExceptionally(cause);
  }

  @Override
  public T join() {
    Spawned<?> waiter = waiterAfterHelping();
    if (waiter != null) {
      eitherEnds(waiter).join();
      pollUnlessDone(waiter);
    }
    return super.join();
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    Spawned<?> waiter = waiterAfterHelping();
    if (waiter != null) {
      eitherEnds(waiter).get();
      pollUnlessDone(waiter);
    }
    return super.get();
  }

  /**
   * A task that needs this one runs it, if nobody has begun to. It never runs any other, which
   * might wait for the task beneath it on the stack. Returns the task that still has to wait.
   */
  private @Nullable Spawned<?> waiterAfterHelping() {
    Spawned<?> waiter = isDone() ? null : Assignment.currentTask();
    if (waiter != null
        && waiter.scheduler == scheduler
        && waiter.depth < MAXIMUM_DEPTH
        && scheduler.claim(this)) {
      depth = waiter.depth + 1;
      run();
    }
    return isDone() ? null : waiter;
  }

  private CompletableFuture<Boolean> eitherEnds(Spawned<?> waiter) {
    return anyOf(this, waiter).handle((_, _) -> true);
  }

  private void pollUnlessDone(Spawned<?> waiter) {
    if (!isDone()) {
      waiter.poll();
    }
  }

  @Override
  public void poll() {
    if (isDone()) {
      throw new CancellationException("the task was cancelled");
    }
  }

  @Override
  public Spawned<?> task() {
    return this;
  }
}
