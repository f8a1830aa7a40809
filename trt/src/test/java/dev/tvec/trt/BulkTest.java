package dev.tvec.trt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BulkTest {
  private static long sumOfBlocks(Workers workers, long blocks, boolean ascending) {
    AtomicLong sum = new AtomicLong();
    workers.bulk(
        blocks,
        ascending,
        false,
        claims -> {
          for (long block = claims.next(); block >= 0; block = claims.next()) {
            sum.addAndGet(block + 1);
          }
        });
    return sum.get();
  }

  /** Runs {@code body} on every thread of {@code workers} at once, and returns those threads. */
  private static Set<Thread> onAllThreads(Workers workers, long blocks, Consumer<Claims> body) {
    Set<Thread> present = ConcurrentHashMap.newKeySet();
    workers.bulk(
        blocks,
        false,
        false,
        claims -> {
          assertTrue(present.add(Thread.currentThread()));
          claims.await(() -> present.size() == workers.threads());
          body.accept(claims);
        });
    return present;
  }

  private static void drain(Claims claims) {
    while (claims.next() >= 0) {
      Thread.onSpinWait();
    }
  }

  @Test
  void everyBlockIsClaimedOnce() {
    for (int threads : new int[] {1, 2, 3, 7}) {
      try (Workers workers = new Workers(threads, null)) {
        for (int round = 0; round < 600; round++) {
          AtomicIntegerArray visits = new AtomicIntegerArray(round % 2 == 0 ? round : round % 9);
          workers.bulk(
              visits.length(),
              round % 3 == 0,
              false,
              claims -> {
                for (long block = claims.next(); block >= 0; block = claims.next()) {
                  visits.incrementAndGet((int) block);
                }
                assertEquals(-1, claims.next());
              });
          for (int block = 0; block < visits.length(); block++) {
            assertEquals(1, visits.get(block));
          }
        }
      }
    }
  }

  @Test
  void eachThreadStartsOnTheSameShareEveryTime() {
    try (Workers workers = new Workers(4, null)) {
      long share = 1L << 40;
      for (int round = 0; round < 5; round++) {
        Map<Long, String> starts = new ConcurrentHashMap<>();
        onAllThreads(
            workers,
            4 * share,
            claims -> starts.put(claims.next(), Thread.currentThread().getName()));
        assertEquals(
            Map.of(
                0L,
                Thread.currentThread().getName(),
                share,
                "tvec-worker-1",
                2 * share,
                "tvec-worker-2",
                3 * share,
                "tvec-worker-3"),
            starts);
      }
    }
  }

  @Test
  void anAscendingBlockMayWaitForTheOneBefore() {
    try (Workers workers = new Workers(3, null)) {
      AtomicLong finished = new AtomicLong();
      workers.bulk(
          500,
          true,
          false,
          claims -> {
            for (long next = claims.next(); next >= 0; next = claims.next()) {
              long block = next;
              claims.await(() -> finished.get() == block);
              finished.set(block + 1);
            }
          });
      assertEquals(500, finished.get());
    }
  }

  @Test
  void onCallerOnlyUsesNoOtherThread() {
    try (Workers workers =
        new Workers(
            4,
            _ -> {
              throw new AssertionError("asked for a helper");
            })) {
      List<Thread> seen = new ArrayList<>();
      workers.bulk(100, false, true, _ -> seen.add(Thread.currentThread()));
      assertEquals(List.of(Thread.currentThread()), seen);
    }
  }

  @Test
  void aHelpersFailureStopsTheOthersAndReachesTheCaller() {
    try (Workers workers = new Workers(3, null)) {
      Error failure = new StackOverflowError();
      Consumer<Claims> body =
          claims -> {
            switch (Thread.currentThread().getName()) {
              case "tvec-worker-1" -> throw failure;
              case "tvec-worker-2" -> claims.await(() -> false);
              default -> drain(claims);
            }
          };
      assertSame(
          failure, assertThrows(Error.class, () -> onAllThreads(workers, Long.MAX_VALUE, body)));
      assertEquals(55, sumOfBlocks(workers, 10, false));
    }
  }

  @Test
  void anInterruptStopsInnerBulksOnHelpersAndStaysSet() {
    try (Workers workers = new Workers(2, null)) {
      Thread caller = Thread.currentThread();
      Consumer<Claims> body =
          _ -> {
            if (!Thread.currentThread().equals(caller)) {
              caller.interrupt();
              workers.bulk(Long.MAX_VALUE, false, true, BulkTest::drain);
            }
          };
      assertThrows(CancellationException.class, () -> onAllThreads(workers, 2, body));
      assertThrows(CancellationException.class, workers::poll);
      assertTrue(Thread.interrupted());
      assertEquals(55, sumOfBlocks(workers, 10, true));
    }
  }

  @Test
  void aWaitingCallerHelpsWithItsHelpersInnerBulk() {
    try (Workers workers = new Workers(2, null)) {
      Thread caller = Thread.currentThread();
      Set<Thread> inner = ConcurrentHashMap.newKeySet();
      onAllThreads(
          workers,
          2,
          _ -> {
            if (!Thread.currentThread().equals(caller)) {
              inner.addAll(onAllThreads(workers, 2, BulkTest::drain));
            }
          });
      assertTrue(inner.contains(caller));
    }
  }

  @Test
  void manyCallersRunNestedBulksAtOnce() throws Exception {
    try (Workers workers = new Workers(4, null);
        ExecutorService platform = Executors.newFixedThreadPool(64);
        ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<Long>> sums = new ArrayList<>();
      for (int i = 0; i < 12_000; i++) {
        boolean ascending = i % 2 == 0;
        sums.add(
            (i % 6 == 0 ? platform : virtual)
                .submit(
                    () -> {
                      AtomicLong sum = new AtomicLong();
                      workers.bulk(
                          3,
                          ascending,
                          false,
                          claims -> {
                            while (claims.next() >= 0) {
                              sum.addAndGet(sumOfBlocks(workers, 10, !ascending));
                            }
                          });
                      return sum.get();
                    }));
      }
      for (Future<Long> sum : sums) {
        assertEquals(165, sum.get());
      }
    }
  }

  @Test
  void anExecutorSuppliesTheHelpers() {
    try (ExecutorService executor =
            Executors.newFixedThreadPool(2, Thread.ofPlatform().name("lent").factory());
        Workers workers = new Workers(3, executor)) {
      Set<Thread> threads = onAllThreads(workers, 3, BulkTest::drain);
      assertEquals(2, threads.stream().filter(thread -> thread.getName().equals("lent")).count());
    }
  }

  @Test
  void noExecutorCanBlockProgress() {
    AtomicInteger queued = new AtomicInteger();
    Executor stuck = _ -> queued.incrementAndGet();
    Executor rejecting =
        _ -> {
          throw new RejectedExecutionException();
        };
    for (Executor executor : List.of(stuck, rejecting, Runnable::run)) {
      try (Workers workers = new Workers(3, executor)) {
        for (int round = 0; round < 100; round++) {
          assertEquals(5050, sumOfBlocks(workers, 100, false));
        }
      }
    }
    assertEquals(2, queued.get());
  }

  @Test
  void idleHelpersParkAndClosingEndsThem() throws InterruptedException {
    Workers workers = new Workers(3, null);
    Set<Thread> helpers = onAllThreads(workers, 30, BulkTest::drain);
    helpers.remove(Thread.currentThread());
    for (Thread helper : helpers) {
      assertTrue(helper.isDaemon());
      while (helper.getState() != Thread.State.WAITING) {
        Thread.sleep(1);
      }
    }
    workers.close();
    helpers.forEach(helper -> assertFalse(helper.isAlive()));
    assertEquals(
        30,
        workers
            .profile()
            .lines()
            .skip(1)
            .mapToLong(line -> Long.parseLong(line.substring(16, 29).trim()))
            .sum());
    assertThrows(CancellationException.class, () -> sumOfBlocks(workers, 10, false));
  }

  @Test
  void flightRecorderSeesBusyAndWaitingTime(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("workers.jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      try (Workers workers = new Workers(2, null)) {
        onAllThreads(workers, 2, BulkTest::drain);
      }
      recording.dump(file);
    }
    List<String> names =
        RecordingFile.readAllEvents(file).stream()
            .map(RecordedEvent::getEventType)
            .map(type -> type.getName())
            .toList();
    assertTrue(
        names.containsAll(List.of("dev.tvec.WorkerBusy", "dev.tvec.WorkerWaiting")),
        names::toString);
  }
}
