package dev.tvec.engine.matmul;

import dev.tvec.mm.ElementType;
import dev.tvec.trt.Workers;
import dev.tvec.vip.Fma;

/** The definition of the product, run as it stands where there is next to nothing to multiply. */
final class PlainProduct {
  /** An empty inner index leaves any number of zeros to write. */
  private static final int POLL_MASK = 0xFFFF;

  private PlainProduct() {}

  static void compute(Product product, Workers workers) {
    boolean single = product.result().type() == ElementType.F32;
    Factor left = product.left();
    Factor right = product.right();
    long inner = product.inner();
    long columns = product.columns();
    long count = product.rows() * columns;
    for (long at = 0, row = 0, column = 0; at < count; at++) {
      long sum = 0;
      for (long k = 0; k < inner; k++) {
        long factor = left.storage().get(left.positionOf(row, k));
        sum = fma(single, factor, right.storage().get(right.positionOf(k, column)), sum);
      }
      product.result().set(product.resultAt() + at, sum);
      if (++column == columns) {
        column = 0;
        row++;
      }
      if ((at & POLL_MASK) == POLL_MASK) {
        workers.poll();
      }
    }
  }

  private static long fma(boolean single, long left, long right, long sum) {
    return single
        ? Float.floatToRawIntBits(
            Fma.of(
                Float.intBitsToFloat((int) left),
                Float.intBitsToFloat((int) right),
                Float.intBitsToFloat((int) sum)))
        : Double.doubleToRawLongBits(
            Fma.of(
                Double.longBitsToDouble(left),
                Double.longBitsToDouble(right),
                Double.longBitsToDouble(sum)));
  }
}
