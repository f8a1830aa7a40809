package dev.tvec;

import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import dev.tvec.mm.ElementType;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** A vector of 32-bit floating-point numbers. */
public final class F32 extends Real<F32> {
  private static final ElementType TYPE = ElementType.F32;

  F32(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    super(node, nesting, tolerance);
  }

  private F32(Node node) {
    super(node, null, null);
  }

  @Override
  F32 make(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    return new F32(node, nesting, tolerance);
  }

  /** A flat copy. */
  public static F32 of(float... values) {
    return new F32(Transfers.copy(TYPE, values));
  }

  /** A flat copy of {@code values[offset + i * stride]}, for each {@code i < count}. */
  public static F32 of(float[] values, int offset, int count, int stride) {
    return new F32(Transfers.copy(TYPE, values, offset, count, stride));
  }

  /** A rank-2 copy of rows of one length. */
  public static F32 of(float[][] rows) {
    return new F32(Transfers.matrix(TYPE, rows));
  }

  /** A copy with one segment for each row. */
  public static F32 nested(float[][] rows) {
    Transfers.Rows copy = Transfers.nested(TYPE, rows);
    return new F32(copy.values(), copy.nesting(), null);
  }

  /**
   * Flat, with no copy. Leave the array unchanged until every result built on it is copied out or
   * evaluated, and while a compiled function that captured it is in use.
   */
  public static F32 wrap(float[] values) {
    return new F32(Transfers.wrap(TYPE, values));
  }

  /** As {@link #wrap(float[])}, in native byte order. */
  public static F32 wrap(MemorySegment memory) {
    return new F32(Transfers.wrap(TYPE, memory));
  }

  /**
   * Flat, and read piece by piece when a value is asked for: once, to the channel's end, in native
   * byte order. All that is wanted from it must be asked for together, as by {@link TVecs#evalAll}.
   * The channel is left open.
   */
  public static F32 stream(ReadableByteChannel channel) {
    return new F32(Transfers.stream(TYPE, channel));
  }

  /** One value in any shape, taking no memory; without dims, rank 0. */
  public static F32 constant(float value, long... dims) {
    return new F32(Transfers.constant(TYPE, TYPE.bitsOfReal(value), dims));
  }

  /** The n by n unit matrix, taking no memory. */
  public static F32 identity(long n) {
    return new F32(Views.identity(TYPE, n));
  }

  /** Evaluates; all elements in order, in a new array. */
  public float[] copyOut() {
    return (float[]) Transfers.copyOut(node);
  }

  /** Evaluates into an array of exactly this length, which may also be a wrapped input. */
  public void copyOut(float[] into) {
    Transfers.copyOut(node, into);
  }

  /** Evaluates a vector of exactly one element. */
  public float item() {
    return Float.intBitsToFloat((int) Transfers.item(node));
  }
}
