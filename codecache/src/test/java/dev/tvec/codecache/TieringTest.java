package dev.tvec.codecache;

import static dev.tvec.codecache.SmallKernels.check;
import static dev.tvec.codecache.SmallKernels.exponential;
import static dev.tvec.codecache.SmallKernels.installed;
import static dev.tvec.codecache.SmallKernels.plugIn;
import static dev.tvec.codecache.SmallKernels.repeatUntil;
import static dev.tvec.codecache.SmallKernels.runUntil;
import static dev.tvec.codecache.SmallKernels.scaling;
import static dev.tvec.codecache.SmallKernels.scalingOneByOne;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.tvec.ir.Dump;
import dev.tvec.spi.Backend;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.interpreter.Phrasing;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TieringTest {
  @Test
  void aHotKernelEndsInVectorCodeThatDoesNotBox() {
    try (KernelCache cache = new KernelCache("auto", 10, Dump.NONE)) {
      TieredKernel kernel = cache.get(scaling(3));
      runUntil(kernel, 3, () -> kernel.tier().equals("vector"));
      Object[] buffers = {new int[4096], new int[4096]};
      long[] scalars = {4096};
      ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int call = 0; call < 100; call++) {
        kernel.run(buffers, scalars, 4096);
      }
      long bytes = threads.getCurrentThreadAllocatedBytes() - before;
      assertTrue(bytes < 10_000, bytes + " bytes");
      check(kernel, 3);
    }
    assertFalse(promoterRuns());
  }

  @Test
  void theFunctionsOfAPromotedKernelGetVectorCodeThatNewKernelsCall() {
    Promoter promoter = new Promoter(new Backends("auto", List.of(installed("vector"))));
    try {
      TieredKernel hot =
          new TieredKernel(exponential(2), Tier.interpreting(exponential(2), Map.of()), promoter);
      promoter.insist(hot);
      Kernel fresh = exponential(3);
      repeatUntil(
          () -> LockSupport.parkNanos(20_000_000),
          () ->
              new Phrasing(fresh, promoter.vocabulary.ready().keySet())
                  .idioms().stream()
                      .anyMatch(idiom -> idiom.kernel().name().equals("shared exp F64")));
      double[] in = new Random(1).doubles(3000, -9, 9).toArray();
      double[] out = new double[in.length];
      Tier.interpreting(fresh, promoter.vocabulary.ready())
          .code()
          .run(new Object[] {in, out}, new long[] {in.length});
      for (int i = 0; i < in.length; i++) {
        assertEquals(Math.exp(3 * in[i]), out[i], 2 * Math.ulp(out[i]));
      }
    } finally {
      promoter.close();
    }
  }

  @Test
  void theThreadEndsByItselfAndComesBack() {
    try (KernelCache cache = tiering(installed("scalar"))) {
      for (int factor = 1; factor <= 2; factor++) {
        promote(cache, factor);
        repeatUntil(() -> LockSupport.parkNanos(20_000_000), () -> !promoterRuns());
      }
    }
  }

  @Test
  void slowerCodeNeverSeesARealCall() {
    AtomicInteger samples = new AtomicInteger();
    Backend slow =
        wrapping(
            code ->
                (buffers, scalars) -> {
                  assertEquals(Kernel.SAMPLE_LENGTH, ((int[]) buffers[0]).length);
                  samples.incrementAndGet();
                  LockSupport.parkNanos(1_000_000);
                  code.run(buffers, scalars);
                });
    try (KernelCache cache = tiering(slow)) {
      TieredKernel kernel = cache.get(scaling(3));
      runUntil(kernel, 3, () -> samples.get() > 4 * Samples.ROUND);
      assertEquals("interpreter", kernel.tier());
    }
  }

  @Test
  void codeThatTurnsSlowIsDemotedUntilItRecovers(@TempDir Path directory) throws IOException {
    AtomicBoolean slow = new AtomicBoolean();
    Backend moody =
        wrapping(
            code ->
                (buffers, scalars) -> {
                  if (slow.get()) {
                    LockSupport.parkNanos(50_000_000);
                  }
                  code.run(buffers, scalars);
                });
    Path file = directory.resolve("events.jfr");
    try (Recording recording = new Recording();
        KernelCache cache = tiering(moody)) {
      recording.start();
      TieredKernel kernel = promote(cache, 3);
      slow.set(true);
      runUntil(kernel, 3, () -> kernel.tier().equals("interpreter"));
      slow.set(false);
      runUntil(kernel, 3, () -> kernel.tier().equals("scalar"));
      for (int factor = 0; factor < 20; factor++) {
        cache.get(scaling(factor));
      }
      recording.dump(file);
    }
    Set<String> events = new HashSet<>();
    for (RecordedEvent event : RecordingFile.readAllEvents(file)) {
      if (event.hasField("tier") && event.getString("kernel").startsWith("scaling")) {
        events.add(event.getEventType().getName().replace("dev.tvec.Kernel", ""));
      }
    }
    assertEquals(Set.of("Generated", "Promoted", "Demoted", "Evicted"), events);
  }

  @Test
  void codeThatThrowsOnSamplesIsLoggedOnceAndPassedOver() {
    Code broken = (buffers, _) -> ((int[]) buffers[0])[-1] = 0;
    try (Log log = new Log();
        KernelCache cache =
            tiering(plugIn("vector", _ -> Optional.of(broken)), installed("scalar"))) {
      promote(cache, 3);
      promote(cache, 4);
      assertEquals(1, log.messages.size(), log.messages::toString);
    }
  }

  @Test
  void shortLivedKernelsGetNoCodeAndEvictedClassesUnload() {
    try (KernelCache cache = tiering(installed("scalar"))) {
      WeakReference<Class<?>> generated =
          new WeakReference<>(promote(cache, -1).current().code().getClass());
      Object[] buffers = {new int[8], new int[8]};
      long[] scalars = {8};
      for (int factor = 0; factor < 50_000; factor++) {
        TieredKernel kernel = cache.get(scaling(factor));
        kernel.run(buffers, scalars, 8);
        assertEquals("interpreter", kernel.tier());
      }
      assertTrue(cache.profile().lines().count() <= 11);
      repeatUntil(System::gc, () -> generated.get() == null);
    }
  }

  private static TieredKernel promote(KernelCache cache, int factor) {
    TieredKernel kernel = cache.get(scalingOneByOne(factor));
    runUntil(kernel, factor, () -> kernel.tier().equals("scalar"));
    check(kernel, factor);
    return kernel;
  }

  private static KernelCache tiering(Backend... backends) {
    return new KernelCache(new Backends("auto", List.of(backends)), 10, Dump.NONE);
  }

  private static Backend wrapping(UnaryOperator<Code> wrapper) {
    return plugIn(
        "scalar", kernel -> installed("scalar").compile(kernel, (_, _) -> {}).map(wrapper));
  }

  private static boolean promoterRuns() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().equals("tvec-promoter"));
  }
}
