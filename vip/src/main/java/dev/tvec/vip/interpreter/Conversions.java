package dev.tvec.vip.interpreter;

/** Moves lanes between tiles of different types. */
final class Conversions implements Unit {
  static final Unit UNIT = new Conversions();

  private Conversions() {}

  @Override
  public void run(Decoded step, RegisterFile frame) {
    if (step.action == DecodedKernel.Action.TILE_CONVERT) {
      convert(step, frame);
    } else {
      reinterpret(frame.tiles[step.result], frame.tiles[step.first], frame.lanes);
    }
  }

  private static void convert(Decoded step, RegisterFile frame) {
    Object from = frame.tiles[step.first];
    int lanes = frame.lanes;
    switch (step.type) {
      case BOOL, I8, I16, I32 -> {
        toInts(frame.ints(step.result), from, lanes);
        IntLoops.narrow(frame.ints(step.result), step.type, lanes);
      }
      case I64 -> toLongs(frame.longs(step.result), from, lanes);
      case F32 -> toFloats(frame.floats(step.result), from, lanes);
      case F64 -> toDoubles(frame.doubles(step.result), from, lanes);
    }
  }

  private static void toInts(int[] out, Object from, int lanes) {
    if (from instanceof long[] longs) {
      cast(out, longs, lanes);
    } else if (from instanceof float[] floats) {
      cast(out, floats, lanes);
    } else if (from instanceof double[] doubles) {
      cast(out, doubles, lanes);
    } else {
      System.arraycopy(from, 0, out, 0, lanes);
    }
  }

  private static void toLongs(long[] out, Object from, int lanes) {
    if (from instanceof int[] ints) {
      cast(out, ints, lanes);
    } else if (from instanceof float[] floats) {
      cast(out, floats, lanes);
    } else if (from instanceof double[] doubles) {
      cast(out, doubles, lanes);
    } else {
      System.arraycopy(from, 0, out, 0, lanes);
    }
  }

  private static void toFloats(float[] out, Object from, int lanes) {
    if (from instanceof int[] ints) {
      cast(out, ints, lanes);
    } else if (from instanceof long[] longs) {
      cast(out, longs, lanes);
    } else if (from instanceof double[] doubles) {
      cast(out, doubles, lanes);
    } else {
      System.arraycopy(from, 0, out, 0, lanes);
    }
  }

  private static void toDoubles(double[] out, Object from, int lanes) {
    if (from instanceof int[] ints) {
      cast(out, ints, lanes);
    } else if (from instanceof long[] longs) {
      cast(out, longs, lanes);
    } else if (from instanceof float[] floats) {
      cast(out, floats, lanes);
    } else {
      System.arraycopy(from, 0, out, 0, lanes);
    }
  }

  private static void cast(int[] out, long[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = (int) from[i];
    }
  }

  private static void cast(int[] out, float[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = (int) from[i];
    }
  }

  private static void cast(int[] out, double[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = (int) from[i];
    }
  }

  private static void cast(long[] out, int[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = from[i];
    }
  }

  private static void cast(long[] out, float[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = (long) from[i];
    }
  }

  private static void cast(long[] out, double[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = (long) from[i];
    }
  }

  private static void cast(float[] out, int[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = (float) from[i];
    }
  }

  private static void cast(float[] out, long[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = (float) from[i];
    }
  }

  private static void cast(float[] out, double[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = (float) from[i];
    }
  }

  private static void cast(double[] out, int[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = from[i];
    }
  }

  private static void cast(double[] out, long[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = (double) from[i];
    }
  }

  private static void cast(double[] out, float[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = from[i];
    }
  }

  /**
   * C2 vectorises none of these. A copy between segments is faster, but takes it long to compile.
   */
  private static void reinterpret(Object out, Object from, int lanes) {
    if (out instanceof int[] ints) {
      copyBits(ints, (float[]) from, lanes);
    } else if (out instanceof float[] floats) {
      copyBits(floats, (int[]) from, lanes);
    } else if (out instanceof long[] longs) {
      copyBits(longs, (double[]) from, lanes);
    } else {
      copyBits((double[]) out, (long[]) from, lanes);
    }
  }

  private static void copyBits(int[] out, float[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Float.floatToRawIntBits(from[i]);
    }
  }

  private static void copyBits(float[] out, int[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Float.intBitsToFloat(from[i]);
    }
  }

  private static void copyBits(long[] out, double[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Double.doubleToRawLongBits(from[i]);
    }
  }

  private static void copyBits(double[] out, long[] from, int lanes) {
    if (lanes == 0) {
      return;
    }
    for (int i = 0; i < lanes; i++) {
      out[i] = Double.longBitsToDouble(from[i]);
    }
  }
}
