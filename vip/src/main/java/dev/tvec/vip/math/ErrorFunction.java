package dev.tvec.vip.math;

import dev.tvec.ir.Accuracy;

/** {@code erf}: a polynomial near zero, and {@code 1 - exp(p(x) - x²)} further out. */
final class ErrorFunction {
  /** Where the two forms meet. */
  static final double NEAR = 0.9375;

  private ErrorFunction() {}

  /** Above this, {@code erf} rounds to 1. */
  static double flat(boolean single) {
    return single ? 4 : 6;
  }

  static Formula erf(Formula x, Accuracy accuracy) {
    Formula magnitude = x.abs().atMost(flat(x.isSingle()));
    Formula near =
        accuracy == Accuracy.TIGHT
            ? nearTightly(magnitude)
            : magnitude.fma(magnitude.mul(magnitude).polynomial(Coefficients.ERF), magnitude);
    Formula rest = magnitude.sub(NEAR).polynomial(Coefficients.ERFC);
    Formula complement =
        accuracy == Accuracy.TIGHT
            ? Exponentials.exp(Pair.product(magnitude.neg(), magnitude).plus(rest))
            : Exponentials.expInRange(magnitude.neg().fma(magnitude, rest));
    return magnitude.lt(NEAR).select(near, x.constant(1).sub(complement)).flip(x.sign());
  }

  /** The same polynomial, with the linear and cubic terms summed in pairs. */
  private static Formula nearTightly(Formula x) {
    Pair square = Pair.product(x, x);
    Pair linear = Pair.orderedFma(x, x.constant(x.part(Coefficients.ERF, 0)), x);
    Formula upper = square.high().upperTerms(Coefficients.ERF);
    return square.times(x).times(upper).plusLarger(linear).round();
  }
}
