package dev.tvec.bench.accuracy;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The greatest error seen at one tolerance, in ulps of the true value, and where it was seen. */
final class Worst {
  /** One tolerance for each level that the library has. */
  static final int[] TOLERANCES = {1, 2, 32};

  private static final long EXPONENT_BITS = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);

  private static final int SPECIAL_BOUND = 4;

  final int tolerance;
  final int bound;

  /** Correctly rounded results need not be measured, so nothing below this is reported. */
  private double ulps = 0.5;

  private double x;
  private double y;

  private Worst(int tolerance, MathFunction function) {
    this.tolerance = tolerance;
    this.bound = function.isSpecialFunction() ? Math.max(tolerance, SPECIAL_BOUND) : tolerance;
  }

  static List<Worst> forEachTolerance(MathFunction function) {
    return Arrays.stream(TOLERANCES).mapToObj(tolerance -> new Worst(tolerance, function)).toList();
  }

  /** A quick test that fails only for results that {@link #single} would not note. */
  boolean mayExceed(float result, double truth) {
    double power = Double.longBitsToDouble(Double.doubleToRawLongBits(truth) & EXPONENT_BITS);
    boolean within = Math.abs(result - truth) < ulps * Math.ulp(1f) * power;
    return !within;
  }

  /** Compares with a double. A wrong special value or a wrong sign is an infinite error. */
  void single(double x, double y, float result, double truth) {
    if (Float.compare(result, (float) truth) == 0) {
      return;
    }
    if (isSpecial(truth) || hasWrongSign(result, truth)) {
      note(x, y, Double.POSITIVE_INFINITY);
      return;
    }
    // Infinity counts as the power of two that follows the greatest float.
    double size = Math.min(Math.abs(truth), 0x1p128);
    int exponent = Math.clamp(Math.getExponent(size), Float.MIN_EXPONENT, Float.MAX_EXPONENT);
    double error = Math.abs(Math.min(Math.abs(result), 0x1p128) - size);
    note(x, y, Math.scalb(error, Float.PRECISION - 1 - exponent));
  }

  /** Where there is nothing to measure, the result must be Java's. */
  void exact(double x, double y, double result, double truth) {
    note(x, y, Double.compare(result, truth) == 0 ? 0 : Double.POSITIVE_INFINITY);
  }

  /** {@code magnitude} is that of the truth, times 2 to the power of {@code shift}. */
  void wide(double x, double y, double result, double rough, Wide magnitude, int shift) {
    double below = magnitude.low() < 0 ? Math.nextDown(magnitude.high()) : magnitude.high();
    int exponent = Math.max(Math.getExponent(below), Double.MIN_EXPONENT + shift);
    double error = Math.abs(magnitude.plus(-Math.scalb(Math.abs(result), shift)).high());
    note(
        x,
        y,
        hasWrongSign(result, rough)
            ? Double.POSITIVE_INFINITY
            : Math.scalb(error, Double.PRECISION - 1 - exponent));
  }

  /** Near a zero that is not at 0, the error counts in ulps of 1. */
  void absolute(double x, double result, Wide truth, double ulp) {
    note(x, 0, Math.abs(truth.plus(-result).high()) / ulp);
  }

  static boolean isSpecial(double value) {
    return value == 0 || !Double.isFinite(value);
  }

  private static boolean hasWrongSign(double result, double truth) {
    return Math.copySign(1, result) != Math.copySign(1, truth);
  }

  private void note(double x, double y, double error) {
    double size = Double.isNaN(error) ? Double.POSITIVE_INFINITY : error;
    if (size > ulps) {
      ulps = size;
      this.x = x;
      this.y = y;
    }
  }

  double ulps() {
    return ulps;
  }

  boolean isTolerable() {
    return ulps <= bound;
  }

  String place(MathFunction function) {
    return function.label() + "(" + x + (function.isBinary() ? ", " + y : "") + ")";
  }

  /** Rounded up, so that it is a bound. */
  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%.2f", Math.ceil(ulps * 100) / 100);
  }
}
