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
    int n =
        (int)
            Math.rint(
                StrictMath.log(Math.max(x.doubleValue(), Double.MIN_VALUE)) / StrictMath.log(2));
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

  /**
   * {@code exp(x²) erfc(x)}, for x that is not negative. From 4 on, by Laplace's continued
   * fraction.
   */
  static BigDecimal scaledErfc(BigDecimal x) {
    double size = x.doubleValue();
    if (size < 4) {
      return times(exp(times(x, x)), ONE.subtract(erf(x)));
    }
    BigDecimal fraction = x;
    for (int k = 20 + (int) (1600 / (size * size)); k > 0; k--) {
      fraction = x.add(over(of(k / 2.0), fraction), DIGITS);
    }
    return over(ONE, times(fraction, SQRT_PI));
  }

  static BigDecimal erfc(BigDecimal x) {
    return x.signum() < 0
        ? TWO.subtract(erfc(x.negate()))
        : times(scaledErfc(x), exp(times(x, x).negate()));
  }

  /**
   * The z whose {@code erfc} has this logarithm, by Newton's method, which falls to it from the
   * first step on.
   */
  static BigDecimal inverseErfc(BigDecimal logarithm) {
    BigDecimal z = of(Math.sqrt(-logarithm.doubleValue()));
    for (BigDecimal step = ONE;
        step.abs().doubleValue() > 1e-16 * z.doubleValue();
        z = z.add(step, DIGITS)) {
      BigDecimal scaled = scaledErfc(z);
      step =
          over(
              times(log(scaled).subtract(times(z, z)).subtract(logarithm), times(scaled, SQRT_PI)),
              TWO);
    }
    return z;
  }

  /** {@code ln |Γ|}, by Stirling's series from 200 on, to some thirty digits. */
  static BigDecimal logGamma(BigDecimal x) {
    if (x.signum() < 0) {
      BigDecimal sine = sin(times(PI, x.subtract(x.setScale(0, RoundingMode.HALF_EVEN))));
      return log(over(PI, times(x, sine).abs())).subtract(logGamma(x.negate()));
    }
    BigDecimal factors = ONE;
    BigDecimal large = x;
    for (; large.doubleValue() < 200; large = large.add(ONE)) {
      factors = times(factors, over(large, of(64)));
    }
    BigDecimal sum =
        times(large.subtract(of(0.5)), log(large))
            .subtract(large)
            .add(over(log(PI.multiply(TWO)), TWO));
    double[] above = {1, -1, 1, -1, 1, -691};
    double[] below = {12, 360, 1260, 1680, 1188, 360_360};
    for (int k = 0; k < above.length; k++) {
      sum = sum.add(over(of(above[k]), times(of(below[k]), large.pow(2 * k + 1, DIGITS))), DIGITS);
    }
    return sum.subtract(log(factors))
        .subtract(times(large.subtract(x), LN_2.multiply(of(6))), DIGITS);
  }
}
