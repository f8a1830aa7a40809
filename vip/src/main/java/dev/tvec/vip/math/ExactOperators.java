package dev.tvec.vip.math;

/** Operators that give Java's bits, and for which VIP has no instruction. */
final class ExactOperators {
  private ExactOperators() {}

  static Formula signum(Formula x) {
    return x.value().type().isReal() ? x.unless(x.gt(0), 1).unless(x.lt(0), -1) : x.min(1).max(-1);
  }

  static Formula rint(Formula x) {
    return rintOfMagnitude(x.abs()).flip(x.sign());
  }

  static Formula rintOfMagnitude(Formula magnitude) {
    double whole = Math.scalb(1.0, magnitude.fractionBits());
    return magnitude.lt(whole).select(magnitude.add(whole).sub(whole), magnitude);
  }

  static Formula floor(Formula x) {
    Formula nearest = rint(x);
    return nearest.gt(x).select(nearest.sub(1), nearest);
  }

  static Formula flushToZero(Formula x) {
    return x.abs().lt(Math.scalb(1.0, 1 - x.bias())).select(x.sign().real(), x);
  }

  static Formula rank(Formula x) {
    Formula bits = x.bits();
    int last = x.isSingle() ? Integer.SIZE - 1 : Long.SIZE - 1;
    return x.isNaN().select(bits.integer(-1L << last), bits.xor(bits.shr(last).ushr(1)));
  }

  /** The nearest whole quotient is right or one too many, and either way the rest is exact. */
  static Formula remainder(Formula x, Formula y) {
    Formula dividend = x.abs();
    Formula divisor = y.abs();
    Formula quotient = dividend.div(divisor);
    Formula negatedWhole = x.constant(x.rounder()).sub(quotient.add(x.rounder()));
    Formula rest = negatedWhole.fma(divisor, dividend);
    rest = rest.lt(0).select(rest.add(divisor), rest);
    rest = dividend.lt(divisor).select(dividend, rest);
    Formula huge = quotient.gt(Math.scalb(1.0, x.fractionBits() - 1)).and(divisor.gt(0));
    return rest.flip(x.sign()).patch(huge, ScalarRoutine.REMAINDER, x, y);
  }
}
