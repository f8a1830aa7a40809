package dev.tvec.bench;

import dev.tvec.Border;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I8;
import dev.tvec.lib.Convolution;
import java.util.Arrays;

/** Workloads on images and square matrices of about {@code n} elements. */
final class Grids {
  static final int TAPS = 5;

  private Grids() {}

  static int sideOf(int n) {
    return (int) Math.sqrt(n);
  }

  /** A cone, which does not separate. */
  static double[][] weights() {
    double[][] weights = new double[TAPS][TAPS];
    for (int i = 0; i < TAPS * TAPS; i++) {
      weights[i / TAPS][i % TAPS] = (5 - Math.abs(i / TAPS - 2) - Math.abs(i % TAPS - 2)) / 65.0;
    }
    return weights;
  }

  /** With zeros outside. */
  static Problem convolution(int n) {
    int side = sideOf(n);
    float[] image = Data.floats(side * side, 1);
    double[][] weights = weights();
    float[] out = new float[image.length];
    Runnable tvec =
        () ->
            Convolution.convolve(F32.wrap(image).reshape(side, side), Border.ZERO, weights)
                .copyOut(out);
    return Problem.parallel(
        out,
        tvec,
        side,
        (from, to) -> {
          for (int y = from; y < to; y++) {
            for (int x = 0; x < side; x++) {
              float sum = 0;
              for (int row = Math.max(0, y - 2); row < Math.min(side, y + 3); row++) {
                for (int column = Math.max(0, x - 2); column < Math.min(side, x + 3); column++) {
                  sum += image[row * side + column] * (float) weights[row - y + 2][column - x + 2];
                }
              }
              out[y * side + x] = sum;
            }
          }
        });
  }

  static Problem matmul(int n) {
    int side = sideOf(n);
    double[] a = Data.doubles(side * side, 1);
    double[] b = Data.doubles(side * side, 2);
    double[] out = new double[a.length];
    Runnable tvec =
        () -> F64.wrap(a).reshape(side, side).matmul(F64.wrap(b).reshape(side, side)).copyOut(out);
    return Problem.parallel(
        out,
        tvec,
        side,
        (from, to) -> {
          Arrays.fill(out, from * side, to * side, 0);
          for (int row = from; row < to; row++) {
            for (int k = 0; k < side; k++) {
              double factor = a[row * side + k];
              for (int column = 0; column < side; column++) {
                out[row * side + column] += factor * b[k * side + column];
              }
            }
          }
        });
  }

  /** Blends two images of unsigned bytes, and brightens the result with saturation. */
  static Problem blend(int n) {
    byte[] a = new byte[n];
    byte[] b = new byte[n];
    for (int i = 0; i < n; i++) {
      a[i] = (byte) (256 * Data.unit(i, 1));
      b[i] = (byte) (256 * Data.unit(i, 2));
    }
    byte[] out = new byte[n];
    Runnable tvec =
        () ->
            I8.wrap(a)
                .toUnsigned()
                .mul(77)
                .add(I8.wrap(b).toUnsigned().mul(179))
                .shr(8)
                .add(40)
                .min(255)
                .toI8()
                .copyOut(out);
    return Problem.parallel(
        out,
        tvec,
        n,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            out[i] = (byte) Math.min((((a[i] & 255) * 77 + (b[i] & 255) * 179) >> 8) + 40, 255);
          }
        });
  }
}
