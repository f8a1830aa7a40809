package dev.tvec;

import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import dev.tvec.mm.ElementType;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** A vector of 64-bit floating-point numbers. */
public final class F64 extends Real<F64> {
  private static final ElementType TYPE = ElementType.F64;

  F64(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    super(node, nesting, tolerance);
  }

  private F64(Node node) {
    super(node, null, null);
  }

  @Override
  F64 make(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    return new F64(node, nesting, tolerance);
  }

  /** A flat copy. */
  public static F64 of(double... values) {
    return new F64(Transfers.copy(TYPE, values));
  }

  /** A flat copy of {@code values[offset + i * stride]}, for each {@code i < count}. */
  public static F64 of(double[] values, int offset, int count, int stride) {
    return new F64(Transfers.copy(TYPE, values, offset, count, stride));
  }

  /** A rank-2 copy of rows of one length. */
  public static F64 of(double[][] rows) {
    return new F64(Transfers.matrix(TYPE, rows));
  }

  /** A copy with one segment for each row. */
  public static F64 nested(double[][] rows) {
    Transfers.Rows copy = Transfers.nested(TYPE, rows);
    return new F64(copy.values(), copy.nesting(), null);
  }

  /**
   * Flat, with no copy. Leave the array unchanged until every result built on it is copied out or
   * evaluated, and while a compiled function that captured it is in use.
   */
  public static F64 wrap(double[] values) {
    return new F64(Transfers.wrap(TYPE, values));
  }

  /** As {@link #wrap(double[])}, in native byte order. */
  public static F64 wrap(MemorySegment memory) {
    return new F64(Transfers.wrap(TYPE, memory));
  }

  /** Read from a channel in one pass, as {@link F32#stream} describes. */
  public static F64 stream(ReadableByteChannel channel) {
    return new F64(Transfers.stream(TYPE, channel));
  }

  /** One value in any shape, taking no memory; without dims, rank 0. */
  public static F64 constant(double value, long... dims) {
    return new F64(Transfers.constant(TYPE, TYPE.bitsOfReal(value), dims));
  }

  /** The n by n unit matrix, taking no memory. */
  public static F64 identity(long n) {
    return new F64(Views.identity(TYPE, n));
  }

  /** Evaluates; all elements in order, in a new array. */
  public double[] copyOut() {
    return (double[]) Transfers.copyOut(node);
  }

  /** Evaluates into an array of exactly this length, which may also be a wrapped input. */
  public void copyOut(double[] into) {
    Transfers.copyOut(node, into);
  }

  /** Evaluates a vector of exactly one element. */
  public double item() {
    return Double.longBitsToDouble(Transfers.item(node));
  }
}
