package dev.tvec.differential;

import dev.tvec.Bool;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I16;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.I8;
import java.lang.reflect.Array;
import java.util.Arrays;

/**
 * An element type of the naive evaluator. An element is a {@code long}: an integer's value, 0 or 1
 * for a boolean, and for both real types the bits of a {@code double}, with one NaN.
 */
enum Type {
  BOOLEAN(Bool.class, boolean.class, 8),
  BYTE(I8.class, byte.class, 8),
  SHORT(I16.class, short.class, 16),
  INT(I32.class, int.class, 32),
  LONG(I64.class, long.class, 64),
  FLOAT(F32.class, float.class, 32),
  DOUBLE(F64.class, double.class, 64);

  final Class<?> vector;
  final Class<?> primitive;
  final int width;

  Type(Class<?> vector, Class<?> primitive, int width) {
    this.vector = vector;
    this.primitive = primitive;
    this.width = width;
  }

  boolean isNumber() {
    return this != BOOLEAN;
  }

  boolean isReal() {
    return this == FLOAT || this == DOUBLE;
  }

  boolean isInteger() {
    return isNumber() && !isReal();
  }

  static double real(long element) {
    return Double.longBitsToDouble(element);
  }

  /** Java's cast from {@code long}. */
  long of(long value) {
    return switch (this) {
      case BOOLEAN -> value & 1;
      case BYTE, SHORT, INT, LONG -> value << (64 - width) >> (64 - width);
      case FLOAT -> ofReal((float) value);
      case DOUBLE -> ofReal((double) value);
    };
  }

  /** Java's cast from {@code double}. */
  long ofReal(double value) {
    return switch (this) {
      case BOOLEAN, BYTE, SHORT, INT -> of((int) value);
      case LONG -> (long) value;
      case FLOAT -> Double.doubleToLongBits((float) value);
      case DOUBLE -> Double.doubleToLongBits(value);
    };
  }

  long greatest() {
    return isReal() ? ofReal(Double.POSITIVE_INFINITY) : -1L >>> (65 - width);
  }

  long least() {
    return isReal() ? ofReal(Double.NEGATIVE_INFINITY) : ~greatest();
  }

  double ulp(double value) {
    return this == FLOAT ? Math.ulp((float) value) : Math.ulp(value);
  }

  /** The order of {@code Arrays.sort}. */
  int compare(long a, long b) {
    return isReal() ? Double.compare(real(a), real(b)) : Long.compare(a, b);
  }

  Object box(long element) {
    return Array.get(toArray(new long[] {element}), 0);
  }

  Object toArray(long[] elements) {
    Object array = Array.newInstance(primitive, elements.length);
    for (int i = 0; i < elements.length; i++) {
      switch (this) {
        case BOOLEAN -> ((boolean[]) array)[i] = elements[i] != 0;
        case BYTE -> ((byte[]) array)[i] = (byte) elements[i];
        case SHORT -> ((short[]) array)[i] = (short) elements[i];
        case INT -> ((int[]) array)[i] = (int) elements[i];
        case LONG -> ((long[]) array)[i] = elements[i];
        case FLOAT -> ((float[]) array)[i] = (float) real(elements[i]);
        case DOUBLE -> ((double[]) array)[i] = real(elements[i]);
      }
    }
    return array;
  }

  long[] fromArray(Object array) {
    long[] elements = new long[Array.getLength(array)];
    Arrays.setAll(
        elements,
        i ->
            switch (this) {
              case BOOLEAN -> ((boolean[]) array)[i] ? 1 : 0;
              case BYTE -> ((byte[]) array)[i];
              case SHORT -> ((short[]) array)[i];
              case INT -> ((int[]) array)[i];
              case LONG -> ((long[]) array)[i];
              case FLOAT -> ofReal(((float[]) array)[i]);
              case DOUBLE -> ofReal(((double[]) array)[i]);
            });
    return elements;
  }

  @Override
  public String toString() {
    return vector.getSimpleName();
  }
}
