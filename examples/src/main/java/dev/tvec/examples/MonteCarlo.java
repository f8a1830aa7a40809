package dev.tvec.examples;

import static dev.tvec.examples.BlackScholes.RATE;
import static dev.tvec.examples.BlackScholes.VOLATILITY;

import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.Rng;
import dev.tvec.TVecs;
import java.util.SplittableRandom;

/** Prices one-year calls by simulation. A path lives in registers, so paths take no memory. */
final class MonteCarlo {
  private static final float SPOT = 100;
  private static final float STRIKE = 100;

  private record Walk(F32 price, F32 total) {}

  private record Estimate(double price, double standardError) {
    static Estimate of(double sum, double sumOfSquares, int paths) {
      double mean = sum / paths;
      double variance = (sumOfSquares - sum * mean) / (paths - 1);
      return new Estimate(Math.exp(-RATE) * mean, Math.exp(-RATE) * Math.sqrt(variance / paths));
    }
  }

  private MonteCarlo() {}

  /** An Asian call pays on the average price over the steps. With one step it is European. */
  private static Estimate asianCall(int paths, int steps) {
    double shock = VOLATILITY / Math.sqrt(steps);
    double drift = (double) RATE / steps - shock * shock / 2;
    Rng rng = new Rng(2024);
    Walk start = new Walk(F32.constant(SPOT, paths), F32.constant(0, paths));
    Walk end =
        TVecs.loop(
            steps,
            start,
            (_, walk) -> {
              F32 price = walk.price().mul(rng.normalF32(paths).mul(shock).add(drift).exp());
              return new Walk(price, walk.total().add(price));
            });
    F64 payoff = end.total().div(steps).sub(STRIKE).max(0).toF64();
    F64 sum = payoff.addReduce();
    F64 sumOfSquares = payoff.dot(payoff);
    TVecs.evalAll(sum, sumOfSquares); // Both from one pass.
    return Estimate.of(sum.item(), sumOfSquares.item(), paths);
  }

  static void run(Arguments arguments) {
    int paths = arguments.count(0, 500_000, 1000, 1_000_000_000);
    int steps = arguments.count(1, 52, 1, 100_000);

    System.out.printf("Simulating %,d paths of %,d steps%n", paths, steps);
    Estimate asian = Timed.tvec(() -> asianCall(paths, steps)).result();
    Estimate plain = Timed.plain(() -> plainAsianCall(paths, steps)).result();
    Estimate european = asianCall(paths, 1);
    double closedForm = BlackScholes.plainPrice(SPOT, STRIKE, 1);
    System.out.printf(
        "Asian call    %.4f, standard error %.4f; plain Java %.4f%n",
        asian.price(), asian.standardError(), plain.price());
    System.out.printf(
        "European call %.4f, standard error %.4f; closed form %.4f%n",
        european.price(), european.standardError(), closedForm);

    // Plain Java draws other numbers, so the two agree only within their errors.
    CrossCheck.close("the Asian price", asian.price(), plain.price(), 6 * plain.standardError());
    CrossCheck.close(
        "its standard error",
        asian.standardError(),
        plain.standardError(),
        plain.standardError() / 4);
    CrossCheck.close(
        "the European price", european.price(), closedForm, 4 * european.standardError());
  }

  private static Estimate plainAsianCall(int paths, int steps) {
    double shock = VOLATILITY / Math.sqrt(steps);
    double drift = (double) RATE / steps - shock * shock / 2;
    SplittableRandom random = new SplittableRandom(2024);
    double sum = 0;
    double sumOfSquares = 0;
    for (int path = 0; path < paths; path++) {
      double price = SPOT;
      double total = 0;
      for (int step = 0; step < steps; step++) {
        price *= Math.exp(random.nextGaussian() * shock + drift);
        total += price;
      }
      double payoff = Math.max(total / steps - STRIKE, 0);
      sum += payoff;
      sumOfSquares += payoff * payoff;
    }
    return Estimate.of(sum, sumOfSquares, paths);
  }
}
