package dev.tvec.examples;

import dev.tvec.F64;
import java.util.SplittableRandom;

/** Multiplies two square matrices that live in ordinary arrays, row by row. */
final class Matmul {
  private Matmul() {}

  private static double[] multiply(double[] a, double[] b, int side) {
    return F64.wrap(a).reshape(side, side).matmul(F64.wrap(b).reshape(side, side)).copyOut();
  }

  static void run(Arguments arguments) {
    int side = arguments.count(0, 1000, 1, 40_000);
    SplittableRandom random = new SplittableRandom(1);
    double[] a = random.doubles((long) side * side, -1, 1).toArray();
    double[] b = random.doubles((long) side * side, -1, 1).toArray();

    System.out.printf("Multiplying matrices of %d x %d doubles%n", side, side);
    Timed<double[]> product = Timed.tvec(() -> multiply(a, b, side));
    double[] expected = Timed.plain(() -> plainMultiply(a, b, side)).result();
    System.out.printf(
        "tvec reaches %.1f GFLOP/s%n", 2 * Math.pow(side, 3) / product.steady() / 1e6);
    CrossCheck.close("product", product.result(), expected, 1e-13 * side);
  }

  private static double[] plainMultiply(double[] a, double[] b, int side) {
    double[] product = new double[side * side];
    for (int i = 0; i < side; i++) {
      for (int k = 0; k < side; k++) {
        double factor = a[i * side + k];
        for (int j = 0; j < side; j++) {
          product[i * side + j] += factor * b[k * side + j];
        }
      }
    }
    return product;
  }
}
