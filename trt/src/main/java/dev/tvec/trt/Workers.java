package dev.tvec.trt;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one engine. Any number of threads may call it at once.
 *
 * <p>A <i>bulk</i> is run by its caller and by up to {@code threads - 1} helpers. A <i>task</i>
 * runs user code, which may block, so tasks have threads of their own. All are daemons, start when
 * first needed, and use no CPU when idle.
 */
public final class Workers implements AutoCloseable {
  /** How long {@link #close} waits for user code that neither polls nor heeds an interrupt. */
  private static final long PATIENCE_NANOS = 10_000_000_000L;

  private final int threads;
  private final @Nullable Executor executor;
  private final Crew crew;
  private @Nullable Scheduler scheduler;
  private boolean closed;

  /**
   * Workers that use {@code threads} threads for a bulk, the caller included. With an {@code
   * executor}, helpers and tasks run there; only a task that it rejects or leaves waiting gets a
   * thread of ours.
   */
  public Workers(int threads, @Nullable Executor executor) {
    if (threads < 1 || threads > Scheduler.MAXIMUM_THREADS) {
      throw new IllegalArgumentException(
          "the number of threads must be from 1 to "
              + Scheduler.MAXIMUM_THREADS
              + ", not "
              + threads);
    }
    this.threads = threads;
    this.executor = executor;
    this.crew = new Crew(threads - 1, executor);
  }

  public int threads() {
    return threads;
  }

  /**
   * Runs {@code participant} once on the caller and once on each idle helper. Each loops on {@link
   * Claims#next}. Returns when all that began have ended, and rethrows the first failure. Bulks may
   * nest.
   *
   * @param ascending whether blocks are handed out in order, so that one may {@linkplain
   *     Claims#await wait} for those before it. Otherwise each thread starts on a contiguous share,
   *     the same every time, and then steals.
   */
  public void bulk(
      long blocks, boolean ascending, boolean onCallerOnly, Consumer<Claims> participant) {
    if (blocks <= 1 || threads == 1 || onCallerOnly) {
      participant.accept(new Claims(crew, blocks));
    } else {
      crew.lead(new Bulk(crew, blocks, (int) Math.min(blocks, threads), ascending, participant));
    }
  }

  /**
   * Throws {@link CancellationException} if the current thread is interrupted, which it stays, if
   * the task or bulk that it works for was cancelled, or if these workers are closed.
   */
  public void poll() {
    crew.requireInService();
    pollThread();
  }

  /** The same, for work that no engine runs. */
  public static void pollThread() {
    Assignment.poll(Thread.currentThread(), Assignment.current());
  }

  /**
   * Starts a task. Tasks may wait for each other, and for futures derived from each other, without
   * deadlock. Cancelling the future stops the task at its next poll or wait, and cancels the
   * unfinished tasks that it spawned. A task that somebody else spawned is theirs, and goes on.
   */
  public <T> CompletableFuture<T> spawn(Supplier<T> work) {
    return scheduler().spawn(requireNonNull(work, "the task is null"));
  }

  private synchronized Scheduler scheduler() {
    if (closed) {
      throw new IllegalStateException("the engine is closed");
    }
    if (scheduler == null) {
      scheduler = new Scheduler(threads, executor);
    }
    return scheduler;
  }

  /** A line for the callers and one for each helper: their part in the bulks that were shared. */
  public String profile() {
    return crew.profile();
  }

  /**
   * Fails the unfinished tasks with {@link IllegalStateException}, and waits for our threads to
   * end. Bulks in progress stop at their next poll.
   */
  @Override
  public void close() {
    Scheduler tasks;
    synchronized (this) {
      closed = true;
      tasks = scheduler;
    }
    // Tasks come first: one that polled a dismissed crew would end as cancelled, and not as failed.
    List<Thread> ending = new ArrayList<>(tasks == null ? List.of() : tasks.dismiss());
    ending.addAll(crew.dismiss());
    ending.remove(Thread.currentThread());
    awaitEnd(ending);
  }

  private static void awaitEnd(List<Thread> ending) {
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    boolean interrupted = false;
    for (Thread thread : ending) {
      while (thread.isAlive() && deadline - System.nanoTime() > 0) {
        try {
          thread.join(Duration.ofNanos(deadline - System.nanoTime()));
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
