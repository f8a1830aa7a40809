package dev.tvec;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import dev.tvec.mm.ElementType;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** A vector of 32-bit signed integers. */
public final class I32 extends Integral<I32> {
  private static final ElementType TYPE = ElementType.I32;

  I32(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    super(node, nesting, tolerance);
  }

  private I32(Node node) {
    super(node, null, null);
  }

  @Override
  I32 make(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    return new I32(node, nesting, tolerance);
  }

  /** A flat copy. */
  public static I32 of(int... values) {
    return new I32(Transfers.copy(TYPE, values));
  }

  /** A flat copy of {@code values[offset + i * stride]}, for each {@code i < count}. */
  public static I32 of(int[] values, int offset, int count, int stride) {
    return new I32(Transfers.copy(TYPE, values, offset, count, stride));
  }

  /** A rank-2 copy of rows of one length. */
  public static I32 of(int[][] rows) {
    return new I32(Transfers.matrix(TYPE, rows));
  }

  /** A copy with one segment for each row. */
  public static I32 nested(int[][] rows) {
    Transfers.Rows copy = Transfers.nested(TYPE, rows);
    return new I32(copy.values(), copy.nesting(), null);
  }

  /**
   * Flat, with no copy. Leave the array unchanged until every result built on it is copied out or
   * evaluated, and while a compiled function that captured it is in use.
   */
  public static I32 wrap(int[] values) {
    return new I32(Transfers.wrap(TYPE, values));
  }

  /** As {@link #wrap(int[])}, in native byte order. */
  public static I32 wrap(MemorySegment memory) {
    return new I32(Transfers.wrap(TYPE, memory));
  }

  /** Read from a channel in one pass, as {@link F32#stream} describes. */
  public static I32 stream(ReadableByteChannel channel) {
    return new I32(Transfers.stream(TYPE, channel));
  }

  /** One value in any shape, taking no memory; without dims, rank 0. */
  public static I32 constant(int value, long... dims) {
    return new I32(Transfers.constant(TYPE, value, dims));
  }

  /** 0 to {@code n - 1}, taking no memory. */
  public static I32 index(long n) {
    return new I32(Transfers.index(TYPE, n));
  }

  /** Evaluates; all elements in order, in a new array. */
  public int[] copyOut() {
    return (int[]) Transfers.copyOut(node);
  }

  /** Evaluates into an array of exactly this length, which may also be a wrapped input. */
  public void copyOut(int[] into) {
    Transfers.copyOut(node, into);
  }

  /** Evaluates a vector of exactly one element. */
  public int item() {
    return (int) Transfers.item(node);
  }
}
