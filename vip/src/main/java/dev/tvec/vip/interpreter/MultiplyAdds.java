package dev.tvec.vip.interpreter;

import dev.tvec.spi.LaneType;
import dev.tvec.vip.Fma;

/**
 * {@code a * b + c} on tiles, where {@code b} and {@code c} may be uniform. With a factor of 1 or a
 * term of -0 that is also exactly a sum or a product. So four loops do most real arithmetic, and
 * its constants take no room in the cache.
 */
final class MultiplyAdds implements Unit {
  static final Unit UNIT = new MultiplyAdds();

  // The bits of a step's immediate.
  static final int UNIFORM_FACTOR = 1;
  static final int UNIFORM_TERM = 2;

  private MultiplyAdds() {}

  @Override
  public void run(Decoded step, RegisterFile frame) {
    if (step.type == LaneType.F32) {
      floats(step, frame);
    } else {
      doubles(step, frame);
    }
  }

  private static void floats(Decoded step, RegisterFile frame) {
    float[] out = frame.floats(step.result);
    float[] a = frame.floats(step.first);
    int b = step.second;
    int c = step.third;
    switch (step.immediate) {
      case 0 -> run(out, a, frame.floats(b), frame.floats(c), frame.lanes);
      case UNIFORM_TERM -> run(out, a, frame.floats(b), frame.floatAt(c), frame.lanes);
      case UNIFORM_FACTOR -> run(out, a, frame.floatAt(b), frame.floats(c), frame.lanes);
      default -> run(out, a, frame.floatAt(b), frame.floatAt(c), frame.lanes);
    }
  }

  private static void doubles(Decoded step, RegisterFile frame) {
    double[] out = frame.doubles(step.result);
    double[] a = frame.doubles(step.first);
    int b = step.second;
    int c = step.third;
    switch (step.immediate) {
      case 0 -> run(out, a, frame.doubles(b), frame.doubles(c), frame.lanes);
      case UNIFORM_TERM -> run(out, a, frame.doubles(b), frame.doubleAt(c), frame.lanes);
      case UNIFORM_FACTOR -> run(out, a, frame.doubleAt(b), frame.doubles(c), frame.lanes);
      default -> run(out, a, frame.doubleAt(b), frame.doubleAt(c), frame.lanes);
    }
  }

  private static void run(float[] out, float[] a, float[] b, float[] c, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Fma.of(a[i], b[i], c[i]);
    }
  }

  private static void run(float[] out, float[] a, float[] b, float c, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Fma.of(a[i], b[i], c);
    }
  }

  private static void run(float[] out, float[] a, float b, float[] c, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Fma.of(a[i], b, c[i]);
    }
  }

  private static void run(float[] out, float[] a, float b, float c, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Fma.of(a[i], b, c);
    }
  }

  private static void run(double[] out, double[] a, double[] b, double[] c, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Fma.of(a[i], b[i], c[i]);
    }
  }

  private static void run(double[] out, double[] a, double[] b, double c, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Fma.of(a[i], b[i], c);
    }
  }

  private static void run(double[] out, double[] a, double b, double[] c, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Fma.of(a[i], b, c[i]);
    }
  }

  private static void run(double[] out, double[] a, double b, double c, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Fma.of(a[i], b, c);
    }
  }
}
