package dev.tvec.bench.accuracy;

/**
 * The special functions in pairs of doubles, from their series and continued fractions. A {@code
 * shift} is as in {@link WideMath}.
 */
final class WideSpecial {
  private static final Wide ROOT_2 = Wide.of(2).sqrt();
  private static final Wide ROOT_PI = WideMath.PI.sqrt();

  /** From here on {@code 1 - erf} would cancel, and the continued fraction is short. */
  private static final double TAIL = 2.5;

  private static final double VANISHED = 40;

  /** Stirling's series starts here. */
  private static final double LARGE = 30;

  private static final double[] STIRLING_ABOVE = {1, -1, 1, -1, 1, -691, 1, -3617};
  private static final double[] STIRLING_BELOW = {12, 360, 1260, 1680, 1188, 360_360, 156, 122_400};

  private WideSpecial() {}

  static Wide erfc(Wide x, int shift) {
    if (x.high() < 0) {
      return Wide.of(2).minus(erfc(x.negate(), 0)).scale(shift);
    }
    Wide a = x.high() > VANISHED ? Wide.of(VANISHED) : x;
    return a.high() < TAIL
        ? Wide.ONE.minus(WideMath.erf(a, 0)).scale(shift)
        : WideMath.exp(a.times(a).negate(), shift).times(scaledErfc(a));
  }

  /** {@code exp(a²) erfc(a)}. */
  private static Wide scaledErfc(Wide a) {
    if (a.high() < TAIL) {
      return WideMath.exp(a.times(a), 0).times(erfc(a, 0));
    }
    Wide fraction = a;
    for (int k = 16 + (int) (600 / (a.high() * a.high())); k > 0; k--) {
      fraction = a.plus(Wide.of(k / 2.0).over(fraction));
    }
    return Wide.ONE.over(fraction.times(ROOT_PI));
  }

  static Wide cdf(double x, int shift) {
    return erfc(Wide.of(-Math.clamp(x, -2 * VANISHED, 2 * VANISHED)).over(ROOT_2), shift - 1);
  }

  /**
   * By Newton's method: on {@code erf} in the centre, and on the logarithm of {@code erfc} in the
   * tails.
   */
  static Wide quantile(double p) {
    double tail = 2 * Math.min(p, 1 - p);
    Wide logarithm = WideMath.log(Wide.of(tail));
    Wide z = Wide.of(tail > 0.5 ? 1 - tail : Math.sqrt(-logarithm.high()));
    for (Wide step = Wide.ONE; Math.abs(step.high()) > 0x1p-45 * z.high(); z = z.plus(step)) {
      if (tail > 0.5) {
        step = Wide.of(1 - tail).minus(WideMath.erf(z, 0)).times(WideMath.exp(z.times(z), 0));
      } else {
        Wide scaled = scaledErfc(z);
        step = WideMath.log(scaled).minus(z.times(z)).minus(logarithm).times(scaled);
      }
      step = step.times(ROOT_PI).scale(-1);
    }
    return z.times(p < 0.5 ? ROOT_2.negate() : ROOT_2);
  }

  /** {@code ln |Γ|}, away from its poles. */
  static Wide logGamma(double x) {
    if (x <= -0.5) {
      Wide angle = WideMath.PI.times(Math.abs(x - Math.rint(x)));
      Wide sine = WideMath.sin(angle.high(), 0).plus(angle.low() * Math.cos(angle.high()));
      return WideMath.log(WideMath.PI.over(sine.times(-x))).minus(logGamma(-x));
    }
    Wide factors = Wide.ONE;
    Wide large = Wide.of(x).plus(1);
    for (; large.high() < LARGE; large = large.plus(1)) {
      factors = factors.times(large);
    }
    Wide sum =
        large
            .plus(-0.5)
            .times(WideMath.log(large).plus(-1))
            .plus(-0.5)
            .plus(WideMath.log(ROOT_PI.times(ROOT_2)));
    Wide power = Wide.ONE.over(large);
    Wide step = power.times(power);
    for (int k = 0; k < STIRLING_ABOVE.length; k++, power = power.times(step)) {
      sum = sum.plus(power.times(STIRLING_ABOVE[k]).over(Wide.of(STIRLING_BELOW[k])));
    }
    return sum.minus(WideMath.log(factors)).minus(WideMath.log(Wide.of(Math.abs(x))));
  }
}
