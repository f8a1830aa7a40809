package dev.tvec.lib;

import dev.tvec.Bool;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I16;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.I8;
import dev.tvec.TVec;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** The NumPy types that tvec can hold. Unsigned ones are read into a wider signed type. */
enum NpyType {
  BOOL("b1", ValueLayout.JAVA_BYTE),
  INT8("i1", ValueLayout.JAVA_BYTE),
  INT16("i2", ValueLayout.JAVA_SHORT_UNALIGNED),
  INT32("i4", ValueLayout.JAVA_INT_UNALIGNED),
  INT64("i8", ValueLayout.JAVA_LONG_UNALIGNED),
  UINT8("u1", ValueLayout.JAVA_BYTE),
  UINT16("u2", ValueLayout.JAVA_SHORT_UNALIGNED),
  UINT32("u4", ValueLayout.JAVA_INT_UNALIGNED),
  FLOAT32("f4", ValueLayout.JAVA_INT_UNALIGNED),
  FLOAT64("f8", ValueLayout.JAVA_LONG_UNALIGNED);

  final String code;

  /** Integers stand in for reals, so that swapping bytes cannot touch a NaN's bits. */
  @SuppressWarnings("ImmutableEnumChecker") // Layouts are immutable.
  private final ValueLayout layout;

  NpyType(String code, ValueLayout layout) {
    this.code = code;
    this.layout = layout;
  }

  static NpyType of(TVec<?> vector) {
    return switch (vector) {
      case Bool _ -> BOOL;
      case I8 _ -> INT8;
      case I16 _ -> INT16;
      case I32 _ -> INT32;
      case I64 _ -> INT64;
      case F32 _ -> FLOAT32;
      case F64 _ -> FLOAT64;
      default ->
          throw new IllegalArgumentException(
              "a .npy file cannot hold " + vector.getClass().getSimpleName());
    };
  }

  long bytes() {
    return layout.byteSize();
  }

  boolean needsSwap(ByteOrder order) {
    return bytes() > 1 && !order.equals(ByteOrder.nativeOrder());
  }

  /** Reverses the bytes of each element. The segments may be the same. */
  void swap(MemorySegment from, MemorySegment to) {
    MemorySegment.copy(
        from,
        layout.withOrder(ByteOrder.BIG_ENDIAN),
        0,
        to,
        layout.withOrder(ByteOrder.LITTLE_ENDIAN),
        0,
        from.byteSize() / bytes());
  }

  TVec<?> wrap(MemorySegment data) {
    return switch (this) {
      case BOOL -> Bool.wrap(data);
      case INT8 -> I8.wrap(data);
      case INT16 -> I16.wrap(data);
      case INT32 -> I32.wrap(data);
      case INT64 -> I64.wrap(data);
      case UINT8 -> I8.wrap(data).toUnsigned();
      case UINT16 -> I16.wrap(data).toUnsigned();
      case UINT32 -> I32.wrap(data).toI64().and(0xFFFF_FFFFL);
      case FLOAT32 -> F32.wrap(data);
      case FLOAT64 -> F64.wrap(data);
    };
  }
}
