package dev.tvec.examples;

import dev.tvec.Autodiff;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Rng;
import java.util.stream.IntStream;

/**
 * The deltas and vegas of a call on the mean of some assets, by Monte Carlo: one gradient, beside
 * two more prices for each number.
 */
final class Basket {
  private static final double STRIKE = 100;
  private static final double CORRELATION = 0.4;
  private static final double BUMP = 1e-7;

  private record Market(F64 spots, F64 volatilities) {}

  private Basket() {}

  /** A row for each path. One factor moves all the assets. */
  private static F64 shocks(int paths, long assets) {
    Rng rng = new Rng(7);
    return rng.normalF64(paths, 1)
        .mul(Math.sqrt(CORRELATION))
        .add(rng.normalF64(paths, assets).mul(Math.sqrt(1 - CORRELATION)));
  }

  /** After a year without interest. */
  private static F64 price(Market market, int paths) {
    F64 sigma = market.volatilities;
    F64 ends = shocks(paths, sigma.length()).sub(sigma.mul(0.5)).mul(sigma).exp().mul(market.spots);
    return ends.mean(1).sub(STRIKE).max(0).mean();
  }

  /** The spots, and then the volatilities. */
  private static double plainPrice(double[] market, double[] shocks) {
    int assets = market.length / 2;
    double total = 0;
    for (int start = 0; start < shocks.length; start += assets) {
      double sum = 0;
      for (int i = 0; i < assets; i++) {
        double sigma = market[assets + i];
        sum += market[i] * Math.exp(sigma * (shocks[start + i] - sigma / 2));
      }
      total += Math.max(sum / assets - STRIKE, 0);
    }
    return total / shocks.length * assets;
  }

  private static double[] bumped(double[] market, double[] shocks) {
    return IntStream.range(0, market.length)
        .mapToDouble(
            i -> {
              double[] up = market.clone();
              double[] down = market.clone();
              up[i] += BUMP;
              down[i] -= BUMP;
              return (plainPrice(up, shocks) - plainPrice(down, shocks)) / (2 * BUMP);
            })
        .toArray();
  }

  static void run(Arguments arguments) {
    int paths = arguments.count(0, 100_000, 1, 10_000_000);
    int assets = arguments.count(1, 10, 1, 200);
    F64 spread = I32.index(assets).toF64().div(assets);
    Market market = new Market(spread.mul(10).add(95).eval(), spread.mul(0.2).add(0.15).eval());
    System.out.printf("%d Greeks from %,d paths%n", 2 * assets, paths);
    double[] ours =
        Timed.tvec(
                () -> {
                  Market greeks =
                      Autodiff.grad((Market at) -> price(at, paths), market).derivative();
                  return greeks.spots.concat(greeks.volatilities).copyOut();
                })
            .result();
    double[] numbers = market.spots.concat(market.volatilities).copyOut();
    double[] shocks = shocks(paths, assets).copyOut();
    double[] expected = Timed.plain(() -> bumped(numbers, shocks)).result();
    System.out.printf("The first asset has delta %.4f and vega %.4f%n", ours[0], ours[assets]);
    CrossCheck.close("Greek", ours, expected, 1e-4);
  }
}
