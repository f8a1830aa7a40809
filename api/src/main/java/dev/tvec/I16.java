package dev.tvec;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import dev.tvec.mm.ElementType;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** A vector of 16-bit signed integers. */
public final class I16 extends Integral<I16> {
  private static final ElementType TYPE = ElementType.I16;

  I16(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    super(node, nesting, tolerance);
  }

  private I16(Node node) {
    super(node, null, null);
  }

  @Override
  I16 make(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    return new I16(node, nesting, tolerance);
  }

  /** A flat copy. */
  public static I16 of(short... values) {
    return new I16(Transfers.copy(TYPE, values));
  }

  /** A flat copy of {@code values[offset + i * stride]}, for each {@code i < count}. */
  public static I16 of(short[] values, int offset, int count, int stride) {
    return new I16(Transfers.copy(TYPE, values, offset, count, stride));
  }

  /** A rank-2 copy of rows of one length. */
  public static I16 of(short[][] rows) {
    return new I16(Transfers.matrix(TYPE, rows));
  }

  /** A copy with one segment for each row. */
  public static I16 nested(short[][] rows) {
    Transfers.Rows copy = Transfers.nested(TYPE, rows);
    return new I16(copy.values(), copy.nesting(), null);
  }

  /**
   * Flat, with no copy. Leave the array unchanged until every result built on it is copied out or
   * evaluated, and while a compiled function that captured it is in use.
   */
  public static I16 wrap(short[] values) {
    return new I16(Transfers.wrap(TYPE, values));
  }

  /** As {@link #wrap(short[])}, in native byte order. */
  public static I16 wrap(MemorySegment memory) {
    return new I16(Transfers.wrap(TYPE, memory));
  }

  /** Read from a channel in one pass, as {@link F32#stream} describes. */
  public static I16 stream(ReadableByteChannel channel) {
    return new I16(Transfers.stream(TYPE, channel));
  }

  /** One value in any shape, taking no memory; without dims, rank 0. */
  public static I16 constant(short value, long... dims) {
    return new I16(Transfers.constant(TYPE, value, dims));
  }

  /** Evaluates; all elements in order, in a new array. */
  public short[] copyOut() {
    return (short[]) Transfers.copyOut(node);
  }

  /** Evaluates into an array of exactly this length, which may also be a wrapped input. */
  public void copyOut(short[] into) {
    Transfers.copyOut(node, into);
  }

  /** Evaluates a vector of exactly one element. */
  public short item() {
    return (short) Transfers.item(node);
  }

  /** Each element read as 0 to 65,535. */
  public I32 toUnsigned() {
    return toI32().and(0xFFFF);
  }
}
