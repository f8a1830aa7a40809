package dev.tvec.vip.interpreter;

import dev.tvec.spi.LaneType;

/** Arithmetic on tiles of ints, which also hold {@code BOOL}, {@code I8} and {@code I16}. */
final class IntLoops implements Unit {
  static final Unit UNIT = new IntLoops();

  private IntLoops() {}

  @Override
  public void run(Decoded step, RegisterFile frame) {
    int[] out = frame.ints(step.result);
    int[] a = frame.ints(step.first);
    int[] b = frame.ints(step.second);
    int lanes = frame.lanes;
    int width = Byte.SIZE * step.type.bytes();
    switch (step.opcode) {
      case ADD -> add(out, a, b, lanes);
      case SUB -> subtract(out, a, b, lanes);
      case MUL -> multiply(out, a, b, lanes);
      case MIN -> min(out, a, b, lanes);
      case MAX -> max(out, a, b, lanes);
      case NEG -> negate(out, a, lanes);
      case ABS -> abs(out, a, lanes);
      case DIV -> divide(out, a, b, lanes);
      case REM -> remainder(out, a, b, lanes);
      case AND -> and(out, a, b, lanes);
      case OR -> or(out, a, b, lanes);
      case XOR -> xor(out, a, b, lanes);
      case NOT -> flip(out, a, step.type == LaneType.BOOL ? 1 : -1, lanes);
      case SHL -> shiftLeft(out, a, b, width - 1, lanes);
      case SHR -> shiftRight(out, a, b, width - 1, lanes);
      case USHR -> shiftUnsigned(out, a, b, -1 >>> -width, width - 1, lanes);
      case ROTATE -> rotate(out, a, b, lanes);
      case BIT_COUNT -> bitCount(out, a, -1 >>> -width, lanes);
      case CONVERT, REINTERPRET, SQRT, FMA, LT, LE, GT, GE, EQ, NE, SELECT ->
          throw Uniforms.undefined(step);
    }
    narrow(out, step.type, lanes);
  }

  /** Wraps each lane to the range of its type. */
  static void narrow(int[] tile, LaneType type, int lanes) {
    if (type == LaneType.I8 || type == LaneType.I16) {
      signExtend(tile, Integer.SIZE - Byte.SIZE * type.bytes(), lanes);
    }
  }

  private static void signExtend(int[] tile, int spare, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      tile[i] = (tile[i] << spare) >> spare;
    }
  }

  private static void add(int[] out, int[] a, int[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] + b[i];
    }
  }

  private static void subtract(int[] out, int[] a, int[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] - b[i];
    }
  }

  private static void multiply(int[] out, int[] a, int[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] * b[i];
    }
  }

  private static void min(int[] out, int[] a, int[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Math.min(a[i], b[i]);
    }
  }

  private static void max(int[] out, int[] a, int[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Math.max(a[i], b[i]);
    }
  }

  private static void negate(int[] out, int[] a, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = -a[i];
    }
  }

  private static void abs(int[] out, int[] a, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Math.abs(a[i]);
    }
  }

  private static void divide(int[] out, int[] a, int[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = b[i] == 0 ? 0 : a[i] / b[i];
    }
  }

  private static void remainder(int[] out, int[] a, int[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = b[i] == 0 ? a[i] : a[i] % b[i];
    }
  }

  private static void and(int[] out, int[] a, int[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] & b[i];
    }
  }

  private static void or(int[] out, int[] a, int[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] | b[i];
    }
  }

  private static void xor(int[] out, int[] a, int[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] ^ b[i];
    }
  }

  private static void flip(int[] out, int[] a, int bits, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] ^ bits;
    }
  }

  private static void shiftLeft(int[] out, int[] a, int[] b, int last, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] << (b[i] & last);
    }
  }

  private static void shiftRight(int[] out, int[] a, int[] b, int last, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] >> (b[i] & last);
    }
  }

  private static void shiftUnsigned(int[] out, int[] a, int[] b, int mask, int last, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = (a[i] & mask) >>> (b[i] & last);
    }
  }

  private static void rotate(int[] out, int[] a, int[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Integer.rotateLeft(a[i], b[i]);
    }
  }

  private static void bitCount(int[] out, int[] a, int mask, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Integer.bitCount(a[i] & mask);
    }
  }
}
