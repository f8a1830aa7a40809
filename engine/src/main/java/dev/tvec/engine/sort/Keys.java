package dev.tvec.engine.sort;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static java.util.Objects.requireNonNull;

import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.lang.foreign.MemorySegment;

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

  static Object arrayOf(Storage temporary) {
    return requireNonNull(temporary.array());
  }

  /** Sets {@code keys[from, to)} from {@code values}, whose position {@code base} is key 0. */
  static void encode(Storage values, long base, Storage keys, int from, int to) {
    ElementType type = values.type();
    MemorySegment memory = requireNonNull(values.view());
    Object array = arrayOf(keys);
    switch (type) {
      case BOOL, I8 -> {
        for (int i = from; i < to; i++) {
          ((int[]) array)[i] = memory.get(JAVA_BYTE, base + i);
        }
      }
      case I16 -> {
        for (int i = from; i < to; i++) {
          ((int[]) array)[i] = memory.getAtIndex(JAVA_SHORT_UNALIGNED, base + i);
        }
      }
      // C2 does not vectorise a loop that moves a real's bits, so copy them and then convert.
      case I32, I64, F32, F64 ->
          MemorySegment.copy(
              memory, keys.type().layout(), (base + from) * type.bytes(), array, from, to - from);
    }
    if (type == ElementType.F32) {
      encode((int[]) array, from, to);
    } else if (type == ElementType.F64) {
      encode((long[]) array, from, to);
    }
  }

  private static void encode(int[] bits, int from, int to) {
    for (int i = from; i < to; i++) {
      bits[i] = Math.min(flip(bits[i]) - FLOAT_NANS, FLOAT_NAN);
    }
  }

  private static void encode(long[] bits, int from, int to) {
    for (int i = from; i < to; i++) {
      bits[i] = Math.min(flip(bits[i]) - DOUBLE_NANS, DOUBLE_NAN);
    }
  }

  /** The inverse of {@link #encode}, which spoils the keys. Every NaN comes out the same. */
  static void decode(Storage result, long base, Storage keys, int from, int to) {
    ElementType type = result.type();
    MemorySegment memory = requireNonNull(result.view());
    Object array = arrayOf(keys);
    if (type == ElementType.F32) {
      decode((int[]) array, from, to);
    } else if (type == ElementType.F64) {
      decode((long[]) array, from, to);
    }
    switch (type) {
      case BOOL, I8 -> {
        for (int i = from; i < to; i++) {
          memory.set(JAVA_BYTE, base + i, (byte) ((int[]) array)[i]);
        }
      }
      case I16 -> {
        for (int i = from; i < to; i++) {
          memory.setAtIndex(JAVA_SHORT_UNALIGNED, base + i, (short) ((int[]) array)[i]);
        }
      }
      case I32, I64, F32, F64 ->
          MemorySegment.copy(
              array, from, memory, keys.type().layout(), (base + from) * type.bytes(), to - from);
    }
  }

  private static void decode(int[] keys, int from, int to) {
    for (int i = from; i < to; i++) {
      keys[i] = flip(keys[i] + FLOAT_NANS);
    }
  }

  private static void decode(long[] keys, int from, int to) {
    for (int i = from; i < to; i++) {
      keys[i] = flip(keys[i] + DOUBLE_NANS);
    }
  }

  private static int flip(int bits) {
    return bits ^ ((bits >> 31) >>> 1);
  }

  static long flip(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }
}
