package dev.tvec.trt;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SpawnTest {
  private interface Wait
      extends BiFunction<CompletableFuture<Integer>, CompletableFuture<Integer>, Integer> {}

  private static final List<Wait> WAITS =
      List.of(
          (a, b) -> a.join() + b.join(),
          (a, b) -> a.thenCombine(b, Integer::sum).join(),
          (a, b) ->
              CompletableFuture.allOf(a, b).thenApply(_ -> a.resultNow() + b.resultNow()).join());

  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch stopped = new CountDownLatch(1);

  private int fibonacci(Workers workers, Wait wait, int n) {
    threads.add(Thread.currentThread());
    return n < 2
        ? n
        : wait.apply(
            workers.spawn(() -> fibonacci(workers, wait, n - 1)),
            workers.spawn(() -> fibonacci(workers, wait, n - 2)));
  }

  private Supplier<Integer> endless(Workers workers) {
    return () -> {
      try {
        workers.bulk(
            Long.MAX_VALUE,
            false,
            false,
            claims -> {
              while (claims.next() >= 0) {
                started.countDown();
              }
            });
        return 0;
      } finally {
        stopped.countDown();
      }
    };
  }

  @Test
  void aTaskRunsThoughNobodyWaits() throws InterruptedException {
    try (Workers workers = new Workers(1, null)) {
      CompletableFuture<Thread> ran =
          workers.spawn(
              () -> {
                started.countDown();
                return Thread.currentThread();
              });
      started.await();
      assertTrue(ran.join().isDaemon());
    }
  }

  @Test
  void nestedWaitsNeedFewThreadsAndNeverDeadlock() {
    for (int parallelism : new int[] {1, 3}) {
      for (Wait wait : WAITS) {
        threads.clear();
        try (Workers workers = new Workers(parallelism, null)) {
          assertEquals(610, workers.spawn(() -> fibonacci(workers, wait, 15)).join());
        }
        assertTrue(threads.size() < 300, "986 tasks waited, on " + threads.size() + " threads");
        threads.forEach(thread -> assertFalse(thread.isAlive()));
      }
    }
  }

  @Test
  void nestedWaitsSurviveAnyExecutor() {
    try (ExecutorService single = Executors.newSingleThreadExecutor()) {
      Executor rejecting =
          _ -> {
            throw new RejectedExecutionException();
          };
      for (Executor executor : List.of(single, rejecting, _ -> {}, Runnable::run)) {
        for (Wait wait : WAITS) {
          try (Workers workers = new Workers(1, executor)) {
            assertEquals(8, workers.spawn(() -> fibonacci(workers, wait, 6)).join());
          }
        }
      }
    }
  }

  private static int chain(Workers workers, int length) {
    return length == 0 ? 0 : 1 + workers.spawn(() -> chain(workers, length - 1)).join();
  }

  @Test
  void aLongChainOfWaitsDoesNotOverflowTheStack() {
    try (Workers workers = new Workers(1, null)) {
      assertEquals(5000, chain(workers, 5000));
    }
  }

  @Test
  void anExceptionReachesTheWaiter() {
    try (Workers workers = new Workers(1, null)) {
      RuntimeException failure = new ArithmeticException();
      Supplier<Integer> failing =
          () -> {
            throw failure;
          };
      CompletableFuture<Integer> outer = workers.spawn(() -> workers.spawn(failing).join());
      assertSame(failure, assertThrows(CompletionException.class, outer::join).getCause());
      assertSame(failure, assertThrows(ExecutionException.class, outer::get).getCause());
    }
  }

  @Test
  void cancellingStopsTheTasksThatItWaitsFor() throws InterruptedException {
    for (Wait wait : WAITS) {
      SpawnTest fresh = new SpawnTest();
      try (Workers workers = new Workers(2, null)) {
        CompletableFuture<Integer> outer =
            workers.spawn(
                () -> wait.apply(workers.spawn(fresh.endless(workers)), workers.spawn(() -> 1)));
        fresh.started.await();
        assertTrue(outer.cancel(true));
        fresh.stopped.await();
        assertThrows(CancellationException.class, outer::join);
        assertEquals(7, workers.spawn(() -> 7).join());
      }
    }
  }

  @Test
  void cancellingAWaiterSparesATaskThatItDidNotSpawn() throws InterruptedException {
    try (Workers workers = new Workers(2, null)) {
      CompletableFuture<Integer> shared = workers.spawn(endless(workers));
      started.await();
      CountDownLatch waiting = new CountDownLatch(1);
      CountDownLatch released = new CountDownLatch(1);
      CompletableFuture<Integer> waiter =
          workers.spawn(
              () -> {
                try {
                  waiting.countDown();
                  return shared.join();
                } finally {
                  released.countDown();
                }
              });
      waiting.await();
      waiter.cancel(true);
      released.await();
      assertFalse(shared.isDone());
    }
  }

  @Test
  void aTimeoutStopsTheWork() throws InterruptedException {
    try (Workers workers = new Workers(1, null)) {
      CompletableFuture<Integer> future = workers.spawn(endless(workers));
      started.await();
      assertInstanceOf(
          TimeoutException.class,
          assertThrows(CompletionException.class, future.orTimeout(1, MILLISECONDS)::join)
              .getCause());
      stopped.await();
    }
  }

  @Test
  void closingFailsRunningAndQueuedTasks() throws InterruptedException {
    Workers workers = new Workers(1, null);
    AtomicBoolean ran = new AtomicBoolean();
    CompletableFuture<Integer> running = workers.spawn(endless(workers));
    started.await();
    CompletableFuture<Boolean> queued = workers.spawn(() -> ran.getAndSet(true));
    workers.close();
    assertEquals(0, stopped.getCount());
    assertFalse(ran.get());
    for (CompletableFuture<?> future : List.of(running, queued)) {
      assertEquals(
          "the engine was closed before this task finished", future.exceptionNow().getMessage());
    }
    assertThrows(IllegalStateException.class, () -> workers.spawn(() -> 1));
  }
}
