package dev.tvec.reliability;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Long runs in a small JVM. What each holds at its end must be about what it held half way. */
final class Bounded {
  private static final double[] DATA =
      new SplittableRandom(1).ints(64, -9, 9).asDoubleStream().toArray();

  /** What the JVM holds after a full collection; sizes in megabytes. */
  private record Usage(double heap, double metaspace, double code, int threads) {
    static Usage now() {
      System.gc();
      Runtime runtime = Runtime.getRuntime();
      return new Usage(
          (runtime.totalMemory() - runtime.freeMemory()) / 1e6,
          pools("Metaspace"),
          pools("Code"),
          ManagementFactory.getThreadMXBean().getThreadCount());
    }

    private static double pools(String name) {
      return ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getName().startsWith(name))
          .map(MemoryPoolMXBean::getUsage)
          .mapToDouble(usage -> usage.getUsed() / 1e6)
          .sum();
    }

    @Override
    public String toString() {
      return "heap %.1f MB, metaspace %.1f MB, code %.1f MB, %d threads"
          .formatted(heap, metaspace, code, threads);
    }
  }

  private F32 accumulator = F32.constant(0, 1 << 18);

  private Bounded() {}

  public static void main(String[] form) throws InterruptedException {
    boolean full = form[0].equals("full");
    Bounded scenario = new Bounded();
    levelsOff("evaluations", full ? 1_000_000 : 40_000, Engine.builder(), Bounded::evaluate);
    Engine.Builder cached = full ? Engine.builder() : Engine.builder().cacheSize(50);
    levelsOff("different programs", full ? 50_000 : 1000, cached, Bounded::differ);
    levelsOff(
        "different programs, each generated",
        full ? 10_000 : 300,
        cached.backend("vector"),
        Bounded::differ);
    int megabytes = full ? 5000 : 600;
    levelsOff("megabytes added lazily", megabytes, Engine.builder(), scenario::accumulate);
    assertEquals(megabytes * (megabytes - 1f) / 2, scenario.accumulator.maxReduce().item());
    closedEnginesLeaveNothing(full ? 200 : 6);
  }

  private static void levelsOff(
      String name, int rounds, Engine.Builder builder, IntConsumer round) {
    long start = System.nanoTime();
    try (Engine engine = builder.build()) {
      engine.run(() -> IntStream.range(0, rounds / 2).forEach(round));
      Usage half = Usage.now();
      engine.run(() -> IntStream.range(rounds / 2, rounds).forEach(round));
      Usage end = Usage.now();
      String report =
          "%d %s in %.0f s%n  half way: %s%n  at the end: %s"
              .formatted(rounds, name, (System.nanoTime() - start) / 1e9, half, end);
      System.out.println(report);
      // HotSpot is still compiling, and a lazy graph may be anywhere between two cuts.
      double swing = name.contains("lazily") ? 64 : 8;
      assertTrue(
          end.heap < half.heap + swing
              && end.metaspace < half.metaspace + 6
              && end.code < half.code + 16
              && end.threads <= half.threads + 2,
          report);
    }
  }

  /** One structure, with ever new scalars and many lengths. */
  private static void evaluate(int round) {
    int length = 1 + round % DATA.length;
    double sum = F64.wrap(DATA).slice(0, length).add(round).addReduce().item();
    assertEquals(Arrays.stream(DATA, 0, length).sum() + (double) length * round, sum);
  }

  /** The digits of {@code round} choose the operators. */
  private static void differ(int round) {
    F64 input = F64.wrap(DATA);
    F64 x = input;
    double expected = DATA[5];
    for (int digits = round + 4; digits > 0; digits /= 4) {
      x = List.of(x.add(input), x.sub(3), x.mul(input), x.max(2)).get(digits % 4);
      expected =
          new double[] {expected + DATA[5], expected - 3, expected * DATA[5], Math.max(expected, 2)}
              [digits % 4];
    }
    assertEquals(expected, x.copyOut()[5]);
  }

  private void accumulate(int round) {
    float[] fresh = new float[1 << 18];
    Arrays.fill(fresh, round);
    accumulator = accumulator.add(round % 2 == 0 ? F32.wrap(fresh) : F32.of(fresh));
  }

  private static void closedEnginesLeaveNothing(int count) throws InterruptedException {
    List<Engine> closed = new ArrayList<>();
    List<F64> results = new ArrayList<>();
    int classes = 0;
    Set<Thread> threads = Set.of();
    for (int i = 0; i < count; i++) {
      try (Engine engine =
          Engine.builder().backend(i % 2 == 0 ? "vector" : "scalar").threads(4).build()) {
        engine.run(() -> IntStream.range(0, 10).forEach(Bounded::differ));
        results.add(engine.spawn(() -> I32.index(100_000).toF64().addReduce()).join());
        closed.add(engine);
      }
      // The first of each backend loads the library's own classes.
      if (i == 1) {
        classes = loadedClasses();
        threads = Thread.getAllStackTraces().keySet();
      }
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      assertTrue(
          threads.contains(thread) || thread.join(Duration.ofSeconds(5)),
          () -> thread + " is still alive");
    }
    int more = loadedClasses() - classes;
    assertTrue(more < 20, more + " classes stayed loaded");
    results.forEach(result -> assertEquals(4_999_950_000.0, result.item()));
    System.out.printf(
        "%d closed engines, still referenced: no more threads, %d more classes%n",
        closed.size(), more);
  }

  private static int loadedClasses() {
    System.gc();
    return ManagementFactory.getClassLoadingMXBean().getLoadedClassCount();
  }
}
