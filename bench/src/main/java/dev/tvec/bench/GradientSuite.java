package dev.tvec.bench;

import dev.tvec.Autodiff;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Nesting;
import dev.tvec.Rng;
import dev.tvec.TVecs;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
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

/** What a gradient costs beside its function. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(value = 1, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
public class GradientSuite {
  /** The function, which ends in one number. */
  public enum Task {
    FORMULA,
    NETWORK,
    STENCIL_LOOP,
    PATHS,
    RECURRENCE,
    SEGMENTS
  }

  @Param public Task task;

  private F64 at;
  private UnaryOperator<F64> function;
  private double[] slopes;

  private static F64 noise(long... dims) {
    return new Rng(dims.length).uniformF64(dims).eval();
  }

  @Setup
  public void prepare() {
    F64 rows = noise(2048, 256);
    Nesting segments = Nesting.ofLengths(I32.constant(32, 1 << 15));
    at =
        switch (task) {
          case FORMULA, RECURRENCE, SEGMENTS -> noise(1 << 20);
          case NETWORK, STENCIL_LOOP -> noise(256, 256);
          case PATHS -> noise(1 << 15);
        };
    slopes = new double[(int) at.length()];
    function =
        x ->
            (switch (task) {
                  case FORMULA -> x.log1p().mul(x.normalCdf()).div(x.exp().add(x.sqrt()));
                  case NETWORK -> rows.matmul(x).div(100).tanh().matmul(x).div(100).exp().log1p();
                  case STENCIL_LOOP ->
                      TVecs.loop(
                          100,
                          x,
                          (_, u) ->
                              u.shiftPermute(0, 1)
                                  .add(u.shiftPermute(1, 0))
                                  .add(u.mul(u.rsub(1)))
                                  .mul(0.45));
                  case PATHS ->
                      TVecs.loop(
                          32,
                          x.add(100),
                          (_, spot) ->
                              spot.mul(new Rng(1).normalF64(x.length()).mul(x).mul(0.1).exp()));
                  case RECURRENCE ->
                      TVecs.recur(
                              F64.constant(1),
                              x,
                              (state, v) -> state.mul(0.9).add(v.mul(v).mul(0.08)))
                          .log();
                  case SEGMENTS -> x.applyNesting(segments).exp().addReduce().log();
                })
                .addReduce();
  }

  @Benchmark
  public double value() {
    return function.apply(at).item();
  }

  @Benchmark
  public void gradient() {
    Autodiff.grad(function, at).derivative().copyOut(slopes);
  }
}
