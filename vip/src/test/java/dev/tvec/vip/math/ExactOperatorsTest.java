package dev.tvec.vip.math;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Operator;
import dev.tvec.spi.LaneType;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExactOperatorsTest {
  @ParameterizedTest
  @EnumSource(names = {"F32", "F64"})
  void realOperatorsGiveJavasBits(LaneType type) {
    double normal = type == LaneType.F32 ? Float.MIN_NORMAL : Double.MIN_NORMAL;
    check(type, Operator.REM, (x, y) -> x % y);
    check(type, Operator.SIGNUM, (x, y) -> Math.signum(x));
    check(type, Operator.FLOOR, (x, y) -> Math.floor(x));
    check(type, Operator.CEIL, (x, y) -> Math.ceil(x));
    check(type, Operator.RINT, (x, y) -> Math.rint(x));
    check(type, Operator.IS_NAN, (x, y) -> Double.isNaN(x) ? 1 : 0);
    check(type, Operator.IS_FINITE, (x, y) -> Double.isFinite(x) ? 1 : 0);
    check(type, Operator.FLUSH_TO_ZERO, (x, y) -> Math.abs(x) < normal ? Math.copySign(0, x) : x);
    check(type, Operator.SUB, (x, y) -> x - y);
    check(type, Operator.LE, (x, y) -> x <= y ? 1 : 0);
  }

  @ParameterizedTest
  @EnumSource(names = {"I8", "I16", "I32", "I64"})
  void integerOperatorsGiveJavasValues(LaneType type) {
    double[] x = {-128, -7, -1, 0, 1, 7, 127};
    double[] y = {3, 3, 3, 3, -3, -3, -3};
    assertArrayEquals(
        new double[] {-1, -1, -1, 0, 1, 1, 1},
        new Expansion(Operator.SIGNUM, type, Accuracy.STANDARD).apply(x, y));
    assertArrayEquals(
        new double[] {-2, -1, -1, 0, 1, 1, 1},
        new Expansion(Operator.REM, type, Accuracy.STANDARD).apply(x, y));
  }

  private static void check(LaneType type, Operator operator, DoubleBinaryOperator java) {
    for (ArgumentPairs samples :
        List.of(ArgumentPairs.special(type), ArgumentPairs.random(type, 20_000))) {
      double[] results =
          new Expansion(operator, type, Accuracy.STANDARD).apply(samples.x, samples.y);
      for (int i = 0; i < results.length; i++) {
        double x = samples.x[i];
        double y = samples.y[i];
        assertEquals(
            ArgumentPairs.narrow(type, java.applyAsDouble(x, y)),
            results[i],
            () -> operator + " of " + x + ", " + y);
      }
    }
  }
}
