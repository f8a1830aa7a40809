package dev.tvec.engine.sort;

import static java.util.Objects.requireNonNull;

import dev.tvec.mm.BufferPool;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;

/**
 * Converts elements to and from integers with the same order, so that only {@code int} and {@code
 * long} need sorting.
 *
 * <p>Flipping a negative real's magnitude orders its bits, with NaNs at both ends. Subtracting the
 * number of negative NaNs wraps those round to the top, where all NaNs then get one key.
 */
final class Keys {
  private static final int FLOAT_NANS = (1 << 23) - 1;
  private static final long DOUBLE_NANS = (1L << 52) - 1;
  private static final int FLOAT_NAN = Integer.MAX_VALUE - 2 * FLOAT_NANS + 1;
  private static final long DOUBLE_NAN = Long.MAX_VALUE - 2 * DOUBLE_NANS + 1;

  private Keys() {}

  static ElementType typeFor(ElementType type) {
    return type.bytes() == Long.BYTES ? ElementType.I64 : ElementType.I32;
  }

  static boolean isNaN(ElementType type, long key) {
    return type.isReal() && key == (type == ElementType.F32 ? FLOAT_NAN : DOUBLE_NAN);
  }

  /** Sets {@code keys[from, to)} from {@code values}, whose position {@code base} is key 0. */
  static void encode(Storage values, long base, Storage keys, int from, int to, BufferPool pool) {
    Object array = values.array();
    if (array != null) {
      encode(values.type(), array, (int) base + from, arrayOf(keys), from, to - from);
      return;
    }
    Storage tile = pool.take(values.type(), to - from);
    try {
      values.copyTo(base + from, tile, 0, to - from);
      encode(values.type(), arrayOf(tile), 0, arrayOf(keys), from, to - from);
    } finally {
      pool.give(tile);
    }
  }

  /** The inverse of {@link #encode}, except that every NaN comes out the same. */
  static void decode(Storage result, long base, Storage keys, int from, int to, BufferPool pool) {
    Object array = result.array();
    if (array != null) {
      decode(result.type(), array, (int) base + from, arrayOf(keys), from, to - from);
      return;
    }
    Storage tile = pool.take(result.type(), to - from);
    try {
      decode(result.type(), arrayOf(tile), 0, arrayOf(keys), from, to - from);
      tile.copyTo(0, result, base + from, to - from);
    } finally {
      pool.give(tile);
    }
  }

  static Object arrayOf(Storage temporary) {
    return requireNonNull(temporary.array());
  }

  private static void encode(
      ElementType type, Object values, int at, Object keys, int keysAt, int count) {
    switch (type) {
      case BOOL -> throw new AssertionError(type);
      case I8 -> {
        for (int i = 0; i < count; i++) {
          ((int[]) keys)[keysAt + i] = ((byte[]) values)[at + i];
        }
      }
      case I16 -> {
        for (int i = 0; i < count; i++) {
          ((int[]) keys)[keysAt + i] = ((short[]) values)[at + i];
        }
      }
      case I32, I64 -> System.arraycopy(values, at, keys, keysAt, count);
      case F32 -> encode((float[]) values, at, (int[]) keys, keysAt, count);
      case F64 -> encode((double[]) values, at, (long[]) keys, keysAt, count);
    }
  }

  private static void encode(float[] values, int at, int[] keys, int keysAt, int count) {
    for (int i = 0; i < count; i++) {
      int bits = Float.floatToRawIntBits(values[at + i]);
      keys[keysAt + i] = Math.min(flip(bits) - FLOAT_NANS, FLOAT_NAN);
    }
  }

  private static void encode(double[] values, int at, long[] keys, int keysAt, int count) {
    for (int i = 0; i < count; i++) {
      long bits = Double.doubleToRawLongBits(values[at + i]);
      keys[keysAt + i] = Math.min(flip(bits) - DOUBLE_NANS, DOUBLE_NAN);
    }
  }

  private static void decode(
      ElementType type, Object values, int at, Object keys, int keysAt, int count) {
    switch (type) {
      case BOOL -> throw new AssertionError(type);
      case I8 -> {
        for (int i = 0; i < count; i++) {
          ((byte[]) values)[at + i] = (byte) ((int[]) keys)[keysAt + i];
        }
      }
      case I16 -> {
        for (int i = 0; i < count; i++) {
          ((short[]) values)[at + i] = (short) ((int[]) keys)[keysAt + i];
        }
      }
      case I32, I64 -> System.arraycopy(keys, keysAt, values, at, count);
      case F32 -> decode((float[]) values, at, (int[]) keys, keysAt, count);
      case F64 -> decode((double[]) values, at, (long[]) keys, keysAt, count);
    }
  }

  private static void decode(float[] values, int at, int[] keys, int keysAt, int count) {
    for (int i = 0; i < count; i++) {
      values[at + i] = Float.intBitsToFloat(flip(keys[keysAt + i] + FLOAT_NANS));
    }
  }

  private static void decode(double[] values, int at, long[] keys, int keysAt, int count) {
    for (int i = 0; i < count; i++) {
      values[at + i] = Double.longBitsToDouble(flip(keys[keysAt + i] + DOUBLE_NANS));
    }
  }

  private static int flip(int bits) {
    return bits ^ ((bits >> 31) >>> 1);
  }

  private static long flip(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }
}
