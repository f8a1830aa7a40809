package dev.tvec.trt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Test;

/** Lincheck runs each test many times, and switches between its threads at different points. */
class TaskInterleavingTest {
  private static final int INTERLEAVINGS = 40;

  @Test
  void aChildRunsOnceWhetherItsParentOrAnotherThreadTakesIt() {
    Lincheck.runConcurrentTest(
        INTERLEAVINGS,
        () -> {
          AtomicInteger runs = new AtomicInteger();
          try (Workers workers = new Workers(2, null)) {
            assertEquals(
                1, workers.spawn(() -> workers.spawn(runs::incrementAndGet).join()).join());
          }
          assertEquals(1, runs.get());
        });
  }

  @Test
  void cancellingEitherWinsOrLeavesTheValue() {
    Lincheck.runConcurrentTest(
        INTERLEAVINGS,
        () -> {
          try (Workers workers = new Workers(1, null)) {
            CompletableFuture<Integer> task = workers.spawn(() -> workers.spawn(() -> 7).join());
            boolean cancelled = task.cancel(true);
            assertEquals(cancelled, task.isCancelled());
            assertTrue(cancelled || task.resultNow() == 7);
          }
        });
  }

  @Test
  void closingLeavesNoFutureUnfinished() {
    Lincheck.runConcurrentTest(
        INTERLEAVINGS,
        () -> {
          AtomicReference<CompletableFuture<Integer>> child = new AtomicReference<>();
          CompletableFuture<Integer> parent;
          try (Workers workers = new Workers(1, null)) {
            parent =
                workers.spawn(
                    () -> {
                      child.set(workers.spawn(() -> 7));
                      return 1;
                    });
          }
          assertTrue(parent.isDone());
          assertTrue(child.get() == null || child.get().isDone());
        });
  }
}
