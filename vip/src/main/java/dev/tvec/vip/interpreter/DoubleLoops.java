package dev.tvec.vip.interpreter;

/** Arithmetic on tiles of doubles. Each loop is a method, so that it compiles early and quickly. */
final class DoubleLoops implements Unit {
  static final Unit UNIT = new DoubleLoops();

  private DoubleLoops() {}

  @Override
  public void run(Decoded step, RegisterFile frame) {
    double[] out = frame.doubles(step.result);
    double[] a = frame.doubles(step.first);
    double[] b = frame.doubles(step.second);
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

  private static void add(double[] out, double[] a, double[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] + b[i];
    }
  }

  private static void subtract(double[] out, double[] a, double[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] - b[i];
    }
  }

  private static void multiply(double[] out, double[] a, double[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] * b[i];
    }
  }

  private static void min(double[] out, double[] a, double[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Math.min(a[i], b[i]);
    }
  }

  private static void max(double[] out, double[] a, double[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Math.max(a[i], b[i]);
    }
  }

  private static void negate(double[] out, double[] a, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = -a[i];
    }
  }

  private static void abs(double[] out, double[] a, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Math.abs(a[i]);
    }
  }

  private static void divide(double[] out, double[] a, double[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = a[i] / b[i];
    }
  }

  private static void sqrt(double[] out, double[] a, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Math.sqrt(a[i]);
    }
  }
}
