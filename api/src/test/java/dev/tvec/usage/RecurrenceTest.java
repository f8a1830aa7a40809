package dev.tvec.usage;

import static dev.tvec.usage.Expect.faults;
import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.kernels;
import static dev.tvec.usage.Expect.numbers;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Engine;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Nesting;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RecurrenceTest {
  private static double[] reals(int length) {
    return new SplittableRandom(length).doubles(length, -1, 1).toArray();
  }

  @Test
  void guessedChunksGiveTheSequentialBitsHoweverSlowlyTheStartIsForgotten() {
    for (int length : new int[] {0, 1, 300, 70_001, 400_003}) {
      double[] x = reals(length);
      for (double decay : new double[] {0, 0.9, 0.995, 1}) {
        double[] expected = new double[length];
        double state = 3;
        for (int i = 0; i < length; i++) {
          expected[i] = state = state * decay + x[i] * x[i];
        }
        holds(
            TVecs.recur(F64.constant(3), F64.wrap(x), (s, e) -> s.mul(decay).add(e.mul(e))),
            expected);
      }
    }
  }

  @Test
  void aResultGoesStraightToItsArrayUnlessTheRecurrenceReadsThat() {
    double[] x = {1, 2, 3};
    double[] apart = new double[3];
    Supplier<F64> sums =
        () ->
            TVecs.recur(
                F64.constant(0),
                F64.wrap(x),
                (s, e) -> s.add(e).add(F64.wrap(x).take(0, I64.constant(0))));
    long before = Engine.current().stats().kernelsRun();
    TVecs.recur(F64.constant(0), F64.wrap(x), (s, e) -> s.add(e)).copyOut(apart);
    assertArrayEquals(new double[] {1, 3, 6}, apart);
    // One for the initial state, and one for the steps.
    assertEquals(2, Engine.current().stats().kernelsRun() - before);
    sums.get().copyOut(x);
    assertArrayEquals(new double[] {2, 5, 9}, x);
  }

  @Test
  void segmentsOfAnyLengthStartAnew() {
    int[] lengths = numbers(3000, 0, 40);
    lengths[7] = 250_000;
    double[] x = reals(Arrays.stream(lengths).sum());
    double[] starts = reals(lengths.length);
    double[] expected = new double[x.length];
    for (int segment = 0, at = 0; segment < lengths.length; segment++) {
      double state = starts[segment];
      for (int i = 0; i < lengths[segment]; i++, at++) {
        expected[at] = state = state * 0.5 + x[at];
      }
    }
    F64 nested = F64.wrap(x).applyNesting(Nesting.ofLengths(I32.wrap(lengths)));
    holds(TVecs.recur(F64.wrap(starts), nested, (s, e) -> s.mul(0.5).add(e)), expected);
  }

  @Test
  void rowsAndColumnsRunInTheLanes() {
    int rows = 37;
    int columns = 1031;
    double[] x = reals(rows * columns);
    for (int axis = 0; axis < 2; axis++) {
      double[] expected = new double[x.length];
      for (int i = 0; i < x.length; i++) {
        boolean first = axis == 0 ? i < columns : i % columns == 0;
        expected[i] = Math.max(0, (first ? 1 : expected[i - (axis == 0 ? columns : 1)]) + x[i]);
      }
      F64 queue =
          TVecs.recur(
              axis, F64.constant(1), F64.wrap(x).reshape(rows, columns), (s, e) -> s.add(e).max(0));
      assertTrue(queue.explain().contains("recur runs in 1 kernel"));
      holds(queue, expected);
    }
  }

  @Test
  void onlyAFaultOfTheSequentialLoopIsReported() {
    int length = 300_000;
    int[] x = new int[length];
    Arrays.fill(x, 1, length, 5);
    x[0] = 1;
    // Any guess of the initial state divides by zero at once.
    I32 sound = TVecs.recur(I32.constant(5), I32.wrap(x), (s, e) -> e.div(s.sub(e)).mul(0).add(2));
    assertEquals(2L * length, sound.toI64().addReduce().item());
    x[200_000] = 2;
    x[250_000] = 2;
    faults(
        ArithmeticException.class,
        TVecs.recur(I32.constant(5), I32.wrap(x), (s, e) -> e.div(s.sub(e)).mul(0).add(2)),
        "position 200000");
  }

  @Test
  void aStepMayGatherFromAnyTable() {
    I32 input = I32.of(1, 0, 1, 1);
    I32 lazy = I32.of(1, 2, 2, 0, 0, 1).reshape(3, 2).reverse(1).flatten();
    holds(TVecs.recur(I32.constant(0), input, (s, e) -> lazy.gather(s.mul(2).add(e))), 1, 0, 1, 2);
    holds(
        TVecs.recur(I32.constant(0), input, (s, e) -> I32.of(7).gather(s.mul(0)).add(e)),
        8,
        7,
        8,
        8);
    holds(TVecs.recur(I32.constant(0), input, (s, e) -> I32.index(9).gather(s.add(e))), 1, 1, 2, 3);
  }

  @Test
  void aLongStepStillRuns() {
    I32 states =
        TVecs.recur(
            I32.constant(0),
            I32.of(1, 2),
            (s, e) -> {
              I32 sum = s;
              for (int i = 0; i < 290; i++) {
                sum = sum.add(i % 2 == 0 ? e : e.scalar(i));
              }
              return sum;
            });
    holds(states, 145 + 145 * 145, 3 * 145 + 2 * 145 * 145);
  }

  @Test
  void aLoopOfSingleValuesIsOneKernel() {
    int length = 5000;
    int[] expected = numbers(length, 0, 1000);
    I32 start = I32.of(expected);
    for (int i = 0; i < length - 1; i++) {
      int least = Math.min(expected[i], expected[i + 1]);
      expected[i + 1] = Math.max(expected[i], expected[i + 1]);
      expected[i] = least;
    }
    I32 bubbled =
        TVecs.loop(
            length - 1,
            start,
            (i, v) -> {
              I32 one = v.take(0, i);
              I32 other = v.take(0, i.add(1));
              return one.gt(other).select(v.put(0, i, other).put(0, i.add(1), one), v);
            });
    assertTrue(kernels(bubbled::eval) <= 2);
    assertArrayEquals(expected, bubbled.copyOut());
  }

  @Test
  void anInnerLoopIsPlannedOnceAndExplained() {
    F64 grid =
        TVecs.loop(
            3,
            F64.constant(1, 4, 4),
            (_, outer) ->
                TVecs.loop(4, outer, (row, inner) -> inner.put(0, row, inner.addReduce(0))));
    String text = grid.explain();
    assertTrue(
        text.contains("loop, 3 times, runs:") && text.contains("  loop, 4 times, runs:"), text);
    double[] column = {1, 1, 1, 1};
    for (int round = 0; round < 12; round++) {
      column[round % 4] = Arrays.stream(column).sum();
    }
    holds(grid.take(1, I32.constant(2)), column);
  }

  @Test
  void badArgumentsNameTheOperator() {
    F64 grid = F64.constant(1, 2, 3);
    refuses(() -> TVecs.recur(F64.constant(0), grid, F64::add), "recur", "axis");
    refuses(() -> grid.windows(0, 0, 1), "windows");
    faults(IndexOutOfBoundsException.class, grid.sliceAt(1, I64.constant(2), 2), "sliceAt");
    faults(IndexOutOfBoundsException.class, grid.put(0, I64.constant(2), F64.constant(0)), "put");
  }
}
