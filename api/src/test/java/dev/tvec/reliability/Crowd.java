package dev.tvec.reliability;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Bool;
import dev.tvec.Engine;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Nesting;
import dev.tvec.TVecs;
import dev.tvec.engine.Evaluator;
import dev.tvec.mm.BufferPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Many threads share lazy vectors, a nesting, a compiled function and one engine, whose cache is
 * too small for their programs. Some calls fault, and some are cancelled or interrupted.
 */
final class Crowd {
  private static final int LENGTH = 20_000;
  private static final int KINDS = 10;

  private final Engine engine = Engine.builder().backend("auto").threads(4).cacheSize(12).build();
  private final long[] data = new SplittableRandom(1).longs(LENGTH, -1000, 1000).toArray();
  private final long[] prefixes = data.clone();
  private final I64 input = I64.wrap(data);
  private final Nesting fives = Nesting.ofLengths(I32.constant(5, LENGTH / 5));
  private final Function<I64, I64> spread = TVecs.compile(x -> x.sub(x.minReduce()).addReduce());
  private final AtomicReferenceArray<I64> lazy = new AtomicReferenceArray<>(4);
  private final AtomicInteger calls = new AtomicInteger();

  private Crowd() {
    Arrays.parallelPrefix(prefixes, Long::sum);
    IntStream.range(0, lazy.length()).forEach(this::renew);
  }

  public static void main(String[] form) throws InterruptedException, ExecutionException {
    boolean full = form[0].equals("full");
    Crowd crowd = new Crowd();
    crowd.run("platform threads", Thread.ofPlatform().daemon().factory(), 64, full ? 300 : 20);
    crowd.run("virtual threads", Thread.ofVirtual().factory(), 10_000, full ? 3 : 1);
    crowd.engine.close();
  }

  private void run(String name, ThreadFactory factory, int threads, int callsEach)
      throws InterruptedException, ExecutionException {
    long start = System.nanoTime();
    calls.set(0);
    CountDownLatch ready = new CountDownLatch(threads);
    ExecutorService executor = Executors.newThreadPerTaskExecutor(factory);
    List<Future<?>> results = new ArrayList<>();
    for (int thread = 0; thread < threads; thread++) {
      SplittableRandom random = new SplittableRandom(thread);
      results.add(
          executor.submit(
              () -> {
                ready.countDown();
                ready.await();
                for (int i = 0; i < callsEach; i++) {
                  engine.run(() -> call(random));
                }
                return calls.addAndGet(callsEach);
              }));
    }
    for (Future<?> result : results) {
      result.get();
    }
    executor.close();
    BufferPool pool = engine.call(() -> Evaluator.current().pool());
    // Cancelled work gives its buffers back when it notices.
    for (int wait = 0; wait < 3000 && pool.outstanding() > 0; wait++) {
      Thread.sleep(10);
    }
    assertEquals(0, pool.outstanding(), "buffers that were never given back");
    System.out.printf(
        "%d %s: %d calls in %.1f s; %s%n",
        threads, name, calls.get(), (System.nanoTime() - start) / 1e9, engine.stats());
  }

  /** A shared graph with a shape from data, which several threads will race to evaluate. */
  private void renew(int slot) {
    Bool positive = input.gt(0);
    lazy.set(slot, input.pack(positive).unpack(positive, input).addScan());
  }

  private void call(SplittableRandom random) {
    int at = random.nextInt(1, LENGTH);
    int slot = random.nextInt(lazy.length());
    switch (random.nextInt(KINDS)) {
      case 0 -> assertArrayEquals(prefixes, lazy.get(slot).copyOut());
      case 1 -> {
        assertEquals(prefixes[at], lazy.get(slot).eval().gather(I32.of(at)).item());
        renew(slot);
      }
      case 2 -> {
        long least = Arrays.stream(data, 0, at).min().orElseThrow();
        assertEquals(prefixes[at - 1] - at * least, spread.apply(input.slice(0, at)).item());
      }
      case 3 ->
          assertEquals(
              prefixes[at / 5 * 5 + 4],
              input.applyNesting(fives).addReduce().addScan().copyOut()[at / 5]);
      case 4 -> {
        // Programs of many structures evict each other.
        I64 x = input;
        for (int i = 0; i < at % 30; i++) {
          x = i % 2 == 0 ? x.add(1) : x.sub(-1);
        }
        assertEquals(prefixes[LENGTH - 1] + (long) (at % 30) * LENGTH, x.addReduce().item());
      }
      case 5 -> {
        I64 faulty = input.addScan().gather(I64.index(LENGTH).add(at)).addScan();
        String message =
            assertThrows(IndexOutOfBoundsException.class, faulty::copyOut).getMessage();
        assertTrue(message.contains("position " + (LENGTH - at) + " "), message);
      }
      case 6 ->
          assertEquals(
              prefixes[LENGTH - 1],
              engine.spawn(() -> input.addReduce().evalAsync().join()).join().item());
      case 7 -> {
        CompletableFuture<I64> future = endless().evalAsync();
        // Not a yield, behind which thousands of virtual threads would let the loop run on.
        LongStream.range(0, at / 10).forEach(_ -> Thread.onSpinWait());
        assertTrue(future.cancel(true));
        assertThrows(CancellationException.class, future::join);
      }
      case 8 -> {
        Thread.currentThread().interrupt();
        assertThrows(CancellationException.class, endless()::copyOut);
        assertTrue(Thread.interrupted(), "the interrupt was lost");
      }
      default -> {
        long[] own = data.clone();
        I64.wrap(own).reverse().addScan().copyOut(own);
        assertEquals(prefixes[LENGTH - 1] - prefixes[at - 1], own[LENGTH - 1 - at]);
      }
    }
  }

  private I64 endless() {
    return TVecs.loop(Long.MAX_VALUE, input, (_, x) -> x.addScan().reverse().add(x));
  }
}
