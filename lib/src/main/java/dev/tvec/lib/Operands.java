package dev.tvec.lib;

import dev.tvec.Bool;
import dev.tvec.F32;
import dev.tvec.I64;
import dev.tvec.Integral;
import dev.tvec.Real;
import dev.tvec.TVec;
import java.util.Arrays;
import java.util.Objects;

/** Checks of arguments, with messages that name the caller's operator and not the library's. */
final class Operands {
  private Operands() {}

  static long[] denseDims(String operator, TVec<?> vector) {
    long[] dims = Objects.requireNonNull(vector, () -> operator + ": a vector is null").dims();
    try {
      return vector.reshape(dims).dims();
    } catch (IllegalArgumentException nested) {
      throw new IllegalArgumentException(
          operator + ": needs a dense vector, not " + vector + "; call flatten first", nested);
    }
  }

  static long flatLength(String operator, String name, TVec<?> vector) {
    long[] dims = denseDims(operator, vector);
    if (dims.length != 1) {
      throw new IllegalArgumentException(
          operator + ": " + name + " must be flat, not of shape " + Arrays.toString(dims));
    }
    return dims[0];
  }

  static void requireIndices(
      String operator, String name, Integral<?> indices, long count, long limit) {
    if (flatLength(operator, name, indices) != count) {
      throw new IllegalArgumentException(
          "%s: %s has length %d, but values has %d"
              .formatted(operator, name, indices.length(), count));
    }
    I64 wide = indices.toI64();
    long bad = first(wide.lt(0).or(wide.ge(limit)));
    if (bad >= 0) {
      throw new IndexOutOfBoundsException(
          "%s: %s[%d] is %d, outside 0 to %d"
              .formatted(operator, name, bad, at(indices, bad), limit - 1));
    }
  }

  static void requireOffsets(String operator, Integral<?> offsets, long lines, long count) {
    if (flatLength(operator, "offsets", offsets) != lines + 1) {
      throw new IllegalArgumentException(
          "%s: offsets has length %d, but needs %d + 1"
              .formatted(operator, offsets.length(), lines));
    }
    I64 wide = offsets.toI64();
    long back = first(wide.lt(wide.shiftPermute(-1)));
    long bad = at(wide, 0) != 0 ? 0 : back >= 0 ? back : at(wide, lines) != count ? lines : -1;
    if (bad >= 0) {
      throw new IllegalArgumentException(
          "%s: offsets[%d] is %d, but offsets must rise from 0 to the number of values, %d"
              .formatted(operator, bad, at(wide, bad), count));
    }
  }

  /** The position of the first true element, or -1. */
  static long first(Bool flags) {
    return flags.any().item() ? flags.toI32().maxIndex().item() : -1;
  }

  static long at(Integral<?> vector, long position) {
    return vector.toI64().slice(position, position + 1).item();
  }

  /** The values in the element type of {@code example}. */
  @SuppressWarnings("unchecked") // V is the class of the example.
  static <V extends Real<V>> V like(V example, Real<?> values) {
    return (V) (example instanceof F32 ? values.toF32() : values.toF64());
  }
}
