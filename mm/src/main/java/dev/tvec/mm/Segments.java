package dev.tvec.mm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Single elements and identity of segments. A program that uses only arrays never loads this. */
final class Segments {
  /** Never started, so it owns no arena. */
  private static final Thread STRANGER = new Thread(null, null, "tvec-stranger", 0, false);

  private Segments() {}

  static boolean isConfined(MemorySegment segment) {
    return !segment.isAccessibleBy(STRANGER);
  }

  static long get(ElementType type, MemorySegment segment, long index) {
    return switch (type) {
      case BOOL -> segment.get(JAVA_BYTE, index) == 0 ? 0 : 1;
      case I8 -> segment.get(JAVA_BYTE, index);
      case I16 -> segment.getAtIndex(JAVA_SHORT_UNALIGNED, index);
      case I32, F32 -> segment.getAtIndex(JAVA_INT_UNALIGNED, index);
      case I64, F64 -> segment.getAtIndex(JAVA_LONG_UNALIGNED, index);
    };
  }

  static void set(ElementType type, MemorySegment segment, long index, long bits) {
    switch (type) {
      case BOOL -> segment.set(JAVA_BYTE, index, (byte) (bits == 0 ? 0 : 1));
      case I8 -> segment.set(JAVA_BYTE, index, (byte) bits);
      case I16 -> segment.setAtIndex(JAVA_SHORT_UNALIGNED, index, (short) bits);
      case I32, F32 -> segment.setAtIndex(JAVA_INT_UNALIGNED, index, (int) bits);
      case I64, F64 -> segment.setAtIndex(JAVA_LONG_UNALIGNED, index, bits);
    }
  }

  /** The memory of {@code storage}; null for a boolean array, which no segment can view. */
  static @Nullable MemorySegment view(Storage storage) {
    Object array = storage.array();
    if (array == null) {
      return storage.segment();
    }
    MemorySegment whole =
        switch (storage.type()) {
          case BOOL -> null;
          case I8 -> MemorySegment.ofArray((byte[]) array);
          case I16 -> MemorySegment.ofArray((short[]) array);
          case I32 -> MemorySegment.ofArray((int[]) array);
          case I64 -> MemorySegment.ofArray((long[]) array);
          case F32 -> MemorySegment.ofArray((float[]) array);
          case F64 -> MemorySegment.ofArray((double[]) array);
        };
    return whole == null ? null : whole.asSlice(0, storage.bytes());
  }
}
