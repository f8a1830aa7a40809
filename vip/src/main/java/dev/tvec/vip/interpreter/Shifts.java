package dev.tvec.vip.interpreter;

import dev.tvec.spi.LaneType;

/** Shifts of a tile by one distance for all lanes, the only kind that C2 vectorises. */
final class Shifts implements Unit {
  static final Unit UNIT = new Shifts();

  private Shifts() {}

  @Override
  public void run(Decoded step, RegisterFile frame) {
    int count = (int) frame.uniforms[step.second];
    int width = Byte.SIZE * step.type.bytes();
    int distance = count & (width - 1);
    int lanes = frame.lanes;
    if (step.type == LaneType.I64) {
      long[] out = frame.longs(step.result);
      long[] a = frame.longs(step.first);
      switch (step.opcode) {
        case SHL -> left(out, a, distance, lanes);
        case SHR -> right(out, a, distance, lanes);
        case USHR -> unsigned(out, a, distance, lanes);
        case ROTATE -> rotate(out, a, distance, lanes);
        default -> throw Uniforms.undefined(step);
      }
    } else {
      int[] out = frame.ints(step.result);
      int[] a = frame.ints(step.first);
      switch (step.opcode) {
        case SHL -> left(out, a, distance, lanes);
        case SHR -> right(out, a, distance, lanes);
        case USHR -> unsigned(out, a, -1 >>> -width, distance, lanes);
        case ROTATE -> rotate(out, a, distance, lanes);
        default -> throw Uniforms.undefined(step);
      }
      IntLoops.narrow(out, step.type, lanes);
    }
  }

  private static void left(int[] out, int[] a, int distance, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] << distance;
    }
  }

  private static void right(int[] out, int[] a, int distance, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] >> distance;
    }
  }

  private static void unsigned(int[] out, int[] a, int mask, int distance, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = (a[i] & mask) >>> distance;
    }
  }

  private static void rotate(int[] out, int[] a, int distance, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Integer.rotateLeft(a[i], distance);
    }
  }

  private static void left(long[] out, long[] a, int distance, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] << distance;
    }
  }

  private static void right(long[] out, long[] a, int distance, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] >> distance;
    }
  }

  private static void unsigned(long[] out, long[] a, int distance, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] >>> distance;
    }
  }

  private static void rotate(long[] out, long[] a, int distance, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Long.rotateLeft(a[i], distance);
    }
  }
}
