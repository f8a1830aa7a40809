package dev.tvec.vip.interpreter;

import dev.tvec.spi.LaneType;
import dev.tvec.vip.Fma;
import java.util.Arrays;

/**
 * {@code a * b + c} on tiles, for a processor that cannot round it once. Loops that HotSpot
 * vectorises round a bound on each side of the exact value. Those nearly always agree, and a lane
 * where they differ is done again exactly.
 */
final class EmulatedMultiplyAdds implements Unit {
  static final Unit UNIT = new EmulatedMultiplyAdds();

  private static final double[] ZEROS = new double[RegisterFile.TILE];

  /** More than the relative error of one rounding. */
  private static final double SLACK = 0x1p-51;

  /** More than all that underflow can lose. */
  private static final double FLOOR = 0x1p-1000;

  private EmulatedMultiplyAdds() {}

  /** It works in the spare tiles {@code fourth} and {@code fifth}. */
  @Override
  public void run(Decoded step, RegisterFile frame) {
    if (step.type == LaneType.F32) {
      float[] a = frame.floats(step.first);
      float[] b = frame.floats(step.second);
      float[] c = frame.floats(step.third);
      float[] result = frame.floats(step.fourth);
      float[] other = frame.floats(step.fifth);
      bound(result, a, b, c, 1 + SLACK, frame.lanes);
      bound(other, a, b, c, 1 - SLACK, frame.lanes);
      for (int i = 0, skipped;
          (skipped = Arrays.mismatch(result, i, frame.lanes, other, i, frame.lanes)) >= 0;
          i++) {
        i += skipped;
        result[i] = Fma.of(a[i], b[i], c[i]);
      }
    } else {
      double[] a = frame.doubles(step.first);
      double[] b = frame.doubles(step.second);
      double[] c = frame.doubles(step.third);
      double[] result = frame.doubles(step.fourth);
      double[] doubt = frame.doubles(step.fifth);
      productErrors(doubt, a, b, frame.lanes);
      sums(result, doubt, a, b, c, frame.lanes);
      round(result, doubt, frame.lanes);
      for (int i = 0, skipped;
          (skipped = Arrays.mismatch(doubt, i, frame.lanes, ZEROS, i, frame.lanes)) >= 0;
          i++) {
        i += skipped;
        result[i] = Fma.of(a[i], b[i], c[i]);
      }
    }
    System.arraycopy(frame.tiles[step.fourth], 0, frame.tiles[step.result], 0, frame.lanes);
  }

  private static void bound(
      float[] out, float[] a, float[] b, float[] c, double factor, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = (float) (((double) a[i] * b[i] + c[i]) * factor);
    }
  }

  private static void productErrors(double[] out, double[] a, double[] b, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = Fma.productError(a[i], b[i], a[i] * b[i]);
    }
  }

  private static void sums(
      double[] sums, double[] errors, double[] a, double[] b, double[] c, int lanes) {
    for (int i = 0; i < lanes; i++) {
      double product = a[i] * b[i];
      double term = c[i];
      double sum = product + term;
      double error = errors[i] + Fma.sumError(product, term, sum);
      sums[i] = sum;
      errors[i] = error;
    }
  }

  /** Leaves +0 for an error where the sum is certain. */
  private static void round(double[] sums, double[] errors, int lanes) {
    for (int i = 0; i < lanes; i++) {
      double sum = sums[i];
      double error = errors[i];
      double slack = Math.abs(error) * SLACK + FLOOR;
      double above = sum + (error + slack);
      sums[i] = above;
      errors[i] = above - (sum + (error - slack));
    }
  }
}
