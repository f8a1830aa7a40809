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
      reinterpret(step, frame);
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

  private static void reinterpret(Decoded step, RegisterFile frame) {
    int lanes = frame.lanes;
    switch (step.type) {
      case I32 -> copyBits(frame.ints(step.result), frame.floats(step.first), lanes);
      case I64 -> copyBits(frame.longs(step.result), frame.doubles(step.first), lanes);
      case F32 -> copyBits(frame.floats(step.result), frame.ints(step.first), lanes);
      case F64 -> copyBits(frame.doubles(step.result), frame.longs(step.first), lanes);
      case BOOL, I8, I16 -> throw Uniforms.undefined(step);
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
    for (int i = 0; i < lanes; i++) {
      out[i] = (int) from[i];
    }
  }

  private static void cast(int[] out, float[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = (int) from[i];
    }
  }

  private static void cast(int[] out, double[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = (int) from[i];
    }
  }

  private static void cast(long[] out, int[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = from[i];
    }
  }

  private static void cast(long[] out, float[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = (long) from[i];
    }
  }

  private static void cast(long[] out, double[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = (long) from[i];
    }
  }

  private static void cast(float[] out, int[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = (float) from[i];
    }
  }

  private static void cast(float[] out, long[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = (float) from[i];
    }
  }

  private static void cast(float[] out, double[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = (float) from[i];
    }
  }

  private static void cast(double[] out, int[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = from[i];
    }
  }

  private static void cast(double[] out, long[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = (double) from[i];
    }
  }

  private static void cast(double[] out, float[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = from[i];
    }
  }

  private static void copyBits(int[] out, float[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = Float.floatToRawIntBits(from[i]);
    }
  }

  private static void copyBits(long[] out, double[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = Double.doubleToRawLongBits(from[i]);
    }
  }

  private static void copyBits(float[] out, int[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = Float.intBitsToFloat(from[i]);
    }
  }

  private static void copyBits(double[] out, long[] from, int lanes) {
    for (int i = 0; i < lanes; i++) {
      out[i] = Double.longBitsToDouble(from[i]);
    }
  }
}
