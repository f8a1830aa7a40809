package dev.tvec.codegen.vector;

import java.util.function.DoubleBinaryOperator;

/** What generated code calls when a patch has work to do. */
final class RareLanes {
  private RareLanes() {}

  /** Replaces the answers whose bits are set in {@code rare}. The arrays hold reals. */
  static void patch(
      long rare, DoubleBinaryOperator routine, Object answers, Object first, Object second) {
    for (long left = rare; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      double answer = routine.applyAsDouble(read(first, lane), read(second, lane));
      if (answers instanceof float[] floats) {
        floats[lane] = (float) answer;
      } else {
        ((double[]) answers)[lane] = answer;
      }
    }
  }

  private static double read(Object reals, int lane) {
    return reals instanceof float[] floats ? floats[lane] : ((double[]) reals)[lane];
  }
}
