package dev.tvec.vip.interpreter;

import dev.tvec.spi.Opcode;

/**
 * Compares tiles, giving 0 or 1 in each lane. C2 vectorises no comparison, and a branch on data is
 * mispredicted, so these loops use arithmetic alone.
 */
final class Comparisons implements Unit {
  static final Unit UNIT = new Comparisons();

  private Comparisons() {}

  @Override
  public void run(Decoded step, RegisterFile frame) {
    Opcode opcode = step.opcode;
    // Every relation is a < b or a != b, perhaps with its operands swapped, perhaps negated.
    boolean equality = opcode == Opcode.EQ || opcode == Opcode.NE;
    boolean swap = opcode == Opcode.GT || opcode == Opcode.LE;
    int negate = opcode == Opcode.LE || opcode == Opcode.GE || opcode == Opcode.EQ ? 1 : 0;
    int a = swap ? step.second : step.first;
    int b = swap ? step.first : step.second;
    int[] out = frame.ints(step.result);
    int lanes = frame.lanes;
    switch (step.operandType) {
      case BOOL, I8, I16, I32 -> {
        if (equality) {
          differ(out, frame.ints(a), frame.ints(b), negate, lanes);
        } else {
          less(out, frame.ints(a), frame.ints(b), negate, lanes);
        }
      }
      case I64 -> {
        if (equality) {
          differ(out, frame.longs(a), frame.longs(b), negate, lanes);
        } else {
          less(out, frame.longs(a), frame.longs(b), negate, lanes);
        }
      }
      case F32 -> {
        if (equality) {
          equal(out, frame.floats(a), frame.floats(b), negate ^ 1, lanes);
        } else if (negate == 1) {
          atLeast(out, frame.floats(a), frame.floats(b), lanes);
        } else {
          less(out, frame.floats(a), frame.floats(b), lanes);
        }
      }
      case F64 -> {
        if (equality) {
          equal(out, frame.doubles(a), frame.doubles(b), negate ^ 1, lanes);
        } else if (negate == 1) {
          atLeast(out, frame.doubles(a), frame.doubles(b), lanes);
        } else {
          less(out, frame.doubles(a), frame.doubles(b), lanes);
        }
      }
    }
  }

  private static void less(int[] out, int[] a, int[] b, int negate, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      int difference = a[i] - b[i];
      int overflow = (a[i] ^ b[i]) & (difference ^ a[i]);
      out[i] = ((difference ^ overflow) >>> 31) ^ negate;
    }
  }

  private static void differ(int[] out, int[] a, int[] b, int negate, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      int bits = a[i] ^ b[i];
      out[i] = ((bits | -bits) >>> 31) ^ negate;
    }
  }

  private static void less(int[] out, long[] a, long[] b, int negate, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      long difference = a[i] - b[i];
      long overflow = (a[i] ^ b[i]) & (difference ^ a[i]);
      out[i] = (int) ((difference ^ overflow) >>> 63) ^ negate;
    }
  }

  private static void differ(int[] out, long[] a, long[] b, int negate, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      long bits = a[i] ^ b[i];
      out[i] = (int) ((bits | -bits) >>> 63) ^ negate;
    }
  }

  // A difference of reals is zero or NaN exactly if they are equal or unordered, and the cast
  // takes NaN to 0. The sign of |a| + |b| + 1 tells those two cases apart.

  private static void less(int[] out, float[] a, float[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = (int) Math.signum(a[i] - b[i]) >>> 31;
    }
  }

  private static void atLeast(int[] out, float[] a, float[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      int ordered = (int) Math.signum(Math.abs(a[i]) + Math.abs(b[i]) + 1);
      out[i] = ordered ^ ((int) Math.signum(a[i] - b[i]) >>> 31);
    }
  }

  private static void equal(int[] out, float[] a, float[] b, int negate, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      int ordered = (int) Math.signum(Math.abs(a[i]) + Math.abs(b[i]) + 1);
      out[i] = ordered ^ ((int) Math.signum(a[i] - b[i]) & 1) ^ negate;
    }
  }

  private static void less(int[] out, double[] a, double[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = (int) Math.signum(a[i] - b[i]) >>> 31;
    }
  }

  private static void atLeast(int[] out, double[] a, double[] b, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      int ordered = (int) Math.signum(Math.abs(a[i]) + Math.abs(b[i]) + 1);
      out[i] = ordered ^ ((int) Math.signum(a[i] - b[i]) >>> 31);
    }
  }

  private static void equal(int[] out, double[] a, double[] b, int negate, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      int ordered = (int) Math.signum(Math.abs(a[i]) + Math.abs(b[i]) + 1);
      out[i] = ordered ^ ((int) Math.signum(a[i] - b[i]) & 1) ^ negate;
    }
  }
}
