package dev.tvec.bench;

import java.lang.reflect.Array;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Times one workload, size and peer, and then checks the peer's result against tvec's. Choose
 * others with {@code -p workload=EXP,SCAN -p size=SMALL -p peer=TVEC,STREAM}.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(value = 1, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and then calls the set-up.
public class Suite {
  @Param("BLACK_SCHOLES")
  public Workload workload;

  @Param("LARGE")
  public Workload.Size size;

  @Param({"TVEC", "TVEC_ONE_THREAD", "LOOP"})
  public Peer peer;

  private Contender contender;
  private double expected;

  @Setup
  public void prepare() {
    int count = workload.count(size);
    if (count == 0) {
      throw new IllegalArgumentException(workload + " is timed only at the size LARGE");
    }
    Problem problem = workload.problem(count);
    problem.tvec().run();
    expected = Data.checksum(problem.result());
    clear(problem.result());
    contender =
        peer.contender(workload, count, problem)
            .orElseThrow(() -> new IllegalArgumentException(peer + " does not do " + workload));
  }

  @SuppressWarnings("SuspiciousSystemArraycopy") // The array is of any primitive.
  static void clear(Object array) {
    int length = Array.getLength(array);
    System.arraycopy(
        Array.newInstance(array.getClass().componentType(), length), 0, array, 0, length);
  }

  @Benchmark
  public void run() {
    contender.work().run();
  }

  @TearDown
  public void check() {
    requireAgreement(
        workload, workload.count(size), peer.name(), contender.checksum().getAsDouble(), expected);
  }

  static void requireAgreement(
      Workload workload, int count, String peer, double checksum, double expected) {
    if (!(Math.abs(checksum - expected) <= workload.tolerance(count) * expected)) {
      throw new AssertionError(
          "%s of %d: the checksum of %s is %s, and tvec's is %s"
              .formatted(workload, count, peer, checksum, expected));
    }
  }
}
