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
      frame.copyBits(step.first, step.result, step.type.bytes());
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
}
