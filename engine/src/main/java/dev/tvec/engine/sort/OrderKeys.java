package dev.tvec.engine.sort;

import dev.tvec.mm.Storage;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers of any type as {@code long}s in the order of a sort, so that each algorithm is
 * written once. HotSpot moves the tests for the type out of a loop.
 */
final class OrderKeys {
  private final Storage storage;
  private final double @Nullable [] doubles;
  private final float @Nullable [] floats;
  private final long @Nullable [] longs;
  private final int @Nullable [] ints;

  OrderKeys(Storage storage) {
    this.storage = storage;
    this.doubles = storage.array() instanceof double[] array ? array : null;
    this.floats = storage.array() instanceof float[] array ? array : null;
    this.longs = storage.array() instanceof long[] array ? array : null;
    this.ints = storage.array() instanceof int[] array ? array : null;
  }

  long at(long position) {
    if (longs != null) {
      return longs[(int) position];
    } else if (doubles != null) {
      return ofReal(doubles[(int) position]);
    } else if (ints != null) {
      return ints[(int) position];
    } else if (floats != null) {
      return ofReal(floats[(int) position]);
    }
    return ofBits(storage.get(position));
  }

  private long ofBits(long bits) {
    return switch (storage.type()) {
      case F32 -> ofReal(Float.intBitsToFloat((int) bits));
      case F64 -> ofReal(Double.longBitsToDouble(bits));
      case BOOL, I8, I16, I32, I64 -> bits;
    };
  }

  /** The element that has this key, as {@link Storage#set} takes it. */
  long bitsOf(long key) {
    return storage.type().isReal()
        ? storage.type().bitsOfReal(Double.longBitsToDouble(Keys.flip(key)))
        : key;
  }

  private static long ofReal(double value) {
    return Keys.flip(Double.doubleToLongBits(value));
  }

  /** All ones or zero. HotSpot might make a branch of a comparison. */
  static long isLess(long left, long right) {
    long difference = left - right;
    return (difference ^ ((left ^ right) & (difference ^ left))) >> 63;
  }
}
