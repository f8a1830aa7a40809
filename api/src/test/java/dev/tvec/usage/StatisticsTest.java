package dev.tvec.usage;

import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.kernels;
import static dev.tvec.usage.Expect.numbers;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.Bool;
import dev.tvec.Compiled;
import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Nesting;
import dev.tvec.Rng;
import dev.tvec.Summary;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The fuzzer compares small cases with plain Java. Here are the long ones, the hard numbers and the
 * counts of passes.
 */
class StatisticsTest {
  private static final double NAN = Double.NaN;

  @Test
  void severalStatisticsShareOnePass() {
    F64 x = I32.wrap(numbers(100_000, 0, 99)).toF64().eval();
    Summary<F64> all = x.mul(2).summary();
    String plan =
        TVecs.stack(
                0,
                List.of(
                    all.mean(), all.min(), all.max(), all.sum(), all.std(), all.sampleVariance()))
            .explain();
    assertEquals(1, plan.lines().filter(line -> line.contains("pass over [100000]")).count(), plan);
    Summary<F64> bars =
        x.applyNesting(Nesting.byKey(I32.wrap(numbers(100_000, 0, 50)), 50)).summary();
    plan = TVecs.stack(0, List.of(bars.first(), bars.max(), bars.min(), bars.last())).explain();
    assertEquals(
        1,
        plan.lines()
            .filter(line -> line.contains("reduce by key") && line.contains("fuses"))
            .count(),
        plan);
  }

  @Test
  void aVarianceSurvivesAFarMeanAnOutlierAndHugeValues() {
    F64 steps = I32.index(1_000_000).rem(4).toF64();
    assertEquals(1.25, steps.add(1e8).variance().item(), 1e-9);
    assertEquals(1.25, steps.toF32().add(1000).variance().item(), 1e-5);
    assertEquals(1.25, steps.add(1e8).rolling(400).variance().last(F64.constant(0)).item(), 1e-9);
    assertEquals(
        1e18 * 0.999_999e-6, F64.of(1e9).concat(F64.constant(0, 999_999)).variance().item(), 0.1);
    holds(F64.of(1e308, 1e308, 1e308).variance(), 0);
    holds(F64.of(1e200, -1e200).variance(), Double.POSITIVE_INFINITY);
    holds(F64.of(1, Double.POSITIVE_INFINITY).variance(), NAN);
  }

  @Test
  void quantilesOfLongVectorsAgreeWithASort() {
    for (int distinct : new int[] {1, 3, 1000, Integer.MAX_VALUE}) {
      double[] values = Arrays.stream(numbers(200_001, 0, distinct)).asDoubleStream().toArray();
      Summary<F64> summary = F64.of(values).summary();
      Arrays.sort(values);
      for (double q : new double[] {0, 0.5, 0.125, 0.96875, 1}) {
        holds(summary.quantile(q), values[(int) (q * 200_000)]);
      }
      assertEquals((values[1] + values[2]) / 2, summary.quantile(1.5 / 200_000).item(), 1e-6);
    }
  }

  @Test
  void rollingMediansCrossTheBatchesOfThreads() {
    int[] values = numbers(50_000, 0, 300);
    double[] expected = new double[values.length];
    Arrays.setAll(
        expected,
        i -> {
          int[] window = Arrays.stream(values, Math.max(0, i - 20), i + 1).sorted().toArray();
          return (window[(window.length - 1) / 2] + window[window.length / 2]) / 2.0;
        });
    holds(I32.wrap(values).toF32().rolling(21).median(), expected);
  }

  @Test
  void whatHasLeftAWindowChangesNoBit() {
    for (int width : new int[] {3, 50}) {
      F64 clean = new Rng(1).normalF64(400).eval();
      for (double spike : new double[] {1e300, Double.NEGATIVE_INFINITY, NAN}) {
        F64 spoilt = clean.replace(0, 100, 101, 1, F64.constant(spike));
        for (Function<Summary<F64>, F64> statistic :
            List.<Function<Summary<F64>, F64>>of(
                Summary::sum, Summary::std, all -> all.skipNaN().std())) {
          holds(
              statistic.apply(spoilt.rolling(width)).slice(100 + width, 400),
              statistic.apply(clean.rolling(width)).slice(100 + width, 400).copyOut());
        }
      }
    }
  }

  @Test
  void topStoresNothingOfItsProducersSize() {
    int[] values = numbers(3 * 70_001, 0, 5000);
    I32 scores = I32.wrap(values).reshape(3, -1).sub(2500).abs();
    try (Engine engine = Engine.builder().memoryLimit(100_000).build()) {
      long[] found = engine.call(() -> scores.topIndex(1, 40)).copyOut();
      for (int row = 0; row < 3; row++) {
        int first = row * 70_001;
        long[] expected =
            IntStream.range(0, 70_001)
                .boxed()
                .sorted(Comparator.comparingInt(i -> -Math.abs(values[first + i] - 2500)))
                .limit(40)
                .mapToLong(i -> i)
                .toArray();
        assertArrayEquals(expected, Arrays.copyOfRange(found, 40 * row, 40 * row + 40));
      }
    }
  }

  @Test
  void groupsByValueAgreeWhetherTheyAreHashedOrSorted() {
    for (int distinct : new int[] {7, 20_000, Integer.MAX_VALUE}) {
      long[] ids =
          Arrays.stream(numbers(300_000, 0, distinct)).mapToLong(id -> (long) id << 33).toArray();
      long[] unique = Arrays.stream(ids).distinct().sorted().toArray();
      assertArrayEquals(unique, I64.wrap(ids).unique().copyOut());
      assertArrayEquals(
          Arrays.stream(ids).map(id -> Arrays.binarySearch(unique, id)).toArray(),
          Nesting.byValue(I64.wrap(ids)).keys().copyOut());
    }
  }

  @Test
  void aNewNumberOfKeysIsNotTracedAgain() {
    AtomicInteger traces = new AtomicInteger();
    Compiled<F64, F64> means =
        TVecs.compile(
            keyed -> {
              traces.incrementAndGet();
              return keyed.mean();
            });
    F64 values = F64.of(1, 2, 4, 9);
    holds(means.apply(values.applyNesting(Nesting.byValue(I32.of(5, 5, -1, -1)))), 6.5, 1.5);
    holds(means.apply(values.applyNesting(Nesting.byValue(I32.of(3, 2, 1, 3)))), 4, 2, 5);
    assertEquals(1, traces.get());
    assertEquals(0, kernels(() -> values.applyNesting(Nesting.byValue(values)).summary().median()));
  }

  @Test
  void mistakesAreNamed() {
    F64 x = F64.of(1, 2, 3, 4);
    refuses(() -> x.top(-1), "top", "negative");
    refuses(() -> x.rolling(0), "rolling", "at least 1");
    refuses(() -> x.reshape(2, 2).rolling(2), "rolling", "name the axis");
    refuses(() -> x.summary().quantile(NAN), "quantile", "from 0 to 1");
    refuses(() -> x.first(x), "first", "rank 0");
    refuses(() -> x.pack(0, Bool.of(true)), "pack", "[1]");
    refuses(() -> TVecs.stack(0, List.of(x, x.slice(0, 2))), "stack", "[2]");
    refuses(() -> TVecs.concat(0, List.<F64>of()), "concat", "empty");
    refuses(() -> F64.nested(new double[][] {{1}}).lowerBound(x), "lowerBound", "segments");
  }

  /** The expected texts are NumPy's. */
  @Test
  void previewLaysValuesOutAsNumPyDoes() {
    assertEquals(
        "[[[-1  0]\n  [ 1  2]]\n\n [[ 3  4]\n  [ 5  6]]]",
        I32.index(8).sub(1).reshape(2, 2, 2).preview());
    assertEquals("[   0    1    2 ... 1997 1998 1999]", I64.index(2000).preview());
    assertEquals("[ 1.   -2.25   nan 10.5 ]", F64.of(1, -2.25, NAN, 10.5).preview());
    assertEquals("[1.0e-05 2.5e+00]", F64.of(1e-5, 2.5).preview());
    assertEquals("[0.1        0.33333334]", F32.of(0.1f, 1f / 3).preview());
    assertEquals("[ True False]", Bool.of(true, false).preview());
    assertEquals("2.0", F32.constant(2).preview());
    assertEquals("[]", I32.of().preview());
    assertEquals(
        "[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n 24 25]",
        I32.index(26).preview());
    assertEquals("[[1 2]\n []\n [3]]", I32.nested(new int[][] {{1, 2}, {}, {3}}).preview());
  }
}
