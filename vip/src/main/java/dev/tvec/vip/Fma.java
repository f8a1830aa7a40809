package dev.tvec.vip;

/**
 * The fused multiply-add. On a processor without one the JDK takes microseconds for it, so there
 * these methods give the same bits from ordinary arithmetic.
 */
public final class Fma {
  /** Whether the processor has it. */
  public static final boolean IS_FAST = measure();

  /** No step of the exact sum overflows or underflows within these sizes. */
  private static final double LARGEST = 0x1p990;

  private static final double SMALLEST = 0x1p-900;

  private Fma() {}

  /**
   * The JVM does not say, short of loading its management classes. A wrong guess costs only time.
   */
  private static boolean measure() {
    for (int attempt = 0; attempt < 16; attempt++) {
      long start = System.nanoTime();
      double result = Math.fma(Math.PI * 1e-150, Math.E * 1e-150, 1e300);
      if (System.nanoTime() - start < 1_500 && result > 0) {
        return true;
      }
    }
    System.getLogger("dev.tvec")
        .log(
            System.Logger.Level.WARNING,
            "tvec runs below its full speed: this processor has no fused multiply-add, or the JVM may not use it. Math functions and matrix products give the same bits in software.");
    return false;
  }

  public static float of(float a, float b, float c) {
    return IS_FAST ? Math.fma(a, b, c) : inSoftware(a, b, c);
  }

  public static double of(double a, double b, double c) {
    return IS_FAST ? Math.fma(a, b, c) : inSoftware(a, b, c);
  }

  /**
   * A double holds the product exactly, and a sum that is rounded to odd can be rounded once more.
   */
  static float inSoftware(float a, float b, float c) {
    return (float) oddSum((double) a * b, c);
  }

  /**
   * The method of Boldo and Melquiond: an exact product, an exact sum, and their errors rounded to
   * odd.
   */
  static double inSoftware(double a, double b, double c) {
    double product = a * b;
    if (a == 0 || b == 0 || !Double.isFinite(a) || !Double.isFinite(b)) {
      return product + c;
    } else if (!(Math.abs(product) > SMALLEST
        && Math.abs(product) < LARGEST
        && Math.abs(a) < LARGEST
        && Math.abs(b) < LARGEST
        && Math.abs(c) < LARGEST)) {
      return Math.abs(product) <= SMALLEST && Math.abs(c) > SMALLEST * 0x1p60
          ? c
          : Math.fma(a, b, c);
    }
    double sum = product + c;
    return sum + oddSum(productError(a, highHalf(a), b, highHalf(b)), sumError(product, c, sum));
  }

  /** Veltkamp's: the leading 26 bits. */
  public static double highHalf(double value) {
    double wide = value * (0x1p27 + 1);
    return wide - (wide - value);
  }

  /** Dekker's: what rounding {@code a * b} loses, exactly. */
  public static double productError(double a, double highA, double b, double highB) {
    double lowA = a - highA;
    double lowB = b - highB;
    return highA * highB - a * b + highA * lowB + lowA * highB + lowA * lowB;
  }

  /** Knuth's: {@code a + b - sum}, exactly. */
  public static double sumError(double a, double b, double sum) {
    double part = sum - a;
    return (a - (sum - part)) + (b - part);
  }

  private static double oddSum(double a, double b) {
    double sum = a + b;
    double error = sumError(a, b, sum);
    long bits = Double.doubleToRawLongBits(sum);
    boolean moves = (error < 0 || error > 0) && (bits & 1) == 0;
    return moves ? Double.longBitsToDouble(bits + ((error > 0) == (sum > 0) ? 1 : -1)) : sum;
  }
}
