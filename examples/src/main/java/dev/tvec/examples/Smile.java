package dev.tvec.examples;

import dev.tvec.Autodiff;
import dev.tvec.Derivative;
import dev.tvec.F64;
import dev.tvec.TVecs;
import dev.tvec.lib.Linear;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Fits a smile of volatilities to the prices of calls, by Gauss-Newton. The quotes come from a
 * known smile in plain Java, which the fit must find again.
 */
final class Smile {
  /** The volatility at the money, and its slope and bend in the logarithm of the strike. */
  private static final double[] TRUTH = {0.22, -0.15, 0.4};

  private static final int STEPS = 8;

  private Smile() {}

  /** Black's formula, for a forward of 1 and one year. */
  private static F64 prices(F64 smile, F64 logStrikes) {
    F64 sigma =
        smile
            .slice(2, 3)
            .mul(logStrikes)
            .add(smile.slice(1, 2))
            .mul(logStrikes)
            .add(smile.slice(0, 1));
    F64 d = sigma.mul(0.5).sub(logStrikes.div(sigma));
    return d.normalCdf().sub(logStrikes.exp().mul(d.sub(sigma).normalCdf()));
  }

  private static F64 fit(F64 logStrikes, F64 quotes) {
    return TVecs.loop(
        STEPS,
        F64.of(0.3, 0, 0),
        (_, smile) -> {
          Derivative<F64, F64> model = Autodiff.jacobian(at -> prices(at, logStrikes), smile);
          return smile.add(Linear.leastSquares(model.derivative(), quotes.sub(model.value())));
        });
  }

  private static double plainPrice(double logStrike) {
    double sigma = TRUTH[0] + logStrike * (TRUTH[1] + logStrike * TRUTH[2]);
    double d = sigma / 2 - logStrike / sigma;
    return normal(d) - Math.exp(logStrike) * normal(d - sigma);
  }

  /** By its power series. */
  private static double normal(double x) {
    double sum = 0;
    double term = x;
    for (int k = 3; sum + term != sum; k += 2) {
      sum += term;
      term *= x * x / k;
    }
    return 0.5 + sum * Math.exp(-x * x / 2) / Math.sqrt(2 * Math.PI);
  }

  static void run(Arguments arguments) {
    int count = arguments.count(0, 2000, TRUTH.length, 10_000_000);
    double[] logStrikes =
        IntStream.range(0, count).mapToDouble(i -> 0.6 * i / (count - 1) - 0.3).toArray();
    double[] quotes = Arrays.stream(logStrikes).map(Smile::plainPrice).toArray();
    System.out.printf("Fitting %d numbers to %,d quotes%n", TRUTH.length, count);
    double[] found =
        Timed.tvec(() -> fit(F64.wrap(logStrikes), F64.wrap(quotes)).copyOut()).result();
    System.out.printf("The volatility is %.4f %+.4f k %+.4f k^2%n", found[0], found[1], found[2]);
    CrossCheck.close("smile", found, TRUTH, 1e-9);
  }
}
