package dev.tvec.examples;

import dev.tvec.F64;
import dev.tvec.I32;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Prices American puts on a Cox-Ross-Rubinstein tree: a row for each option, a column each node.
 */
final class Binomial {
  private static final double SPOT = 100;
  private static final double RATE = 0.03;
  private static final double VOLATILITY = 0.25;

  /** One year in {@code steps}. The weights are the chances of a move, discounted by one step. */
  private record Tree(int steps, double move, double upWeight, double downWeight) {
    static Tree of(int steps) {
      double move = VOLATILITY / Math.sqrt(steps);
      double growth = Math.exp(RATE / steps);
      double chance = (growth - Math.exp(-move)) / (2 * Math.sinh(move));
      return new Tree(steps, move, chance / growth, (1 - chance) / growth);
    }
  }

  private Binomial() {}

  private static F64 price(F64 strikes, Tree tree) {
    int steps = tree.steps();
    F64 ladder =
        I32.index(2L * steps + 1).sub(steps).toF64().mul(tree.move()).exp().mul(SPOT).eval();
    F64 value = F64.constant(0, strikes.length(), steps + 2L);
    for (int step = steps; step >= 0; step--) {
      F64 spots = ladder.slice(0, steps - step, steps + step + 1L, 2);
      F64 down = value.slice(1, 0, step + 1L).mul(tree.downWeight());
      F64 up = value.slice(1, 1, step + 2L).mul(tree.upWeight());
      value = down.add(up).max(strikes.expand(1).sub(spots)); // Hold, or exercise now.
    }
    return value.flatten();
  }

  static void run(Arguments arguments) {
    double[] strikes = new SplittableRandom(1).doubles(arguments.count(0, 256), 80, 120).toArray();
    Tree tree = Tree.of(arguments.count(1, 500, 1, 100_000));

    System.out.printf("Pricing %,d American puts in %,d steps%n", strikes.length, tree.steps());
    double[] prices = Timed.tvec(() -> price(F64.wrap(strikes), tree).copyOut()).result();
    double[] expected = Timed.plain(() -> plainPrices(strikes, tree)).result();
    System.out.printf(
        "At spot %.0f, the put with strike %.2f costs %.4f%n", SPOT, strikes[0], prices[0]);
    CrossCheck.close("price", prices, expected, 1e-9);
  }

  private static double[] plainPrices(double[] strikes, Tree tree) {
    int steps = tree.steps();
    double[] ladder = new double[2 * steps + 1];
    Arrays.setAll(ladder, i -> SPOT * Math.exp((i - steps) * tree.move()));
    double[] prices = new double[strikes.length];
    for (int option = 0; option < strikes.length; option++) {
      double[] value = new double[steps + 2];
      for (int step = steps; step >= 0; step--) {
        for (int node = 0; node <= step; node++) {
          double hold = value[node] * tree.downWeight() + value[node + 1] * tree.upWeight();
          value[node] = Math.max(hold, strikes[option] - ladder[steps - step + 2 * node]);
        }
      }
      prices[option] = value[0];
    }
    return prices;
  }
}
