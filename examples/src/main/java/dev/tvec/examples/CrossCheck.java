package dev.tvec.examples;

import java.util.Arrays;

/** Compares tvec's answers with plain Java's. */
final class CrossCheck {
  static final class Mismatch extends RuntimeException {
    private static final long serialVersionUID = 1;

    Mismatch(String what, Object actual, Object expected) {
      super(what + " is " + actual + ", but should be " + expected);
    }
  }

  private CrossCheck() {}

  static void equal(String what, int[] actual, int[] expected) {
    close(what + ".length", actual.length, expected.length, 0);
    int at = Arrays.mismatch(actual, expected);
    if (at >= 0) {
      throw new Mismatch(what + "[" + at + "]", actual[at], expected[at]);
    }
  }

  static void close(String what, double actual, double expected, double tolerance) {
    if (!isClose(actual, expected, tolerance)) {
      throw new Mismatch(what, actual, expected);
    }
  }

  static void close(String what, double[] actual, double[] expected, double tolerance) {
    close(what + ".length", actual.length, expected.length, 0);
    for (int i = 0; i < actual.length; i++) {
      if (!isClose(actual[i], expected[i], tolerance)) {
        throw new Mismatch(what + "[" + i + "]", actual[i], expected[i]);
      }
    }
  }

  static void close(String what, float[] actual, float[] expected, double tolerance) {
    close(what + ".length", actual.length, expected.length, 0);
    for (int i = 0; i < actual.length; i++) {
      if (!isClose(actual[i], expected[i], tolerance)) {
        throw new Mismatch(what + "[" + i + "]", actual[i], expected[i]);
      }
    }
  }

  private static boolean isClose(double actual, double expected, double tolerance) {
    return Double.compare(actual, expected) == 0 || Math.abs(actual - expected) <= tolerance;
  }
}
