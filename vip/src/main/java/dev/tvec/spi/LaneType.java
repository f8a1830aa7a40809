package dev.tvec.spi;

/**
 * The type of one lane. A buffer of it is the Java array of its primitive.
 *
 * <p>A scalar travels as 64 bits: 0 or 1 for {@link #BOOL}, the sign-extended value for an integer,
 * and the raw bits for a real, sign-extended from 32 for {@link #F32}.
 */
public enum LaneType {
  BOOL(boolean.class, 1),
  I8(byte.class, 1),
  I16(short.class, 2),
  I32(int.class, 4),
  I64(long.class, 8),
  F32(float.class, 4),
  F64(double.class, 8);

  private final Class<?> primitive;
  private final int bytes;

  LaneType(Class<?> primitive, int bytes) {
    this.primitive = primitive;
    this.bytes = bytes;
  }

  /** {@return the Java primitive that holds one lane} */
  public Class<?> primitive() {
    return primitive;
  }

  /** {@return the size of one lane in a buffer} */
  public int bytes() {
    return bytes;
  }

  /** {@return whether this is {@link #F32} or {@link #F64}} */
  public boolean isReal() {
    return this == F32 || this == F64;
  }
}
