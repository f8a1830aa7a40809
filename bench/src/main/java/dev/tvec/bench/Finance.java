package dev.tvec.bench;

import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.Rng;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Option pricing, at one rate and volatility unless an option has its own. */
final class Finance {
  static final double RATE = 0.03;
  static final double VOLATILITY = 0.25;
  static final int TREE_STEPS = 256;
  static final int PATH_STEPS = 32;

  /** Abramowitz and Stegun's formula 26.2.17 for the tail of the normal distribution. */
  @SuppressWarnings("FloatingPointLiteralPrecision") // The digits as published.
  static final float[] TAIL = {
    0.319381530f, -0.356563782f, 1.781477937f, -1.821255978f, 1.330274429f
  };

  static final float TAIL_SCALE = 0.2316419f;
  static final float DENSITY = 0.3989423f;

  static final double UP = Math.exp(VOLATILITY / Math.sqrt(TREE_STEPS));
  static final double DISCOUNT = Math.exp(-RATE / TREE_STEPS);
  static final double UP_WEIGHT = (1 - DISCOUNT / UP) / (UP - 1 / UP);
  static final double DOWN_WEIGHT = DISCOUNT - UP_WEIGHT;

  static final float SHOCK = (float) (VOLATILITY / Math.sqrt(PATH_STEPS));
  static final float DRIFT = (float) ((RATE - VOLATILITY * VOLATILITY / 2) / PATH_STEPS);

  /** The columns of a book of European calls. */
  record Book(float[] spot, float[] strike, float[] years, float[] volatility) {
    static Book of(int n) {
      return new Book(
          Data.floats(n, 1, 50, 100),
          Data.floats(n, 2, 50, 100),
          Data.floats(n, 3, 0.25f, 2),
          Data.floats(n, 4, 0.1f, 0.4f));
    }
  }

  private record Path(F32 price, F32 total) {}

  private Finance() {}

  static Problem blackScholes(int n) {
    Book book = Book.of(n);
    float[] out = new float[n];
    Runnable tvec =
        () -> {
          F32 spot = F32.wrap(book.spot());
          F32 years = F32.wrap(book.years());
          F32 present = years.mul(-RATE).exp().mul(F32.wrap(book.strike()));
          F32 deviation = years.sqrt().mul(F32.wrap(book.volatility()));
          F32 upper = spot.div(present).log().div(deviation).add(deviation.mul(0.5));
          spot.mul(normal(upper)).sub(present.mul(normal(upper.sub(deviation)))).copyOut(out);
        };
    return Problem.parallel(
        out,
        tvec,
        n,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            out[i] = call(book, i);
          }
        });
  }

  static float call(Book book, int i) {
    float present = (float) Math.exp(book.years()[i] * -RATE) * book.strike()[i];
    float deviation = (float) Math.sqrt(book.years()[i]) * book.volatility()[i];
    float upper = (float) Math.log(book.spot()[i] / present) / deviation + deviation * 0.5f;
    return book.spot()[i] * normal(upper) - present * normal(upper - deviation);
  }

  private static F32 normal(F32 x) {
    F32 t = x.abs().mul(TAIL_SCALE).add(1).rdiv(1);
    F32 series = t.polynomial(0, TAIL[0], TAIL[1], TAIL[2], TAIL[3], TAIL[4]);
    F32 tail = x.mul(x).mul(-0.5).exp().mul(DENSITY).mul(series);
    return x.lt(0).select(tail, tail.rsub(1));
  }

  private static float normal(float x) {
    float t = 1 / (Math.abs(x) * TAIL_SCALE + 1);
    float series = t * (TAIL[0] + t * (TAIL[1] + t * (TAIL[2] + t * (TAIL[3] + t * TAIL[4]))));
    float tail = (float) Math.exp(x * x * -0.5f) * DENSITY * series;
    return x < 0 ? tail : 1 - tail;
  }

  /** The price at node {@code j} of the tree's last step, from a spot of 1. */
  static double[] leaves() {
    double[] prices = new double[TREE_STEPS + 1];
    Arrays.setAll(prices, j -> Math.pow(UP, 2.0 * j - TREE_STEPS));
    return prices;
  }

  /** {@code n} American puts. */
  static Problem binomial(int n) {
    float[] strikes = Data.floats(n, 1, 0.8f, 0.4f);
    double[] leaves = leaves();
    double[] out = new double[n];
    Runnable tvec =
        () -> {
          F64 strike = F32.wrap(strikes).toF64().expand(1);
          F64 prices = F64.wrap(leaves);
          F64 values = strike.sub(prices).max(0);
          for (int nodes = TREE_STEPS; nodes > 0; nodes--) {
            prices = prices.slice(0, nodes).mul(UP);
            F64 held =
                values
                    .slice(1, 0, nodes)
                    .mul(DOWN_WEIGHT)
                    .add(values.slice(1, 1, nodes + 1).mul(UP_WEIGHT));
            values = held.max(strike.sub(prices));
          }
          values.copyOut(out);
        };
    return Problem.parallel(
        out,
        tvec,
        n,
        (from, to) -> {
          double[] values = new double[leaves.length];
          for (int option = from; option < to; option++) {
            double[] prices = leaves.clone();
            double strike = strikes[option];
            for (int j = 0; j < values.length; j++) {
              values[j] = Math.max(strike - prices[j], 0);
            }
            for (int nodes = TREE_STEPS; nodes > 0; nodes--) {
              for (int j = 0; j < nodes; j++) {
                prices[j] *= UP;
                values[j] =
                    Math.max(
                        values[j] * DOWN_WEIGHT + values[j + 1] * UP_WEIGHT, strike - prices[j]);
              }
            }
            out[option] = values[0];
          }
        });
  }

  /**
   * The mean over {@code n} paths of an Asian call that is deep in the money. Each peer draws its
   * own numbers.
   */
  static Problem monteCarlo(int n) {
    double[] out = new double[1];
    Runnable tvec =
        () -> {
          Rng rng = new Rng(7);
          Path start = new Path(F32.constant(1, n), F32.constant(0, n));
          Path end =
              TVecs.loop(
                  PATH_STEPS,
                  start,
                  (_, path) -> {
                    F32 price = rng.normalF32(n).mul(SHOCK).add(DRIFT).exp().mul(path.price());
                    return new Path(price, path.total().add(price));
                  });
          out[0] = end.total().div(PATH_STEPS).sub(0.5).max(0).addReduce().item() / n;
        };
    return Problem.binned(
        out,
        tvec,
        n,
        (from, to, bins) -> {
          SplittableRandom random = new SplittableRandom(from);
          for (int path = from; path < to; path++) {
            float price = 1;
            float total = 0;
            for (int step = 0; step < PATH_STEPS; step++) {
              price *= (float) Math.exp((float) random.nextGaussian() * SHOCK + DRIFT);
              total += price;
            }
            bins[0] += Math.max(total / PATH_STEPS - 0.5, 0) / n;
          }
        });
  }
}
