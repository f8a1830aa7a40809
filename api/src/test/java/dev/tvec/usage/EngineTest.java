package dev.tvec.usage;

import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.kernels;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Engine;
import dev.tvec.I32;
import dev.tvec.I64;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class EngineTest {
  private record Inner(I32 doubled, int rounds) {}

  private record Outer(String name, Inner inner, I32 sum) {}

  @Test
  void callMakesAnEngineCurrentAndRestoresTheLast() {
    Engine shared = Engine.current();
    try (Engine outer = Engine.builder().build();
        Engine inner = Engine.builder().threads(3).backend("interpreter").build()) {
      outer.run(
          () -> {
            assertSame(inner, inner.call(Engine::current));
            assertThrows(ArithmeticException.class, () -> inner.call(() -> I32.of(1).div(0)));
            assertSame(outer, Engine.current());
          });
      assertSame(inner, inner.spawn(Engine::current).join());
      assertEquals(3, inner.threads());
      assertEquals("interpreter", inner.backend());
    }
    assertSame(shared, Engine.current());
  }

  @Test
  void whatACallReturnsIsEvaluatedThere() {
    I32 v = I32.of(1, 2, 3);
    Outer result;
    try (Engine engine = Engine.builder().build()) {
      result = engine.spawn(() -> new Outer("x", new Inner(v.mul(2), 1), v.addReduce())).join();
      assertTrue(engine.stats().kernelsRun() > 0);
    }
    assertEquals(
        0,
        kernels(() -> assertArrayEquals(new int[] {2, 4, 6}, result.inner().doubled().copyOut())));
    assertEquals(0, kernels(() -> assertEquals(6, result.sum().item())));
  }

  @Test
  void statsCountPlansAndKernels() {
    try (Engine engine = Engine.builder().cacheSize(8).build()) {
      Engine.Stats before = engine.stats();
      for (int i = 0; i < 3; i++) {
        int scalar = i + 2;
        holds(engine.call(() -> I32.of(1, 2).mul(scalar)), scalar, 2 * scalar);
      }
      assertEquals(0, before.kernelsRun());
      assertEquals("3 kernels run, 2 cache hits, 1 misses", engine.stats().toString());
      assertFalse(engine.profile().isBlank());
    }
  }

  @Test
  void workRunsOnTheCallersExecutor() {
    try (ExecutorService pool = Executors.newCachedThreadPool();
        Engine engine = Engine.builder().executor(pool).build()) {
      holds(engine.call(() -> I64.index(1000).addReduce().evalAsync()).join(), 499_500);
    }
  }

  @Test
  void theSharedEngineCannotBeClosed() {
    Engine.current().close();
    holds(I32.of(1).add(1).evalAsync().join(), 2);
  }

  @Test
  void wrongSettingsAreRefused() {
    refuses(() -> Engine.builder().threads(0).build(), "threads", "0");
    refuses(() -> Engine.builder().backend("gpu").build(), "gpu", "interpreter");
    refuses(() -> Engine.builder().cacheSize(-1).build(), "-1");
    refuses(() -> Engine.builder().memoryLimit(-1).build(), "-1");
  }
}
