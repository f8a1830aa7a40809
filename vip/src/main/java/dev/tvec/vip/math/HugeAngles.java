package dev.tvec.vip.math;

/**
 * Trigonometry of floats of at least 1 in magnitude, reduced in integers (Payne and Hanek). A float
 * needs so few bits of 2/π that this takes a fraction of StrictMath's time.
 */
final class HugeAngles {
  /** 2/π in fixed point: one word before the point, and four after it. */
  private static final long[] TWO_OVER_PI = {
    0, 0xA2F9836E4E441529L, 0xFC2757D1F534DDC0L, 0xDB6295993C439041L, 0xFE5163ABDEBBC561L
  };

  /** Angles are fractions of a turn, in units of 2⁻⁶⁴. */
  private static final long QUARTER_TURN = 1L << 62;

  private static final double[] SINE = Coefficients.SIN_FAST.of(false);

  private HugeAngles() {}

  static double sin(float x) {
    return Float.isFinite(x) ? sinOfTurn(turn(x)) : Double.NaN;
  }

  static double cos(float x) {
    return Float.isFinite(x) ? sinOfTurn(turn(x) + QUARTER_TURN) : Double.NaN;
  }

  static double tan(float x) {
    return sin(x) / cos(x);
  }

  private static double sinOfTurn(long turn) {
    // What is left after the nearest half turn, and whether the number of those is odd.
    double rest = (double) (turn << 1) * (Math.PI * 0x1p-64);
    long odd = (turn + QUARTER_TURN) & Long.MIN_VALUE;
    double square = rest * rest;
    double sum = SINE[SINE.length - 1];
    for (int i = SINE.length - 2; i >= 0; i--) {
      sum = Math.fma(sum, square, SINE[i]);
    }
    return Double.longBitsToDouble(
        Double.doubleToRawLongBits(Math.fma(rest * square, sum, rest)) ^ odd);
  }

  /** Earlier bits of 2/π add only whole turns, and later ones nothing. */
  private static long turn(float x) {
    int fractionBits = Float.PRECISION - 1;
    long significand =
        (Float.floatToRawIntBits(x) & ((1 << fractionBits) - 1)) | (1 << fractionBits);
    int first = Math.getExponent(x) - fractionBits + Long.SIZE - 2;
    long turn =
        significand * bitsFrom(first)
            + Math.unsignedMultiplyHigh(significand, bitsFrom(first + Long.SIZE));
    return x < 0 ? -turn : turn;
  }

  private static long bitsFrom(int position) {
    int word = position / Long.SIZE;
    int shift = position % Long.SIZE;
    return (TWO_OVER_PI[word] << shift) | (TWO_OVER_PI[word + 1] >>> 1 >>> (Long.SIZE - 1 - shift));
  }
}
