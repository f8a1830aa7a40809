package dev.tvec.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;

import dev.tvec.F64;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.DoubleSupplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF3;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.types.DataTypes;

/**
 * Sums the Black-Scholes prices of cached calls in four ways, each a whole Spark job. Spark SQL has
 * no erf, so all use formula 26.2.17 of Abramowitz and Stegun for the normal distribution.
 */
public final class SparkBenchmark {
  private static final double RATE = 0.02;
  private static final double VOLATILITY = 0.3;
  private static final double DRIFT = RATE + VOLATILITY * VOLATILITY / 2;
  private static final double DENSITY = 1 / Math.sqrt(2 * Math.PI);
  private static final double P = 0.2316419;
  private static final double[] B = {
    0, 0.319381530, -0.356563782, 1.781477937, -1.821255978, 1.330274429
  };
  private static final int WARM_UPS = 15;
  private static final int ROUNDS = 15;

  private SparkBenchmark() {}

  /** The optional argument is the number of rows. */
  public static void main(String[] arguments) throws IOException {
    long rows = arguments.length > 0 ? Long.parseLong(arguments[0]) : 8_000_000;
    int cores = Runtime.getRuntime().availableProcessors();
    try (SparkSession spark = LocalSpark.start(cores, 1)) {
      Dataset<Row> options =
          spark
              .range(0, rows, 1, cores)
              .selectExpr(
                  "5 + 25 * rand(1) spot", "1 + 99 * rand(2) strike", "0.25D + 9 * rand(3) years")
              .cache();
      Columns columns = Columns.of(options, "spot", "strike", "years");
      UserDefinedFunction udf =
          udf((UDF3<Double, Double, Double, Double>) SparkBenchmark::price, DataTypes.DoubleType);
      Map<String, DoubleSupplier> jobs = new LinkedHashMap<>();
      jobs.put("scan alone", () -> total(options.selectExpr("spot + strike + years price")));
      jobs.put("Spark SQL", () -> total(inSql(options)));
      jobs.put(
          "row UDF",
          () ->
              total(
                  options.withColumn(
                      "price", udf.apply(col("spot"), col("strike"), col("years")))));
      jobs.put("tvec withColumn", () -> total(columns.withColumn("price", SparkBenchmark::prices)));
      jobs.put(
          "tvec reduce", () -> columns.reduce(batch -> prices(batch).addReduce(), F64::add).item());
      System.out.printf("%,d rows, %d cores, median of %d jobs%n", rows, cores, ROUNDS);
      time(jobs);
    }
  }

  /** The ways take turns, so that none pays alone for Spark's warm-up or for a busy machine. */
  private static void time(Map<String, DoubleSupplier> jobs) {
    Map<String, double[]> times = new LinkedHashMap<>();
    Map<String, Double> totals = new LinkedHashMap<>();
    for (int round = 0; round < WARM_UPS + ROUNDS; round++) {
      for (Map.Entry<String, DoubleSupplier> job : jobs.entrySet()) {
        long start = System.nanoTime();
        totals.put(job.getKey(), job.getValue().getAsDouble());
        times.computeIfAbsent(job.getKey(), _ -> new double[ROUNDS])[round % ROUNDS] =
            (System.nanoTime() - start) / 1e6;
      }
    }
    totals.forEach(
        (name, total) -> {
          double median = Arrays.stream(times.get(name)).sorted().toArray()[ROUNDS / 2];
          System.out.printf("%-16s %6.0f ms   total %.3f%n", name, median, total);
        });
  }

  private static double total(Dataset<Row> priced) {
    return priced.agg(sum("price")).first().getDouble(0);
  }

  private static F64 prices(Batch batch) {
    F64 spot = batch.f64("spot");
    F64 strike = batch.f64("strike");
    F64 years = batch.f64("years");
    F64 spread = years.sqrt().mul(VOLATILITY);
    F64 d = spot.div(strike).log().add(years.mul(DRIFT)).div(spread);
    return spot.mul(normal(d)).sub(strike.mul(years.mul(-RATE).exp()).mul(normal(d.sub(spread))));
  }

  private static double price(double spot, double strike, double years) {
    double spread = Math.sqrt(years) * VOLATILITY;
    double d = (Math.log(spot / strike) + years * DRIFT) / spread;
    return spot * normal(d) - strike * Math.exp(years * -RATE) * normal(d - spread);
  }

  private static Dataset<Row> inSql(Dataset<Row> options) {
    return options
        .selectExpr("*", "sqrt(years) * %sD spread".formatted(VOLATILITY))
        .selectExpr("*", "(ln(spot / strike) + years * %sD) / spread d1".formatted(DRIFT))
        .selectExpr("*", "d1 - spread d2")
        .selectExpr(
            "*",
            "1 / (1 + %sD * abs(d1)) k1".formatted(P),
            "1 / (1 + %sD * abs(d2)) k2".formatted(P))
        .selectExpr("*", tailInSql("d1", "k1") + " t1", tailInSql("d2", "k2") + " t2")
        .selectExpr(
            "spot * if(d1 > 0, 1 - t1, t1) - strike * exp(years * %sD) * if(d2 > 0, 1 - t2, t2) price"
                .formatted(-RATE));
  }

  private static String tailInSql(String d, String k) {
    String polynomial = B[5] + "D";
    for (int i = 4; i > 0; i--) {
      polynomial = "(%sD + %s * %s)".formatted(B[i], k, polynomial);
    }
    return "exp(%s * %s * -0.5D) * %sD * %s * %s".formatted(d, d, DENSITY, k, polynomial);
  }

  private static F64 normal(F64 d) {
    F64 k = d.abs().mul(P).add(1).rdiv(1);
    F64 tail = d.mul(d).mul(-0.5).exp().mul(DENSITY).mul(k.polynomial(B));
    return d.gt(0).select(tail.rsub(1), tail);
  }

  private static double normal(double d) {
    double k = 1 / (1 + P * Math.abs(d));
    double polynomial = k * (B[1] + k * (B[2] + k * (B[3] + k * (B[4] + k * B[5]))));
    double tail = Math.exp(d * d * -0.5) * DENSITY * polynomial;
    return d > 0 ? 1 - tail : tail;
  }
}
