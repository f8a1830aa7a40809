package dev.tvec;

import dev.tvec.frontend.derive.Products;
import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import dev.tvec.mm.ElementType;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** A vector of 8-bit signed integers. */
public final class I8 extends Integral<I8> {
  private static final ElementType TYPE = ElementType.I8;

  I8(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    super(node, nesting, tolerance);
  }

  private I8(Node node) {
    super(node, null, null);
  }

  @Override
  I8 make(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    return new I8(node, nesting, tolerance);
  }

  /** A flat copy. */
  public static I8 of(byte... values) {
    return new I8(Transfers.copy(TYPE, values));
  }

  /** A flat copy of {@code values[offset + i * stride]}, for each {@code i < count}. */
  public static I8 of(byte[] values, int offset, int count, int stride) {
    return new I8(Transfers.copy(TYPE, values, offset, count, stride));
  }

  /** A rank-2 copy of rows of one length. */
  public static I8 of(byte[][] rows) {
    return new I8(Transfers.matrix(TYPE, rows));
  }

  /** A copy with one segment for each row. */
  public static I8 nested(byte[][] rows) {
    Transfers.Rows copy = Transfers.nested(TYPE, rows);
    return new I8(copy.values(), copy.nesting(), null);
  }

  /**
   * Flat, with no copy. Leave the array unchanged until every result built on it is copied out or
   * evaluated, and while a compiled function that captured it is in use.
   */
  public static I8 wrap(byte[] values) {
    return new I8(Transfers.wrap(TYPE, values));
  }

  /** As {@link #wrap(byte[])}, in native byte order. */
  public static I8 wrap(MemorySegment memory) {
    return new I8(Transfers.wrap(TYPE, memory));
  }

  /** Read from a channel in one pass, as {@link F32#stream} describes. */
  public static I8 stream(ReadableByteChannel channel) {
    return new I8(Transfers.stream(TYPE, channel));
  }

  /** One value in any shape, taking no memory; without dims, rank 0. */
  public static I8 constant(byte value, long... dims) {
    return new I8(Transfers.constant(TYPE, value, dims));
  }

  /** Evaluates; all elements in order, in a new array. */
  public byte[] copyOut() {
    return (byte[]) Transfers.copyOut(node);
  }

  /** Evaluates into an array of exactly this length, which may also be a wrapped input. */
  public void copyOut(byte[] into) {
    Transfers.copyOut(node, into);
  }

  /** Evaluates a vector of exactly one element. */
  public byte item() {
    return (byte) Transfers.item(node);
  }

  /** Each element read as 0 to 255. */
  public I32 toUnsigned() {
    return toI32().and(0xFF);
  }

  /** {@link Real#matmul}, with products and sums in 32 bits, which wrap. */
  public I32 matmul(I8 other) {
    Node left = Require.dense("matmul", "the matrix", this);
    return new I32(
        Products.matmulBytes(left, Require.dense("matmul", "the other operand", other)),
        null,
        Permutations.tolerance(this, other));
  }
}
