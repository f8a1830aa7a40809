package dev.tvec.usage;

import static dev.tvec.usage.Expect.faults;
import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.holdsEach;
import static dev.tvec.usage.Expect.kernels;
import static dev.tvec.usage.Expect.lazily;
import static dev.tvec.usage.Expect.numbers;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Bool;
import dev.tvec.Border;
import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Nesting;
import dev.tvec.TVecs;
import java.lang.management.ManagementFactory;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LoopTest {
  private record Two(I32 a, I32 b) {}

  private record Search(I32 frontier, I32 depth, I32 level) {}

  /** Some blocks then have segments and no elements. */
  @Test
  void aLoopFeedsSegmentsThatAreMostlyEmpty() {
    int[] lengths = new int[100_000];
    lengths[0] = 3;
    I32 values = TVecs.loop(2, I32.of(1, 2, 3), (_, x) -> x.mul(x));
    int[] expected = new int[lengths.length];
    expected[0] = 1 + 16 + 81;
    assertArrayEquals(
        expected, values.applyNesting(Nesting.ofLengths(I32.wrap(lengths))).addReduce().copyOut());
  }

  @Test
  void explainSaysWhatARoundRuns() {
    I32 centred = TVecs.loop(7, I32.index(100), (_, x) -> x.sub(x.maxReduce()));
    String steady = centred.explain();
    assertTrue(steady.contains("beforehand, loop, 7 times, runs:\n  2 kernels\n"), steady);
    assertTrue(steady.contains("max reduce"), steady);

    I32 drained = TVecs.loopWhile(I32.index(4), x -> x.size(0).gt(0), x -> x.pack(x.gt(0)).sub(1));
    String changing = drained.explain();
    assertTrue(
        changing.contains(
            "beforehand, loopWhile, while its condition holds, plans and runs a round of"),
        changing);
  }

  @Test
  void anElementWiseBodyIsOneKernel() {
    for (int length : Expect.LENGTHS) {
      int[] start = numbers(length, -99, 99);
      I32 step = I32.index(length).mul(3);
      I32 end = TVecs.loop(9, I32.wrap(start), (k, x) -> x.mul(5).add(step).sub(k.toI32()));
      assertTrue(kernels(end::eval) <= 1);
      holdsEach(
          end,
          length,
          i -> {
            int x = start[i];
            for (int k = 0; k < 9; k++) {
              x = x * 5 + 3 * i - k;
            }
            return x;
          });
    }
  }

  @Test
  void stateMayMixShapes() {
    Two end =
        TVecs.loop(
            3,
            new Two(I32.of(1, 2), I32.constant(2)),
            (_, s) -> new Two(s.a().mul(s.b()), s.b().add(1)));
    holds(end.a(), 24, 48);
    holds(end.b(), 5);
    assertEquals(0, end.b().rank());
    Two swapped =
        TVecs.loop(
            3, new Two(I32.of(1, 2), I32.of(3, 4)), (_, s) -> new Two(s.b(), s.a().reverse()));
    holds(swapped.a(), 4, 3);
    holds(swapped.b(), 1, 2);
    Two empty =
        TVecs.loop(
            4, new Two(I32.of(), I32.constant(0)), (_, s) -> new Two(s.a().neg(), s.b().add(1)));
    holds(empty.b(), 4);
  }

  @Test
  void loopsNest() {
    holds(
        TVecs.loop(4, I64.of(0, 100), (i, x) -> TVecs.loop(3, x, (j, y) -> y.add(i.mul(j)))),
        18,
        118);
    holds(
        TVecs.loop(
            2,
            I32.of(1, 0, 0, 0, 0),
            (_, x) -> TVecs.loop(2, x, (_, y) -> y.shiftPermute(-1)).mul(3)),
        0,
        0,
        0,
        0,
        9);
    holds(
        TVecs.loop(2, I32.of(1, 5), (_, x) -> TVecs.loop(3, x, (_, y) -> y.mul(2)).reverse()),
        64,
        320);
  }

  @Test
  void aStencilGivesTheBitsOfAJavaLoop() {
    UnaryOperator<F32> step =
        x -> x.shiftPermute(Border.WRAP, 0, 1).add(x.shiftPermute(Border.CLAMP, -1, 0)).mul(0.49);
    F32 start = I32.of(numbers(70 * 90, 0, 999)).toF32().reshape(70, 90).eval();
    F32 expected = start;
    for (int rounds = 0; rounds < 40; rounds++) {
      assertArrayEquals(
          expected.copyOut(), TVecs.loop(rounds, start, (_, x) -> step.apply(x)).copyOut());
      expected = step.apply(expected).eval();
    }
  }

  @Test
  void aLargeStencilCountsEveryRoundOfItsBatches() {
    int length = 270_000;
    for (int rounds : new int[] {3, 64, 67}) {
      I32 end =
          TVecs.loop(
              rounds, I32.index(length), (k, x) -> x.shiftPermute(Border.WRAP, 1).add(k.toI32()));
      holdsEach(end, length, i -> (i + rounds) % length + rounds * (rounds - 1) / 2);
    }
  }

  @Test
  void aGeneralBodyIsPlannedOnceAndItsInvariantsRunOnce() {
    I32 offsets = I32.index(50).addScan();
    I32 end = TVecs.loop(1001, I32.constant(0, 50), (_, x) -> x.reverse().add(offsets));
    long before = Engine.current().stats().cacheMisses();
    assertTrue(kernels(end::eval) <= 1001 + 5);
    assertTrue(Engine.current().stats().cacheMisses() - before <= 5);
    holdsEach(end, 50, i -> 501 * (i * (i + 1) / 2) + 500 * ((49 - i) * (50 - i) / 2));
  }

  @Test
  void roundsAllocateNoBuffers() {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (Engine engine = Engine.builder().threads(1).backend("interpreter").build()) {
      I32 end = TVecs.loop(300, I32.index(100_000), (_, x) -> x.shiftPermute(Border.WRAP, 1));
      long before = threads.getCurrentThreadAllocatedBytes();
      engine.run(end::eval);
      assertTrue(threads.getCurrentThreadAllocatedBytes() - before < 30 * 400_000);
      holdsEach(end, 100_000, i -> (i + 300) % 100_000);
    }
  }

  @Test
  void aScatterLeavesTheInitialStateAlone() {
    I32 zeros = I32.constant(0, 2_000_000).eval();
    I32 end = TVecs.loop(20_000, zeros, (k, x) -> x.gather(k).add(2).scatter(k.add(1), x));
    holds(end.gather(I32.of(0, 1, 20_000, 20_001)), 0, 2, 40_000, 0);
    holds(zeros.maxReduce(), 0);
  }

  @Test
  void aStoppedElementNeitherChangesNorFaults() {
    Two euclid =
        TVecs.loopWhile(
            new Two(I32.of(12, 7, 1071, 0), I32.of(18, 0, 462, 0)),
            s -> s.b().ne(0),
            s -> new Two(s.b(), s.a().rem(s.b())));
    holds(euclid.a(), 6, 7, 21, 0);
    I32 next = I32.of(1, 2, -5);
    holds(TVecs.loopWhile(I32.of(0, -1, 2), i -> i.ge(0), next::gather), -5, -1, -5);
    holds(TVecs.loopWhile(I32.of(-2, -1), i -> i.ge(0), I32.of()::gather), -2, -1);
  }

  @Test
  void norDoesWhatIsInvariantFaultForIt() {
    I32 divisors = I32.of(0, 2, 3);
    holds(
        TVecs.loopWhile(I32.of(99, 0, 0), x -> x.lt(10), x -> x.add(divisors.rdiv(12))),
        99,
        12,
        12);
    Two end =
        TVecs.loopWhile(
            new Two(I32.of(99, 0, 0), divisors),
            s -> s.a().lt(10),
            s -> new Two(s.a().add(s.b().rdiv(12)), s.b()));
    holds(end.a(), 99, 12, 12);
    holds(
        TVecs.loopWhile(
            I32.of(99, 0, 0),
            x -> x.lt(10),
            x -> x.add(divisors.rdiv(12)).add(x.minReduce().min(0))),
        99,
        12,
        12);
  }

  @Test
  void norDoesItKeepAnInnerLoopGoing() {
    // The inner loop would never end for 0.
    holds(
        TVecs.loopWhile(
            I32.of(0, 3, 40),
            x -> x.gt(1),
            x -> TVecs.loopWhile(x.add(x.and(1)), y -> y.and(1).eq(0), y -> y.div(2))),
        0,
        1,
        1);
    holds(
        TVecs.loopWhile(
            I32.of(0, 5), x -> x.gt(1), x -> TVecs.loop(2, x, (_, y) -> y.sub(y.div(y)))),
        0,
        1);
  }

  @Test
  void anActiveElementFaults() {
    faults(
        ArithmeticException.class,
        TVecs.loopWhile(I32.of(-9, 7, 2), x -> x.ge(0), x -> x.sub(2).add(x.rdiv(0))),
        "position 2",
        "LoopTest");
  }

  @Test
  void elementsStopByThemselvesBesideTheirNeighbours() {
    holds(
        TVecs.loopWhile(I32.of(1, 0, 0, 20), x -> x.lt(3), x -> x.add(x.shiftPermute(-1)).add(1)),
        3,
        5,
        4,
        20);
  }

  @Test
  void lengthsMayChangeWhenTheWholeLoopStops() {
    holds(
        TVecs.loopWhile(I32.of(1), x -> x.size(0).lt(5), x -> x.concat(x.add(1))),
        1,
        2,
        2,
        3,
        2,
        3,
        3,
        4);
    I32 few = TVecs.loopWhile(I32.index(9), x -> x.size(0).gt(2), x -> x.pack(x.gt(x.minReduce())));
    assertEquals(2, few.length());
    holds(few, 7, 8);
    holds(TVecs.loopWhile(lazily(I32.of(4)), x -> x.addReduce().lt(0), x -> x.concat(x)), 4);
  }

  @Test
  void aSearchOfALongPathTakesTimeForItsEdgesOnly() {
    // Copying the levels in each round would move 80 GB.
    int vertices = 10_000_000;
    int reach = 2000;
    Search start = new Search(I32.of(0), I32.constant(1), I32.index(vertices).eq(0).toI32().sub(1));
    Search end =
        TVecs.loopWhile(
            start,
            s -> s.frontier().size(0).gt(0),
            s -> {
              I32 near = s.frontier().add(1).concat(s.frontier().sub(1)).max(0).min(reach);
              I32 fresh = near.pack(s.level().gather(near).lt(0));
              I32 level = s.depth().scatter(fresh, s.level());
              return new Search(
                  fresh.pack(level.gather(fresh).eq(s.depth())), s.depth().add(1), level);
            });
    holdsEach(end.level().slice(0, reach + 9), reach + 9, i -> i <= reach ? i : -1);
  }

  @Test
  void theStateBeforeAScatterStaysReadable() {
    Search end =
        TVecs.loopWhile(
            new Search(I32.of(), I32.constant(0), I32.constant(0, 6)),
            s -> s.depth().lt(3),
            s -> {
              I32 level = s.depth().add(1).scatter(s.depth(), s.level());
              I32 oldAtNew = s.level().gather(level.gather(s.depth()).sub(1));
              I32 seen = oldAtNew.add(s.level().addReduce()).flatten();
              return new Search(s.frontier().concat(seen), s.depth().add(1), level);
            });
    holds(end.frontier(), 0, 1, 3);
    holds(end.level(), 1, 2, 3, 0, 0, 0);
  }

  @Test
  void nestedStateKeepsOrChangesItsNesting() {
    I32 rows = I32.nested(new int[][] {{3, 1}, {}, {2, 6, 4}});
    holds(TVecs.loop(2, rows, (_, x) -> x.addScan()).addReduce(), 10, 0, 34);
    holds(TVecs.loopWhile(rows, x -> x.lt(5), x -> rows.add(x)).addReduce(), 11, 0, 20);
    Two end =
        TVecs.loopWhile(
            new Two(rows, rows.neg()),
            s -> s.a().size(0).gt(2),
            s -> {
              Bool keep = s.a().gt(s.a().flatten().minReduce());
              return new Two(s.a().pack(keep), s.b().pack(keep));
            });
    holds(end.a().sub(end.b()).addReduce(), 0, 0, 20);
    refuses(() -> TVecs.loop(2, rows, (_, x) -> x.flatten()), "applyNesting");
  }

  @Test
  void aForbiddenChangeOfShapeSaysWhatToDo() {
    I32 x = I32.of(1, 2);
    refuses(() -> TVecs.loop(2, x, (_, s) -> s.concat(s)), "[2]", "[4]", "loopWhile");
    refuses(() -> TVecs.loop(2, I32.constant(0), (_, s) -> s.add(x)), "[]", "[2]", "broadcastTo");
    refuses(() -> TVecs.loopWhile(x, s -> s.lt(9), s -> s.concat(s)), "[2]", "[4]");
    refuses(
        () -> TVecs.loopWhile(x, s -> s.lt(9).all(), s -> s.slice(1, s.length())), "size(axis)");
    refuses(
        () ->
            TVecs.loopWhile(
                new Two(x, I32.constant(0)),
                s -> s.a().lt(9),
                s -> new Two(s.a().add(1), s.b().add(1))),
        "broadcastTo");
    refuses(() -> TVecs.loop(-1, x, (_, s) -> s), "negative");
    faults(
        IllegalArgumentException.class, TVecs.loop(2, x, (_, s) -> s.pack(s.gt(1))), "[2]", "[1]");
  }

  @Test
  void theBuffersOfTheStateCountAgainstTheMemoryLimit() {
    I32 end = TVecs.loop(2, I32.constant(1, 1L << 40), (_, x) -> x.sub(x.minReduce()));
    try (Engine engine = Engine.builder().memoryLimit(1 << 20).build()) {
      engine.run(() -> faults(IllegalStateException.class, end.maxReduce(), "memory limit"));
    }
  }

  @Test
  void aHugeBodyIsRefused() {
    refuses(
        () ->
            TVecs.loop(
                2,
                I32.of(1),
                (_, x) -> {
                  I32 y = x;
                  for (int i = 0; i <= 100_000; i++) {
                    y = y.add(x);
                  }
                  return y;
                }),
        "limit is 100000");
  }

  @Test
  void aPositionThatFollowsFromTheRoundIsCheckedOnlyIfItMayBeBad() {
    F64 rows = I32.index(300).toF64().reshape(3, 100).eval();
    LongFunction<F64> sums =
        rounds ->
            TVecs.loop(
                rounds,
                F64.constant(0, 100),
                (k, sum) -> sum.reverse().add(rows.take(0, k.rsub(2))));
    assertFalse(sums.apply(3).explain().contains("check"));
    assertEquals(300, sums.apply(3).copyOut()[0] - 99);
    faults(IndexOutOfBoundsException.class, sums.apply(4), "take: index -1");
  }
}
