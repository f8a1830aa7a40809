package dev.tvec.bench;

import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Nesting;
import java.util.Arrays;

/** Single operators on {@code n} elements. */
final class Primitives {
  static final int KEYS = 1024;

  private Primitives() {}

  static Problem add(int n) {
    float[] a = Data.floats(n, 1);
    float[] b = Data.floats(n, 2);
    float[] out = new float[n];
    return Problem.parallel(
        out,
        () -> F32.wrap(a).add(F32.wrap(b)).copyOut(out),
        n,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            out[i] = a[i] + b[i];
          }
        });
  }

  /** Three operators, which at 100 elements show the cost of a call. */
  static Problem expression(int n) {
    float[] a = Data.floats(n, 1);
    float[] out = new float[n];
    Runnable tvec =
        () -> {
          F32 x = F32.wrap(a);
          x.mul(3).add(x).sub(1).copyOut(out);
        };
    return Problem.parallel(
        out,
        tvec,
        n,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            out[i] = a[i] * 3 + a[i] - 1;
          }
        });
  }

  static Problem max(int n) {
    float[] a = Data.floats(n, 1);
    float[] b = Data.floats(n, 2);
    float[] out = new float[n];
    return Problem.parallel(
        out,
        () -> F32.wrap(a).max(F32.wrap(b)).copyOut(out),
        n,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            out[i] = Math.max(a[i], b[i]);
          }
        });
  }

  static Problem sqrt(int n) {
    float[] a = Data.floats(n, 1);
    float[] out = new float[n];
    return Problem.parallel(
        out,
        () -> F32.wrap(a).sqrt().copyOut(out),
        n,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            out[i] = (float) Math.sqrt(a[i]);
          }
        });
  }

  static Problem exp(int n) {
    float[] a = Data.floats(n, 1);
    float[] out = new float[n];
    return Problem.parallel(
        out,
        () -> F32.wrap(a).exp().copyOut(out),
        n,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            out[i] = (float) Math.exp(a[i]);
          }
        });
  }

  static Problem reduce(int n) {
    float[] a = Data.floats(n, 1);
    double[] out = new double[1];
    return Problem.binned(
        out,
        () -> out[0] = F32.wrap(a).addReduce().item(),
        n,
        (from, to, bins) -> {
          float sum = 0;
          for (int i = from; i < to; i++) {
            sum += a[i];
          }
          bins[0] = sum;
        });
  }

  static Problem scan(int n) {
    float[] a = Data.floats(n, 1);
    float[] out = new float[n];
    return Problem.sequential(
        out,
        () -> F32.wrap(a).addScan().copyOut(out),
        () -> {
          float sum = 0;
          for (int i = 0; i < n; i++) {
            sum += a[i];
            out[i] = sum;
          }
        });
  }

  static Problem gather(int n) {
    float[] a = Data.floats(n, 1);
    int[] index = Data.below(n, n, 2);
    float[] out = new float[n];
    return Problem.parallel(
        out,
        () -> F32.wrap(a).gather(I32.wrap(index)).copyOut(out),
        n,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            out[i] = a[index[i]];
          }
        });
  }

  /** The last of equal indices wins, so a loop cannot split. */
  static Problem scatter(int n) {
    float[] a = Data.floats(n, 1);
    int[] index = Data.below(n, n, 2);
    float[] out = new float[n];
    return Problem.sequential(
        out,
        () -> F32.wrap(a).scatter(I32.wrap(index), F32.constant(0, n)).copyOut(out),
        () -> {
          Arrays.fill(out, 0);
          for (int i = 0; i < n; i++) {
            out[index[i]] = a[i];
          }
        });
  }

  static Problem pack(int n) {
    float[] a = Data.floats(n, 1);
    float[] out = new float[(int) F32.wrap(a).lt(0.5).count().item()];
    Runnable tvec =
        () -> {
          F32 x = F32.wrap(a);
          x.pack(x.lt(0.5)).copyOut(out);
        };
    return Problem.sequential(
        out,
        tvec,
        () -> {
          for (int i = 0, kept = 0; kept < out.length; i++) {
            out[kept] = a[i];
            kept += a[i] < 0.5f ? 1 : 0;
          }
        });
  }

  static Problem multiReduce(int n, int keyCount) {
    double[] values = Data.doubles(n, 1);
    int[] keys = Data.below(keyCount, n, 2);
    double[] out = new double[keyCount];
    Runnable tvec =
        () ->
            F64.wrap(values)
                .applyNesting(Nesting.byKey(I32.wrap(keys), keyCount))
                .addReduce()
                .copyOut(out);
    return Problem.binned(
        out,
        tvec,
        n,
        (from, to, bins) -> {
          for (int i = from; i < to; i++) {
            bins[keys[i]] += values[i];
          }
        });
  }

  static Problem multiPrefix(int n) {
    double[] values = Data.doubles(n, 1);
    int[] keys = Data.below(KEYS, n, 2);
    double[] out = new double[n];
    Runnable tvec =
        () ->
            F64.wrap(values)
                .applyNesting(Nesting.byKey(I32.wrap(keys), KEYS))
                .addScan()
                .copyOut(out);
    return Problem.sequential(
        out,
        tvec,
        () -> {
          double[] bins = new double[KEYS];
          for (int i = 0; i < n; i++) {
            bins[keys[i]] += values[i];
            out[i] = bins[keys[i]];
          }
        });
  }
}
