package dev.tvec;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import dev.tvec.mm.ElementType;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** A vector of 64-bit signed integers. */
public final class I64 extends Integral<I64> {
  private static final ElementType TYPE = ElementType.I64;

  I64(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    super(node, nesting, tolerance);
  }

  private I64(Node node) {
    super(node, null, null);
  }

  @Override
  I64 make(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    return new I64(node, nesting, tolerance);
  }

  /** A flat copy. */
  public static I64 of(long... values) {
    return new I64(Transfers.copy(TYPE, values));
  }

  /** A flat copy of {@code values[offset + i * stride]}, for each {@code i < count}. */
  public static I64 of(long[] values, int offset, int count, int stride) {
    return new I64(Transfers.copy(TYPE, values, offset, count, stride));
  }

  /** A rank-2 copy of rows of one length. */
  public static I64 of(long[][] rows) {
    return new I64(Transfers.matrix(TYPE, rows));
  }

  /** A copy with one segment for each row. */
  public static I64 nested(long[][] rows) {
    Transfers.Rows copy = Transfers.nested(TYPE, rows);
    return new I64(copy.values(), copy.nesting(), null);
  }

  /**
   * Flat, with no copy. Leave the array unchanged until every result built on it is copied out or
   * evaluated, and while a compiled function that captured it is in use.
   */
  public static I64 wrap(long[] values) {
    return new I64(Transfers.wrap(TYPE, values));
  }

  /** As {@link #wrap(long[])}, in native byte order. */
  public static I64 wrap(MemorySegment memory) {
    return new I64(Transfers.wrap(TYPE, memory));
  }

  /** Read from a channel in one pass, as {@link F32#stream} describes. */
  public static I64 stream(ReadableByteChannel channel) {
    return new I64(Transfers.stream(TYPE, channel));
  }

  /** One value in any shape, taking no memory; without dims, rank 0. */
  public static I64 constant(long value, long... dims) {
    return new I64(Transfers.constant(TYPE, value, dims));
  }

  /** 0 to {@code n - 1}, taking no memory. */
  public static I64 index(long n) {
    return new I64(Transfers.index(TYPE, n));
  }

  /** Evaluates; all elements in order, in a new array. */
  public long[] copyOut() {
    return (long[]) Transfers.copyOut(node);
  }

  /** Evaluates into an array of exactly this length, which may also be a wrapped input. */
  public void copyOut(long[] into) {
    Transfers.copyOut(node, into);
  }

  /** Evaluates a vector of exactly one element. */
  public long item() {
    return Transfers.item(node);
  }
}
