package dev.tvec.examples;

import dev.tvec.F64;
import dev.tvec.Rng;
import dev.tvec.TVecs;

/**
 * Filters the variance of a series of returns by GARCH(1, 1). Each value needs the one before it.
 */
final class Garch {
  private static final double FLOOR = 2e-6;
  private static final double SHOCK = 0.08;
  private static final double MEMORY = 0.9;
  private static final double START = FLOOR / (1 - SHOCK - MEMORY);

  private Garch() {}

  /**
   * It forgets its start, so chunks of it run in parallel from guesses, and the bits are still the
   * loop's.
   */
  private static F64 variances(F64 returns) {
    return TVecs.recur(
        F64.constant(START),
        returns,
        (variance, change) -> variance.mul(MEMORY).add(change.mul(change).mul(SHOCK).add(FLOOR)));
  }

  private static double[] plainVariances(double[] returns, double[] variances) {
    double variance = START;
    for (int i = 0; i < returns.length; i++) {
      variance = variance * MEMORY + (returns[i] * returns[i] * SHOCK + FLOOR);
      variances[i] = variance;
    }
    return variances;
  }

  static void run(Arguments arguments) {
    int count = arguments.count(0, 4_000_000);
    double[] returns = new Rng(1).normalF64(count).mul(0.01).copyOut();
    double[] ours = new double[count];
    double[] expected = new double[count];
    System.out.printf("Filtering %,d returns%n", count);
    Timed.tvec(
        () -> {
          variances(F64.wrap(returns)).copyOut(ours);
          return ours;
        });
    Timed.plain(() -> plainVariances(returns, expected));
    System.out.printf("The last volatility is %.3f%%%n", 100 * Math.sqrt(ours[count - 1]));
    CrossCheck.close("variance", ours, expected, 0);
  }
}
