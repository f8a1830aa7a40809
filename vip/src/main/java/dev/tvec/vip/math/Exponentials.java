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
  record Reduced(Formula exponent, Pair excess) {
    /** For an argument within {@link #limit}. */
    static Reduced of(Formula x) {
      return of(x, x.constant(0));
    }

    static Reduced of(Formula x, Formula correction) {
      Formula rounded = x.fma(1 / LN_2, x.rounder());
      Formula n = rounded.sub(x.rounder());
      Formula exact = n.fma(-x.part(Coefficients.LN_2, 0), x);
      Pair rest = Pair.orderedSum(exact, n.fma(-x.part(Coefficients.LN_2, 1), correction));
      Formula r = rest.high();
      Pair head = Pair.orderedFma(r.mul(0.5), r, r);
      Formula low = rest.low().fma(head.high(), rest.low()).add(head.low());
      Formula tail = r.mul(r).mul(r).fma(r.polynomial(Coefficients.EXP_TAIL), low);
      return new Reduced(rounded.bits(), new Pair(head.high(), tail));
    }

    Pair significand() {
      return excess.plusLarger(excess.high().constant(1));
    }

    /** {@code value * 2ⁿ⁺ᵒᶠᶠˢᵉᵗ}, in two steps, since that power may be out of range. */
    Formula scale(Formula value, int offset) {
      Formula both = exponent.add(2 * value.bias() + offset);
      Formula half = both.ushr(1);
      return value.mul(half.powerOfTwo()).mul(both.sub(half).powerOfTwo());
    }

    Formula round() {
      return scale(significand().round(), 0);
    }
  }

  private Exponentials() {}

  /** Beyond this magnitude, an exponential rounds to zero or infinity. */
  static double limit(Formula x) {
    return (x.bias() + x.fractionBits() + 1) * LN_2;
  }

  static Formula exp(Formula x, Accuracy accuracy) {
    if (accuracy == Accuracy.TIGHT) {
      return Reduced.of(skipUnderflow(x).atMost(limit(x))).round();
    }
    // An infinite or huge argument needs only its exponent capped: the polynomial then overflows.
    Formula bounded = skipUnderflow(x);
    Formula rounded = halfExponent(bounded).bits().min(x.bitsOf(x.rounder() + 2 * x.bias())).real();
    return evaluate(bounded, rounded, accuracy);
  }

  /** {@code exp} of an argument that is known to lie within {@link #limit}. */
  static Formula expInRange(Formula x) {
    return evaluate(x, halfExponent(x), Accuracy.STANDARD);
  }

  /** Moves arguments that give zero to where the scale is exactly zero, since underflow is slow. */
  private static Formula skipUnderflow(Formula x) {
    return x.unless(x.lt(-limit(x)), -2 * x.bias() * LN_2);
  }

  private static Formula halfExponent(Formula x) {
    return x.fma(0.5 / LN_2, x.rounder() + x.bias());
  }

  /**
   * Computes {@code eʳ 2ᵏ 2ᵏ}. Reducing by 2 ln 2 takes two more coefficients than by ln 2, but
   * reaches subnormal and infinite results with one scale factor, which saves three instructions.
   */
  private static Formula evaluate(Formula x, Formula rounded, Accuracy accuracy) {
    boolean fast = accuracy == Accuracy.FAST;
    Formula k = rounded.sub(x.rounder() + x.bias());
    Formula r = k.fma(-2 * x.part(Coefficients.LN_2, 0), x);
    if (!(fast && x.isSingle())) {
      r = k.fma(-2 * x.part(Coefficients.LN_2, 1), r);
    }
    Formula scale = rounded.bits().powerOfTwo();
    Formula slope = r.polynomial(fast ? Coefficients.EXP_FAST : Coefficients.EXP);
    return slope.fma(r, 1).mul(scale).mul(scale);
  }

  static Formula expm1(Formula x) {
    Formula bounded = x.atLeast(-(x.fractionBits() + 4) * LN_2).atMost((x.bias() + 1.25) * LN_2);
    return identityNearZero(x, halfExpm1(bounded).round().mul(2));
  }

  /** {@code (eˣ - 1) / 2}: halved, so that the power of two is finite wherever the result is. */
  static Pair halfExpm1(Formula x) {
    Reduced reduced = Reduced.of(x);
    Formula power = reduced.exponent().add(x.bias() - 1).powerOfTwo();
    return reduced.excess().scale(power).plusLarger(Pair.sum(power, x.constant(-0.5)));
  }

  /** For functions that round to x near zero. It keeps the sign of zero, and subnormals whole. */
  static Formula identityNearZero(Formula x, Formula elsewhere) {
    return x.abs().lt(Math.scalb(1.0, -x.fractionBits() - 2)).select(x, elsewhere);
  }

  /**
   * {@code exp} of a pair whose low part is small, and may be anything where the result is not
   * finite.
   */
  static Formula exp(Pair x) {
    Formula high = x.high();
    Formula low = x.low().unless(high.abs().gt(limit(high)), 0);
    return Reduced.of(skipUnderflow(high).atMost(limit(high)), low).round();
  }

  static Formula pow(Formula x, Formula y) {
    Formula magnitude = exp(Logarithms.extended(x.abs()).times(y));
    Formula count = y.abs();
    Formula half = count.mul(0.5);
    Formula fractional = ExactOperators.rintOfMagnitude(count).ne(count);
    Formula odd = ExactOperators.rintOfMagnitude(half).sub(half).abs().eq(0.5);
    Formula undefined = fractional.and(x.lt(0)).and(x.gt(Double.NEGATIVE_INFINITY));
    return odd.select(magnitude.flip(x.sign()), magnitude)
        .unless(undefined, Double.NaN)
        .unless(y.eq(0), 1);
  }
}
