package dev.tvec.usage;

import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.lazily;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Compiled;
import dev.tvec.Engine;
import dev.tvec.F64;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Products whose inner axis is short, and a transposed matrix times a vector. */
class ProductTest {
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  record Factors(F64 left, F64 right) {}

  /** Inexact, so that another order or a second rounding shows. */
  private static double[] reals(int length, int seed) {
    return new SplittableRandom(seed).doubles(length, -2, 2).toArray();
  }

  private static double[] chain(double[] left, double[] right, int inner, boolean single) {
    int columns = right.length / inner;
    double[] product = new double[left.length / inner * columns];
    for (int i = 0; i < product.length; i++) {
      for (int k = 0; k < inner; k++) {
        double a = left[i / columns * inner + k];
        double b = right[k * columns + i % columns];
        product[i] =
            single
                ? Math.fma((float) a, (float) b, (float) product[i])
                : Math.fma(a, b, product[i]);
      }
    }
    return product;
  }

  /** The last length is the first that takes the blocked product. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9})
  void eachElementIsAChainOfFusedMultiplyAdds(int inner) {
    for (int[] shape : new int[][] {{1, 1}, {67, 3}, {5, 37}}) {
      double[] left = reals(shape[0] * inner, 1);
      double[] right = reals(inner * shape[1], 2);
      F64 a = F64.wrap(left).reshape(shape[0], inner);
      F64 b = F64.wrap(right).reshape(inner, shape[1]);
      holds(a.matmul(b), chain(left, right, inner, false));
      holds(a.toF32().matmul(b.toF32()), chain(left, right, inner, true));
    }
  }

  /** From +0, a product of -0 gives +0, while one that only rounds to -0 keeps its sign. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8})
  void zerosInfinitiesAndNansFollowTheChain(int inner) {
    double[] special = {-0.0, 0, 1, -1, Double.NaN, INFINITY, -INFINITY, -1e-200, 1e-200, 1e200};
    double[] left = new double[special.length * inner];
    double[] right = new double[left.length];
    Arrays.setAll(left, i -> special[i / inner]);
    Arrays.setAll(right, i -> special[i % special.length]);
    F64 product = F64.wrap(left).reshape(-1, inner).matmul(F64.wrap(right).reshape(inner, -1));
    holds(product, chain(left, right, inner, false));
  }

  @Test
  void emptyOperandsKeepTheirShapes() {
    F64 noRows = F64.constant(1, 0, 3).matmul(F64.constant(1, 3, 5));
    assertArrayEquals(new long[] {0, 5}, noRows.dims());
    holds(noRows.addReduce(0), 0, 0, 0, 0, 0);
    F64 noColumns = F64.constant(1, 2, 3).matmul(F64.constant(1, 3, 0));
    assertArrayEquals(new long[] {2, 0}, noColumns.dims());
    holds(noColumns);
    holds(F64.constant(1, 2, 0).matmul(F64.constant(1, 0, 2)), 0, 0, 0, 0);
  }

  @Test
  void lengthsMayBeUnknownAfterAPack() {
    double[] left = reals(21 * 4, 3);
    double[] right = reals(4 * 21, 4);
    F64 unknownRows = lazily(F64.wrap(left)).reshape(-1, 4);
    F64 unknownInner = lazily(F64.wrap(left)).reshape(21, -1);
    F64 known = F64.wrap(right).reshape(4, 21);
    double[] expected = chain(left, right, 4, false);
    holds(unknownRows.matmul(known), expected);
    holds(unknownInner.matmul(lazily(F64.wrap(right)).reshape(-1, 21)), expected);
  }

  @Test
  void oneCompiledFunctionTakesShortAndLongInnerAxes() {
    Compiled<Factors, F64> product = TVecs.compile(both -> both.left().matmul(both.right()));
    for (int inner : new int[] {3, 20, 1, 8, 3}) {
      double[] left = reals(7 * inner, 5);
      double[] right = reals(inner * 19, 6);
      holds(
          product.apply(
              new Factors(F64.wrap(left).reshape(7, inner), F64.wrap(right).reshape(inner, 19))),
          chain(left, right, inner, false));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 8})
  void aShortProductFusesWithItsNeighbours(int inner) {
    double[] left = reals(301 * inner, 7);
    double[] right = reals(inner * 40, 8);
    F64 a = F64.wrap(left).reshape(-1, inner);
    F64 layer = a.matmul(F64.wrap(right).reshape(inner, -1)).add(0.5).max(0);
    String plan = layer.explain();
    assertTrue(plan.startsWith("1 kernel\n"), plan);
    assertFalse(plan.contains("matmul"), plan);
    double[] expected =
        Arrays.stream(chain(left, right, inner, false)).map(v -> Math.max(v + 0.5, 0)).toArray();
    assertEquals(1, Expect.kernels(() -> holds(layer, expected)));
  }

  @Test
  void aLongProductIsAKernelOfItsOwn() {
    String plan = F64.constant(1, 50, 60).matmul(F64.constant(2, 60, 70)).explain();
    assertTrue(plan.contains("matmul"), plan);
  }

  /** The expected bits come from a stored transpose, whose lanes run along the other axis. */
  @ParameterizedTest
  @CsvSource({"301, 203", "2051, 67", "33, 2051", "20011, 3", "3, 20011", "31, 1000"})
  void everySpellingOfATransposedProductHasTheSameBitsAndCopiesNothing(int rows, int columns) {
    double[] cells = reals(rows * columns, 9);
    double[] weights = reals(rows, 10);
    double[] turned = new double[cells.length];
    Arrays.setAll(turned, i -> cells[i % rows * columns + i / rows]);
    double[] expected = F64.wrap(turned).reshape(columns, rows).matmul(F64.wrap(weights)).copyOut();
    for (int column = 0; column < columns; column++) {
      double sum = 0;
      for (int row = 0; row < rows; row++) {
        sum += cells[row * columns + column] * weights[row];
      }
      assertEquals(sum, expected[column], 1e-9);
    }
    List<BinaryOperator<F64>> spellings =
        List.of(
            (a, x) -> a.transpose().matmul(x),
            (a, x) -> a.transpose().mul(x).addReduce(1),
            (a, x) -> x.expand(0).mul(a.transpose()).addReduce(1),
            (a, x) -> a.mul(x.expand(1)).addReduce(0),
            (a, x) -> x.reshape(rows, 1).mul(a).transpose().addReduce(1));
    try (Engine engine = Engine.builder().threads(3).memoryLimit(4L * cells.length).build()) {
      for (BinaryOperator<F64> spelling : spellings) {
        double[] actual = new double[columns];
        F64 matrix = F64.wrap(cells).reshape(rows, columns);
        engine.run(() -> spelling.apply(matrix, F64.wrap(weights)).copyOut(actual));
        assertArrayEquals(expected, actual, "spelling " + spellings.indexOf(spelling));
      }
      assertEquals(spellings.size(), engine.stats().kernelsRun());
    }
  }
}
