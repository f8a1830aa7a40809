package dev.tvec;

import dev.tvec.frontend.derive.Sorting;
import dev.tvec.frontend.derive.Triangles;
import dev.tvec.frontend.derive.Uniques;
import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operator;
import org.jspecify.annotations.Nullable;

/**
 * A vector of numbers. Each element of a result has the bits that the same Java expression gives:
 * integers wrap, and an integer divided by zero is an {@link ArithmeticException} at evaluation.
 *
 * <p>Dense operands broadcast by NumPy's rules. A nested or keyed operand goes with rank 0 or with
 * an equal nesting. A {@code long} operand must fit an integer type, and is cast to a real one.
 *
 * <p>Without an axis, a reduction takes a dense vector to rank 0, and gives one value for each
 * innermost segment or key otherwise. A scan or sort without an axis needs rank 1 at most, and
 * starts afresh for each segment or key.
 *
 * @param <V> the class itself
 */
public abstract class Num<V extends Num<V>> extends TVec<V> {
  Num(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    super(node, nesting, tolerance);
  }

  final Node constant(String operator, long value) {
    return Elementwise.constant(operator, node.type(), value);
  }

  /** A rank-0 constant of this type. */
  public final V scalar(long value) {
    return make(constant("scalar", value), null, null);
  }

  /** {@code this + other}. */
  public final V add(V other) {
    return Elementwise.binary(Operator.ADD, this, other);
  }

  /** {@code this + other}. */
  public final V add(long other) {
    return Elementwise.binary(Operator.ADD, this, constant("add", other));
  }

  /** {@code this - other}. */
  public final V sub(V other) {
    return Elementwise.binary(Operator.SUB, this, other);
  }

  /** {@code this - other}. */
  public final V sub(long other) {
    return Elementwise.binary(Operator.SUB, this, constant("sub", other));
  }

  /** {@code this * other}. */
  public final V mul(V other) {
    return Elementwise.binary(Operator.MUL, this, other);
  }

  /** {@code this * other}. */
  public final V mul(long other) {
    return Elementwise.binary(Operator.MUL, this, constant("mul", other));
  }

  /** {@code this / other}. */
  public final V div(V other) {
    return Elementwise.binary(Operator.DIV, this, other);
  }

  /** {@code this / other}. */
  public final V div(long other) {
    return Elementwise.binary(Operator.DIV, this, constant("div", other));
  }

  /** {@code this % other}. */
  public final V rem(V other) {
    return Elementwise.binary(Operator.REM, this, other);
  }

  /** {@code this % other}. */
  public final V rem(long other) {
    return Elementwise.binary(Operator.REM, this, constant("rem", other));
  }

  /** {@link Math#min}. */
  public final V min(V other) {
    return Elementwise.binary(Operator.MIN, this, other);
  }

  /** {@link Math#min}. */
  public final V min(long other) {
    return Elementwise.binary(Operator.MIN, this, constant("min", other));
  }

  /** {@link Math#max}. */
  public final V max(V other) {
    return Elementwise.binary(Operator.MAX, this, other);
  }

  /** {@link Math#max}. */
  public final V max(long other) {
    return Elementwise.binary(Operator.MAX, this, constant("max", other));
  }

  /** {@code other - this}. */
  public final V rsub(long other) {
    return Elementwise.reversed(Operator.SUB, constant("rsub", other), this);
  }

  /** {@code other / this}. */
  public final V rdiv(long other) {
    return Elementwise.reversed(Operator.DIV, constant("rdiv", other), this);
  }

  /** {@code -this}. */
  public final V neg() {
    return with(Elementwise.unary(Operator.NEG, this));
  }

  /** {@link Math#abs}. */
  public final V abs() {
    return with(Elementwise.unary(Operator.ABS, this));
  }

  /** -1, 0 or 1; a real zero or NaN stays as it is. */
  public final V signum() {
    return with(Elementwise.unary(Operator.SIGNUM, this));
  }

  /** {@code this < other}. */
  public final Bool lt(V other) {
    return Elementwise.compare(Operator.LT, this, other);
  }

  /** {@code this < other}. */
  public final Bool lt(long other) {
    return Elementwise.compare(Operator.LT, this, constant("lt", other));
  }

  /** {@code this <= other}. */
  public final Bool le(V other) {
    return Elementwise.compare(Operator.LE, this, other);
  }

  /** {@code this <= other}. */
  public final Bool le(long other) {
    return Elementwise.compare(Operator.LE, this, constant("le", other));
  }

  /** {@code this > other}. */
  public final Bool gt(V other) {
    return Elementwise.compare(Operator.GT, this, other);
  }

  /** {@code this > other}. */
  public final Bool gt(long other) {
    return Elementwise.compare(Operator.GT, this, constant("gt", other));
  }

  /** {@code this >= other}. */
  public final Bool ge(V other) {
    return Elementwise.compare(Operator.GE, this, other);
  }

  /** {@code this >= other}. */
  public final Bool ge(long other) {
    return Elementwise.compare(Operator.GE, this, constant("ge", other));
  }

  /** {@code this == other}. */
  public final Bool eq(V other) {
    return Elementwise.compare(Operator.EQ, this, other);
  }

  /** {@code this == other}. */
  public final Bool eq(long other) {
    return Elementwise.compare(Operator.EQ, this, constant("eq", other));
  }

  /** {@code this != other}. */
  public final Bool ne(V other) {
    return Elementwise.compare(Operator.NE, this, other);
  }

  /** {@code this != other}. */
  public final Bool ne(long other) {
    return Elementwise.compare(Operator.NE, this, constant("ne", other));
  }

  /** The sum; of nothing, 0. The error of a real sum grows as pairwise summation's does. */
  public final V addReduce() {
    return Collectives.reduce(Operator.ADD, this);
  }

  /** The sum along an axis, which the result lacks. */
  public final V addReduce(int axis) {
    return Collectives.reduce("addReduce", Operator.ADD, this, axis);
  }

  /**
   * The sums of the slices across an axis of a dense vector, by the segments or keys of {@code
   * nesting}, which has one element for each slice. The axis gets one position for each innermost
   * segment or key.
   */
  public final V addReduce(int axis, Nesting nesting) {
    return Collectives.sumSlices(this, axis, nesting);
  }

  /** The product; of nothing, 1. */
  public final V mulReduce() {
    return Collectives.reduce(Operator.MUL, this);
  }

  /** The product along an axis, which the result lacks. */
  public final V mulReduce(int axis) {
    return Collectives.reduce("mulReduce", Operator.MUL, this, axis);
  }

  /** The minimum; of nothing, the type's greatest value, or infinity. */
  public final V minReduce() {
    return Collectives.reduce(Operator.MIN, this);
  }

  /** The minimum along an axis, which the result lacks. */
  public final V minReduce(int axis) {
    return Collectives.reduce("minReduce", Operator.MIN, this, axis);
  }

  /** The maximum; of nothing, the type's least value, or minus infinity. */
  public final V maxReduce() {
    return Collectives.reduce(Operator.MAX, this);
  }

  /** The maximum along an axis, which the result lacks. */
  public final V maxReduce(int axis) {
    return Collectives.reduce("maxReduce", Operator.MAX, this, axis);
  }

  /** The sum of each element and those before it. */
  public final V addScan() {
    return Collectives.scan("addScan", Operator.ADD, this, false);
  }

  /** {@link #addScan()} along an axis. */
  public final V addScan(int axis) {
    return Collectives.scan("addScan", Operator.ADD, this, axis, false);
  }

  /** The sum of the elements before each. */
  public final V addScanExclusive() {
    return Collectives.scan("addScanExclusive", Operator.ADD, this, true);
  }

  /** {@link #addScanExclusive()} along an axis. */
  public final V addScanExclusive(int axis) {
    return Collectives.scan("addScanExclusive", Operator.ADD, this, axis, true);
  }

  /** The product of each element and those before it. */
  public final V mulScan() {
    return Collectives.scan("mulScan", Operator.MUL, this, false);
  }

  /** {@link #mulScan()} along an axis. */
  public final V mulScan(int axis) {
    return Collectives.scan("mulScan", Operator.MUL, this, axis, false);
  }

  /** The minimum of each element and those before it. */
  public final V minScan() {
    return Collectives.scan("minScan", Operator.MIN, this, false);
  }

  /** {@link #minScan()} along an axis. */
  public final V minScan(int axis) {
    return Collectives.scan("minScan", Operator.MIN, this, axis, false);
  }

  /** The maximum of each element and those before it. */
  public final V maxScan() {
    return Collectives.scan("maxScan", Operator.MAX, this, false);
  }

  /** {@link #maxScan()} along an axis. */
  public final V maxScan(int axis) {
    return Collectives.scan("maxScan", Operator.MAX, this, axis, false);
  }

  /**
   * The first position of {@link #minReduce()}'s value within what is reduced, or -1 if that is
   * empty. So NaN counts as the extreme, and -0.0 as less than 0.0.
   */
  public final I64 minIndex() {
    return Collectives.extreme(Operator.MIN, this);
  }

  /** {@link #minIndex()} along an axis, which the result lacks. */
  public final I64 minIndex(int axis) {
    return Collectives.extreme("minIndex", Operator.MIN, this, axis);
  }

  /**
   * The first position of {@link #maxReduce()}'s value within what is reduced, or -1 if that is
   * empty. So NaN counts as the extreme, and -0.0 as less than 0.0.
   */
  public final I64 maxIndex() {
    return Collectives.extreme(Operator.MAX, this);
  }

  /** {@link #maxIndex()} along an axis, which the result lacks. */
  public final I64 maxIndex(int axis) {
    return Collectives.extreme("maxIndex", Operator.MAX, this, axis);
  }

  /** Ascending, in the order of {@code Arrays.sort}: -0.0 before 0.0, and NaN last. */
  public final V sort() {
    return with(Collectives.sort("sort", this, false));
  }

  /** {@link #sort()} along an axis. */
  public final V sort(int axis) {
    return with(Sorting.along(Require.axis("sort", this, axis), axis, false));
  }

  /** The stable permutation that sorts, as {@link #gatherWithin} takes it. */
  public final I64 sortIndex() {
    return new I64(Collectives.sort("sortIndex", this, true), nesting, tolerance);
  }

  /** {@link #sortIndex()} along an axis; positions count along it. */
  public final I64 sortIndex(int axis) {
    return new I64(
        Sorting.along(Require.axis("sortIndex", this, axis), axis, true), null, tolerance);
  }

  /**
   * The k greatest elements, best first, in the order of {@link #sort()}; ties go to the lower
   * position. With fewer than k, it gives what there is. Each segment or key gives a segment.
   */
  public final V top(long k) {
    return Orderings.best("top", this, k).values(this);
  }

  /** {@link #top(long)} along an axis. */
  public final V top(int axis, long k) {
    return Orderings.best("top", this, axis, k).values(this);
  }

  /** The positions of {@link #top(long)}, within each segment or key. */
  public final I64 topIndex(long k) {
    return Orderings.best("topIndex", this, k).positions(this);
  }

  /** {@link #topIndex(long)} along an axis; positions count along it. */
  public final I64 topIndex(int axis, long k) {
    return Orderings.best("topIndex", this, axis, k).positions(this);
  }

  /** As {@link #top(long)}, for the least elements. */
  public final V bottom(long k) {
    return Orderings.best("bottom", this, k).values(this);
  }

  /** {@link #bottom(long)} along an axis. */
  public final V bottom(int axis, long k) {
    return Orderings.best("bottom", this, axis, k).values(this);
  }

  /** The positions of {@link #bottom(long)}, within each segment or key. */
  public final I64 bottomIndex(long k) {
    return Orderings.best("bottomIndex", this, k).positions(this);
  }

  /** {@link #bottomIndex(long)} along an axis; positions count along it. */
  public final I64 bottomIndex(int axis, long k) {
    return Orderings.best("bottomIndex", this, axis, k).positions(this);
  }

  /**
   * For each of the values, how many elements of this sorted vector are below it. The result is
   * shaped like the values. A nested vector takes nested values, and searches each within its own
   * segment. Unsorted elements give some position in range.
   */
  public final I64 lowerBound(V values) {
    return Orderings.search(this, values, false);
  }

  /** As {@link #lowerBound}, but it counts the elements that are not above each value. */
  public final I64 upperBound(V values) {
    return Orderings.search(this, values, true);
  }

  /**
   * The distinct values of a flat vector, ascending. All NaNs are one value, and both zeros are
   * 0.0.
   */
  public final V unique() {
    return with(Uniques.of(Require.flat("unique", "the vector", this)));
  }

  /** {@code max(low).min(high)}. */
  public final V clamp(V low, V high) {
    return max(Require.present("clamp", "the lower bound", low))
        .min(Require.present("clamp", "the upper bound", high));
  }

  /** {@code max(low).min(high)}. */
  public final V clamp(long low, long high) {
    return clamp(
        make(constant("clamp", low), null, null), make(constant("clamp", high), null, null));
  }

  /** Zeros above the diagonal of the last two axes, whatever was there. */
  public final V lowerTriangle() {
    return with(Triangles.triangle(Require.dense("lowerTriangle", "the vector", this), true));
  }

  /** Zeros below the diagonal of the last two axes, whatever was there. */
  public final V upperTriangle() {
    return with(Triangles.triangle(Require.dense("upperTriangle", "the vector", this), false));
  }
}
