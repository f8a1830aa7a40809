package dev.tvec.vip.math;

import dev.tvec.ir.Accuracy;
import dev.tvec.vip.math.Logarithms.Split;

/** {@code rsqrt}, {@code cbrt} and {@code hypot}. */
final class Roots {
  private static final double CBRT_2 = 1.2599210498948732;

  private Roots() {}

  static Term rsqrt(Term x, Accuracy accuracy) {
    if (accuracy != Accuracy.TIGHT) {
      return x.sqrt().reciprocal();
    }
    // Scaling keeps the square root's remainder normal.
    Term scale = x.constant(1).unless(x.lt(1), 0x1p60);
    Term scaled = x.mul(scale.mul(scale));
    Term root = scaled.sqrt();
    Term estimate = root.reciprocal();
    Term rootError = root.neg().fma(root, scaled).mul(estimate).mul(estimate);
    Term error = rootError.fma(-0.5, root.neg().fma(estimate, 1));
    return error.isNaN().select(estimate, estimate.fma(error, estimate)).mul(scale);
  }

  /** A polynomial gives half the bits, and one Newton step with an exact residual the rest. */
  static Term cbrt(Term x) {
    Split split = Split.of(x.abs());
    Term rounded = split.exponent().fma(1.0 / 3, x.rounder() + x.bias());
    Term left = rounded.sub(x.rounder() + x.bias()).fma(-3, split.exponent());
    Term cube = split.excess().add(1).mul(power(2, left));
    Term estimate = split.excess().polynomial(Coefficients.CBRT).mul(power(CBRT_2, left));
    Pair square = Pair.product(estimate, estimate);
    Term residual = square.low().fma(estimate, square.high().fma(estimate, cube.neg()));
    Term root = residual.div(square.high()).fma(-1.0 / 3, estimate);
    Term unchanged = x.add(x).eq(x);
    return unchanged.select(x, root.mul(rounded.bits().powerOfTwo()).flip(x.sign()));
  }

  /** The parabola through a base's powers -1, 0 and 1. */
  private static Term power(double base, Term exponent) {
    return exponent.fma((base + 1 / base) / 2 - 1, (base - 1 / base) / 2).fma(exponent, 1);
  }

  static Term hypot(Term x, Term y, Accuracy accuracy) {
    Term steep = y.abs().gt(x.abs());
    Term large = steep.select(y.abs(), x.abs());
    Term small = steep.select(x.abs(), y.abs());
    // Scaling keeps the squares in range. The exponents of doubles reach eight times as far.
    int reach = x.isSingle() ? 1 : 8;
    Term huge = large.gt(Math.scalb(1.0, 50 * reach));
    Term tiny = large.lt(Math.scalb(1.0, -35 * reach));
    double down = Math.scalb(1.0, -70 * reach);
    double up = Math.scalb(1.0, 98 * reach);
    Term scale = x.constant(1).unless(huge, down).unless(tiny, up);
    Term a = large.mul(scale);
    Term b = small.mul(scale);
    Term root = a.fma(a, b.mul(b)).sqrt();
    if (accuracy == Accuracy.TIGHT) {
      Pair squares = Pair.product(b, b).plusLarger(Pair.product(a, a));
      Term residual = root.neg().fma(root, squares.high()).add(squares.low());
      root = root.gt(0).select(residual.div(root).fma(0.5, root), root);
    }
    Term infinite = large.eq(Double.POSITIVE_INFINITY).or(small.eq(Double.POSITIVE_INFINITY));
    return root.mul(x.constant(1).unless(huge, 1 / down).unless(tiny, 1 / up))
        .unless(infinite, Double.POSITIVE_INFINITY);
  }
}
