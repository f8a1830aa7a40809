package dev.tvec.vip.math;

/** A real held as an unevaluated sum, for steps that need more precision than one lane has. */
record Pair(Formula high, Formula low) {
  /** The exact sum, where {@code larger} is zero or has at least the exponent of the other. */
  static Pair orderedSum(Formula larger, Formula smaller) {
    Formula high = larger.add(smaller);
    return new Pair(high, larger.sub(high).add(smaller));
  }

  /** The exact sum of any two reals (Knuth's two-sum). */
  static Pair sum(Formula left, Formula right) {
    Formula high = left.add(right);
    Formula fromRight = high.sub(left);
    return new Pair(high, left.sub(high.sub(fromRight)).add(right.sub(fromRight)));
  }

  /** The exact product. */
  static Pair product(Formula left, Formula right) {
    Formula high = left.mul(right);
    return new Pair(high, left.fma(right, high.neg()));
  }

  /** {@code left * right + larger}, where {@code larger} is zero or outweighs the product. */
  static Pair orderedFma(Formula left, Formula right, Formula larger) {
    Formula high = left.fma(right, larger);
    return new Pair(high, left.fma(right, larger.sub(high)));
  }

  /** The first two parts of a constant, in the type of {@code like}. */
  static Pair constant(Formula like, Coefficients constant) {
    return new Pair(like.constant(like.part(constant, 0)), like.constant(like.part(constant, 1)));
  }

  Pair plus(Formula other) {
    return sum(high, other).plusSmall(low);
  }

  /** Adds to the low part. */
  Pair plusSmall(Formula small) {
    return new Pair(high, low.add(small));
  }

  /** Adds a term that is zero or outweighs this pair. */
  Pair plusLarger(Formula larger) {
    return orderedSum(larger, high).plusSmall(low);
  }

  Pair plusLarger(Pair larger) {
    return plusLarger(larger.high).plusSmall(larger.low);
  }

  Pair times(Formula factor) {
    Pair product = product(high, factor);
    return new Pair(product.high, low.fma(factor, product.low));
  }

  /** Leaves out the product of the low parts, so one of the pairs must be normalized. */
  Pair times(Pair other) {
    Pair product = times(other.high);
    return new Pair(product.high, high.fma(other.low, product.low));
  }

  /** Multiplies exactly, by a power of two. */
  Pair scale(Formula power) {
    return new Pair(high.mul(power), low.mul(power));
  }

  /** The divisor must be normalized. */
  Pair over(Pair divisor) {
    Formula inverse = divisor.high.reciprocal();
    Formula quotient = high.mul(inverse);
    Formula negated = quotient.neg();
    Formula remainder = negated.fma(divisor.high, high).add(negated.fma(divisor.low, low));
    return new Pair(quotient, remainder.mul(inverse));
  }

  /** The same sum, with a low part of at most half an ulp of the high one. */
  Pair normalize() {
    return orderedSum(high, low);
  }

  /** This, except where the condition holds. */
  Pair unless(Formula condition, Pair other) {
    return new Pair(condition.select(other.high, high), condition.select(other.low, low));
  }

  Formula round() {
    return high.add(low);
  }
}
