package dev.tvec.bench.accuracy;

import java.math.BigInteger;
import java.util.function.IntToDoubleFunction;

/**
 * Elementary functions from their power series, good to some 80 bits. They share no code and no
 * constant with the library. A {@code shift} multiplies the result by that power of two, which
 * keeps both of its parts in range.
 */
final class WideMath {
  private static final Wide LN_2 = doubleAtanh(Wide.ONE.over(Wide.of(3)));
  private static final Wide LN_10 = log(Wide.of(10));

  /** The bits after the point in fixed-point numbers: enough to reduce the greatest angle. */
  private static final int POINT = 1280;

  /** By Machin's formula. */
  private static final BigInteger FIXED_PI =
      arccotangent(5).shiftLeft(4).subtract(arccotangent(239).shiftLeft(2));

  private static final BigInteger FIXED_TWO_OVER_PI =
      BigInteger.TWO.shiftLeft(2 * POINT).divide(FIXED_PI);
  static final Wide PI = fromFixed(FIXED_PI, POINT);

  private WideMath() {}

  /** The sum whose term k, from 1, is the one before times {@code step * above(k) / below(k)}. */
  private static Wide series(
      Wide first, Wide step, IntToDoubleFunction above, IntToDoubleFunction below) {
    Wide sum = first;
    Wide term = first;
    for (int k = 1; Math.abs(term.high()) > Math.abs(sum.high()) * 0x1p-90; k++) {
      term = term.times(step.times(above.applyAsDouble(k)).over(Wide.of(below.applyAsDouble(k))));
      sum = sum.plus(term);
    }
    return sum;
  }

  static Wide exp(Wide x, int shift) {
    double n = Math.rint(x.high() / LN_2.high());
    return series(Wide.ONE, x.minus(LN_2.times(n)), _ -> 1, k -> k).scale((int) n + shift);
  }

  static Wide expm1(double x, int shift) {
    return Math.abs(x) < 1
        ? series(Wide.of(x).scale(shift), Wide.of(x), _ -> 1, k -> k + 1)
        : exp(Wide.of(Math.max(x, -200)), shift).minus(Wide.ONE.scale(shift));
  }

  static Wide sinh(double x, int shift) {
    return expm1(x, shift - 1).minus(expm1(-x, shift - 1));
  }

  static Wide cosh(double x, int shift) {
    return exp(Wide.of(x), shift - 1).plus(exp(Wide.of(-x), shift - 1));
  }

  static Wide tanh(double x, int shift) {
    Wide grown = expm1(2 * Math.clamp(x, -50, 50), shift);
    return grown.over(grown.scale(-shift).plus(2));
  }

  private static Wide doubleAtanh(Wide x) {
    return series(x.scale(1), x.times(x), k -> 2 * k - 1, k -> 2 * k + 1);
  }

  static Wide log(Wide x) {
    int n = (int) Math.rint(Math.log(x.high()) / LN_2.high());
    Wide near = x.scale(-n);
    return doubleAtanh(near.plus(-1).over(near.plus(1))).plus(LN_2.times(n));
  }

  static Wide log10(double x) {
    return log(Wide.of(x)).over(LN_10);
  }

  static Wide log1p(double x, int shift) {
    return Math.abs(x) < 0.01
        ? series(Wide.of(x).scale(shift), Wide.of(-x), k -> k, k -> k + 1)
        : log(Wide.ONE.plus(x)).scale(shift);
  }

  /** The magnitude of x to the power of y. */
  static Wide power(double x, Wide y, int shift) {
    return exp(log(Wide.of(Math.abs(x))).times(y), shift);
  }

  static Wide hypot(double x, double y, int shift) {
    Wide a = Wide.of(x).scale(shift);
    Wide b = Wide.of(y).scale(shift);
    return a.times(a).plus(b.times(b)).sqrt();
  }

  /** The sine of x plus some quarter turns. */
  static Wide sin(double x, int quarters) {
    Wide rest = Wide.of(x);
    int count = quarters;
    if (Math.abs(x) > 1) {
      int exponent = Math.getExponent(x) - (Double.PRECISION - 1);
      int point = POINT - exponent;
      BigInteger fixed =
          FIXED_TWO_OVER_PI.multiply(BigInteger.valueOf((long) Math.scalb(x, -exponent)));
      BigInteger whole = fixed.shiftRight(point - 1).add(BigInteger.ONE).shiftRight(1);
      rest = fromFixed(fixed.subtract(whole.shiftLeft(point)), point + 1).times(PI);
      count += whole.intValue();
    }
    int odd = count & 1;
    Wide value =
        series(
            odd == 0 ? rest : Wide.ONE,
            rest.times(rest),
            _ -> -1,
            k -> (2.0 * k - odd) * (2 * k + 1 - odd));
    return (count & 2) == 0 ? value : value.negate();
  }

  /** One Newton step from the angle as a double. */
  static Wide atan2(Wide y, Wide x, int shift) {
    double rough = Math.atan2(y.high(), x.high());
    int common = -Math.getExponent(Math.max(Math.abs(x.high()), Math.abs(y.high())));
    Wide run = x.scale(common);
    if (Math.abs(rough) < 0x1p-60) {
      return y.scale(common + shift).over(run);
    }
    Wide rise = y.scale(common);
    Wide sine = sin(rough, 0);
    Wide cosine = sin(rough, 1);
    Wide step =
        rise.times(cosine).minus(run.times(sine)).over(run.times(cosine).plus(rise.times(sine)));
    return step.plus(rough).scale(shift);
  }

  /** {@code √(1 - x²)}. */
  static Wide otherLeg(double x) {
    return Wide.ONE.plus(x).times(Wide.ONE.plus(-x)).sqrt();
  }

  /** From the series whose terms are all positive. */
  static Wide erf(Wide x, int shift) {
    Wide bounded = Math.abs(x.high()) > 7 ? Wide.of(Math.copySign(7, x.high())) : x;
    Wide square = bounded.times(bounded);
    Wide sum = series(bounded.scale(shift + 1), square, _ -> 2, k -> 2 * k + 1);
    return sum.times(exp(square.negate(), 0)).over(PI.sqrt());
  }

  private static BigInteger arccotangent(int n) {
    BigInteger sum = BigInteger.ZERO;
    BigInteger power = BigInteger.ONE.shiftLeft(POINT).divide(BigInteger.valueOf(n));
    for (int k = 1; power.signum() != 0; k += 2) {
      sum = sum.add(power.divide(BigInteger.valueOf(k)));
      power = power.divide(BigInteger.valueOf((long) -n * n));
    }
    return sum;
  }

  private static Wide fromFixed(BigInteger fixed, int point) {
    int half = Double.PRECISION - 1;
    int dropped = fixed.bitLength() - 2 * half;
    BigInteger top = fixed.shiftRight(dropped);
    double high = Math.scalb(top.shiftRight(half).doubleValue(), half);
    return Wide.of(high)
        .plus((double) (top.longValue() & ((1L << half) - 1)))
        .scale(dropped - point);
  }
}
