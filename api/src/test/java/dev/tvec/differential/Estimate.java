package dev.tvec.differential;

/**
 * A real sum or product, and how far another order of its terms can take it.
 *
 * @param size the sum of the finite terms' magnitudes; for a product, of their exponents'
 * @param whole whether every term is an integer, so that a small sum is exact in any order
 */
record Estimate(boolean product, double value, double size, int terms, boolean whole) {
  static Estimate empty(boolean product) {
    return new Estimate(product, product ? 1 : 0, 0, 0, true);
  }

  Estimate with(double term) {
    double magnitude = Math.abs(term);
    double more =
        !Double.isFinite(term) || term == 0
            ? 0
            : product ? Math.abs(Math.log(magnitude) / Math.log(2)) : magnitude;
    return new Estimate(
        product,
        product ? value * term : value + term,
        size + more,
        terms + 1,
        whole && term == Math.rint(term));
  }

  /** A fused multiply-add does not round the product, even to infinity. */
  Estimate withProduct(double a, double b) {
    return with(
        Double.isFinite(a) && Double.isFinite(b) && Double.isInfinite(a * b)
            ? Double.MAX_VALUE
            : a * b);
  }

  void store(Expected result, int position) {
    Type type = result.type;
    double epsilon = type.ulp(1);
    int range = type == Type.FLOAT ? 120 : 1000;
    double slack;
    if (size > (product ? range : Math.scalb(1.0, range))) {
      slack = Double.POSITIVE_INFINITY;
    } else if (!Double.isFinite(value) || (whole && !product && size * epsilon < 1)) {
      slack = 0;
    } else {
      slack = 2 * terms * (epsilon * (product ? Math.abs(value) : size) + type.ulp(0));
    }
    result.elements[position] = Type.DOUBLE.ofReal(value);
    result.slack[position] = slack;
  }
}
