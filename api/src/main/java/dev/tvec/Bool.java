package dev.tvec;

import dev.tvec.frontend.derive.Aggregates;
import dev.tvec.frontend.derive.Packs;
import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operator;
import dev.tvec.mm.ElementType;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** A vector of booleans. In a {@link MemorySegment} each is a byte, true unless it is 0. */
public final class Bool extends TVec<Bool> {
  private static final ElementType TYPE = ElementType.BOOL;

  Bool(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    super(node, nesting, tolerance);
  }

  private Bool(Node node) {
    super(node, null, null);
  }

  @Override
  Bool make(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    return new Bool(node, nesting, tolerance);
  }

  /** A flat copy. */
  public static Bool of(boolean... values) {
    return new Bool(Transfers.copy(TYPE, values));
  }

  /** A flat copy of {@code values[offset + i * stride]}, for each {@code i < count}. */
  public static Bool of(boolean[] values, int offset, int count, int stride) {
    return new Bool(Transfers.copy(TYPE, values, offset, count, stride));
  }

  /** A rank-2 copy of rows of one length. */
  public static Bool of(boolean[][] rows) {
    return new Bool(Transfers.matrix(TYPE, rows));
  }

  /** A copy with one segment for each row. */
  public static Bool nested(boolean[][] rows) {
    Transfers.Rows copy = Transfers.nested(TYPE, rows);
    return new Bool(copy.values(), copy.nesting(), null);
  }

  /**
   * Flat, with no copy. Leave the array unchanged until every result built on it is copied out or
   * evaluated, and while a compiled function that captured it is in use.
   */
  public static Bool wrap(boolean[] values) {
    return new Bool(Transfers.wrap(TYPE, values));
  }

  /** As {@link #wrap(boolean[])}, in native byte order. */
  public static Bool wrap(MemorySegment memory) {
    return new Bool(Transfers.wrap(TYPE, memory));
  }

  /** Read from a channel in one pass, as {@link F32#stream} describes. */
  public static Bool stream(ReadableByteChannel channel) {
    return new Bool(Transfers.stream(TYPE, channel));
  }

  /** One value in any shape, taking no memory; without dims, rank 0. */
  public static Bool constant(boolean value, long... dims) {
    return new Bool(Transfers.constant(TYPE, value ? 1 : 0, dims));
  }

  /** Evaluates; all elements in order, in a new array. */
  public boolean[] copyOut() {
    return (boolean[]) Transfers.copyOut(node);
  }

  /** Evaluates into an array of exactly this length, which may also be a wrapped input. */
  public void copyOut(boolean[] into) {
    Transfers.copyOut(node, into);
  }

  /** Evaluates a vector of exactly one element. */
  public boolean item() {
    return Transfers.item(node) != 0;
  }

  /** {@code this & other}. */
  public Bool and(Bool other) {
    return Elementwise.binary(Operator.AND, this, other);
  }

  /** {@code this | other}. */
  public Bool or(Bool other) {
    return Elementwise.binary(Operator.OR, this, other);
  }

  /** {@code this ^ other}. */
  public Bool xor(Bool other) {
    return Elementwise.binary(Operator.XOR, this, other);
  }

  /** {@code !this}. */
  public Bool not() {
    return with(Elementwise.unary(Operator.NOT, this));
  }

  /** {@code this ? ifTrue : ifFalse}. Both are evaluated, so this guards against no fault. */
  public <V extends TVec<V>> V select(V ifTrue, V ifFalse) {
    return Elementwise.ternary(Operator.SELECT, this, ifTrue, ifFalse);
  }

  /** With a scalar where this is false. */
  public <V extends Num<V>> V select(V ifTrue, long ifFalse) {
    return select(ifTrue, Require.present("select", "an operand", ifTrue).scalar(ifFalse));
  }

  /** With a scalar where this is true. */
  public <V extends Num<V>> V select(long ifTrue, V ifFalse) {
    return select(Require.present("select", "an operand", ifFalse).scalar(ifTrue), ifFalse);
  }

  /** With a scalar where this is false. */
  public <V extends Real<V>> V select(V ifTrue, long ifFalse) {
    return select(ifTrue, Require.present("select", "an operand", ifTrue).scalar(ifFalse));
  }

  /** With a scalar where this is true. */
  public <V extends Real<V>> V select(long ifTrue, V ifFalse) {
    return select(Require.present("select", "an operand", ifFalse).scalar(ifTrue), ifFalse);
  }

  /** With a scalar where this is false. */
  public <V extends Real<V>> V select(V ifTrue, double ifFalse) {
    return select(ifTrue, Require.present("select", "an operand", ifTrue).scalar(ifFalse));
  }

  /** With a scalar where this is true. */
  public <V extends Real<V>> V select(double ifTrue, V ifFalse) {
    return select(Require.present("select", "an operand", ifFalse).scalar(ifTrue), ifFalse);
  }

  /** The positions of a flat vector's true elements. */
  public I64 positions() {
    Node flags = Require.flat("positions", "the flags", this);
    return new I64(
        Packs.pack(Views.coordinates(ElementType.I64, flags, 0), flags), null, tolerance);
  }

  /** Whether some element is true: at rank 0, or for each innermost segment or key. */
  public Bool any() {
    return Collectives.reduce(Operator.OR, this);
  }

  /** {@link #any()} along an axis, which the result lacks. */
  public Bool any(int axis) {
    return Collectives.reduce("any", Operator.OR, this, axis);
  }

  /** Whether no element is false: at rank 0, or for each innermost segment or key. */
  public Bool all() {
    return Collectives.reduce(Operator.AND, this);
  }

  /** {@link #all()} along an axis, which the result lacks. */
  public Bool all(int axis) {
    return Collectives.reduce("all", Operator.AND, this, axis);
  }

  /** How many elements are true: at rank 0, or for each innermost segment or key. */
  public I64 count() {
    Node count = Aggregates.count(node, Collectives.whole(nesting));
    return new I64(count, Collectives.reduced(nesting), tolerance);
  }

  /** {@link #count()} along an axis, which the result lacks. */
  public I64 count(int axis) {
    return new I64(Aggregates.count(node, Collectives.along("count", this, axis)), null, tolerance);
  }
}
