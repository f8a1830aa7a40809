package dev.tvec.usage;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Engine;
import dev.tvec.F64;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each way in which generated code gets at a product's operands gives the same chains of terms. */
class ProductLayoutTest {
  @ParameterizedTest
  @CsvSource({
    "1, 3, 37, 259, false, false, matmul F64 4 streamed",
    "1, 9, 523, 515, false, false, matmul F64 4 streamed",
    "1, 19, 43, 101, false, false, pack F64 rows",
    "1, 7, 45, 83, false, true, pack F64 columns",
    "1, 35, 41, 29, true, false, pack F64 columns",
    "2, 141, 35, 1, true, false, matmul F64 1",
    "301, 9, 11, 8, false, false, matmul F64"
  })
  void isOneChainOfFmas(
      int count,
      int rows,
      int inner,
      int columns,
      boolean turnsLeft,
      boolean turnsRight,
      String kernel) {
    SplittableRandom random = new SplittableRandom(rows);
    double[] left = random.doubles((long) count * rows * inner, -1, 1).toArray();
    double[] right = random.doubles((long) count * inner * columns, -1, 1).toArray();
    double[] expected = new double[count * rows * columns];
    for (int i = 0; i < expected.length; i++) {
      int row = i / columns;
      for (int k = 0; k < inner; k++) {
        expected[i] =
            Math.fma(
                left[row * inner + k],
                right[(row / rows * inner + k) * columns + i % columns],
                expected[i]);
      }
    }
    try (Engine engine = Engine.builder().backend("vector").threads(2).build()) {
      engine.run(
          () ->
              assertArrayEquals(
                  expected,
                  laidOut(F64.of(left).reshape(count, rows, inner), turnsLeft)
                      .matmul(laidOut(F64.of(right).reshape(count, inner, columns), turnsRight))
                      .copyOut()));
      assertTrue(
          engine.profile().toString().contains(kernel),
          () -> "no " + kernel + " in " + engine.profile());
    }
  }

  private static F64 laidOut(F64 matrices, boolean byColumns) {
    return byColumns ? matrices.transpose(0, 2, 1).eval().transpose(0, 2, 1) : matrices;
  }
}
