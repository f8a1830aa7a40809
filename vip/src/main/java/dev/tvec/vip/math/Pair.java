package dev.tvec.vip.math;

/** A real held as an unevaluated sum, for steps that need more precision than one lane has. */
record Pair(Term high, Term low) {
  /** The exact sum, where {@code larger} is zero or has at least the exponent of the other. */
  static Pair orderedSum(Term larger, Term smaller) {
    Term high = larger.add(smaller);
    return new Pair(high, larger.sub(high).add(smaller));
  }

  /** The exact sum of any two reals (Knuth's two-sum). */
  static Pair sum(Term left, Term right) {
    Term high = left.add(right);
    Term fromRight = high.sub(left);
    return new Pair(high, left.sub(high.sub(fromRight)).add(right.sub(fromRight)));
  }

  /** The exact product. */
  static Pair product(Term left, Term right) {
    Term high = left.mul(right);
    return new Pair(high, left.fma(right, high.neg()));
  }

  /** {@code left * right + larger}, where {@code larger} is zero or outweighs the product. */
  static Pair orderedFma(Term left, Term right, Term larger) {
    Term high = left.fma(right, larger);
    return new Pair(high, left.fma(right, larger.sub(high)));
  }

  /** The first two parts of a constant, in the type of {@code like}. */
  static Pair constant(Term like, Coefficients constant) {
    return new Pair(like.constant(like.part(constant, 0)), like.constant(like.part(constant, 1)));
  }

  Pair plus(Term other) {
    return sum(high, other).plusSmall(low);
  }

  /** Adds to the low part. */
  Pair plusSmall(Term small) {
    return new Pair(high, low.add(small));
  }

  /** Adds a term that is zero or outweighs this pair. */
  Pair plusLarger(Term larger) {
    return orderedSum(larger, high).plusSmall(low);
  }

  Pair plusLarger(Pair larger) {
    return plusLarger(larger.high).plusSmall(larger.low);
  }

  Pair times(Term factor) {
    Pair product = product(high, factor);
    return new Pair(product.high, low.fma(factor, product.low));
  }

  /** Leaves out the product of the low parts, so one of the pairs must be normalized. */
  Pair times(Pair other) {
    Pair product = times(other.high);
    return new Pair(product.high, high.fma(other.low, product.low));
  }

  /** Multiplies exactly, by a power of two. */
  Pair scale(Term power) {
    return new Pair(high.mul(power), low.mul(power));
  }

  /** The divisor must be normalized. */
  Pair over(Pair divisor) {
    Term inverse = divisor.high.reciprocal();
    Term quotient = high.mul(inverse);
    Term negated = quotient.neg();
    Term remainder = negated.fma(divisor.high, high).add(negated.fma(divisor.low, low));
    return new Pair(quotient, remainder.mul(inverse));
  }

  /** The same sum, with a low part of at most half an ulp of the high one. */
  Pair normalize() {
    return orderedSum(high, low);
  }

  /** This, except where the condition holds. */
  Pair unless(Term condition, Pair other) {
    return new Pair(condition.select(other.high, high), condition.select(other.low, low));
  }

  Term round() {
    return high.add(low);
  }
}
