package dev.tvec.examples;

import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.Real;
import java.util.SplittableRandom;

/** Prices European calls. The whole formula fuses into one kernel, which runs on all cores. */
final class BlackScholes {
  static final float RATE = 0.03f;
  static final float VOLATILITY = 0.25f;

  /** Abramowitz and Stegun's formula 26.2.17 for the normal distribution's tail. */
  private static final double[] TAIL = {
    0, 0.319381530, -0.356563782, 1.781477937, -1.821255978, 1.330274429
  };

  private static final double TAIL_SCALE = 0.2316419;
  private static final double PEAK = 1 / Math.sqrt(2 * Math.PI);

  private BlackScholes() {}

  /** Works for F32 and F64 alike. It only describes the work: nothing runs until copyOut. */
  static <V extends Real<V>> V price(V spot, V strike, V years) {
    V deviation = years.sqrt().mul(VOLATILITY);
    V presentStrike = strike.mul(years.mul(-RATE).exp());
    V d1 = spot.div(presentStrike).log().div(deviation).add(deviation.mul(0.5));
    return spot.mul(normal(d1)).sub(presentStrike.mul(normal(d1.sub(deviation))));
  }

  private static <V extends Real<V>> V normal(V x) {
    V density = x.mul(x).mul(-0.5).exp().mul(PEAK);
    V tail = density.mul(x.abs().mul(TAIL_SCALE).add(1).rdiv(1).polynomial(TAIL));
    return x.lt(0).select(tail, tail.rsub(1));
  }

  static void run(Arguments arguments) {
    int count = arguments.count(0, 4_000_000);
    SplittableRandom random = new SplittableRandom(1);
    float[] spots = new float[count];
    float[] strikes = new float[count];
    float[] years = new float[count];
    for (int i = 0; i < count; i++) {
      spots[i] = random.nextFloat(80, 120);
      strikes[i] = random.nextFloat(80, 120);
      years[i] = random.nextFloat(0.25f, 3);
    }
    float[] prices = new float[count];
    float[] expected = new float[count];

    System.out.printf("Pricing %,d European calls%n", count);
    Timed<float[]> tvec =
        Timed.tvec(
            () -> {
              price(F32.wrap(spots), F32.wrap(strikes), F32.wrap(years)).copyOut(prices);
              return prices;
            });
    Timed<float[]> plain = Timed.plain(() -> plainPrices(spots, strikes, years, expected));
    System.out.printf(
        "tvec runs at %.1f times the plain loop's speed in the end, and %.1f times on the first call%n",
        plain.steady() / tvec.steady(), plain.first() / tvec.first());
    Engine engine = Engine.current();
    System.out.printf(
        "Backend %s, vectors of %d bits, %d threads%n",
        engine.backend(), engine.vectorBits(), engine.threads());

    System.out.printf("%n%8s %8s %6s %8s%n", "spot", "strike", "years", "price");
    for (int i = 0; i < Math.min(count, 5); i++) {
      System.out.printf("%8.2f %8.2f %6.2f %8.4f%n", spots[i], strikes[i], years[i], prices[i]);
    }
    CrossCheck.close("price", prices, expected, 2e-4);
  }

  private static float[] plainPrices(float[] spots, float[] strikes, float[] years, float[] into) {
    for (int i = 0; i < into.length; i++) {
      into[i] = (float) plainPrice(spots[i], strikes[i], years[i]);
    }
    return into;
  }

  static double plainPrice(double spot, double strike, double years) {
    double deviation = Math.sqrt(years) * VOLATILITY;
    double presentStrike = strike * Math.exp(-RATE * years);
    double d1 = Math.log(spot / presentStrike) / deviation + deviation / 2;
    return spot * plainNormal(d1) - presentStrike * plainNormal(d1 - deviation);
  }

  private static double plainNormal(double x) {
    double t = 1 / (1 + TAIL_SCALE * Math.abs(x));
    double sum = t * (TAIL[1] + t * (TAIL[2] + t * (TAIL[3] + t * (TAIL[4] + t * TAIL[5]))));
    double tail = PEAK * Math.exp(-x * x / 2) * sum;
    return x < 0 ? tail : 1 - tail;
  }
}
