package dev.tvec.bench.accuracy;

import dev.tvec.Real;
import java.util.Locale;
import java.util.regex.Pattern;

/** A function under test, with its references. One of a single argument ignores {@code y}. */
enum MathFunction {
  EXP,
  EXPM1,
  LOG,
  LOG1P,
  LOG10,
  SIN,
  COS,
  TAN,
  ASIN,
  ACOS,
  ATAN,
  SINH,
  COSH,
  TANH,
  ERF,
  CBRT,
  RSQRT,
  POW,
  ATAN2,
  HYPOT,
  ERFC,
  NORMAL_CDF,
  NORMAL_QUANTILE,
  LOG_GAMMA;

  /** Keeps a subnormal answer from being rounded twice. */
  private static final int HEADROOM = 128;

  String label() {
    return Pattern.compile("_(.)")
        .matcher(name().toLowerCase(Locale.ROOT))
        .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
  }

  boolean isBinary() {
    return this == POW || this == ATAN2 || this == HYPOT;
  }

  /**
   * Whether Java lacks it. Its bound is then 4 ulps at the least, and its reference is too slow for
   * every float.
   */
  boolean isSpecialFunction() {
    return compareTo(ERFC) >= 0;
  }

  /** {@code f(-x) / f(x)}, or 0 if that is no constant. */
  int symmetry() {
    return switch (this) {
      case SIN, TAN, ASIN, ATAN, SINH, TANH, ERF, CBRT -> -1;
      case COS, COSH -> 1;
      case EXP,
          EXPM1,
          LOG,
          LOG1P,
          LOG10,
          ACOS,
          RSQRT,
          POW,
          ATAN2,
          HYPOT,
          ERFC,
          NORMAL_CDF,
          NORMAL_QUANTILE,
          LOG_GAMMA ->
          0;
    };
  }

  <V extends Real<V>> V apply(V x, V y) {
    return switch (this) {
      case EXP -> x.exp();
      case EXPM1 -> x.expm1();
      case LOG -> x.log();
      case LOG1P -> x.log1p();
      case LOG10 -> x.log10();
      case SIN -> x.sin();
      case COS -> x.cos();
      case TAN -> x.tan();
      case ASIN -> x.asin();
      case ACOS -> x.acos();
      case ATAN -> x.atan();
      case SINH -> x.sinh();
      case COSH -> x.cosh();
      case TANH -> x.tanh();
      case ERF -> x.erf();
      case CBRT -> x.cbrt();
      case RSQRT -> x.rsqrt();
      case POW -> x.pow(y);
      case ATAN2 -> x.atan2(y);
      case HYPOT -> x.hypot(y);
      case ERFC -> x.erfc();
      case NORMAL_CDF -> x.normalCdf();
      case NORMAL_QUANTILE -> x.normalQuantile();
      case LOG_GAMMA -> x.logGamma();
    };
  }

  /** Java's answer. It has the special cases, and is far more precise than a float. */
  double rough(double x, double y) {
    return switch (this) {
      case EXP -> Math.exp(x);
      case EXPM1 -> Math.expm1(x);
      case LOG -> Math.log(x);
      case LOG1P -> Math.log1p(x);
      case LOG10 -> Math.log10(x);
      case SIN -> Math.sin(x);
      case COS -> Math.cos(x);
      case TAN -> Math.tan(x);
      case ASIN -> Math.asin(x);
      case ACOS -> Math.acos(x);
      case ATAN -> Math.atan(x);
      case SINH -> Math.sinh(x);
      case COSH -> Math.cosh(x);
      case TANH -> Math.tanh(x);
      case ERF -> erf(x);
      case CBRT -> Math.cbrt(x);
      case RSQRT -> 1 / Math.sqrt(x);
      case POW -> Math.pow(x, y);
      case ATAN2 -> Math.atan2(x, y);
      case HYPOT -> Math.hypot(x, y);
      case ERFC ->
          Double.isNaN(x)
              ? x
              : Math.scalb(WideSpecial.erfc(Wide.of(x), HEADROOM).high(), -HEADROOM);
      case NORMAL_CDF ->
          Double.isNaN(x) ? x : Math.scalb(WideSpecial.cdf(x, HEADROOM).high(), -HEADROOM);
      case NORMAL_QUANTILE ->
          x == 0.5
              ? 0
              : x > 0 && x < 1
                  ? WideSpecial.quantile(x).high()
                  : x == 0 || x == 1 ? (x - 0.5) * Double.POSITIVE_INFINITY : Double.NaN;
      case LOG_GAMMA -> logGamma(x);
    };
  }

  /**
   * The magnitude of the answer times 2 to the power of {@code shift}. The arguments and the answer
   * are finite, and neither x nor the answer is zero.
   */
  Wide precise(double x, double y, int shift) {
    Wide wide = Wide.of(x);
    Wide value =
        switch (this) {
          case EXP -> WideMath.exp(wide, shift);
          case EXPM1 -> WideMath.expm1(x, shift);
          case LOG -> WideMath.log(wide).scale(shift);
          case LOG1P -> WideMath.log1p(x, shift);
          case LOG10 -> WideMath.log10(x).scale(shift);
          case SIN -> WideMath.sin(x, 0).scale(shift);
          case COS -> WideMath.sin(x, 1).scale(shift);
          case TAN -> WideMath.sin(x, 0).scale(shift).over(WideMath.sin(x, 1));
          case ASIN -> WideMath.atan2(wide, WideMath.otherLeg(x), shift);
          case ACOS -> WideMath.atan2(WideMath.otherLeg(x), wide, shift);
          case ATAN -> WideMath.atan2(wide, Wide.ONE, shift);
          case SINH -> WideMath.sinh(x, shift);
          case COSH -> WideMath.cosh(x, shift);
          case TANH -> WideMath.tanh(x, shift);
          case ERF -> WideMath.erf(wide, shift);
          case ERFC -> WideSpecial.erfc(wide, shift);
          case NORMAL_CDF -> WideSpecial.cdf(x, shift);
          case NORMAL_QUANTILE -> WideSpecial.quantile(x).scale(shift);
          case LOG_GAMMA -> WideSpecial.logGamma(x).scale(shift);
          case CBRT -> WideMath.power(x, Wide.ONE.over(Wide.of(3)), shift);
          case RSQRT -> WideMath.power(x, Wide.of(-0.5), shift);
          case POW -> WideMath.power(x, Wide.of(y), shift);
          case ATAN2 -> WideMath.atan2(wide, Wide.of(y), shift);
          case HYPOT -> WideMath.hypot(x, y, shift);
        };
    return value.high() < 0 ? value.negate() : value;
  }

  /** Java has none. This is the series whose terms are all positive. */
  private static double erf(double x) {
    if (Math.abs(x) > 6) {
      return Math.signum(x);
    }
    double sum = 0;
    double term = 1;
    for (int k = 1; term > sum * 0x1p-50; k++) {
      sum += term;
      term *= 2 * x * x / (2 * k + 1);
    }
    return 2 / Math.sqrt(Math.PI) * Math.exp(-x * x) * sum * x;
  }

  private static double logGamma(double x) {
    if (Double.isNaN(x) || x == 1 || x == 2) {
      return x * 0;
    }
    boolean pole = x <= 0 && x == Math.rint(x);
    return pole || x * (Math.log(x) - 1) > Double.MAX_VALUE
        ? Double.POSITIVE_INFINITY
        : WideSpecial.logGamma(x).high();
  }
}
