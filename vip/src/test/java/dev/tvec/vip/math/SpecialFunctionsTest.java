package dev.tvec.vip.math;

import static dev.tvec.vip.math.Precise.of;
import static dev.tvec.vip.math.Precise.over;
import static dev.tvec.vip.math.Precise.times;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Operator;
import dev.tvec.spi.LaneType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SpecialFunctionsTest {
  private static final BigDecimal ROOT_2 = BigDecimal.TWO.sqrt(Precise.DIGITS);

  private static BigDecimal truth(Operator function, double x) {
    return switch (function.label()) {
      case "erfc" -> Precise.erfc(of(x));
      case "normal_cdf" -> over(Precise.erfc(over(of(-x), ROOT_2)), BigDecimal.TWO);
      case "normal_quantile" ->
          times(
              Precise.inverseErfc(Precise.log(of(2 * Math.min(x, 1 - x)))),
              x < 0.5 ? ROOT_2.negate() : ROOT_2);
      default -> Precise.logGamma(of(x));
    };
  }

  private static double argument(Operator function, boolean single, SplittableRandom random) {
    double unit = random.nextDouble();
    if (function == Operator.NORMAL_QUANTILE) {
      return random.nextBoolean()
          ? unit
          : Math.scalb(
              1 + unit, -2 - random.nextInt(random.nextBoolean() ? 20 : single ? 148 : 1072));
    }
    double reach =
        function == Operator.LOG_GAMMA
            ? Math.scalb(1.0, random.nextInt(-40, 22))
            : single ? 14 : 38;
    return (2 * unit - 1) * (random.nextBoolean() ? reach : 8) + 0.001;
  }

  @ParameterizedTest
  @EnumSource(names = {"ERFC", "NORMAL_CDF", "NORMAL_QUANTILE", "LOG_GAMMA"})
  void staysWithinFourUlps(Operator function) {
    SplittableRandom random = new SplittableRandom(1);
    for (LaneType type : List.of(LaneType.F32, LaneType.F64)) {
      double[] x =
          DoubleStream.generate(
                  () ->
                      ArgumentPairs.narrow(type, argument(function, type == LaneType.F32, random)))
              .filter(each -> each != Math.rint(each))
              .limit(150)
              .toArray();
      double[] results = new Expansion(function, type, Accuracy.STANDARD).apply(x, x);
      for (int i = 0; i < x.length; i++) {
        BigDecimal truth = truth(function, x[i]);
        double size =
            Math.max(Math.abs(truth.doubleValue()), function == Operator.LOG_GAMMA ? 1 : 0);
        double ulps =
            over(
                    of(results[i]).subtract(truth),
                    of(type == LaneType.F32 ? Math.ulp((float) size) : Math.ulp(size)))
                .doubleValue();
        assertEquals(0, ulps, 4, type + " at " + x[i]);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ERFC, 0 Infinity -Infinity NaN 1e30, 1 0 2 NaN 0",
    "NORMAL_CDF, 0 Infinity -Infinity NaN, 0.5 1 0 NaN",
    "NORMAL_QUANTILE, 0 -0.0 1 0.5 -0.1 1.1 NaN Infinity -Infinity, -Infinity -Infinity Infinity 0 NaN NaN NaN NaN NaN",
    "LOG_GAMMA, 1 2 0 -0.0 -3 -1e30 Infinity -Infinity NaN 3e305, 0 0 Infinity Infinity Infinity Infinity Infinity Infinity NaN Infinity"
  })
  void hasItsSpecialValues(Operator function, String arguments, String values) {
    Function<String, double[]> parse =
        text -> Arrays.stream(text.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
    for (LaneType type : List.of(LaneType.F32, LaneType.F64)) {
      assertArrayEquals(
          parse.apply(values),
          new Expansion(function, type, Accuracy.STANDARD)
              .apply(parse.apply(arguments), parse.apply(arguments)));
    }
  }
}
