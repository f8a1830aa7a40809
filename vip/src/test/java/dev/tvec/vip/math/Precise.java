package dev.tvec.vip.math;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.TWO;
import static java.math.BigDecimal.ZERO;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.IntToLongFunction;

/** Elementary functions from their power series, to some fifty digits. */
final class Precise {
  static final MathContext DIGITS = new MathContext(70);
  static final BigDecimal PI = atan(ONE).multiply(of(4));
  static final BigDecimal LN_2 = atanh(over(ONE, of(3))).multiply(TWO);
  static final BigDecimal LN_10 = log(BigDecimal.TEN);
  private static final BigDecimal SQRT_PI = PI.sqrt(DIGITS);

  private Precise() {}

  static BigDecimal of(double x) {
    return new BigDecimal(x, DIGITS);
  }

  static BigDecimal times(BigDecimal left, BigDecimal right) {
    return left.multiply(right, DIGITS);
  }

  static BigDecimal over(BigDecimal left, BigDecimal right) {
    return left.divide(right, DIGITS);
  }

  /** The sum whose term k, from 1, is the one before times {@code step * above(k) / below(k)}. */
  private static BigDecimal series(
      BigDecimal first, BigDecimal step, IntToLongFunction above, IntToLongFunction below) {
    BigDecimal sum = first;
    BigDecimal term = first;
    BigDecimal negligible = first.abs().scaleByPowerOfTen(-DIGITS.getPrecision());
    for (int k = 1; term.abs().compareTo(negligible) > 0; k++) {
      BigDecimal scaled = times(term, step).multiply(BigDecimal.valueOf(above.applyAsLong(k)));
      term = over(scaled, BigDecimal.valueOf(below.applyAsLong(k)));
      sum = sum.add(term, DIGITS);
    }
    return sum;
  }

  static BigDecimal expm1(BigDecimal x) {
    return x.abs().compareTo(ONE) < 0
        ? series(x, x, k -> 1, k -> k + 1L)
        : exp(x).subtract(ONE, DIGITS);
  }

  static BigDecimal exp(BigDecimal x) {
    BigDecimal n = x.divide(LN_2, 0, RoundingMode.HALF_EVEN);
    BigDecimal rest = x.subtract(n.multiply(LN_2), DIGITS);
    return times(expm1(rest).add(ONE, DIGITS), TWO.pow(n.intValueExact(), DIGITS));
  }

  static BigDecimal atanh(BigDecimal x) {
    return series(x, times(x, x), k -> 2L * k - 1, k -> 2L * k + 1);
  }

  static BigDecimal log(BigDecimal x) {
    int n = (int) Math.rint(StrictMath.log(x.doubleValue()) / StrictMath.log(2));
    BigDecimal near = times(x, TWO.pow(-n, DIGITS));
    BigDecimal rest = atanh(over(near.subtract(ONE), near.add(ONE))).multiply(TWO);
    return rest.add(LN_2.multiply(of(n)), DIGITS);
  }

  static BigDecimal log1p(BigDecimal x) {
    return x.abs().doubleValue() < 0.25
        ? atanh(over(x, x.add(TWO))).multiply(TWO)
        : log(x.add(ONE));
  }

  /** For angles below 10¹⁵ or so, as is {@link #cos}. */
  static BigDecimal sin(BigDecimal x) {
    BigDecimal turn = PI.multiply(TWO);
    BigDecimal rest = x.subtract(x.divide(turn, 0, RoundingMode.HALF_EVEN).multiply(turn), DIGITS);
    return series(rest, times(rest, rest), k -> -1, k -> 2L * k * (2 * k + 1));
  }

  static BigDecimal cos(BigDecimal x) {
    return sin(x.add(over(PI, TWO), DIGITS));
  }

  static BigDecimal tanh(BigDecimal x) {
    BigDecimal grown = expm1(x.multiply(TWO));
    return over(grown, grown.add(TWO, DIGITS));
  }

  static BigDecimal atan(BigDecimal x) {
    if (x.abs().doubleValue() > 0.25) {
      return atan(over(x, times(x, x).add(ONE, DIGITS).sqrt(DIGITS).add(ONE))).multiply(TWO);
    }
    return series(x, times(x, x), k -> 1 - 2L * k, k -> 2L * k + 1);
  }

  static BigDecimal asin(BigDecimal x) {
    BigDecimal cosine = ONE.subtract(x.multiply(x), DIGITS).max(ZERO).sqrt(DIGITS);
    return atan(over(x, cosine.add(ONE))).multiply(TWO);
  }

  /** For arguments within ±7. */
  static BigDecimal erf(BigDecimal x) {
    BigDecimal sum = series(x, times(x, x), k -> 1 - 2L * k, k -> k * (2L * k + 1));
    return over(sum.multiply(TWO), SQRT_PI);
  }
}
