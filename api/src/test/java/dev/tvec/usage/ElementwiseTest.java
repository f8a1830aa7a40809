package dev.tvec.usage;

import static dev.tvec.usage.Expect.faults;
import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.holdsEach;
import static dev.tvec.usage.Expect.lazily;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Bool;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I8;
import dev.tvec.TVec;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;

class ElementwiseTest {
  private static final double[] REALS = {
    0.0, -0.0, 1, -2.5, 0.3, 7e20, Double.MIN_VALUE, Double.NEGATIVE_INFINITY, Double.NaN
  };
  private static final int[] INTEGERS = {1, -1, 7, -33, 64, Integer.MIN_VALUE, Integer.MAX_VALUE};

  private interface Java {
    double of(double a, double b);
  }

  /** All pairs of special values, by broadcasting; then a scalar on the right. */
  private static void reals(
      Java java, BiFunction<F64, F64, TVec<?>> vectors, BiFunction<F64, Double, TVec<?>> scalar) {
    int n = REALS.length;
    double[] pairs = new double[n * n];
    Arrays.setAll(pairs, i -> java.of(REALS[i / n], REALS[i % n]));
    holds(vectors.apply(F64.of(REALS).expand(1), F64.of(REALS)), pairs);
    holds(
        scalar.apply(F64.of(REALS), 0.3), Arrays.stream(REALS).map(a -> java.of(a, 0.3)).toArray());
  }

  private static void integers(
      Java java, BinaryOperator<I32> vectors, BiFunction<I32, Long, I32> scalar) {
    int n = INTEGERS.length;
    I32 all = I32.of(INTEGERS);
    holdsEach(
        vectors.apply(all.expand(1), all),
        n * n,
        i -> (int) java.of(INTEGERS[i / n], INTEGERS[i % n]));
    holdsEach(scalar.apply(all, 37L), n, i -> (int) java.of(INTEGERS[i], 37));
  }

  @Test
  void realArithmeticIsJavas() {
    reals((a, b) -> a + b, F64::add, F64::add);
    reals((a, b) -> a - b, F64::sub, F64::sub);
    reals((a, b) -> a * b, F64::mul, F64::mul);
    reals((a, b) -> a / b, F64::div, F64::div);
    reals((a, b) -> a % b, F64::rem, F64::rem);
    reals(Math::min, F64::min, F64::min);
    reals(Math::max, F64::max, F64::max);
    reals((a, b) -> b - a, (a, b) -> b.sub(a), F64::rsub);
    reals((a, b) -> b / a, (a, b) -> b.div(a), F64::rdiv);
  }

  @Test
  void comparisonsAreJavas() {
    reals((a, b) -> a < b ? 1 : 0, F64::lt, F64::lt);
    reals((a, b) -> a <= b ? 1 : 0, F64::le, F64::le);
    reals((a, b) -> a > b ? 1 : 0, F64::gt, F64::gt);
    reals((a, b) -> a >= b ? 1 : 0, F64::ge, F64::ge);
    reals((a, b) -> a == b ? 1 : 0, F64::eq, F64::eq);
    reals((a, b) -> a != b ? 1 : 0, F64::ne, F64::ne);
  }

  @Test
  @SuppressWarnings({"FloatCast", "NarrowCalculation"}) // The int arithmetic is the point.
  void integerArithmeticIsJavas() {
    integers((a, b) -> (int) a + (int) b, I32::add, I32::add);
    integers((a, b) -> (int) a - (int) b, I32::sub, I32::sub);
    integers((a, b) -> (int) a * (int) b, I32::mul, I32::mul);
    integers((a, b) -> (int) a / (int) b, I32::div, I32::div);
    integers((a, b) -> (int) a % (int) b, I32::rem, I32::rem);
    integers((a, b) -> (int) b / (int) a, (a, b) -> b.div(a), I32::rdiv);
    integers((a, b) -> (int) a & (int) b, I32::and, I32::and);
    integers((a, b) -> (int) a | (int) b, I32::or, I32::or);
    integers((a, b) -> (int) a ^ (int) b, I32::xor, I32::xor);
    integers((a, b) -> (int) a << (int) b, I32::shl, I32::shl);
    integers((a, b) -> (int) a >> (int) b, I32::shr, I32::shr);
    integers((a, b) -> (int) a >>> (int) b, I32::ushr, I32::ushr);
  }

  @Test
  void narrowIntegersKeepTheirWidth() {
    I8 bytes = I32.of(-1, 64).toI8();
    holds(bytes.ushr(9), 127, 32);
    holds(bytes.shl(1), -2, -128);
    holds(bytes.bitCount(), 8, 1);
    holds(bytes.not(), 0, -65);
    refuses(() -> bytes.add(128), "add", "128", "I8");
    refuses(() -> I32.of(1).lt(1L << 31), "lt", "2147483648", "I32");
  }

  @Test
  void exactUnaryOperators() {
    F32 x = F32.of(-2.5f, -0f, 1e-40f, Float.NaN);
    holds(x.neg().abs().floor(), 2, 0, 0, Double.NaN);
    holds(x.signum(), -1, -0.0, 1, Double.NaN);
    holds(x.ceil(), -2, -0.0, 1, Double.NaN);
    holds(x.rint(), -2, -0.0, 0, Double.NaN);
    holds(x.flushToZero(), -2.5, -0.0, 0, Double.NaN);
    holds(x.isNaN(), 0, 0, 0, 1);
    holds(x.rdiv(1).isFinite(), 1, 0, 0, 0);
  }

  @Test
  void eachMathMethodIsItsFunction() {
    double v = 0.6;
    F64 x = F64.of(v);
    Map<F64, Double> expected = new HashMap<>();
    expected.putAll(
        Map.of(
            x.sqrt(),
            Math.sqrt(v),
            x.rsqrt(),
            1 / Math.sqrt(v),
            x.cbrt(),
            Math.cbrt(v),
            x.exp(),
            Math.exp(v),
            x.expm1(),
            Math.expm1(v),
            x.log(),
            Math.log(v),
            x.log1p(),
            Math.log1p(v),
            x.log10(),
            Math.log10(v)));
    expected.putAll(
        Map.of(
            x.sin(),
            Math.sin(v),
            x.cos(),
            Math.cos(v),
            x.tan(),
            Math.tan(v),
            x.asin(),
            Math.asin(v),
            x.acos(),
            Math.acos(v),
            x.atan(),
            Math.atan(v),
            x.sinh(),
            Math.sinh(v),
            x.cosh(),
            Math.cosh(v),
            x.tanh(),
            Math.tanh(v)));
    expected.putAll(
        Map.of(
            x.erf(),
            0.6038560908479259,
            x.pow(3),
            Math.pow(v, 3),
            x.atan2(2),
            Math.atan2(v, 2),
            x.hypot(2),
            Math.hypot(v, 2)));
    expected.forEach((vector, value) -> assertEquals(value, vector.item(), 3 * Math.ulp(value)));
  }

  @Test
  void aDoubleScalarIsCastFirst() {
    assertEquals(0.1f * 3.3f, F32.of(0.1f).mul(3.3).item());
    assertTrue(F32.of(0.1f).eq(0.1).item());
  }

  @Test
  void polynomialsUseHornersRule() {
    F64 x = F64.of(0.1, 2);
    holds(x.polynomial(1, 2, 3), Math.fma(Math.fma(3, 0.1, 2), 0.1, 1), 17);
    holds(x.polynomial(5), 5, 5);
    holds(x.polynomial(), 0, 0);
  }

  @Test
  void booleansCombineAndSelect() {
    Bool a = Bool.of(false, false, true, true);
    Bool b = Bool.of(false, true, false, true);
    holds(a.and(b), 0, 0, 0, 1);
    holds(a.or(b), 0, 1, 1, 1);
    holds(a.xor(b).not(), 1, 0, 0, 1);
    holds(a.select(I32.index(4), I32.constant(-1)), -1, -1, 2, 3);
  }

  @Test
  void aToleranceTravelsAndTheTighterWins() {
    F32 x = I32.index(2000).toF32().div(100);
    float[] loose = x.withUlps(1000).exp().copyOut();
    float[] tight = x.withUlps(1).exp().copyOut();
    assertFalse(Arrays.equals(loose, tight));
    assertArrayEquals(
        loose, x.withUlps(1000).toF64().toF32().reverse().eval().reverse().max(x).exp().copyOut());
    assertArrayEquals(tight, x.withUlps(1000).max(x.withUlps(1)).exp().copyOut());
    refuses(() -> x.withUlps(0.5), "withUlps", "0.5");
    refuses(() -> x.withUlps(Double.NaN), "NaN");
  }

  @Test
  void divisionByZeroNamesItsPlace() {
    I32 x = I32.of(4, 0, 0);
    faults(ArithmeticException.class, x.rem(x), "rem", "position 1", "ElementwiseTest.java");
    faults(ArithmeticException.class, x.rdiv(8), "rdiv", "position 1");
    faults(ArithmeticException.class, x.div(0), "div");
    holds(I32.of().div(0));
    holds(x.add(1), 5, 1, 1);
  }

  @Test
  void shapesThatDoNotBroadcastAreRefused() {
    refuses(() -> I32.index(6).reshape(2, 3).mul(I32.index(2)), "mul", "[2, 3]", "[2]");
    faults(
        IllegalArgumentException.class,
        lazily(I32.index(3)).add(I32.index(4)),
        "add",
        "[3]",
        "[4]");
  }
}
