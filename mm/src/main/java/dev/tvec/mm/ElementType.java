package dev.tvec.mm;

import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;

/**
 * The type of a vector's elements. One element travels as 64 <i>bits</i>: 0 or 1 for a boolean, the
 * sign-extended value for an integer, and the raw bits for a real, sign-extended for {@link #F32}.
 */
public enum ElementType {
  BOOL(boolean.class, 1),
  I8(byte.class, 1),
  I16(short.class, 2),
  I32(int.class, 4),
  I64(long.class, 8),
  F32(float.class, 4),
  F64(double.class, 8);

  private final Class<?> primitive;
  private final int bytes;

  ElementType(Class<?> primitive, int bytes) {
    this.primitive = primitive;
    this.bytes = bytes;
  }

  public int bytes() {
    return bytes;
  }

  public boolean isReal() {
    return this == F32 || this == F64;
  }

  public boolean isIntegral() {
    return this != BOOL && !isReal();
  }

  public Object newArray(int length) {
    return Array.newInstance(primitive, length);
  }

  /** Native byte order, at any alignment. A boolean is a byte. */
  public ValueLayout layout() {
    return switch (this) {
      case BOOL, I8 -> ValueLayout.JAVA_BYTE;
      case I16 -> ValueLayout.JAVA_SHORT_UNALIGNED;
      case I32 -> ValueLayout.JAVA_INT_UNALIGNED;
      case I64 -> ValueLayout.JAVA_LONG_UNALIGNED;
      case F32 -> ValueLayout.JAVA_FLOAT_UNALIGNED;
      case F64 -> ValueLayout.JAVA_DOUBLE_UNALIGNED;
    };
  }

  /** The bits of {@code value} after Java's cast to this type. */
  public long bitsOf(long value) {
    return switch (this) {
      case BOOL -> value == 0 ? 0 : 1;
      case I8 -> (byte) value;
      case I16 -> (short) value;
      case I32 -> (int) value;
      case I64 -> value;
      case F32 -> Float.floatToRawIntBits((float) value);
      case F64 -> Double.doubleToRawLongBits((double) value);
    };
  }

  /** The bits of {@code value} after Java's cast to this real type. */
  public long bitsOfReal(double value) {
    return this == F32 ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
  }

  /** The value that {@code bits} stand for, as Java prints it. */
  public String format(long bits) {
    return switch (this) {
      case BOOL -> String.valueOf(bits != 0);
      case I8, I16, I32, I64 -> String.valueOf(bits);
      case F32 -> String.valueOf(Float.intBitsToFloat((int) bits));
      case F64 -> String.valueOf(Double.longBitsToDouble(bits));
    };
  }
}
