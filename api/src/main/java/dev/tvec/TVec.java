package dev.tvec;

import dev.tvec.engine.Evaluator;
import dev.tvec.frontend.derive.Guards;
import dev.tvec.frontend.derive.Slices;
import dev.tvec.frontend.derive.Triangles;
import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.trace.Preparation;
import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.lang.foreign.MemorySegment;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An immutable vector, safe to share between threads. Its shape is dense (rank 0 to 8, row-major),
 * nested (segments of any lengths) or keyed; a dense vector of rank 1 is called flat.
 *
 * <p>Operators compute nothing: work runs on {@link Engine#current()} when a value is asked for. A
 * mistake that shapes reveal is an {@link IllegalArgumentException} at the call. A mistake in the
 * data, or in a length that depends on data, is thrown by the call that asks for a value.
 *
 * @param <V> the class itself
 */
public abstract class TVec<V extends TVec<V>> {
  static {
    Engine.offerDefault();
  }

  /** The elements: flat if there is a nesting. */
  final Node node;

  final @Nullable Nesting nesting;

  /** What {@link Real#withUlps} set upstream, if anything. */
  final @Nullable Accuracy tolerance;

  TVec(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    this.node = Evaluator.built(node);
    this.nesting = nesting;
    this.tolerance = tolerance;
  }

  /** A vector of this class. */
  abstract V make(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance);

  /** Other elements under this nesting and tolerance. */
  final V with(Node elements) {
    return make(elements, nesting, tolerance);
  }

  /** {@code other}, which has this class. */
  @SuppressWarnings("unchecked")
  final V cast(TVec<?> other) {
    return (V) other;
  }

  /** All that evaluating it must compute: its elements, then its nesting's offsets or keys. */
  final List<Node> nodes() {
    if (nesting == null) {
      return List.of(node);
    }
    List<Node> nodes = nesting.nodes();
    nodes.addFirst(node);
    return nodes;
  }

  /** A vector of this class, tolerance and kind of nesting, from stand-ins for {@link #nodes}. */
  final V withNodes(List<Node> nodes) {
    Node values = nodes.getFirst();
    List<Node> levels = nodes.subList(1, nodes.size());
    return make(values, nesting == null ? null : nesting.withNodes(values, levels), tolerance);
  }

  /** Evaluates now, and returns this vector, which then needs no wrapped memory any more. */
  public final V eval() {
    Transfers.evaluate(nodes());
    return cast(this);
  }

  /** As {@link #eval}, on the current engine's threads. Cancelling the future stops the work. */
  public final CompletableFuture<V> evalAsync() {
    Preparation.requireNone("evalAsync");
    return Engine.current().spawn(() -> cast(this));
  }

  /**
   * Writes all elements, in native byte order, to memory of exactly their size; a boolean is a
   * byte. The memory may also be a wrapped input.
   */
  public final void copyOut(MemorySegment into) {
    Storage target = Storage.ofSegment(node.type(), Require.present("copyOut", "the memory", into));
    Transfers.copyOut(node, target);
  }

  /**
   * Writes all elements to a channel, which is left open, as {@link #copyOut(MemorySegment)} lays
   * them out. A vector built on a stream passes through in bounded memory; any other is evaluated
   * first.
   *
   * @param alongside vectors to evaluate in the same pass, such as reductions of that stream
   */
  public final void copyOut(WritableByteChannel into, TVec<?>... alongside) {
    List<Node> others = Transfers.nodes("copyOut", alongside);
    Transfers.evaluator("copyOut")
        .copyOut(node, Require.present("copyOut", "the channel", into), others);
  }

  /** The kernels that this vector needs, what each fuses, and why each boundary is there. */
  public final String explain() {
    return Evaluator.current().explain(node);
  }

  /**
   * The length of each axis; with a nesting, just the number of elements. Evaluates only if the
   * shape depends on data.
   */
  public final long[] dims() {
    return Transfers.dims(node).toArray();
  }

  /** The number of axes; 1 with a nesting. Never evaluates. */
  public final int rank() {
    return node.dims().rank();
  }

  /** The number of elements. Evaluates only if it depends on data. */
  public final long length() {
    return Transfers.dims(node).length();
  }

  /** An axis's length, as a lazy rank-0 value that leaves a compiled function free of it. */
  public final I64 size(int axis) {
    Views.requireAxis("size", node.dims(), axis);
    return new I64(Views.size(node, axis), null, null);
  }

  /** Each element's coordinate on an axis, in this vector's shape. Lazy, like {@link #size}. */
  public final I64 indexAlong(int axis) {
    Views.requireAxis("indexAlong", node.dims(), axis);
    return new I64(Views.coordinates(ElementType.I64, node, axis), nesting, null);
  }

  /** Java's cast of each element; a boolean gives 0 or 1. */
  public final F32 toF32() {
    return new F32(Nodes.convert(node, ElementType.F32), nesting, tolerance);
  }

  /** Java's cast of each element; a boolean gives 0 or 1. */
  public final F64 toF64() {
    return new F64(Nodes.convert(node, ElementType.F64), nesting, tolerance);
  }

  /** Java's cast of each element; a boolean gives 0 or 1. */
  public final I8 toI8() {
    return new I8(Nodes.convert(node, ElementType.I8), nesting, tolerance);
  }

  /** Java's cast of each element; a boolean gives 0 or 1. */
  public final I16 toI16() {
    return new I16(Nodes.convert(node, ElementType.I16), nesting, tolerance);
  }

  /** Java's cast of each element; a boolean gives 0 or 1. */
  public final I32 toI32() {
    return new I32(Nodes.convert(node, ElementType.I32), nesting, tolerance);
  }

  /** Java's cast of each element; a boolean gives 0 or 1. */
  public final I64 toI64() {
    return new I64(Nodes.convert(node, ElementType.I64), nesting, tolerance);
  }

  /**
   * Combines all elements in order, or those of each innermost segment or key.
   *
   * @param identity of rank 0; the result where there is nothing to combine
   * @param op associative, but not necessarily commutative. It is traced once, and may use
   *     element-wise operators that cannot fault, on its arguments and on rank-0 values
   */
  public final V reduce(V identity, BinaryOperator<V> op) {
    return Collectives.custom(false, this, null, identity, op);
  }

  /** The inclusive prefixes of {@link #reduce}, for a vector of rank 1 at most. */
  public final V scan(V identity, BinaryOperator<V> op) {
    return Collectives.custom(true, this, null, identity, op);
  }

  /** {@link #reduce(TVec, BinaryOperator)} along an axis, which the result lacks. */
  public final V reduce(int axis, V identity, BinaryOperator<V> op) {
    return Collectives.custom(false, this, Collectives.along("reduce", this, axis), identity, op);
  }

  /** {@link #scan(TVec, BinaryOperator)} along an axis. */
  public final V scan(int axis, V identity, BinaryOperator<V> op) {
    return Collectives.custom(true, this, Collectives.along("scan", this, axis), identity, op);
  }

  /**
   * {@code this[index[i]]} from a flat vector, shaped like {@code index}. A bad index is an {@link
   * IndexOutOfBoundsException} at evaluation.
   */
  public final V gather(Integral<?> index) {
    return Permutations.gather(this, index);
  }

  /** As {@link #gather(Integral)}, but a bad index takes {@code fallback}, which broadcasts. */
  public final V gather(Integral<?> index, V fallback) {
    return Permutations.gather(this, index, fallback);
  }

  /**
   * The rows, columns or planes across {@code axis} that a flat index chooses. An index of rank 0
   * chooses one, and drops the axis. A bad index is an {@link IndexOutOfBoundsException} at
   * evaluation.
   */
  public final V take(int axis, Integral<?> index) {
    return Permutations.take(this, axis, index);
  }

  /**
   * The inverse of {@link #take}: this vector with those slices replaced by {@code part}, which
   * broadcasts to them. Among duplicates the last wins.
   */
  public final V put(int axis, Integral<?> index, V part) {
    return Permutations.put(this, axis, index, part);
  }

  /**
   * {@code length} positions of an axis, from a rank-0 position on. One that leaves the axis is an
   * {@link IndexOutOfBoundsException} at evaluation.
   */
  public final V sliceAt(int axis, Integral<?> from, long length) {
    return Permutations.sliceAt(this, axis, from, length);
  }

  /** With more positions at the ends of an axis, which hold what {@code border} has there. */
  public final V pad(int axis, long before, long after, Border border) {
    return with(
        Slices.pad(
            Require.axis("pad", this, axis),
            axis,
            before,
            after,
            Require.present("pad", "the border", border).edge));
  }

  /**
   * Runs of {@code width} positions along an axis, which start {@code step} apart. The axis counts
   * the whole ones, and a new last axis runs through each.
   */
  public final V windows(int axis, long width, long step) {
    return with(Slices.windows(Require.axis("windows", this, axis), axis, width, step));
  }

  /**
   * A gather whose positions count within each segment, key or row of the last axis. The result is
   * shaped like {@code index}, which has as many segments or rows, of any lengths.
   */
  public final V gatherWithin(Integral<?> index) {
    return Permutations.gatherWithin(this, index);
  }

  /**
   * The flat {@code base} with {@code base[index[i]] = this[i]}; among duplicates the last wins.
   * This vector has rank 0 or the shape of {@code index}. A bad index is an {@link
   * IndexOutOfBoundsException} at evaluation.
   */
  public final V scatter(Integral<?> index, V base) {
    return Permutations.scatter(this, index, base);
  }

  /** The elements whose flag is true, in order. Each stays in its segment, or keeps its key. */
  public final V pack(Bool keep) {
    return Permutations.pack(this, keep);
  }

  /**
   * The first element of a dense vector, or of each innermost segment or key; where there is none,
   * {@code fallback}, which has rank 0.
   */
  public final V first(V fallback) {
    return Orderings.end(this, Orderings.parts(this), false, fallback);
  }

  /** {@link #first(TVec)} along an axis, which the result lacks. */
  public final V first(int axis, V fallback) {
    return Orderings.end(this, Orderings.rows("first", this, axis), false, fallback);
  }

  /**
   * The last element of a dense vector, or of each innermost segment or key; where there is none,
   * {@code fallback}, which has rank 0.
   */
  public final V last(V fallback) {
    return Orderings.end(this, Orderings.parts(this), true, fallback);
  }

  /** {@link #last(TVec)} along an axis, which the result lacks. */
  public final V last(int axis, V fallback) {
    return Orderings.end(this, Orderings.rows("last", this, axis), true, fallback);
  }

  /** The slices across {@code axis} whose flag is true, in order. The flags are flat. */
  public final V pack(int axis, Bool keep) {
    return Permutations.pack(this, axis, keep);
  }

  /**
   * The inverse of {@link #pack(Bool)}: shaped like {@code where}, with these elements at its true
   * flags and {@code fill} elsewhere. There must be exactly one true flag for each element.
   */
  public final V unpack(Bool where, V fill) {
    return Permutations.unpack(this, where, fill);
  }

  /** {@link #shiftPermute(Border, long...)} with {@link Border#ZERO}. */
  public final V shiftPermute(long... offsets) {
    return Permutations.shift(this, Border.ZERO, offsets);
  }

  /**
   * {@code out[i] = this[i + offset]}, with one offset of any size for each axis, or one that moves
   * within each segment or key.
   */
  public final V shiftPermute(Border border, long... offsets) {
    return Permutations.shift(this, border, offsets);
  }

  /** The same elements in another dense shape. One length may be -1, for whatever remains. */
  public final V reshape(long... dims) {
    return with(Views.reshape(Require.dense("reshape", "the vector", this), dims));
  }

  /** All elements in order, at rank 1 and without any nesting. */
  public final V flatten() {
    return make(Views.flatten(node), null, tolerance);
  }

  /** With a new axis of length 1, which becomes axis {@code axis}. */
  public final V expand(int axis) {
    return with(Views.expand(Require.dense("expand", "the vector", this), axis));
  }

  /** Axis {@code i} of the result is axis {@code axes[i]}; without axes, they are reversed. */
  public final V transpose(int... axes) {
    return with(Views.transpose(Require.dense("transpose", "the vector", this), axes));
  }

  /** Repeated along new leading axes and along axes of length 1, to exactly this shape. */
  public final V broadcastTo(long... dims) {
    Node dense = Require.dense("broadcastTo", "the vector", this);
    return with(Views.spread("broadcastTo", dense, Views.dims("broadcastTo", dims)));
  }

  /** A flat vector backwards, or the elements of each segment or key. */
  public final V reverse() {
    return Permutations.reverse(this);
  }

  /** Backwards along one axis. */
  public final V reverse(int axis) {
    return with(Slices.reverse(Require.axis("reverse", this, axis), axis));
  }

  /** Positions {@code from} (inclusive) to {@code to} (exclusive) of axis 0. */
  public final V slice(long from, long to) {
    return slice(0, from, to, 1);
  }

  /** Positions {@code from} (inclusive) to {@code to} (exclusive) of an axis. */
  public final V slice(int axis, long from, long to) {
    return slice(axis, from, to, 1);
  }

  /** Every {@code step}th position; {@code 0 <= from <= to <= length} and {@code step >= 1}. */
  public final V slice(int axis, long from, long to, long step) {
    return with(Slices.slice(Require.dense("slice", "the vector", this), axis, from, to, step));
  }

  /** This vector with that slice replaced by {@code part}, which broadcasts to it. */
  public final V replace(int axis, long from, long to, long step, V part) {
    Node base = Require.dense("replace", "the vector", this);
    Node replaced =
        Slices.replace(base, axis, from, to, step, Require.dense("replace", "the part", part));
    return make(replaced, null, Permutations.tolerance(this, part));
  }

  /** This vector and then {@code other}, along axis 0. */
  public final V concat(V other) {
    return concat(0, other);
  }

  /** This vector and then {@code other}, whose shape may differ only along {@code axis}. */
  public final V concat(int axis, V other) {
    Node left = Require.dense("concat", "the vector", this);
    Node joined = Slices.concat(axis, left, Require.dense("concat", "the other vector", other));
    return make(joined, null, Permutations.tolerance(this, other));
  }

  /** The elements of a vector of rank 1 under this nesting, in place of any that it had. */
  public final V applyNesting(Nesting nesting) {
    Require.present("applyNesting", "the nesting", nesting);
    Node flat = rank() == 1 ? node : Require.flat("applyNesting", "the vector", this);
    return make(flat, nesting.boundTo("applyNesting", flat), tolerance);
  }

  /**
   * Its nesting, with every level.
   *
   * @throws IllegalArgumentException if it is dense
   */
  public final Nesting nesting() {
    return Require.nesting("nesting", this);
  }

  /** One level more: {@code outer} groups the outermost segments. */
  public final V nest(Nesting outer) {
    Nesting inner = Require.nesting("nest", this);
    return make(node, inner.inside(Require.present("nest", "the nesting", outer)), tolerance);
  }

  /** From keyed to nested: one segment for each key, with its elements in their order. */
  public final V group() {
    return Permutations.group(this);
  }

  /** From one value for each innermost segment or key, to that value for each of its elements. */
  public final V distribute(Nesting nesting) {
    return Permutations.distribute(this, nesting);
  }

  /**
   * Each segment becomes two: its true elements, then the others, both in order. A flat vector
   * counts as one segment. Keyed elements stay in place, and key k becomes 2k or 2k + 1.
   */
  public final V split(Bool first) {
    return Permutations.split(this, first);
  }

  /** Each element's position within its segment or key. A flat vector counts as one segment. */
  public final I64 segmentIndex() {
    if (nesting != null) {
      return new I64(nesting.innermost().positions(), nesting, null);
    }
    Require.flat("segmentIndex", "a vector without a nesting", this);
    return indexAlong(0);
  }

  /**
   * Evaluates, and lays the values out as NumPy's {@code str} does. Above 1,000 elements it leaves
   * out the middle of each long axis. Segments are shown as rows.
   */
  public final String preview() {
    return Preview.of(this);
  }

  /** Its type and shape, as in {@code F32[2, 3]}, with ? for a length not yet known. */
  @Override
  public final String toString() {
    return getClass().getSimpleName() + node.dims() + (nesting == null ? "" : " in " + nesting);
  }

  /** The diagonal of the last two axes, which need not be equal. It takes their place. */
  public final V diagonal() {
    return with(Triangles.diagonal(Require.dense("diagonal", "the vector", this)));
  }

  /**
   * The same vector, with a lazy check. Evaluating it throws an {@link ArithmeticException} unless
   * all of {@code holds} is true.
   *
   * @param holds of any shape
   * @param complaint the message. In it, <code>{0}</code>, <code>{1}</code> and so on stand for the
   *     coordinates of the first false element
   */
  public final V require(Bool holds, String complaint) {
    return with(
        Guards.required(
            node,
            Require.present("require", "the condition", holds).node,
            Require.present("require", "the complaint", complaint)));
  }
}
