package dev.tvec.engine.matmul;

import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Claims;
import dev.tvec.vip.Fma;
import java.util.Arrays;

/**
 * One thread's share of a product while its kernel has no generated code. HotSpot vectorises these
 * loops by itself, because each row is an array of its own. They extend two rows of the result by
 * four terms at a time.
 */
final class RowMultiplier {
  static final int HEIGHT = 64;
  static final int WIDTH = 256;
  private static final int DEPTH = 64;
  private static final int TERMS = 4;

  private final Packer packer = new Packer(Packer.Kernels.NONE);
  private final Claims claims;
  private final Object[] sums;
  private final Object[] right;
  private final Object left;

  /** A term of this and +0 changes no sum, not even -0. */
  private final Storage negativeZero;

  private final Storage zero;

  RowMultiplier(Product product, Claims claims) {
    ElementType type = product.result().type();
    int width = (int) Math.min(WIDTH, product.columns());

    this.claims = claims;
    this.sums = new Object[(int) Math.min(HEIGHT, product.rows() + 1)];
    this.right = new Object[(int) Math.min(DEPTH, product.inner() + TERMS)];
    this.left = type.newArray(sums.length * DEPTH);
    this.zero = Storage.allocate(type, 1);
    this.negativeZero = Storage.allocate(type, 1);
    negativeZero.set(0, type == ElementType.F32 ? Integer.MIN_VALUE : Long.MIN_VALUE);
    Arrays.setAll(sums, _ -> type.newArray(width));
    Arrays.setAll(right, _ -> type.newArray(width));
  }

  void block(Product product, long top, int height, long column) {
    int width = (int) Math.min(WIDTH, product.columns() - column);
    for (int row = 0; row < height; row++) {
      zero.read(0, 0, 0, sums[row], 0, 0, 1, width);
    }
    for (long start = 0; start < product.inner(); start += DEPTH) {
      claims.poll();
      int depth = (int) Math.min(DEPTH, product.inner() - start);
      int padded = Math.ceilDiv(depth, TERMS) * TERMS;
      packer.rectangle(product.left(), top, start, height, depth, left, 0, DEPTH);
      negativeZero.read(0, 0, 0, left, depth, DEPTH, height, padded - depth);
      for (int k = 0; k < padded; k++) {
        if (k < depth) {
          packer.rectangle(product.right(), start + k, column, 1, width, right[k], 0, 0);
        } else {
          zero.read(0, 0, 0, right[k], 0, 0, 1, width);
        }
      }
      for (int k = 0; k < padded; k += TERMS) {
        extend(k, height, width);
      }
    }
    for (int row = 0; row < height; row++) {
      product
          .result()
          .write(
              product.resultAt() + (top + row) * product.columns() + column,
              0,
              1,
              sums[row],
              0,
              0,
              1,
              width);
    }
  }

  private void extend(int k, int height, int width) {
    for (int row = 0; row < height; row += 2) {
      if (left instanceof float[] floats) {
        extend(
            (float[]) sums[row], (float[]) sums[row + 1], right, k, floats, row * DEPTH + k, width);
      } else {
        extend(
            (double[]) sums[row],
            (double[]) sums[row + 1],
            right,
            k,
            (double[]) left,
            row * DEPTH + k,
            width);
      }
    }
  }

  private static void extend(
      float[] upper, float[] lower, Object[] right, int k, float[] left, int at, int width) {
    float[] b0 = (float[]) right[k];
    float[] b1 = (float[]) right[k + 1];
    float[] b2 = (float[]) right[k + 2];
    float[] b3 = (float[]) right[k + 3];
    float u0 = left[at];
    float u1 = left[at + 1];
    float u2 = left[at + 2];
    float u3 = left[at + 3];
    float l0 = left[at + DEPTH];
    float l1 = left[at + DEPTH + 1];
    float l2 = left[at + DEPTH + 2];
    float l3 = left[at + DEPTH + 3];
    for (int i = 0; i < width; i++) {
      float x0 = b0[i];
      float x1 = b1[i];
      float x2 = b2[i];
      float x3 = b3[i];
      upper[i] = Fma.of(u3, x3, Fma.of(u2, x2, Fma.of(u1, x1, Fma.of(u0, x0, upper[i]))));
      lower[i] = Fma.of(l3, x3, Fma.of(l2, x2, Fma.of(l1, x1, Fma.of(l0, x0, lower[i]))));
    }
  }

  private static void extend(
      double[] upper, double[] lower, Object[] right, int k, double[] left, int at, int width) {
    double[] b0 = (double[]) right[k];
    double[] b1 = (double[]) right[k + 1];
    double[] b2 = (double[]) right[k + 2];
    double[] b3 = (double[]) right[k + 3];
    double u0 = left[at];
    double u1 = left[at + 1];
    double u2 = left[at + 2];
    double u3 = left[at + 3];
    double l0 = left[at + DEPTH];
    double l1 = left[at + DEPTH + 1];
    double l2 = left[at + DEPTH + 2];
    double l3 = left[at + DEPTH + 3];
    for (int i = 0; i < width; i++) {
      double x0 = b0[i];
      double x1 = b1[i];
      double x2 = b2[i];
      double x3 = b3[i];
      upper[i] = Fma.of(u3, x3, Fma.of(u2, x2, Fma.of(u1, x1, Fma.of(u0, x0, upper[i]))));
      lower[i] = Fma.of(l3, x3, Fma.of(l2, x2, Fma.of(l1, x1, Fma.of(l0, x0, lower[i]))));
    }
  }
}
