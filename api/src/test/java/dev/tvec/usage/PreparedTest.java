package dev.tvec.usage;

import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.kernels;
import static dev.tvec.usage.Expect.mentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.sun.management.ThreadMXBean;
import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Prepared;
import dev.tvec.Rng;
import dev.tvec.TVecs;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class PreparedTest {
  @Test
  void tracingRunsNothingAndEachRunSeesItsInputsAsTheyWere() {
    int[] x = {1, 2};
    int[] twice = new int[2];
    Prepared[] step = new Prepared[1];
    assertEquals(
        0,
        kernels(
            () ->
                step[0] =
                    TVecs.prepare(
                        () -> {
                          I32 v = I32.wrap(x);
                          v.add(10).copyOut(x);
                          v.mul(2).copyOut(twice);
                        })));
    for (int run = 0; run < 50; run++) {
      x[0] = run;
      assertEquals(1, kernels(step[0]));
      assertArrayEquals(new int[] {run + 10, 12 + 10 * run}, x);
      assertArrayEquals(new int[] {2 * run, 4 + 20 * run}, twice);
    }
  }

  @Test
  void warmingUpTouchesNoMemoryAndUsesNoDraw() {
    double[] out = {7, 7, 7};
    Rng prepared = new Rng(3);
    Rng plain = new Rng(3);
    Prepared draw = TVecs.prepare(() -> prepared.normalF64(3).copyOut(out));
    draw.warmUp();
    assertArrayEquals(new double[] {7, 7, 7}, out);
    for (int run = 0; run < 20; run++) {
      draw.run();
      holds(plain.normalF64(3), out);
    }
  }

  @Test
  void aWarmRunAllocatesNothing() {
    float[] x = new float[200];
    float[] out = new float[1];
    Arrays.fill(x, 2);
    F32 weights = F32.constant(0.5f, 16, 200).eval();
    Prepared score =
        TVecs.prepare(() -> weights.matmul(F32.wrap(x)).max(0).addReduce().copyOut(out));
    score.warmUp();
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long least = Long.MAX_VALUE;
    // HotSpot may drop and remake a kernel's code, and it allocates in between.
    for (int attempt = 0; attempt < 500 && least > 0; attempt++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int run = 0; run < 1000; run++) {
        score.run();
      }
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertEquals(0, least);
    assertEquals(3200, out[0]);
  }

  @Test
  void transposesAndScattersFollowEachRunsInput() {
    int[] x = new int[400];
    int[] row = new int[1];
    int[] out = new int[400];
    Prepared step =
        TVecs.prepare(
            () ->
                I32.wrap(x)
                    .reshape(20, 20)
                    .transpose()
                    .put(0, I32.wrap(row), I32.constant(-1))
                    .copyOut(out));
    for (int run = 0; run < 10; run++) {
      int shift = run;
      row[0] = run;
      Arrays.setAll(x, i -> i * shift);
      int[] expected = new int[400];
      Arrays.setAll(expected, i -> i / 20 == shift ? -1 : x[i % 20 * 20 + i / 20]);
      step.run();
      assertArrayEquals(expected, out);
      // An ordinary call has other arrays each time.
      assertArrayEquals(
          expected,
          I32.wrap(x.clone())
              .reshape(20, 20)
              .transpose()
              .put(0, I32.of(run), I32.constant(-1))
              .copyOut());
    }
  }

  @Test
  void loopsAndLengthsFromDataFollowEachRunsInput() {
    long[] x = new long[4];
    long[] doubled = new long[4];
    long[] total = new long[1];
    Prepared loop =
        TVecs.prepare(
            () -> TVecs.loop(3, I64.wrap(x), (_, v) -> v.add(v.maxReduce())).copyOut(doubled));
    Prepared pack = TVecs.prepare(() -> I64.wrap(x).pack(I64.wrap(x).gt(2)).size(0).copyOut(total));
    for (int run = 0; run < 4; run++) {
      x[run] = 3;
      loop.run();
      pack.run();
      assertArrayEquals(Arrays.stream(x).map(each -> each + 21).toArray(), doubled);
      assertEquals(run + 1, total[0]);
    }
  }

  @Test
  void aFaultLeavesItUsable() {
    int[] index = {0};
    int[] out = {0};
    Prepared pick = TVecs.prepare(() -> I32.of(7, 8).gather(I32.wrap(index)).copyOut(out));
    for (int run = 0; run < 30; run++) {
      index[0] = run % 2;
      pick.run();
      assertEquals(7 + run % 2, out[0]);
      index[0] = 5;
      mentions(
          assertThrows(IndexOutOfBoundsException.class, pick::run), "gather", "PreparedTest.java");
    }
  }

  @Test
  void otherRequestsOverlapsAndAClosedEngineAreRefused() throws InterruptedException {
    mentions(
        assertThrows(IllegalStateException.class, () -> TVecs.prepare(() -> I32.of(1).item())),
        "item");
    assertThrows(IllegalStateException.class, () -> TVecs.prepare(() -> I32.of(1).copyOut()));
    Engine engine = Engine.builder().threads(1).build();
    Prepared[] endless = new Prepared[1];
    engine.run(
        () ->
            endless[0] = TVecs.prepare(() -> I64.index(1L << 50).addReduce().copyOut(new long[1])));
    CompletableFuture<Void> first = CompletableFuture.runAsync(endless[0]);
    while (engine.stats().kernelsRun() == 0) {
      Thread.sleep(1);
    }
    mentions(assertThrows(IllegalStateException.class, endless[0]::run), "one for each thread");
    engine.close();
    assertInstanceOf(
        CancellationException.class,
        assertThrows(CompletionException.class, first::join).getCause());
    mentions(assertThrows(IllegalStateException.class, endless[0]::run), "closed");
  }

  /**
   * Small runs are recorded after a few calls, and then played back on other memory and scalars.
   */
  @Test
  void aRepeatedSmallCallFollowsItsArraysAndScalars() {
    for (int call = 0; call < 200; call++) {
      int[] x = Expect.numbers(40, call, call + 9);
      int sum = Arrays.stream(x).sum() * call;
      int[] into = call % 3 == 0 ? x : new int[40];
      int[] expected = Arrays.stream(x).map(each -> each - sum).toArray();
      I32.wrap(x).sub(I32.wrap(x).mul(call).addReduce()).copyOut(into);
      assertArrayEquals(expected, into);
    }
  }
}
