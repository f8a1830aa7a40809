package dev.tvec.bench;

import java.util.Objects;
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
import org.openjdk.jmh.annotations.Warmup;

/** The first calls of a workload, each in a JVM of its own. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(value = 5, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
public class FirstCalls {
  @Param({"BLACK_SCHOLES", "MATMUL"})
  public Workload workload;

  @Param({"1", "20"})
  public int calls;

  private Problem problem;

  @Setup
  public void prepare() {
    problem = workload.problem(1 << 20);
  }

  @Benchmark
  public void tvec() {
    repeat(problem.tvec());
  }

  @Benchmark
  public void stream() {
    repeat(Objects.requireNonNullElse(problem.stream(), problem.loop()));
  }

  private void repeat(Runnable work) {
    for (int call = 0; call < calls; call++) {
      work.run();
    }
  }
}
