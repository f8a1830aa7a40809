package dev.tvec.vip.math;

import dev.tvec.ir.Accuracy;
import dev.tvec.vip.math.Exponentials.Reduced;

/** {@code sinh}, {@code cosh} and {@code tanh}. */
final class Hyperbolics {
  /** Below this, {@code tanh} is a polynomial. */
  static final double TANH_NEAR = 0.9;

  /** Above this, {@code tanh} rounds to 1 in both types. */
  private static final double TANH_FLAT = 20;

  private Hyperbolics() {}

  static Formula sinh(Formula x) {
    Formula linear = x.abs().lt(Math.scalb(1.0, -x.fractionBits() / 2 - 1));
    return linear.select(x, halfSum(x.abs(), -1).flip(x.sign()));
  }

  static Formula cosh(Formula x) {
    return halfSum(x.abs(), 1);
  }

  /** {@code (eˣ + sign e⁻ˣ) / 2}, with {@code 2ⁿ} factored out so that nothing overflows early. */
  private static Formula halfSum(Formula x, int sign) {
    Reduced reduced = Reduced.of(x.atMost(Exponentials.limit(x)));
    Pair rising = reduced.significand().normalize();
    // Past this n the falling term is lost in rounding, and must not go on to become subnormal.
    Formula n = reduced.exponent().min(x.bitsOf(x.rounder() + x.fractionBits()));
    Formula weight = n.integer(x.bias()).sub(n.add(n)).powerOfTwo().mul(sign);
    Pair falling = new Pair(weight, x.constant(0)).over(rising);
    Pair sum = Pair.sum(rising.high(), falling.high()).plusSmall(rising.low().add(falling.low()));
    return reduced.scale(sum.round(), -1);
  }

  static Formula tanh(Formula x, Accuracy accuracy) {
    Formula magnitude = x.abs().atMost(TANH_FLAT);
    Formula doubled = magnitude.add(magnitude);
    if (accuracy == Accuracy.TIGHT) {
      Pair half = Exponentials.halfExpm1(doubled).normalize();
      Pair divisor = half.plus(x.constant(1));
      return Exponentials.identityNearZero(x, half.over(divisor).round().flip(x.sign()));
    }
    Formula far = Exponentials.expInRange(doubled).add(1).reciprocal().fma(-2, 1);
    Formula near = magnitude.oddPolynomial(Coefficients.TANH);
    return magnitude.lt(TANH_NEAR).select(near, far).flip(x.sign());
  }
}
