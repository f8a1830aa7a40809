package dev.tvec.examples;

import dev.tvec.F64;
import dev.tvec.Rng;
import dev.tvec.lib.Linear;
import java.util.Arrays;

/** A portfolio's one-day value at risk, from scenarios of correlated returns. */
final class ValueAtRisk {
  private static final double LEVEL = 0.99;

  private ValueAtRisk() {}

  /** Each row of {@code shocks} is independent, and the factor of the covariance correlates it. */
  private static double atRisk(F64 covariance, F64 holdings, F64 shocks) {
    F64 returns = shocks.matmul(Linear.cholesky(covariance).transpose());
    return returns.expm1().matmul(holdings).neg().summary().quantile(LEVEL).item();
  }

  private static double plainAtRisk(double[] covariance, double[] holdings, double[] shocks) {
    int n = holdings.length;
    double[][] lower = new double[n][n];
    for (int i = 0; i < n; i++) {
      for (int j = 0; j <= i; j++) {
        double rest = covariance[i * n + j] - dot(lower[i], lower[j], 0, j);
        lower[i][j] = i == j ? Math.sqrt(rest) : rest / lower[j][j];
      }
    }
    double[] losses = new double[shocks.length / n];
    for (int scenario = 0; scenario < losses.length; scenario++) {
      for (int i = 0; i < n; i++) {
        losses[scenario] -= holdings[i] * Math.expm1(dot(lower[i], shocks, scenario * n, i + 1));
      }
    }
    Arrays.sort(losses);
    double place = LEVEL * (losses.length - 1);
    double below = losses[(int) place];
    return below + place % 1 * (losses[(int) Math.ceil(place)] - below);
  }

  private static double dot(double[] row, double[] other, int from, int count) {
    double sum = 0;
    for (int k = 0; k < count; k++) {
      sum += row[k] * other[from + k];
    }
    return sum;
  }

  static void run(Arguments arguments) {
    int assets = arguments.count(0, 200, 1, 2000);
    int scenarios = arguments.count(1, 20_000, 1, 1_000_000);
    Rng rng = new Rng(1);
    F64 loadings = rng.normalF64(assets, 3).mul(0.005).add(0.004);
    double[] covariance =
        loadings.matmul(loadings.transpose()).add(F64.identity(assets).mul(1e-4)).copyOut();
    double[] holdings = rng.uniformF64(assets).mul(2e6 / assets).copyOut();
    double[] shocks = rng.normalF64(scenarios, assets).copyOut();
    System.out.printf("Valuing %,d assets in %,d scenarios%n", assets, scenarios);
    double ours =
        Timed.tvec(
                () ->
                    atRisk(
                        F64.wrap(covariance).reshape(assets, assets),
                        F64.wrap(holdings),
                        F64.wrap(shocks).reshape(scenarios, assets)))
            .result();
    double expected = Timed.plain(() -> plainAtRisk(covariance, holdings, shocks)).result();
    System.out.printf("On one day in a hundred it loses more than %,.0f%n", ours);
    CrossCheck.close("value at risk", ours, expected, 1e-5);
  }
}
