package dev.tvec.bench;

import dev.tvec.Compiled;
import dev.tvec.F32;
import dev.tvec.Prepared;
import dev.tvec.TVecs;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * A logistic model of 200 features, called in each way. Add {@code -prof gc} for the garbage, and
 * {@code -t 2} for two threads.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(value = 1, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
public class SmallCalls {
  private static final int FEATURES = 200;

  private final float[] weights = Data.floats(FEATURES, 1);
  private final float[] features = Data.floats(FEATURES, 2);
  private final float[] score = new float[1];
  private Compiled<F32, F32> compiled;
  private Prepared prepared;

  @Setup
  public void prepare() {
    compiled = TVecs.compile(this::model);
    prepared = TVecs.prepare(this::ordinary);
  }

  private F32 model(F32 x) {
    return x.sub(0.5).mul(2).dot(F32.wrap(weights)).neg().exp().add(1).rdiv(1);
  }

  @Benchmark
  public void ordinary() {
    model(F32.wrap(features)).copyOut(score);
  }

  @Benchmark
  public void compiled() {
    compiled.apply(F32.wrap(features)).copyOut(score);
  }

  @Benchmark
  public void prepared() {
    prepared.run();
  }

  @Benchmark
  public void plain() {
    float sum = 0;
    for (int i = 0; i < FEATURES; i++) {
      sum += (features[i] - 0.5f) * 2 * weights[i];
    }
    score[0] = (float) (1 / (1 + Math.exp(-sum)));
  }
}
