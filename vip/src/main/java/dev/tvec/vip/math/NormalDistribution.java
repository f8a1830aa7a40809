package dev.tvec.vip.math;

/**
 * {@code erfc}, and the normal distribution with its inverse. They keep their relative error in the
 * tails.
 */
final class NormalDistribution {
  /** The argument of {@code erfc} that the polynomial's variable is zero at. */
  static final double PIVOT = 3.75;

  /** Where the quantile's forms meet, in {@code w = -ln(4 p (1 - p))}. */
  static final double CENTRAL = 6.25;

  static final double FAR = 25;

  /** About the middle of {@code w^(-1/4)} in each tail. */
  static final double NEAR_MIDDLE = 0.53125;

  static final double FAR_MIDDLE = 0.34375;

  private static final double HALF_ROOT_2 = 0.7071067811865476;

  private NormalDistribution() {}

  /** Above this, {@code erfc} rounds to 0. */
  static double vanishing(boolean single) {
    return single ? 10.125 : 27.25;
  }

  static Formula erfc(Formula x) {
    Formula size = x.abs().atMost(vanishing(x.isSingle()));
    Formula tail = tail(size, Pair.product(size.neg(), size), 0);
    return x.lt(0).select(x.constant(2).sub(tail), tail);
  }

  /** The exponent comes from x itself, since it would magnify the rounding of {@code x / √2}. */
  static Formula cdf(Formula x) {
    Formula size = x.abs().atMost(vanishing(x.isSingle()) / HALF_ROOT_2);
    Formula scaled =
        size.fma(
            x.part(Coefficients.HALF_ROOT_2, 0), size.mul(x.part(Coefficients.HALF_ROOT_2, 1)));
    Formula tail = tail(scaled, Pair.product(size.mul(-0.5), size), -1);
    return x.gt(0).select(x.constant(1).sub(tail), tail);
  }

  /**
   * {@code 2^shift erfc(a)}, in the form of Shepherd and Laframboise: {@code exp(-a²) (1 + p(t)) /
   * (1 + 2a)}.
   */
  private static Formula tail(Formula a, Pair exponent, int shift) {
    Formula t = Pair.sum(a, a.constant(-PIVOT)).over(Pair.sum(a, a.constant(PIVOT))).round();
    Pair ratio =
        Pair.orderedSum(a.constant(1), t.polynomial(Coefficients.ERFC_SCALED))
            .over(Pair.sum(a.add(a), a.constant(1)));
    Exponentials.Reduced power = Exponentials.Reduced.of(exponent.high(), exponent.low());
    return power.scale(power.significand().times(ratio).round(), shift);
  }

  /** Giles's variable {@code w}, with one polynomial in the centre and two in the tails. */
  static Formula quantile(Formula p) {
    Formula lower = p.gt(0.5).select(p.constant(1).sub(p), p);
    Formula quadruple = lower.mul(4);
    Pair log = Logarithms.Split.of(quadruple.neg().fma(lower, quadruple)).logPair();
    Formula w = log.round().neg();
    Formula central =
        scaled(
            lower.fma(-2, 1),
            log.high().neg().sub(CENTRAL / 2).sub(log.low()),
            Coefficients.QUANTILE);
    Formula root = w.sqrt();
    Formula z = root.sqrt().reciprocal();
    Formula tail =
        w.lt(FAR)
            .select(
                scaled(root, z.sub(NEAR_MIDDLE), Coefficients.QUANTILE_NEAR),
                scaled(root, z.sub(FAR_MIDDLE), Coefficients.QUANTILE_FAR));
    Formula size =
        w.lt(CENTRAL).select(central, tail).unless(lower.eq(0), Double.POSITIVE_INFINITY);
    return p.lt(0.5).select(size.neg(), size);
  }

  /** {@code factor * p(x)}, where the constant term does not round the others. */
  private static Formula scaled(Formula factor, Formula x, Coefficients polynomial) {
    return factor.fma(x.part(polynomial, 0), factor.mul(x).mul(x.upperTerms(polynomial)));
  }
}
