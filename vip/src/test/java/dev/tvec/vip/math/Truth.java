package dev.tvec.vip.math;

import static dev.tvec.vip.math.Precise.DIGITS;
import static dev.tvec.vip.math.Precise.of;
import static dev.tvec.vip.math.Precise.over;
import static dev.tvec.vip.math.Precise.times;
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.TWO;

import dev.tvec.ir.Operator;
import java.math.BigDecimal;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * What a math function should give.
 *
 * @param strict within a few ulps of a double, with all the special cases
 * @param precise for finite arguments and results
 */
record Truth(DoubleBinaryOperator strict, BinaryOperator<BigDecimal> precise) {
  static Truth about(Operator operator) {
    return switch (operator.label()) {
      case "rsqrt" -> unary(x -> 1 / Math.sqrt(x), x -> over(ONE, x.sqrt(DIGITS)));
      case "cbrt" ->
          unary(StrictMath::cbrt, x -> power(x.abs(), over(ONE, of(3))).multiply(of(x.signum())));
      case "exp" -> unary(StrictMath::exp, Precise::exp);
      case "expm1" -> unary(StrictMath::expm1, x -> Precise.expm1(x.max(of(-200))));
      case "log" -> unary(StrictMath::log, Precise::log);
      case "log1p" -> unary(StrictMath::log1p, Precise::log1p);
      case "log10" -> unary(StrictMath::log10, x -> over(Precise.log(x), Precise.LN_10));
      case "sin" -> angular(StrictMath::sin, Precise::sin);
      case "cos" -> angular(StrictMath::cos, Precise::cos);
      case "tan" -> angular(StrictMath::tan, x -> over(Precise.sin(x), Precise.cos(x)));
      case "asin" -> unary(StrictMath::asin, Precise::asin);
      case "acos" -> unary(StrictMath::acos, x -> over(Precise.PI, TWO).subtract(Precise.asin(x)));
      case "atan" -> unary(StrictMath::atan, Precise::atan);
      case "sinh" ->
          unary(
              StrictMath::sinh,
              x -> over(Precise.expm1(x).subtract(Precise.expm1(x.negate())), TWO));
      case "cosh" ->
          unary(StrictMath::cosh, x -> over(Precise.exp(x).add(Precise.exp(x.negate())), TWO));
      case "tanh" -> unary(StrictMath::tanh, x -> Precise.tanh(x.min(of(50)).max(of(-50))));
      case "erf" -> unary(Truth::erf, x -> Precise.erf(x.min(of(7)).max(of(-7))));
      case "pow" -> new Truth(Truth::strictPower, Truth::power);
      case "atan2" -> new Truth(StrictMath::atan2, Truth::angle);
      case "hypot" ->
          new Truth(StrictMath::hypot, (x, y) -> times(x, x).add(times(y, y), DIGITS).sqrt(DIGITS));
      default -> throw new IllegalArgumentException("no reference for " + operator);
    };
  }

  private static Truth unary(DoubleUnaryOperator strict, UnaryOperator<BigDecimal> precise) {
    return new Truth((x, y) -> strict.applyAsDouble(x), (x, y) -> precise.apply(x));
  }

  /** Angles beyond the series' reach run StrictMath in the product too. */
  private static Truth angular(DoubleUnaryOperator strict, UnaryOperator<BigDecimal> precise) {
    return unary(
        strict,
        x ->
            x.abs().doubleValue() < 1e15
                ? precise.apply(x)
                : of(strict.applyAsDouble(x.doubleValue())));
  }

  /** StrictMath is off by hundreds of ulps where the exponent is huge. */
  private static double strictPower(double x, double y) {
    double power = StrictMath.pow(x, y);
    boolean ordinary = power != 0 && Double.isFinite(power);
    return ordinary && Math.abs(y) > 0x1p31 && Math.abs(x) != 1
        ? power(of(x), of(y)).doubleValue()
        : power;
  }

  private static BigDecimal power(BigDecimal x, BigDecimal y) {
    BigDecimal magnitude = Precise.exp(times(Precise.log(x.abs()), y));
    return x.signum() < 0 && y.toBigInteger().testBit(0) ? magnitude.negate() : magnitude;
  }

  private static BigDecimal angle(BigDecimal y, BigDecimal x) {
    BigDecimal acute = Precise.atan(over(y, x));
    return x.signum() > 0 ? acute : acute.add(Precise.PI.multiply(of(y.signum())));
  }

  /** From the series whose terms are all positive. */
  private static double erf(double x) {
    if (Math.abs(x) > 6) {
      return Math.signum(x);
    }
    double sum = 0;
    double term = 1;
    for (int k = 1; term > sum * 1e-17; k++) {
      sum += term;
      term *= 2 * x * x / (2 * k + 1);
    }
    return 2 / Math.sqrt(Math.PI) * StrictMath.exp(-x * x) * sum * x;
  }
}
