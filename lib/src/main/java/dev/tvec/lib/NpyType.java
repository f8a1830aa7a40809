package dev.tvec.lib;

import dev.tvec.Bool;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I16;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.I8;
import dev.tvec.TVec;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.List;

/** The NumPy types that tvec can hold. Those that it lacks are read into a wider type. */
enum NpyType {
  BOOL("b1", 1, "?", "bool", "bool_"),
  INT8("i1", 1, "b", "int8", "byte"),
  INT16("i2", 2, "h", "int16", "short"),
  INT32("i4", 4, "i", "int32", "intc"),
  INT64("i8", 8, "q", "int64", "longlong"),
  UINT8("u1", 1, "B", "uint8", "ubyte"),
  UINT16("u2", 2, "H", "uint16", "ushort"),
  UINT32("u4", 4, "I", "uint32", "uintc"),
  UINT64("u8", 8, "Q", "uint64", "ulonglong"),
  FLOAT16("f2", 2, "e", "float16", "half"),
  FLOAT32("f4", 4, "f", "float32", "single"),
  FLOAT64("f8", 8, "d", "float64", "double", "float");

  final String code;
  private final int bytes;

  /** NumPy's other names for it, without those whose width depends on the machine, as "l" does. */
  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> spellings;

  NpyType(String code, int bytes, String... spellings) {
    this.code = code;
    this.bytes = bytes;
    this.spellings = List.of(spellings);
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

  boolean isCalled(String name) {
    return code.equals(name) || spellings.contains(name);
  }

  int bytes() {
    return bytes;
  }

  boolean needsSwap(ByteOrder order) {
    return bytes > 1 && !order.equals(ByteOrder.nativeOrder());
  }

  /** Reverses the bytes of each element. Integers stand in for reals, which keeps a NaN's bits. */
  void swap(MemorySegment data) {
    ValueLayout layout =
        switch (bytes) {
          case Short.BYTES -> ValueLayout.JAVA_SHORT_UNALIGNED;
          case Integer.BYTES -> ValueLayout.JAVA_INT_UNALIGNED;
          default -> ValueLayout.JAVA_LONG_UNALIGNED;
        };
    MemorySegment.copy(
        data,
        layout.withOrder(ByteOrder.BIG_ENDIAN),
        0,
        data,
        layout.withOrder(ByteOrder.LITTLE_ENDIAN),
        0,
        data.byteSize() / bytes);
  }

  /**
   * Room for elements: an array of their own primitive, which kernels read fastest, if one fits.
   */
  MemorySegment allocate(long count) {
    if (count > DataFiles.LONGEST_ARRAY) {
      return Arena.ofAuto().allocate(count * bytes, Long.BYTES);
    }
    int length = (int) count;
    return switch (this) {
      case BOOL, INT8, UINT8 -> MemorySegment.ofArray(new byte[length]);
      case INT16, UINT16, FLOAT16 -> MemorySegment.ofArray(new short[length]);
      case INT32, UINT32 -> MemorySegment.ofArray(new int[length]);
      case INT64, UINT64 -> MemorySegment.ofArray(new long[length]);
      case FLOAT32 -> MemorySegment.ofArray(new float[length]);
      case FLOAT64 -> MemorySegment.ofArray(new double[length]);
    };
  }

  /**
   * The elements of a mapping, or of what {@link #allocate} gave. A {@code uint64} keeps its bits.
   */
  TVec<?> wrap(MemorySegment data) {
    Object heap = data.heapBase().orElse(data);
    return switch (this) {
      case BOOL -> ((I8) INT8.wrap(data)).ne(0);
      case INT8 -> heap instanceof byte[] array ? I8.wrap(array) : I8.wrap(data);
      case INT16 -> heap instanceof short[] array ? I16.wrap(array) : I16.wrap(data);
      case INT32 -> heap instanceof int[] array ? I32.wrap(array) : I32.wrap(data);
      case INT64, UINT64 -> heap instanceof long[] array ? I64.wrap(array) : I64.wrap(data);
      case FLOAT32 -> heap instanceof float[] array ? F32.wrap(array) : F32.wrap(data);
      case FLOAT64 -> heap instanceof double[] array ? F64.wrap(array) : F64.wrap(data);
      case UINT8 -> ((I8) INT8.wrap(data)).toUnsigned();
      case UINT16 -> ((I16) INT16.wrap(data)).toUnsigned();
      case UINT32 -> INT32.wrap(data).toI64().and(0xFFFF_FFFFL);
      case FLOAT16 -> F32.wrap(Halves.VALUES).gather((I32) UINT16.wrap(data));
    };
  }

  /** Every {@code float16}, by its bits. */
  private static final class Halves {
    static final float[] VALUES = new float[1 << Short.SIZE];

    static {
      for (int bits = 0; bits < VALUES.length; bits++) {
        VALUES[bits] = Float.float16ToFloat((short) bits);
      }
    }
  }
}
