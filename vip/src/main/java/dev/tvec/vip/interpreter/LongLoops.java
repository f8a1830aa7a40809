package dev.tvec.vip.interpreter;

/** Arithmetic on tiles of longs. */
final class LongLoops implements Unit {
  static final Unit UNIT = new LongLoops();

  private LongLoops() {}

  @Override
  public void run(Decoded step, RegisterFile frame) {
    long[] out = frame.longs(step.result);
    long[] a = frame.longs(step.first);
    long[] b = frame.longs(step.second);
    int lanes = frame.lanes;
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
      case NOT -> not(out, a, lanes);
      case SHL -> shiftLeft(out, a, b, lanes);
      case SHR -> shiftRight(out, a, b, lanes);
      case USHR -> shiftUnsigned(out, a, b, lanes);
      case ROTATE -> rotate(out, a, b, lanes);
      case BIT_COUNT -> bitCount(out, a, lanes);
      case CONVERT, REINTERPRET, SQRT, FMA, LT, LE, GT, GE, EQ, NE, SELECT ->
          throw Uniforms.undefined(step);
    }
  }

  private static void add(long[] out, long[] a, long[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] + b[i];
    }
  }

  private static void subtract(long[] out, long[] a, long[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] - b[i];
    }
  }

  private static void multiply(long[] out, long[] a, long[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] * b[i];
    }
  }

  private static void min(long[] out, long[] a, long[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Math.min(a[i], b[i]);
    }
  }

  private static void max(long[] out, long[] a, long[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Math.max(a[i], b[i]);
    }
  }

  private static void negate(long[] out, long[] a, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = -a[i];
    }
  }

  private static void abs(long[] out, long[] a, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Math.abs(a[i]);
    }
  }

  private static void divide(long[] out, long[] a, long[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = b[i] == 0 ? 0 : a[i] / b[i];
    }
  }

  private static void remainder(long[] out, long[] a, long[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = b[i] == 0 ? a[i] : a[i] % b[i];
    }
  }

  private static void and(long[] out, long[] a, long[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] & b[i];
    }
  }

  private static void or(long[] out, long[] a, long[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] | b[i];
    }
  }

  private static void xor(long[] out, long[] a, long[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] ^ b[i];
    }
  }

  private static void not(long[] out, long[] a, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = ~a[i];
    }
  }

  private static void shiftLeft(long[] out, long[] a, long[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] << b[i];
    }
  }

  private static void shiftRight(long[] out, long[] a, long[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] >> b[i];
    }
  }

  private static void shiftUnsigned(long[] out, long[] a, long[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] >>> b[i];
    }
  }

  private static void rotate(long[] out, long[] a, long[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Long.rotateLeft(a[i], (int) b[i]);
    }
  }

  private static void bitCount(long[] out, long[] a, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Long.bitCount(a[i]);
    }
  }
}
