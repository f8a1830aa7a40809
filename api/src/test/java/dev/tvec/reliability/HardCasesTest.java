package dev.tvec.reliability;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Rng;
import dev.tvec.TVecs;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Small programs that a simpler engine gets wrong, or never finishes. */
@Timeout(120)
class HardCasesTest {
  @Test
  void aRealProductOverflowsOnlyWhereItsValueDoes() {
    assertEquals(0, I32.index(5000).toF64().mulReduce().item());
    F32 seesaw =
        I32.index(1000).and(1).eq(0).select(F32.constant(16), F32.constant(0.0625f)).eval();
    assertEquals(1, seesaw.mulReduce().item());
    assertArrayEquals(
        new float[] {1, 1},
        seesaw.concat(seesaw).reshape(2, 1000).transpose().mulReduce(0).copyOut());
    float[] running = seesaw.mulScan().copyOut();
    for (int i = 0; i < running.length; i++) {
      assertEquals(i % 2 == 0 ? 16 : 1, running[i]);
    }
    assertEquals(Float.POSITIVE_INFINITY, F32.constant(16, 1000).mulReduce().item());
  }

  @Test
  void aTallProductRunsByBlocksOfRowsWithItsProducerAndConsumer() {
    F64 matrix = new Rng(1).uniformF64(300, 64).eval();
    Supplier<F64> sums = () -> new Rng(2).normalF64(16_000, 300).matmul(matrix).addReduce(1);
    double[] stored =
        new Rng(2).normalF64(16_000, 300).eval().matmul(matrix).eval().addReduce(1).copyOut();
    try (Engine engine = Engine.builder().memoryLimit(1 << 20).build()) {
      assertArrayEquals(stored, engine.call(sums).copyOut());
      assertEquals(1, engine.stats().kernelsRun());
    }
  }

  @Test
  void evalAllOfManyVectorsSharesAFewPlans() {
    I64 x = I64.index(10).eval();
    I64[] many = IntStream.range(2, 20_002).mapToObj(x::xor).toArray(I64[]::new);
    try (Engine engine = Engine.builder().build()) {
      engine.run(() -> TVecs.evalAll(many));
      assertTrue(engine.stats().cacheMisses() <= 2, engine.stats()::toString);
    }
    assertEquals(20_001 ^ 9, many[many.length - 1].copyOut()[9]);
  }

  @Test
  void planningHeedsAnInterrupt() {
    try (Engine engine = Engine.builder().build()) {
      Thread.currentThread().interrupt();
      assertThrows(
          CancellationException.class,
          () -> engine.run(() -> I32.index(9).addScan().reverse().explain()));
      assertTrue(Thread.interrupted());
    }
  }

  @Test
  void closingAnEngineCancelsACallOnAnotherThread() throws InterruptedException {
    Engine engine = Engine.builder().threads(2).build();
    CompletableFuture<I64> caller =
        CompletableFuture.supplyAsync(() -> engine.call(() -> I64.index(1L << 50).addReduce()));
    while (engine.stats().kernelsRun() == 0) {
      Thread.sleep(1);
    }
    engine.close();
    assertInstanceOf(
        CancellationException.class,
        assertThrows(CompletionException.class, caller::join).getCause());
  }

  @Test
  @SuppressWarnings("ThreadLocalUsage") // It must not outlive the test.
  void aTaskSeesNothingOfTheThreadThatStartedItsWorker() throws IOException {
    ThreadLocal<String> tenant = new InheritableThreadLocal<>();
    ClassLoader usual = Thread.currentThread().getContextClassLoader();
    try (Engine engine = Engine.builder().threads(1).build();
        URLClassLoader first = new URLClassLoader(new URL[0])) {
      tenant.set("first");
      Thread.currentThread().setContextClassLoader(first);
      engine.spawn(() -> 1).join();
      tenant.remove();
      Thread.currentThread().setContextClassLoader(usual);
      assertEquals("null", engine.spawn(() -> String.valueOf(tenant.get())).join());
      assertSame(usual, engine.spawn(() -> Thread.currentThread().getContextClassLoader()).join());
    }
  }
}
