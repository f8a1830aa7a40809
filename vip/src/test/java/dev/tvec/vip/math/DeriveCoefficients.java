package dev.tvec.vip.math;

import static dev.tvec.vip.math.Precise.DIGITS;
import static dev.tvec.vip.math.Precise.of;
import static dev.tvec.vip.math.Precise.over;
import static dev.tvec.vip.math.Precise.times;
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.TWO;

import dev.tvec.vip.math.Minimax.Target;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Derives {@link Coefficients}, and writes its source to the file that the argument names. */
final class DeriveCoefficients {
  /** The numbers for one type, and the fit's greatest error as a multiple of 2⁻²⁴ or 2⁻⁵³. */
  record Derived(List<Double> numbers, double error) {}

  /** One constant of the enum. Its recipe takes whether the type is F32. */
  record Entry(String name, String meaning, Function<Boolean, Derived> recipe) {}

  private static final BigDecimal TWELFTH = over(ONE, of(12));

  /** The greatest {@code 2 s} in a logarithm's series, with a margin like the other ranges. */
  private static final double RATIO = 0.3432;

  private static final Target EXP =
      new Target(-0.6932, 0.6932, r -> over(Precise.expm1(r), r), r -> r < 0 ? r : r / 2);
  private static final Target LOG =
      new Target(
          -0.2929, 0.4143, f -> tail(Precise.log1p(f), f, 0, 1), f -> f * f / StrictMath.log1p(f));
  private static final Target ATANH = odd(RATIO, DeriveCoefficients::doubleAtanh, u -> u);
  private static final Target TAN =
      odd(0.8, r -> over(Precise.sin(r), Precise.cos(r)), StrictMath::tan);
  private static final Target SIN = odd(1.585, Precise::sin, StrictMath::sin);

  private static final BigDecimal STIRLING_CONSTANT =
      over(Precise.log(Precise.PI.multiply(TWO)).subtract(ONE), TWO);

  private static final Target CENTRAL_QUANTILE =
      new Target(
          -NormalDistribution.CENTRAL / 2,
          NormalDistribution.CENTRAL / 2,
          v -> {
            BigDecimal w = v.add(of(NormalDistribution.CENTRAL / 2));
            return over(quantileAt(w), Precise.expm1(w.negate()).negate().sqrt(DIGITS));
          },
          v -> 1 / (2.2 + 0.3 * v));

  static final List<Entry> ENTRIES =
      List.of(
          parts("PI", "π", Precise.PI, 3),
          parts("PI_FROM_BELOW", "π", Precise.PI, 3, true),
          parts("LN_2", "ln 2", Precise.LN_2, 2),
          parts("LOG10_E", "1 / ln 10", over(ONE, Precise.LN_10), 2),
          parts("TWELFTH", "1 / 12", TWELFTH, 2),
          parts("HALF_ROOT_2", "√½", of(0.5).sqrt(DIGITS), 2),
          parts("STIRLING_CONSTANT", "(ln 2π - 1) / 2", STIRLING_CONSTANT, 1),
          fit("EXP", "eʳ = 1 + r p(r), within ±ln 2", 7, 13, EXP),
          fit("EXP_FAST", "The same, shorter", 6, 12, EXP),
          fit(
              "EXP_TAIL",
              "eʳ = 1 + r + r²/2 + r³ p(r), within ±ln √2",
              5,
              10,
              new Target(-0.3467, 0.3467, r -> tail(Precise.expm1(r), r, 0, 1, 0.5), r -> r * r)),
          fit("LOG", "ln(1 + f) = f + f² p(f), for 1 + f from √½ to √2; F32 only", 8, 0, LOG),
          fit("LOG_FAST", "The same, shorter", 6, 0, LOG),
          fit("ATANH", "2 atanh(u/2) = u + u³ p(u²)", 3, 7, ATANH),
          fit("ATANH_FAST", "The same, shorter; F64 only", 0, 6, ATANH),
          fit(
              "ATANH_TAIL",
              "2 atanh(u/2) = u + u³/12 + u⁵ p(u²)",
              3,
              7,
              inSquare(
                  RATIO,
                  u -> over(tail(doubleAtanh(u), u, 0, 1, 0).subtract(TWELFTH), times(u, u)),
                  u -> u * u * u * u)),
          fit("SIN", "sin r = r + r³ p(r²), within ±π/2", 4, 8, SIN),
          fit("SIN_FAST", "The same, shorter, and never above 1", 3, 7, lowered(SIN)),
          fit(
              "COS",
              "cos r = 1 + r² p(r²), within ±π/2",
              4,
              8,
              inSquare(1.571, r -> tail(Precise.cos(r), r, 1, 0), r -> r * r)),
          fit(
              "SIN_QUARTER",
              "sin r = r + r³ p(r²), within ±π/4",
              4,
              7,
              odd(0.795, Precise::sin, StrictMath::sin)),
          fit(
              "COS_QUARTER",
              "cos r = 1 - r²/2 + r⁴ p(r²), within ±π/4",
              3,
              6,
              inSquare(0.795, r -> tail(Precise.cos(r), r, 1, 0, -0.5, 0), r -> r * r * r * r)),
          fit("TAN", "tan r = r + r³ p(r²), within ±π/4", 7, 15, TAN),
          fit("TAN_FAST", "The same, shorter", 5, 13, TAN),
          fit(
              "ASIN",
              "asin x = x + x³ p(x²), within ±½",
              6,
              13,
              odd(0.5, Precise::asin, StrictMath::asin)),
          fit(
              "ATAN",
              "atan x = x + x³ p(x²), within ±½",
              6,
              13,
              odd(0.5, Precise::atan, StrictMath::atan)),
          fit(
              "TANH",
              "tanh x = x + x³ p(x²), near zero",
              6,
              14,
              odd(Hyperbolics.TANH_NEAR, Precise::tanh, StrictMath::tanh)),
          fit(
              "ERF",
              "erf x = x + x p(x²), near zero",
              7,
              13,
              inSquare(ErrorFunction.NEAR, x -> over(Precise.erf(x), x).subtract(ONE), x -> 1)),
          new Entry(
              "ERFC",
              "erfc x = exp(p(t) - x²), where t is how far x is past the near range",
              single -> minimax(complement(single), single ? 7 : 18, single)),
          new Entry(
              "ERFC_SCALED",
              "(1 + 2x) exp(x²) erfc x = 1 + p(t), where t = (x - pivot) / (x + pivot)",
              single -> minimax(scaledComplement(single), single ? 11 : 23, single)),
          fit(
              "QUANTILE",
              "The normal quantile is (2p - 1) p(w - central / 2), where w = -ln(4p (1 - p))",
              11,
              24,
              CENTRAL_QUANTILE),
          fit(
              "QUANTILE_NEAR",
              "Its size is √w p(w^(-1/4) - middle) in the near tail",
              8,
              20,
              tailQuantile(0.4471, 0.6326, NormalDistribution.NEAR_MIDDLE)),
          new Entry(
              "QUANTILE_FAR",
              "The same in the far tail",
              single ->
                  minimax(
                      tailQuantile(single ? 0.314 : 0.191, 0.4473, NormalDistribution.FAR_MIDDLE),
                      single ? 6 : 19,
                      single)),
          fit(
              "LOG_GAMMA",
              "ln Γ(2 + e) = e p(e), within ±½",
              9,
              19,
              new Target(-0.5, 0.5, e -> over(Precise.logGamma(e.add(TWO)), e), e -> 2.5)),
          fit(
              "STIRLING",
              "ln Γ(x) = (x - ½) (ln x - 1) + constant + p(1/x²) / x",
              2,
              6,
              inSquare(1 / LogGamma.LARGE, DeriveCoefficients::stirlingTail, r -> r)),
          fit(
              "SIN_PI",
              "sin(πr) / π = r + r³ p(r²), within ±½",
              4,
              8,
              odd(
                  0.5,
                  r -> over(Precise.sin(times(Precise.PI, r)), Precise.PI),
                  r -> StrictMath.sin(Math.PI * r) / Math.PI)),
          fit(
              "CBRT",
              "∛(1 + f) = p(f) to half precision, for 1 + f from √½ to √2",
              5,
              10,
              new Target(
                  -0.2929, 0.4143, f -> Precise.exp(over(Precise.log1p(f), of(3))), f -> 1)));

  private DeriveCoefficients() {}

  private static BigDecimal doubleAtanh(BigDecimal u) {
    return Precise.atanh(over(u, TWO)).multiply(TWO);
  }

  /** Lower by some ulps of a double at π/2. The short fit for floats is low there by itself. */
  private static Target lowered(Target target) {
    return new Target(
        target.from(),
        target.to(),
        z -> target.function().apply(z).subtract(of(0x1p-53)),
        target.weight());
  }

  private static Target complement(boolean single) {
    return new Target(
        0,
        ErrorFunction.flat(single) - ErrorFunction.NEAR,
        t -> {
          BigDecimal x = t.add(of(ErrorFunction.NEAR));
          return Precise.log(ONE.subtract(Precise.erf(x))).add(times(x, x));
        },
        t -> ONE.subtract(Precise.erf(of(t + ErrorFunction.NEAR))).doubleValue());
  }

  private static Target scaledComplement(boolean single) {
    double last = NormalDistribution.vanishing(single);
    return new Target(
        -1,
        (last - NormalDistribution.PIVOT) / (last + NormalDistribution.PIVOT),
        t -> {
          BigDecimal x = over(times(of(NormalDistribution.PIVOT), ONE.add(t)), ONE.subtract(t));
          return times(Precise.scaledErfc(x), x.multiply(TWO).add(ONE)).subtract(ONE);
        },
        t -> 1);
  }

  /**
   * The size of the normal quantile at {@code w}. Twice its tail is {@code exp(-w) / (1 + √(1 -
   * exp(-w)))}.
   */
  private static BigDecimal quantileAt(BigDecimal w) {
    BigDecimal root = Precise.expm1(w.negate()).negate().sqrt(DIGITS);
    return times(Precise.inverseErfc(w.add(Precise.log1p(root)).negate()), TWO.sqrt(DIGITS));
  }

  private static Target tailQuantile(double from, double to, double middle) {
    return new Target(
        from - middle,
        to - middle,
        v -> {
          BigDecimal square = v.add(of(middle)).pow(2, DIGITS);
          return times(quantileAt(over(ONE, times(square, square))), square);
        },
        v -> 0.7);
  }

  private static BigDecimal stirlingTail(BigDecimal inverse) {
    BigDecimal x = over(ONE, inverse);
    return times(
        x,
        Precise.logGamma(x)
            .subtract(times(x.subtract(of(0.5)), Precise.log(x).subtract(ONE)))
            .subtract(STIRLING_CONSTANT));
  }

  /** What is left of a value after the leading terms of its series, over the next power of x. */
  private static BigDecimal tail(BigDecimal value, BigDecimal x, double... leading) {
    BigDecimal rest = value;
    for (double coefficient : leading) {
      rest = over(rest.subtract(of(coefficient)), x);
    }
    return rest;
  }

  /** The p in {@code x + x³ p(x²)}, for the least relative error. */
  private static Target odd(
      double limit, UnaryOperator<BigDecimal> function, DoubleUnaryOperator size) {
    return inSquare(
        limit, x -> tail(function.apply(x), x, 0, 1, 0), x -> x * x * x / size.applyAsDouble(x));
  }

  private static Target inSquare(
      double limit, UnaryOperator<BigDecimal> function, DoubleUnaryOperator weight) {
    return new Target(
        0,
        limit * limit,
        z -> function.apply(z.sqrt(DIGITS)),
        z -> weight.applyAsDouble(Math.sqrt(z)));
  }

  private static Entry fit(String name, String meaning, int singles, int doubles, Target target) {
    return new Entry(name, meaning, single -> minimax(target, single ? singles : doubles, single));
  }

  private static Derived minimax(Target target, int count, boolean single) {
    if (count == 0) {
      return new Derived(List.of(), 0);
    }
    Minimax minimax = new Minimax(target);
    List<Double> numbers = Arrays.stream(minimax.fit(count, single)).boxed().toList();
    return new Derived(
        numbers, Math.scalb(minimax.worst(), single ? Float.PRECISION : Double.PRECISION));
  }

  private static Entry parts(String name, String meaning, BigDecimal constant, int count) {
    return parts(name, meaning, constant, count, false);
  }

  private static Entry parts(
      String name, String meaning, BigDecimal constant, int count, boolean positive) {
    return new Entry(
        name,
        meaning + (positive ? ", as a sum of positive parts" : ", as a sum"),
        single -> {
          Double[] parts = new Double[count];
          BigDecimal rest = constant;
          for (int i = 0; i < count; i++) {
            parts[i] = single ? (double) rest.floatValue() : rest.doubleValue();
            if (positive && of(parts[i]).compareTo(rest) > 0) {
              parts[i] = single ? Math.nextDown(parts[i].floatValue()) : Math.nextDown(parts[i]);
            }
            rest = rest.subtract(of(parts[i]));
          }
          return new Derived(List.of(parts), 0);
        });
  }

  private static String literal(Derived derived) {
    return derived.numbers().stream()
        .map(Double::toHexString)
        .collect(Collectors.joining(", ", "new double[] {", "}"));
  }

  private static String declaration(Entry entry) {
    Derived singles = entry.recipe().apply(true);
    Derived doubles = entry.recipe().apply(false);
    System.out.printf(
        Locale.ROOT,
        "%-12s F32 %9.3g   F64 %9.3g%n",
        entry.name(),
        singles.error(),
        doubles.error());
    return "  /** %s. */\n  %s(%s, %s)"
        .formatted(entry.meaning(), entry.name(), literal(singles), literal(doubles));
  }

  public static void main(String[] arguments) throws IOException {
    String constants =
        ENTRIES.stream().map(DeriveCoefficients::declaration).collect(Collectors.joining(",\n"));
    Files.writeString(
        Path.of(arguments[0]),
        """
        package dev.tvec.vip.math;

        /**
         * Minimax polynomials, lowest order first, and constants in parts: for F32, then for F64.
         * DeriveCoefficients, among the tests, writes this file.
         */
        @SuppressWarnings("ImmutableEnumChecker") // The arrays stay in this package, which only reads them.
        enum Coefficients {
        %s;

          private final double[] singles;
          private final double[] doubles;

          Coefficients(double[] singles, double[] doubles) {
            this.singles = singles;
            this.doubles = doubles;
          }

          double[] of(boolean single) {
            return single ? singles : doubles;
          }
        }
        """
            .formatted(constants));
  }
}
