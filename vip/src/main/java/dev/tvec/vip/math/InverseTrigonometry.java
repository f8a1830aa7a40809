package dev.tvec.vip.math;

import dev.tvec.ir.Accuracy;

/** {@code asin}, {@code acos}, {@code atan} and {@code atan2}. */
final class InverseTrigonometry {
  private InverseTrigonometry() {}

  static Formula asin(Formula x) {
    Formula far = x.abs().gt(0.5);
    Formula turns = x.constant(0).unless(far, 0.5);
    return offset(turns, x.constant(1).unless(far, -2), smallArcsine(x.abs(), far)).flip(x.sign());
  }

  static Formula acos(Formula x) {
    Formula far = x.abs().gt(0.5);
    Formula turns = far.select(x.constant(0).unless(x.lt(0), 1), x.constant(0.5));
    Formula factor = x.constant(-1).unless(far, 2).flip(x.sign());
    return offset(turns, factor, smallArcsine(x.abs(), far));
  }

  /** The arcsine of x, or where x is far from zero, of {@code √((1 - x) / 2)}. */
  private static Pair smallArcsine(Formula x, Formula far) {
    Formula square = far.select(x.fma(-0.5, 0.5), x.mul(x));
    Formula root = square.sqrt();
    Formula lost = root.neg().fma(root, square).div(root.add(root));
    Formula sine = far.select(root, x);
    Formula low = far.and(square.gt(0)).select(lost, x.constant(0));
    return new Pair(sine, sine.mul(square).fma(square.polynomial(Coefficients.ASIN), low));
  }

  static Formula atan(Formula x, Accuracy accuracy) {
    Formula rise = x.abs().atMost(0x1p60);
    Formula one = x.constant(1);
    Formula steep = rise.gt(1);
    Octant octant = Octant.of(steep.select(one, rise), steep.select(rise, one), accuracy);
    Formula turns = steep.select(x.constant(0.5).sub(octant.turns), octant.turns);
    return offset(turns, one.unless(steep, -1), octant.rest).flip(x.sign());
  }

  static Formula atan2(Formula y, Formula x, Accuracy accuracy) {
    Formula steep = y.abs().gt(x.abs());
    Formula small = steep.select(x.abs(), y.abs());
    Formula large = steep.select(y.abs(), x.abs());
    // Scaling keeps the sum of the sides finite, and the remainder of their quotient normal.
    Formula scale = x.constant(0x1p60).unless(large.gt(0x1p60), 0.25);
    Formula infinite = large.eq(Double.POSITIVE_INFINITY);
    Formula besideInfinity = small.mul(0).unless(small.eq(large), 1);
    Octant octant =
        Octant.of(
            infinite.select(besideInfinity, small.mul(scale)),
            large.mul(scale).unless(infinite.or(large.eq(0)), 1),
            accuracy);
    Formula backward = x.bits().lt(0);
    Formula axis = x.constant(0).unless(backward, 1).unless(steep, 0.5);
    Formula factor = x.constant(1).unless(steep.xor(backward), -1);
    return offset(octant.turns.fma(factor, axis), factor, octant.rest).flip(y.sign());
  }

  /** An angle from 0 to π/4, as {@code turns * π + rest}. */
  private record Octant(Formula turns, Pair rest) {
    /**
     * Above a slope of ½ it measures from the diagonal, where the difference of the sides is exact.
     */
    static Octant of(Formula rise, Formula run, Accuracy accuracy) {
      Formula diagonal = rise.add(rise).gt(run);
      Formula zero = rise.constant(0);
      Formula dividend = diagonal.select(rise.sub(run), rise);
      Formula extra = diagonal.select(rise, zero);
      Formula divisor = run.add(extra);
      Formula slope = dividend.div(divisor);
      Formula square = slope.mul(slope);
      Formula tail = slope.mul(square).mul(square.polynomial(Coefficients.ATAN));
      if (accuracy == Accuracy.TIGHT) {
        Formula negated = slope.neg();
        Formula lost = Pair.orderedSum(run, extra).low();
        Formula remainder = negated.fma(lost, negated.fma(divisor, dividend));
        tail = tail.add(remainder.div(square.fma(divisor, divisor)));
      }
      return new Octant(zero.unless(diagonal, 0.25), new Pair(slope, tail));
    }
  }

  /** {@code turns * π + factor * angle}, where the factor is ±1 or ±2. */
  private static Formula offset(Formula turns, Formula factor, Pair angle) {
    Pair base = Pair.constant(turns, Coefficients.PI).times(turns);
    Pair sum = Pair.orderedFma(factor, angle.high(), base.high());
    return sum.high().add(factor.fma(angle.low(), sum.low().add(base.low())));
  }
}
