package dev.tvec.vip.interpreter;

/** Arithmetic on tiles of floats. Each loop is a method, so that it compiles early and quickly. */
final class FloatLoops implements Unit {
  static final Unit UNIT = new FloatLoops();

  private FloatLoops() {}

  @Override
  public void run(Decoded step, RegisterFile frame) {
    float[] out = frame.floats(step.result);
    float[] a = frame.floats(step.first);
    float[] b = frame.floats(step.second);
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
      case SQRT -> sqrt(out, a, lanes);
      case FMA,
          CONVERT,
          REINTERPRET,
          REM,
          AND,
          OR,
          XOR,
          NOT,
          SHL,
          SHR,
          USHR,
          ROTATE,
          BIT_COUNT,
          LT,
          LE,
          GT,
          GE,
          EQ,
          NE,
          SELECT ->
          throw Uniforms.undefined(step);
    }
  }

  private static void add(float[] out, float[] a, float[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] + b[i];
    }
  }

  private static void subtract(float[] out, float[] a, float[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] - b[i];
    }
  }

  private static void multiply(float[] out, float[] a, float[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] * b[i];
    }
  }

  private static void min(float[] out, float[] a, float[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Math.min(a[i], b[i]);
    }
  }

  private static void max(float[] out, float[] a, float[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Math.max(a[i], b[i]);
    }
  }

  private static void negate(float[] out, float[] a, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = -a[i];
    }
  }

  private static void abs(float[] out, float[] a, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Math.abs(a[i]);
    }
  }

  private static void divide(float[] out, float[] a, float[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] / b[i];
    }
  }

  private static void sqrt(float[] out, float[] a, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = (float) Math.sqrt(a[i]);
    }
  }
}
