package dev.tvec.vip;

import dev.tvec.spi.Instruction.Reduce;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;

/** {@link Reduce} in plain Java, on totals that lie side by side in an array. */
public final class Totals {

  private Totals() {}

  /** The encoding of the value that {@code opcode} starts from. */
  public static long identity(Opcode opcode, LaneType type) {
    double real =
        opcode == Opcode.MIN
            ? Double.POSITIVE_INFINITY
            : opcode == Opcode.MAX ? Double.NEGATIVE_INFINITY : opcode == Opcode.MUL ? 1 : 0;
    return switch (type) {
      case BOOL, I8, I16 -> throw new IllegalArgumentException("no reduction of " + type);
      case I32 -> (int) real;
      case I64 -> (long) real;
      case F32 -> Float.floatToRawIntBits((float) real);
      case F64 -> Double.doubleToRawLongBits(real);
    };
  }

  /** Whether its result shows the order: only real sums and products round. */
  public static boolean rounds(Reduce reduce) {
    return reduce.result().type().isReal()
        && (reduce.opcode() == Opcode.ADD || reduce.opcode() == Opcode.MUL);
  }

  /** Combines the totals by halves, which leaves the result in the first. */
  public static void finish(Opcode opcode, Object totals, int at) {
    for (int half = Reduce.WIDTH / 2; half > 0; half /= 2) {
      add(opcode, totals, at, totals, at + half, half, -1);
    }
  }

  /** The bits of a position that say which total it goes to, among {@code count} positions. */
  public static int mask(int count) {
    return count < Reduce.WIDTH ? 0 : Reduce.WIDTH - 1;
  }

  /** Deals {@code count} values to the totals, starting with the first. */
  public static void add(
      Opcode opcode, Object totals, int at, Object values, int from, int count, int mask) {
    if (totals instanceof float[] floats) {
      add(opcode, floats, at, (float[]) values, from, count, mask);
    } else if (totals instanceof double[] doubles) {
      add(opcode, doubles, at, (double[]) values, from, count, mask);
    } else if (totals instanceof int[] ints) {
      add(opcode, ints, at, (int[]) values, from, count, mask);
    } else {
      add(opcode, (long[]) totals, at, (long[]) values, from, count, mask);
    }
  }

  private static void add(
      Opcode opcode, float[] totals, int at, float[] values, int from, int count, int mask) {
    boolean adds = opcode == Opcode.ADD;
    boolean multiplies = opcode == Opcode.MUL;
    boolean least = opcode == Opcode.MIN;
    for (int i = 0; i < count; i++) {
      float a = totals[at + (i & mask)];
      float b = values[from + i];
      totals[at + (i & mask)] =
          adds ? a + b : multiplies ? a * b : least ? Math.min(a, b) : Math.max(a, b);
    }
  }

  private static void add(
      Opcode opcode, double[] totals, int at, double[] values, int from, int count, int mask) {
    boolean adds = opcode == Opcode.ADD;
    boolean multiplies = opcode == Opcode.MUL;
    boolean least = opcode == Opcode.MIN;
    for (int i = 0; i < count; i++) {
      double a = totals[at + (i & mask)];
      double b = values[from + i];
      totals[at + (i & mask)] =
          adds ? a + b : multiplies ? a * b : least ? Math.min(a, b) : Math.max(a, b);
    }
  }

  private static void add(
      Opcode opcode, int[] totals, int at, int[] values, int from, int count, int mask) {
    boolean adds = opcode == Opcode.ADD;
    boolean multiplies = opcode == Opcode.MUL;
    boolean least = opcode == Opcode.MIN;
    for (int i = 0; i < count; i++) {
      int a = totals[at + (i & mask)];
      int b = values[from + i];
      totals[at + (i & mask)] =
          adds ? a + b : multiplies ? a * b : least ? Math.min(a, b) : Math.max(a, b);
    }
  }

  private static void add(
      Opcode opcode, long[] totals, int at, long[] values, int from, int count, int mask) {
    boolean adds = opcode == Opcode.ADD;
    boolean multiplies = opcode == Opcode.MUL;
    boolean least = opcode == Opcode.MIN;
    for (int i = 0; i < count; i++) {
      long a = totals[at + (i & mask)];
      long b = values[from + i];
      totals[at + (i & mask)] =
          adds ? a + b : multiplies ? a * b : least ? Math.min(a, b) : Math.max(a, b);
    }
  }
}
