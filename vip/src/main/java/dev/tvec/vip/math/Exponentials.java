package dev.tvec.vip.math;

import dev.tvec.ir.Accuracy;

/** {@code exp}, {@code expm1} and {@code pow}. */
final class Exponentials {
  private static final double LN_2 = 0.6931471805599453;

  /**
   * An exponential as {@code 2ⁿ (1 + excess)}, with {@code 1 + excess} between √½ and √2.
   *
   * @param exponent an integer whose low bits hold n
   */
  record Reduced(Term exponent, Pair excess) {
    /** For an argument within {@link #limit}. */
    static Reduced of(Term x) {
      return of(x, x.constant(0));
    }

    private static Reduced of(Term x, Term correction) {
      Term rounded = x.fma(1 / LN_2, x.rounder());
      Term n = rounded.sub(x.rounder());
      Term exact = n.fma(-x.part(Coefficients.LN_2, 0), x);
      Pair rest = Pair.orderedSum(exact, n.fma(-x.part(Coefficients.LN_2, 1), correction));
      Term r = rest.high();
      Pair head = Pair.orderedFma(r.mul(0.5), r, r);
      Term low = rest.low().fma(head.high(), rest.low()).add(head.low());
      Term tail = r.mul(r).mul(r).fma(r.polynomial(Coefficients.EXP_TAIL), low);
      return new Reduced(rounded.bits(), new Pair(head.high(), tail));
    }

    Pair significand() {
      return excess.plusLarger(excess.high().constant(1));
    }

    /** {@code value * 2ⁿ⁺ᵒᶠᶠˢᵉᵗ}, in two steps, since that power may be out of range. */
    Term scale(Term value, int offset) {
      Term both = exponent.add(2 * value.bias() + offset);
      Term half = both.ushr(1);
      return value.mul(half.powerOfTwo()).mul(both.sub(half).powerOfTwo());
    }

    Term round() {
      return scale(significand().round(), 0);
    }
  }

  private Exponentials() {}

  /** Beyond this magnitude, an exponential rounds to zero or infinity. */
  static double limit(Term x) {
    return (x.bias() + x.fractionBits() + 1) * LN_2;
  }

  static Term exp(Term x, Accuracy accuracy) {
    if (accuracy == Accuracy.TIGHT) {
      return Reduced.of(skipUnderflow(x).atMost(limit(x))).round();
    }
    // An infinite or huge argument needs only its exponent capped: the polynomial then overflows.
    Term bounded = skipUnderflow(x);
    Term rounded = halfExponent(bounded).bits().min(x.bitsOf(x.rounder() + 2 * x.bias())).real();
    return evaluate(bounded, rounded, accuracy);
  }

  /** {@code exp} of an argument that is known to lie within {@link #limit}. */
  static Term expInRange(Term x) {
    return evaluate(x, halfExponent(x), Accuracy.STANDARD);
  }

  /** Moves arguments that give zero to where the scale is exactly zero, since underflow is slow. */
  private static Term skipUnderflow(Term x) {
    return x.unless(x.lt(-limit(x)), -2 * x.bias() * LN_2);
  }

  private static Term halfExponent(Term x) {
    return x.fma(0.5 / LN_2, x.rounder() + x.bias());
  }

  /**
   * Computes {@code eʳ 2ᵏ 2ᵏ}. Reducing by 2 ln 2 takes two more coefficients than by ln 2, but
   * reaches subnormal and infinite results with one scale factor, which saves three instructions.
   */
  private static Term evaluate(Term x, Term rounded, Accuracy accuracy) {
    boolean fast = accuracy == Accuracy.FAST;
    Term k = rounded.sub(x.rounder() + x.bias());
    Term r = k.fma(-2 * x.part(Coefficients.LN_2, 0), x);
    if (!(fast && x.isSingle())) {
      r = k.fma(-2 * x.part(Coefficients.LN_2, 1), r);
    }
    Term scale = rounded.bits().powerOfTwo();
    Term slope = r.polynomial(fast ? Coefficients.EXP_FAST : Coefficients.EXP);
    return slope.fma(r, 1).mul(scale).mul(scale);
  }

  static Term expm1(Term x) {
    Term bounded = x.atLeast(-(x.fractionBits() + 4) * LN_2).atMost((x.bias() + 1.25) * LN_2);
    return identityNearZero(x, halfExpm1(bounded).round().mul(2));
  }

  /** {@code (eˣ - 1) / 2}: halved, so that the power of two is finite wherever the result is. */
  static Pair halfExpm1(Term x) {
    Reduced reduced = Reduced.of(x);
    Term power = reduced.exponent().add(x.bias() - 1).powerOfTwo();
    return reduced.excess().scale(power).plusLarger(Pair.sum(power, x.constant(-0.5)));
  }

  /** For functions that round to x near zero. It keeps the sign of zero, and subnormals whole. */
  static Term identityNearZero(Term x, Term elsewhere) {
    return x.abs().lt(Math.scalb(1.0, -x.fractionBits() - 2)).select(x, elsewhere);
  }

  /**
   * {@code exp} of a pair whose low part is small, and may be anything where the result is not
   * finite.
   */
  static Term exp(Pair x) {
    Term high = x.high();
    Term low = x.low().unless(high.abs().gt(limit(high)), 0);
    return Reduced.of(skipUnderflow(high).atMost(limit(high)), low).round();
  }

  static Term pow(Term x, Term y) {
    Term magnitude = exp(Logarithms.extended(x.abs()).times(y));
    Term count = y.abs();
    Term half = count.mul(0.5);
    Term fractional = ExactOperators.rintOfMagnitude(count).ne(count);
    Term odd = ExactOperators.rintOfMagnitude(half).sub(half).abs().eq(0.5);
    Term undefined = fractional.and(x.lt(0)).and(x.gt(Double.NEGATIVE_INFINITY));
    return odd.select(magnitude.flip(x.sign()), magnitude)
        .unless(undefined, Double.NaN)
        .unless(y.eq(0), 1);
  }
}
