package dev.tvec.bench;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One workload at one size, in the ways that need only the JVM. Each writes {@code result}.
 *
 * @param tvec builds its graph anew, as a user's program does
 * @param stream a parallel stream, where the loop splits
 */
record Problem(Object result, Runnable tvec, Runnable loop, @Nullable Runnable stream) {
  private static final int CHUNKS = 8 * Runtime.getRuntime().availableProcessors();

  /** A plain loop over part of the work. */
  interface Range {
    void run(int from, int to);
  }

  /** For a loop whose {@code count} rounds are independent. */
  static Problem parallel(Object result, Runnable tvec, int count, Range body) {
    int chunks = Math.min(count, CHUNKS);
    return new Problem(
        result,
        tvec,
        () -> body.run(0, count),
        () ->
            IntStream.range(0, chunks)
                .parallel()
                .forEach(i -> body.run(startOf(i, chunks, count), startOf(i + 1, chunks, count))));
  }

  /** A part of a loop that adds into bins. */
  interface Binning {
    void run(int from, int to, double[] bins);
  }

  /** For a loop that adds into {@code result}: in a stream, each thread has bins of its own. */
  static Problem binned(double[] result, Runnable tvec, int count, Binning body) {
    int chunks = Runtime.getRuntime().availableProcessors();
    double[][] bins = new double[chunks][result.length];
    return new Problem(
        result,
        tvec,
        () -> {
          Arrays.fill(result, 0);
          body.run(0, count, result);
        },
        () -> {
          IntStream.range(0, chunks)
              .parallel()
              .forEach(
                  i -> {
                    Arrays.fill(bins[i], 0);
                    body.run(startOf(i, chunks, count), startOf(i + 1, chunks, count), bins[i]);
                  });
          System.arraycopy(bins[0], 0, result, 0, result.length);
          for (int i = 1; i < chunks; i++) {
            for (int bin = 0; bin < result.length; bin++) {
              result[bin] += bins[i][bin];
            }
          }
        });
  }

  static Problem sequential(Object result, Runnable tvec, Runnable loop) {
    return new Problem(result, tvec, loop, null);
  }

  private static int startOf(int chunk, int chunks, int count) {
    return (int) ((long) count * chunk / chunks);
  }
}
