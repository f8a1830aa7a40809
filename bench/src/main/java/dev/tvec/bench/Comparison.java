package dev.tvec.bench;

import dev.tvec.bench.Workload.Size;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Times every workload beside every peer, in one JVM as in a real program, and rewrites the tables
 * and the chart of {@code docs/performance.md}. With workloads as arguments it only prints their
 * rows.
 */
public final class Comparison {
  private static final int ITERATIONS = 5;
  private static final int MILLIS_PER_ITERATION = 120;

  /** Vector code takes longer to compile. */
  private static final int VECTOR_WARM_MILLIS = Integer.getInteger("warm", 3000);

  private static final int WARM_MILLIS = 300;

  /** Microseconds for each peer that does the workload; {@code c} is NaN if C does not. */
  record Row(Workload workload, Map<Peer, Double> micros, double c) {
    double of(Peer peer) {
      return micros.getOrDefault(peer, Double.NaN);
    }
  }

  private Comparison() {}

  public static void main(String[] names)
      throws IOException, InterruptedException, RunnerException {
    List<Workload> workloads =
        names.length == 0
            ? List.of(Workload.values())
            : Arrays.stream(names).map(Workload::valueOf).toList();
    NativePeer c = new NativePeer();
    List<Row> rows = new ArrayList<>();
    System.out.print(Tables.HEADER);
    for (Workload workload : workloads) {
      rows.add(measure(workload, c));
      System.out.print(Tables.line(rows.getLast()));
    }
    if (names.length == 0) {

      Tables.write(rows, Path.of("docs", "performance.md"));
      Chart.write(rows, Path.of("docs", "performance.svg"));
    }
  }

  private static Row measure(Workload workload, NativePeer c)
      throws IOException, InterruptedException, RunnerException {
    int count = workload.count(Size.LARGE);
    Problem problem = workload.problem(count);
    problem.tvec().run();
    double nativeMicros = c.time(workload, count, Data.checksum(problem.result()));
    Map<Peer, Double> micros = new EnumMap<>(Peer.class);
    for (Peer peer : Peer.values()) {
      if (peer.contender(workload, count, problem).isPresent()) {
        boolean generates =
            peer == Peer.TVEC || peer == Peer.TVEC_ONE_THREAD || peer == Peer.VECTOR_API;
        micros.put(peer, median(workload, peer, generates ? VECTOR_WARM_MILLIS : WARM_MILLIS));
      }
    }
    return new Row(workload, micros, nativeMicros);
  }

  private static double median(Workload workload, Peer peer, int warmMillis)
      throws RunnerException {
    OptionsBuilder options = new OptionsBuilder();
    options
        .include(Suite.class.getName())
        .param("workload", workload.name())
        .param("size", Size.LARGE.name())
        .param("peer", peer.name())
        .forks(0)
        .warmupIterations(1)
        .warmupTime(TimeValue.milliseconds(warmMillis))
        .measurementIterations(ITERATIONS)
        .measurementTime(TimeValue.milliseconds(MILLIS_PER_ITERATION))
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
    Collection<IterationResult> iterations =
        new Runner(options.build()).runSingle().getAggregatedResult().getIterationResults();
    return iterations.stream()
        .mapToDouble(each -> each.getPrimaryResult().getScore())
        .sorted()
        .toArray()[ITERATIONS / 2];
  }
}
