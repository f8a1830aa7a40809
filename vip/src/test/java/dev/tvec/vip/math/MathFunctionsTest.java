package dev.tvec.vip.math;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Operator;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MathFunctionsTest {
  private static final List<LaneType> REALS = List.of(LaneType.F32, LaneType.F64);

  static Stream<Operator> functions() {
    return Arrays.stream(Operator.values()).filter(each -> each.has(Operator.Trait.APPROXIMATES));
  }

  @ParameterizedTest
  @MethodSource("functions")
  void keepsItsToleranceAgainstStrictMath(Operator function) {
    Truth truth = Truth.about(function);
    for (LaneType type : REALS) {
      // Beside a double, the reference's own error counts.
      double slack = type == LaneType.F32 ? 0 : function == Operator.ERF ? 40 : 2;
      for (ArgumentPairs samples :
          List.of(ArgumentPairs.special(type), ArgumentPairs.random(type, 20_000))) {
        for (Accuracy accuracy : Accuracy.values()) {
          Expansion expansion = new Expansion(function, type, accuracy);
          double[] results = expansion.apply(samples.x, samples.y);
          for (int i = 0; i < results.length; i++) {
            double expected = truth.strict().applyAsDouble(samples.x[i], samples.y[i]);
            double rounded = ArgumentPairs.narrow(type, expected);
            boolean right =
                expected == 0 || !Double.isFinite(rounded)
                    ? Double.compare(rounded, results[i]) == 0
                    : Math.abs(results[i] - expected)
                        <= (tolerance(accuracy) + slack) * ulp(type, expected);
            if (!right) {
              fail(describe(expansion, samples, i, results[i], expected));
            }
          }
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("functions")
  void keepsItsToleranceAgainstHigherPrecision(Operator function) {
    Truth truth = Truth.about(function);
    ArgumentPairs samples = ArgumentPairs.random(LaneType.F64, 150);
    List<Expansion> levels =
        Arrays.stream(Accuracy.values())
            .map(level -> new Expansion(function, LaneType.F64, level))
            .toList();
    List<double[]> results =
        levels.stream().map(level -> level.apply(samples.x, samples.y)).toList();
    for (int i = 0; i < samples.x.length; i++) {
      double rough = truth.strict().applyAsDouble(samples.x[i], samples.y[i]);
      if (!isOrdinary(rough) || !isOrdinary(samples.x[i]) || !isOrdinary(samples.y[i])) {
        continue;
      }
      BigDecimal expected =
          truth.precise().apply(Precise.of(samples.x[i]), Precise.of(samples.y[i]));
      for (int level = 0; level < levels.size(); level++) {
        double result = results.get(level)[i];
        double error =
            Precise.over(Precise.of(result).subtract(expected), Precise.of(Math.ulp(rough)))
                .doubleValue();
        if (Math.abs(error) > tolerance(levels.get(level).accuracy())) {
          fail(describe(levels.get(level), samples, i, result, expected.doubleValue()));
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("functions")
  void isSmallAndSharesItsCompiledCode(Operator function) {
    for (LaneType type : REALS) {
      for (Accuracy accuracy : Accuracy.values()) {
        Expansion expansion = new Expansion(function, type, accuracy);
        Kernel kernel = expansion.kernel();
        assertEquals(kernel, expansion.kernel());
        assertTrue(loopOf(kernel).size() <= 150, expansion + " has " + loopOf(kernel).size());
      }
    }
  }

  /** At zeros and infinities, Java names the very value. */
  @ParameterizedTest
  @MethodSource("functions")
  void specialArgumentsGiveJavasBits(Operator function) {
    Truth truth = Truth.about(function);
    for (LaneType type : REALS) {
      ArgumentPairs samples = ArgumentPairs.special(type);
      for (Accuracy accuracy : Accuracy.values()) {
        Expansion expansion = new Expansion(function, type, accuracy);
        double[] results = expansion.apply(samples.x, samples.y);
        for (int i = 0; i < results.length; i++) {
          double expected =
              ArgumentPairs.narrow(type, truth.strict().applyAsDouble(samples.x[i], samples.y[i]));
          boolean special =
              !isOrdinary(samples.x[i]) || (function.arity() == 2 && !isOrdinary(samples.y[i]));
          if ((special || (function == Operator.POW && samples.y[i] == 1))
              && Double.compare(expected, results[i]) != 0) {
            fail(describe(expansion, samples, i, results[i], expected));
          }
        }
      }
    }
  }

  @Test
  void sineAndCosineStayWithinOne() {
    SplittableRandom random = new SplittableRandom(1);
    for (LaneType type : REALS) {
      int bits = type == LaneType.F32 ? 10 : 24;
      double[] peaks =
          IntStream.range(0, 100_000)
              .mapToDouble(
                  i -> i % 1000 * (Math.PI / 2) + Math.scalb(random.nextDouble(-1, 1), -bits))
              .toArray();
      for (Accuracy accuracy : Accuracy.values()) {
        for (Operator function : List.of(Operator.SIN, Operator.COS)) {
          Expansion expansion = new Expansion(function, type, accuracy);
          double greatest =
              Arrays.stream(expansion.apply(peaks, peaks)).map(Math::abs).max().orElseThrow();
          assertTrue(greatest <= 1, expansion + " reaches " + greatest);
        }
      }
      double[] right = {Math.PI / 2, -Math.PI / 2};
      assertArrayEquals(
          new double[] {1, -1},
          new Expansion(Operator.SIN, type, Accuracy.STANDARD).apply(right, right));
    }
  }

  @Test
  void onlyHugeAnglesLeaveVectorCode() {
    List<Operator> angular = List.of(Operator.SIN, Operator.COS, Operator.TAN);
    for (Operator function : functions().filter(each -> !angular.contains(each)).toList()) {
      Kernel kernel = new Expansion(function, LaneType.F32, Accuracy.STANDARD).kernel();
      assertFalse(
          loopOf(kernel).stream().anyMatch(Instruction.Patch.class::isInstance), function.label());
    }
  }

  @Test
  void wholePowersAreExact() {
    for (LaneType type : REALS) {
      Expansion pow = new Expansion(Operator.POW, type, Accuracy.STANDARD);
      for (int base = -40; base <= 40; base++) {
        int fixed = base;
        double limit = type == LaneType.F32 ? 0x1p24 : 0x1p53;
        double[] powers =
            IntStream.range(0, 54)
                .mapToDouble(n -> BigDecimal.valueOf(fixed).pow(n).doubleValue())
                .takeWhile(power -> Math.abs(power) < limit)
                .toArray();
        double[] bases = new double[powers.length];
        Arrays.fill(bases, base);
        assertArrayEquals(powers, pow.apply(bases, counting(powers.length)));
      }
    }
  }

  @Test
  void log10OfAPowerOfTenIsWhole() {
    for (LaneType type : REALS) {
      double[] exponents = counting(type == LaneType.F32 ? 11 : 23);
      double[] powers = Arrays.stream(exponents).map(n -> StrictMath.pow(10, n)).toArray();
      assertArrayEquals(
          exponents, new Expansion(Operator.LOG10, type, Accuracy.STANDARD).apply(powers, powers));
    }
  }

  @Test
  void coefficientsAreWhatTheProgramDerives() {
    assertEquals(Coefficients.values().length, DeriveCoefficients.ENTRIES.size());
    for (DeriveCoefficients.Entry entry : DeriveCoefficients.ENTRIES) {
      for (boolean single : new boolean[] {true, false}) {
        assertEquals(
            entry.recipe().apply(single).numbers(),
            Arrays.stream(Coefficients.valueOf(entry.name()).of(single)).boxed().toList(),
            entry.name());
      }
    }
  }

  private static double[] counting(int count) {
    return IntStream.range(0, count).asDoubleStream().toArray();
  }

  private static List<Instruction> loopOf(Kernel kernel) {
    return ((Instruction.Lanes) kernel.body().getLast()).body();
  }

  private static boolean isOrdinary(double value) {
    return value != 0 && Double.isFinite(value);
  }

  private static double ulp(LaneType type, double value) {
    return type == LaneType.F32 ? Math.ulp((float) value) : Math.ulp(value);
  }

  private static double tolerance(Accuracy accuracy) {
    return switch (accuracy) {
      case TIGHT -> 1;
      case STANDARD -> 2;
      case FAST -> Accuracy.FAST_ULPS;
    };
  }

  private static String describe(
      Expansion expansion, ArgumentPairs samples, int i, double result, double expected) {
    return "%s of %s, %s gave %s, not %s"
        .formatted(expansion, samples.x[i], samples.y[i], result, expected);
  }
}
