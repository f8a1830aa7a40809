package dev.tvec.trt;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides where and when tasks run, and knows which task spawned which.
 *
 * <p>The threads are a {@link ForkJoinPool}'s, because that is the one pool that every {@link
 * CompletableFuture} tells when it blocks, even one from {@code allOf}; the pool then adds a
 * thread. The order is ours: a task's children come before older work, so the number of blocked
 * threads follows the depth of a recursion and not its breadth.
 */
final class Scheduler {
  /** A {@link ForkJoinPool}'s limit, for running and blocked threads together. */
  static final int MAXIMUM_THREADS = 0x7fff;

  private static final long IDLE_SECONDS = 30;

  /** How long a task waits in the user's executor before it is also offered to our threads. */
  private static final long EXECUTOR_PATIENCE_MILLIS = 100;

  /** The unfinished tasks that a task's parent spawned, and those that it spawned itself. */
  private record Family(Set<Spawned<?>> siblings, Set<Spawned<?>> children) {}

  private final @Nullable Executor executor;
  private final ForkJoinPool pool;
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

  // Guarded by this. No future is completed under the lock, since that runs user code.
  private final Map<Spawned<?>, Family> unfinished = new HashMap<>();
  private final Set<Spawned<?>> offered = new HashSet<>();
  private final SequencedSet<Spawned<?>> queued = new LinkedHashSet<>();
  private boolean threadRequested;
  private boolean dismissed;

  Scheduler(int parallelism, @Nullable Executor executor) {
    this.executor = executor;
    this.pool =
        new ForkJoinPool(
            parallelism,
            this::newThread,
            null,
            false,
            0,
            MAXIMUM_THREADS,
            parallelism,
            null,
            IDLE_SECONDS,
            SECONDS);
  }

  private ForkJoinWorkerThread newThread(ForkJoinPool owner) {
    // It outlives the thread that it is started from, so it must not keep that thread's context.
    ForkJoinWorkerThread thread = new ForkJoinWorkerThread(null, owner, false) {};
    thread.setContextClassLoader(Scheduler.class.getClassLoader());
    thread.setName("tvec-task-" + thread.threadId());
    threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
    threads.add(thread);
    return thread;
  }

  <T> CompletableFuture<T> spawn(Supplier<T> work) {
    Spawned<T> task = new Spawned<>(this, work);
    Spawned<?> parent = Assignment.currentTask();
    register(task, parent);
    if (parent != null && parent.isDone()) {
      task.cancel(false);
    } else if (executor == null || threads.contains(Thread.currentThread())) {
      enqueue(task, parent != null);
    } else {
      offer(task, executor);
    }
    return task;
  }

  private synchronized void register(Spawned<?> task, @Nullable Spawned<?> parent) {
    if (dismissed) {
      throw new IllegalStateException("the engine is closed");
    }
    Family above = unfinished.get(parent);
    Set<Spawned<?>> siblings = above == null ? new HashSet<>() : above.children();
    siblings.add(task);
    unfinished.put(task, new Family(siblings, new HashSet<>()));
    offered.add(task);
  }

  private void offer(Spawned<?> task, Executor target) {
    try {
      target.execute(
          () -> {
            if (claim(task)) {
              task.run();
            }
          });
    } catch (RejectedExecutionException rejected) {
      enqueue(task, false);
      return;
    }
    // The executor's threads may all be waiting for this very task.
    CompletableFuture.delayedExecutor(EXECUTOR_PATIENCE_MILLIS, MILLISECONDS, Runnable::run)
        .execute(() -> enqueue(task, false));
  }

  private synchronized void enqueue(Spawned<?> task, boolean first) {
    if (offered.remove(task)) {
      if (first) {
        queued.addFirst(task);
      } else {
        queued.addLast(task);
      }
      requestThread();
    }
  }

  /** One request is enough, since the thread that answers it makes the next. */
  private void requestThread() {
    if (!threadRequested && !queued.isEmpty() && !dismissed) {
      pool.execute(this::runNext);
      threadRequested = true;
    }
  }

  private void runNext() {
    Spawned<?> task;
    synchronized (this) {
      threadRequested = false;
      if (queued.isEmpty() || dismissed) {
        return;
      }
      task = queued.removeFirst();
      Thread.interrupted(); // What an earlier task left must not cancel this one.
      requestThread();
    }
    task.run();
  }

  /** Whether the current thread is the one to run {@code task}. */
  synchronized boolean claim(Spawned<?> task) {
    return queued.remove(task) || offered.remove(task);
  }

  /** Called when a task's work has ended. If it was told to stop, so are its children. */
  void finish(Spawned<?> task, boolean stopped) {
    if (stopped && !isDismissed()) {
      cancelDescendants(task);
    } else {
      retire(task);
    }
  }

  private synchronized boolean isDismissed() {
    return dismissed;
  }

  /** Forgets a task that has ended or will never begin, and returns its unfinished children. */
  private synchronized List<Spawned<?>> retire(Spawned<?> task) {
    claim(task);
    Family family = unfinished.remove(task);
    if (family == null) {
      return List.of();
    }
    family.siblings().remove(task);
    return List.copyOf(family.children());
  }

  void cancelDescendants(Spawned<?> root) {
    Deque<Spawned<?>> doomed = new ArrayDeque<>(retire(root));
    while (!doomed.isEmpty()) {
      Spawned<?> task = doomed.remove();
      task.cancelAlone();
      doomed.addAll(retire(task));
    }
  }

  /** Fails the unfinished tasks, tells the threads to end, and returns them. */
  List<Thread> dismiss() {
    List<Spawned<?>> abandoned;
    synchronized (this) {
      dismissed = true;
      abandoned = new ArrayList<>(unfinished.keySet());
    }
    for (Spawned<?> task : abandoned) {
      task.failAlone(new IllegalStateException("the engine was closed before this task finished"));
      retire(task);
    }
    pool.shutdownNow();
    return List.copyOf(threads);
  }
}
