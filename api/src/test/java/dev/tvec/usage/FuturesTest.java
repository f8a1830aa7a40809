package dev.tvec.usage;

import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.kernels;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Engine;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Rng;
import dev.tvec.TVecs;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class FuturesTest {
  private record Sums(I64 plain, I64 doubled) {}

  /** One for each way that a loop runs. */
  private static List<I32> endless() {
    I32 ones = I32.constant(1, 50_000);
    return List.of(
        TVecs.loopWhile(ones, x -> x.gt(0), x -> x.xor(2)),
        TVecs.loop(Long.MAX_VALUE, ones, (_, x) -> x.mul(3)),
        TVecs.loopWhile(ones, x -> x.gt(0).all(), x -> x.xor(2)),
        TVecs.loopWhile(ones, x -> x.gt(0).all(), x -> x.pack(x.gt(0))));
  }

  @Test
  void cancellingStopsAnEndlessLoopAndLeavesTheEngineUsable() throws InterruptedException {
    try (Engine engine = Engine.builder().threads(2).build()) {
      for (I32 loop : endless()) {
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch stopped = new CountDownLatch(1);
        CompletableFuture<I32> future =
            engine.spawn(
                () -> {
                  started.countDown();
                  try {
                    return loop.eval();
                  } finally {
                    stopped.countDown();
                  }
                });
        started.await();
        Thread.sleep(100);
        assertTrue(future.cancel(true));
        stopped.await();
        holds(engine.call(() -> I32.index(100_000).maxReduce()), 99_999);
      }
    }
  }

  @Test
  void interruptingACallerStopsItsLoop() throws InterruptedException {
    for (I32 loop : endless()) {
      CompletableFuture<Boolean> stillInterrupted = new CompletableFuture<>();
      Thread caller =
          Thread.ofPlatform()
              .daemon()
              .start(
                  () -> {
                    try {
                      loop.eval();
                    } catch (CancellationException _) {
                      stillInterrupted.complete(Thread.interrupted());
                    }
                  });
      Thread.sleep(100);
      caller.interrupt();
      caller.join();
      assertTrue(stillInterrupted.getNow(false));
    }
  }

  private static long fibonacci(Engine engine, int n) {
    if (n < 2) {
      return I64.index(n + 1).addReduce().evalAsync().join().item();
    }
    CompletableFuture<Long> first = engine.spawn(() -> fibonacci(engine, n - 1));
    CompletableFuture<Long> second = engine.spawn(() -> fibonacci(engine, n - 2));
    return first.thenCombine(second, Long::sum).join();
  }

  @Test
  void tasksWaitForEachOtherOnOneThread() {
    try (Engine engine = Engine.builder().threads(1).build()) {
      assertEquals(55, engine.spawn(() -> fibonacci(engine, 10)).join());
    }
  }

  @Test
  void aTaskIsNoPartOfTheTraceThatWaitsForIt() {
    try (Engine engine = Engine.builder().threads(1).build()) {
      Supplier<F64> draw = () -> new Rng(4).uniformF64(3);
      F64 sum =
          engine
              .spawn(
                  () -> TVecs.loop(2, F64.of(0, 0, 0), (_, x) -> x.add(engine.spawn(draw).join())))
              .join();
      holds(sum, draw.get().mul(2).copyOut());
    }
  }

  @Test
  void aTaskEvaluatesItsRecordOnItsEngine() {
    try (Engine engine = Engine.builder().build()) {
      I64 x = I64.index(100);
      Sums sums = engine.spawn(() -> new Sums(x.addReduce(), x.mul(2).addReduce())).join();
      assertEquals(1, engine.stats().kernelsRun());
      assertEquals(
          0, kernels(() -> assertEquals(14_850, sums.plain().item() + sums.doubled().item())));
    }
  }

  @Test
  void aFaultReachesTheOneWhoWaits() {
    CompletableFuture<I32> future = I32.of(1, 0).rdiv(1).evalAsync();
    assertInstanceOf(
        ArithmeticException.class,
        assertThrows(CompletionException.class, future::join).getCause());
  }
}
