package dev.tvec.bench;

import dev.tvec.F64;
import dev.tvec.Rng;
import dev.tvec.TVecs;
import dev.tvec.lib.Complex;
import dev.tvec.lib.Fourier;
import dev.tvec.lib.Linear;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.CholeskyDecomposition_F64;
import org.jtransforms.fft.DoubleFFT_1D;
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

/**
 * Factorisations beside EJML, and transforms beside JTransforms. The first trial checks that both
 * give the same answer.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 9, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(value = 1, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
public class LinearSuite {
  /** What is timed. */
  public enum Task {
    CHOLESKY,
    SOLVE,
    LEAST_SQUARES,
    FFT,
    REAL_ROWS
  }

  /** Two ways to one answer. Neither changes its input. */
  record Ways(Supplier<double[]> tvec, Supplier<double[]> peer) {}

  @Param public Task task;

  @Param({"false", "true"})
  public boolean peer;

  private Supplier<double[]> work;

  static Ways waysOf(Task task, int divisor) {
    return switch (task) {
      case CHOLESKY -> cholesky(1500 / divisor);
      case SOLVE -> system(1000 / divisor, 1000 / divisor);
      case LEAST_SQUARES -> system(20_000 / divisor, 64);
      case FFT -> fft((1 << 20) / divisor / divisor);
      case REAL_ROWS -> realRows(2000 / divisor, 1000);
    };
  }

  private static F64 noise(long... dims) {
    return new Rng(dims.length).normalF64(dims).eval();
  }

  private static DMatrixRMaj copyOf(F64 matrix) {
    return DMatrixRMaj.wrap(
        (int) matrix.dims()[0], (int) (matrix.length() / matrix.dims()[0]), matrix.copyOut());
  }

  private static Ways cholesky(int n) {
    F64 a = noise(n, n).add(noise(n, n).transpose()).add(F64.identity(n).mul(n)).eval();
    return new Ways(
        () -> Linear.cholesky(a).copyOut(),
        () -> {
          CholeskyDecomposition_F64<DMatrixRMaj> factor = DecompositionFactory_DDRM.chol(n, true);
          factor.decompose(copyOf(a));
          return factor.getT(null).data;
        });
  }

  private static Ways system(int rows, int columns) {
    F64 a = noise(rows, columns);
    F64 b = noise(rows);
    return new Ways(
        () -> (rows == columns ? Linear.solve(a, b) : Linear.leastSquares(a, b)).copyOut(),
        () -> {
          DMatrixRMaj x = new DMatrixRMaj(columns, 1);
          CommonOps_DDRM.solve(copyOf(a), copyOf(b), x);
          return x.data;
        });
  }

  private static Ways fft(int n) {
    F64 pairs = noise(2L * n);
    Complex<F64> z =
        new Complex<>(pairs.slice(0, 0, 2L * n, 2).eval(), pairs.slice(0, 1, 2L * n, 2).eval());
    DoubleFFT_1D plan = new DoubleFFT_1D(n);
    return new Ways(
        () -> {
          Complex<F64> spectrum = Fourier.fft(z);
          return TVecs.stack(1, List.of(spectrum.re(), spectrum.im())).copyOut();
        },
        () -> {
          double[] data = pairs.copyOut();
          plan.complexForward(data);
          return data;
        });
  }

  /** Both give the magnitudes of all bins but the two ends. */
  private static Ways realRows(int rows, int n) {
    F64 x = noise(rows, n);
    DoubleFFT_1D plan = new DoubleFFT_1D(n);
    int bins = n / 2 - 1;
    return new Ways(
        () -> Fourier.rfft(x).abs().slice(1, 1, n / 2).copyOut(),
        () -> {
          double[] data = x.copyOut();
          double[] sizes = new double[rows * bins];
          IntStream.range(0, rows)
              .parallel()
              .forEach(
                  row -> {
                    plan.realForward(data, row * n);
                    for (int k = 0, at = row * n + 2; k < bins; k++, at += 2) {
                      sizes[row * bins + k] =
                          Math.sqrt(data[at] * data[at] + data[at + 1] * data[at + 1]);
                    }
                  });
          return sizes;
        });
  }

  @Setup
  public void prepare() {
    Ways ways = waysOf(task, 1);
    work = peer ? ways.peer() : ways.tvec();
  }

  @Benchmark
  public double[] run() {
    return work.get();
  }
}
