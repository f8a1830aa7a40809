package dev.tvec.vip.interpreter;

import dev.tvec.spi.LaneType;
import dev.tvec.vip.Fma;
import java.util.Arrays;

/**
 * {@code a * b + c} on tiles, for a processor that cannot round it once. Loops that HotSpot
 * vectorises round a bound on each side of the exact value. Those nearly always agree, and a lane
 * where they differ is done again exactly.
 */
final class EmulatedMultiplyAdds extends Unit {
  static final Unit UNIT = new EmulatedMultiplyAdds();

  private static final double[] ZEROS = new double[RegisterFile.TILE];

  /** More than the relative error of one rounding. */
  private static final double SLACK = 0x1p-51;

  /** More than all that underflow can lose. */
  private static final double FLOOR = 0x1p-1000;

  private EmulatedMultiplyAdds() {}

  /** It works in the spare tiles {@code fourth} and {@code fifth}. */
  @Override
  void run(Decoded step, RegisterFile frame) {
    if (step.type == LaneType.F32) {
      float[] a = frame.floats(step.first);
      float[] b = frame.floats(step.second);
      float[] c = frame.floats(step.third);
      float[] result = frame.floats(step.fourth);
      float[] other = frame.floats(step.fifth);
      bound(result, other, a, b, c, frame.lanes);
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
      highHalves(doubt, a, frame.lanes);
      highHalves(result, b, frame.lanes);
      productErrors(doubt, result, a, b, frame.lanes);
      sums(result, doubt, a, b, c, frame.lanes);
      round(result, doubt, frame.lanes);
      for (int i = 0, skipped;
          (skipped = Arrays.mismatch(doubt, i, frame.lanes, ZEROS, i, frame.lanes)) >= 0;
          i++) {
        i += skipped;
        result[i] = Fma.of(a[i], b[i], c[i]);
      }
    }
    Object done = frame.tiles[step.fourth];
    frame.tiles[step.fourth] = frame.tiles[step.result];
    frame.tiles[step.result] = done;
  }

  private static void bound(
      float[] outer, float[] inner, float[] a, float[] b, float[] c, int lanes) {
    for (int i = 0; i < lanes; i++) {
      double sum = (double) a[i] * b[i] + c[i];
      outer[i] = (float) (sum * (1 + SLACK));
      inner[i] = (float) (sum * (1 - SLACK));
    }
  }

  private static void highHalves(double[] out, double[] values, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = Fma.highHalf(values[i]);
    }
  }

  /**
   * The errors replace the halves of {@code a}. With the splitting, the loop would be too long to
   * be vectorised.
   */
  private static void productErrors(
      double[] highA, double[] highB, double[] a, double[] b, int lanes) {
    for (int i = 0; i < lanes; i++) {
      highA[i] = Fma.productError(a[i], highA[i], b[i], highB[i]);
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
