package dev.tvec.vip.math;

/**
 * {@code ln |Γ|}. A large argument takes Stirling's series. A small one moves to within a half of 2
 * by the recurrence, and one below -½ is reflected.
 */
final class LogGamma {
  /** Stirling's series starts here. */
  static final double LARGE = 6.5;

  private LogGamma() {}

  static Formula of(Formula x) {
    Formula reflects = x.lt(-0.5);
    Formula a = reflects.select(x.neg(), x);
    Formula whole = ExactOperators.rintOfMagnitude(x.abs());
    Formula offset = a.sub(whole);
    Formula small = a.lt(LARGE);

    // Γ(a) is Γ(2 + offset) times the factors between, or over them if a is the less.
    Formula factors = a.sub(1);
    for (int step = 2; step + 2 < LARGE; step++) {
      factors = whole.gt(step + 1).select(factors.mul(a.sub(step)), factors);
    }
    Formula falls = whole.lt(2);
    factors =
        falls.select(whole.eq(0).select(a.fma(a, a).abs(), a), factors.unless(whole.eq(2), 1));
    Pair log = Logarithms.Split.of(small.select(factors, a)).logPair();

    // Both forms are weight * (log - shift) + rest.
    Formula weight = small.select(a.constant(1).unless(falls, -1), a.sub(0.5));
    Formula inverse = a.reciprocal();
    Formula series =
        inverse.fma(
            inverse.mul(inverse).polynomial(Coefficients.STIRLING),
            a.part(Coefficients.STIRLING_CONSTANT, 0));
    Formula rest = small.select(offset.mul(offset.polynomial(Coefficients.LOG_GAMMA)), series);
    Pair direct = log.plus(a.constant(-1).unless(small, 0)).times(weight).plus(rest);

    // Γ(-a) = -π / (a sin(πa) Γ(a)).
    Formula sine = a.mul(offset.oddPolynomial(Coefficients.SIN_PI).abs());
    Pair reflected = Logarithms.roughPair(sine).plus(direct.high()).plusSmall(direct.low());
    Formula infinite =
        x.abs()
            .gt(x.isSingle() ? 4.085003e36f : 2.5599833278516383e305)
            .or(offset.eq(0).and(x.lt(0.5)));
    return reflects
        .select(reflected.round().neg(), direct.round())
        .unless(infinite, Double.POSITIVE_INFINITY);
  }
}
