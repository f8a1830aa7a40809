package dev.tvec.vip.math;

import dev.tvec.ir.Accuracy;
import dev.tvec.vip.math.Logarithms.Split;

/** {@code rsqrt}, {@code cbrt} and {@code hypot}. */
final class Roots {
  private static final double CBRT_2 = 1.2599210498948732;

  private Roots() {}

  static Formula rsqrt(Formula x, Accuracy accuracy) {
    if (accuracy != Accuracy.TIGHT) {
      return x.sqrt().reciprocal();
    }
    // Scaling keeps the square root's remainder normal.
    Formula scale = x.constant(1).unless(x.lt(1), 0x1p60);
    Formula scaled = x.mul(scale.mul(scale));
    Formula root = scaled.sqrt();
    Formula estimate = root.reciprocal();
    Formula rootError = root.neg().fma(root, scaled).mul(estimate).mul(estimate);
    Formula error = rootError.fma(-0.5, root.neg().fma(estimate, 1));
    return error.isNaN().select(estimate, estimate.fma(error, estimate)).mul(scale);
  }

  /** A polynomial gives half the bits, and one Newton step with an exact residual the rest. */
  static Formula cbrt(Formula x) {
    Split split = Split.of(x.abs());
    Formula rounded = split.exponent().fma(1.0 / 3, x.rounder() + x.bias());
    Formula left = rounded.sub(x.rounder() + x.bias()).fma(-3, split.exponent());
    Formula cube = split.excess().add(1).mul(power(2, left));
    Formula estimate = split.excess().polynomial(Coefficients.CBRT).mul(power(CBRT_2, left));
    Pair square = Pair.product(estimate, estimate);
    Formula residual = square.low().fma(estimate, square.high().fma(estimate, cube.neg()));
    Formula root = residual.div(square.high()).fma(-1.0 / 3, estimate);
    Formula unchanged = x.add(x).eq(x);
    return unchanged.select(x, root.mul(rounded.bits().powerOfTwo()).flip(x.sign()));
  }

  /** The parabola through a base's powers -1, 0 and 1. */
  private static Formula power(double base, Formula exponent) {
    return exponent.fma((base + 1 / base) / 2 - 1, (base - 1 / base) / 2).fma(exponent, 1);
  }

  static Formula hypot(Formula x, Formula y, Accuracy accuracy) {
    Formula steep = y.abs().gt(x.abs());
    Formula large = steep.select(y.abs(), x.abs());
    Formula small = steep.select(x.abs(), y.abs());
    // Scaling keeps the squares in range. The exponents of doubles reach eight times as far.
    int reach = x.isSingle() ? 1 : 8;
    Formula huge = large.gt(Math.scalb(1.0, 50 * reach));
    Formula tiny = large.lt(Math.scalb(1.0, -35 * reach));
    double down = Math.scalb(1.0, -70 * reach);
    double up = Math.scalb(1.0, 98 * reach);
    Formula scale = x.constant(1).unless(huge, down).unless(tiny, up);
    Formula a = large.mul(scale);
    Formula b = small.mul(scale);
    Formula root = a.fma(a, b.mul(b)).sqrt();
    if (accuracy == Accuracy.TIGHT) {
      Pair squares = Pair.product(b, b).plusLarger(Pair.product(a, a));
      Formula residual = root.neg().fma(root, squares.high()).add(squares.low());
      root = root.gt(0).select(residual.div(root).fma(0.5, root), root);
    }
    Formula infinite = large.eq(Double.POSITIVE_INFINITY).or(small.eq(Double.POSITIVE_INFINITY));
    return root.mul(x.constant(1).unless(huge, 1 / down).unless(tiny, 1 / up))
        .unless(infinite, Double.POSITIVE_INFINITY);
  }
}
