package dev.tvec.bench.accuracy;

/** A real of about 100 bits, as the sum of two doubles. */
record Wide(double high, double low) {
  static final Wide ONE = of(1);

  static Wide of(double value) {
    return new Wide(value, 0);
  }

  private static Wide sum(double left, double right) {
    double high = left + right;
    double fromRight = high - left;
    return new Wide(high, (left - (high - fromRight)) + (right - fromRight));
  }

  Wide plus(Wide other) {
    Wide highs = sum(high, other.high);
    return sum(highs.high, highs.low + low + other.low);
  }

  Wide plus(double other) {
    return plus(of(other));
  }

  Wide minus(Wide other) {
    return plus(other.negate());
  }

  Wide negate() {
    return new Wide(-high, -low);
  }

  Wide times(Wide other) {
    double product = high * other.high;
    return sum(product, Math.fma(high, other.high, -product) + high * other.low + low * other.high);
  }

  Wide times(double other) {
    return times(of(other));
  }

  Wide over(Wide other) {
    double quotient = high / other.high;
    double rest = Math.fma(-quotient, other.high, high) + low - quotient * other.low;
    return sum(quotient, rest / other.high);
  }

  Wide sqrt() {
    double root = Math.sqrt(high);
    return root == 0 ? this : sum(root, (Math.fma(-root, root, high) + low) / (2 * root));
  }

  /** This times 2 to the power of {@code shift}. */
  Wide scale(int shift) {
    return new Wide(Math.scalb(high, shift), Math.scalb(low, shift));
  }
}
