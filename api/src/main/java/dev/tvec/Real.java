package dev.tvec;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Products;
import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operator;
import org.jspecify.annotations.Nullable;

/**
 * A vector of floating-point numbers. A {@code double} operand is first cast to the element type.
 *
 * <p>Math functions have the special cases of {@link Math}, and are within 2 ulps over their whole
 * domain unless {@link #withUlps} says otherwise. They give the same bits on every machine.
 *
 * @param <V> the class itself
 */
public abstract class Real<V extends Real<V>> extends Num<V> {
  Real(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    super(node, nesting, tolerance);
  }

  private Node constant(double value) {
    return Nodes.constant(node.type(), node.type().bitsOfReal(value));
  }

  /** A rank-0 constant of this type. */
  public final V scalar(double value) {
    return make(constant(value), null, null);
  }

  /** {@code this + other}. */
  public final V add(double other) {
    return Elementwise.binary(Operator.ADD, this, constant(other));
  }

  /** {@code this - other}. */
  public final V sub(double other) {
    return Elementwise.binary(Operator.SUB, this, constant(other));
  }

  /** {@code this * other}. */
  public final V mul(double other) {
    return Elementwise.binary(Operator.MUL, this, constant(other));
  }

  /** {@code this / other}. */
  public final V div(double other) {
    return Elementwise.binary(Operator.DIV, this, constant(other));
  }

  /** {@code this % other}. */
  public final V rem(double other) {
    return Elementwise.binary(Operator.REM, this, constant(other));
  }

  /** {@link Math#min}. */
  public final V min(double other) {
    return Elementwise.binary(Operator.MIN, this, constant(other));
  }

  /** {@link Math#max}. */
  public final V max(double other) {
    return Elementwise.binary(Operator.MAX, this, constant(other));
  }

  /** {@code other - this}. */
  public final V rsub(double other) {
    return Elementwise.reversed(Operator.SUB, constant(other), this);
  }

  /** {@code other / this}. */
  public final V rdiv(double other) {
    return Elementwise.reversed(Operator.DIV, constant(other), this);
  }

  /** {@code this < other}. */
  public final Bool lt(double other) {
    return Elementwise.compare(Operator.LT, this, constant(other));
  }

  /** {@code this <= other}. */
  public final Bool le(double other) {
    return Elementwise.compare(Operator.LE, this, constant(other));
  }

  /** {@code this > other}. */
  public final Bool gt(double other) {
    return Elementwise.compare(Operator.GT, this, constant(other));
  }

  /** {@code this >= other}. */
  public final Bool ge(double other) {
    return Elementwise.compare(Operator.GE, this, constant(other));
  }

  /** {@code this == other}. */
  public final Bool eq(double other) {
    return Elementwise.compare(Operator.EQ, this, constant(other));
  }

  /** {@code this != other}. */
  public final Bool ne(double other) {
    return Elementwise.compare(Operator.NE, this, constant(other));
  }

  /** {@code this * b + c}, rounded once. */
  public final V fma(V b, V c) {
    return Elementwise.ternary(Operator.FMA, this, b, c);
  }

  /** The square root, correctly rounded. */
  public final V sqrt() {
    return with(Elementwise.unary(Operator.SQRT, this));
  }

  /** {@code 1 / sqrt(this)}. */
  public final V rsqrt() {
    return with(Elementwise.unary(Operator.RSQRT, this));
  }

  /** {@link Math#cbrt}. */
  public final V cbrt() {
    return with(Elementwise.unary(Operator.CBRT, this));
  }

  /** {@link Math#exp}. */
  public final V exp() {
    return with(Elementwise.unary(Operator.EXP, this));
  }

  /** {@link Math#expm1}. */
  public final V expm1() {
    return with(Elementwise.unary(Operator.EXPM1, this));
  }

  /** {@link Math#log}. */
  public final V log() {
    return with(Elementwise.unary(Operator.LOG, this));
  }

  /** {@link Math#log1p}. */
  public final V log1p() {
    return with(Elementwise.unary(Operator.LOG1P, this));
  }

  /** {@link Math#log10}. */
  public final V log10() {
    return with(Elementwise.unary(Operator.LOG10, this));
  }

  /** {@link Math#sin}. */
  public final V sin() {
    return with(Elementwise.unary(Operator.SIN, this));
  }

  /** {@link Math#cos}. */
  public final V cos() {
    return with(Elementwise.unary(Operator.COS, this));
  }

  /** {@link Math#tan}. */
  public final V tan() {
    return with(Elementwise.unary(Operator.TAN, this));
  }

  /** {@link Math#asin}. */
  public final V asin() {
    return with(Elementwise.unary(Operator.ASIN, this));
  }

  /** {@link Math#acos}. */
  public final V acos() {
    return with(Elementwise.unary(Operator.ACOS, this));
  }

  /** {@link Math#atan}. */
  public final V atan() {
    return with(Elementwise.unary(Operator.ATAN, this));
  }

  /** {@link Math#sinh}. */
  public final V sinh() {
    return with(Elementwise.unary(Operator.SINH, this));
  }

  /** {@link Math#cosh}. */
  public final V cosh() {
    return with(Elementwise.unary(Operator.COSH, this));
  }

  /** {@link Math#tanh}. */
  public final V tanh() {
    return with(Elementwise.unary(Operator.TANH, this));
  }

  /** The error function. */
  public final V erf() {
    return with(Elementwise.unary(Operator.ERF, this));
  }

  /** This to the power of {@code other}. */
  public final V pow(V other) {
    return Elementwise.binary(Operator.POW, this, other);
  }

  /** This to the power of {@code other}. */
  public final V pow(double other) {
    return Elementwise.binary(Operator.POW, this, constant(other));
  }

  /** The angle of the point whose y is this and whose x is {@code other}. */
  public final V atan2(V other) {
    return Elementwise.binary(Operator.ATAN2, this, other);
  }

  /** The angle of the point whose y is this and whose x is {@code other}. */
  public final V atan2(double other) {
    return Elementwise.binary(Operator.ATAN2, this, constant(other));
  }

  /** {@link Math#hypot}. */
  public final V hypot(V other) {
    return Elementwise.binary(Operator.HYPOT, this, other);
  }

  /** {@link Math#hypot}. */
  public final V hypot(double other) {
    return Elementwise.binary(Operator.HYPOT, this, constant(other));
  }

  /** {@link Math#floor}. */
  public final V floor() {
    return with(Elementwise.unary(Operator.FLOOR, this));
  }

  /** {@link Math#ceil}. */
  public final V ceil() {
    return with(Elementwise.unary(Operator.CEIL, this));
  }

  /** {@link Math#rint}. */
  public final V rint() {
    return with(Elementwise.unary(Operator.RINT, this));
  }

  /** Whether each element is NaN. */
  public final Bool isNaN() {
    return new Bool(Elementwise.unary(Operator.IS_NAN, this), nesting, tolerance);
  }

  /** Whether each element is neither infinite nor NaN. */
  public final Bool isFinite() {
    return new Bool(Elementwise.unary(Operator.IS_FINITE, this), nesting, tolerance);
  }

  /** With a zero of the same sign for each subnormal element. */
  public final V flushToZero() {
    return with(Elementwise.unary(Operator.FLUSH_TO_ZERO, this));
  }

  /**
   * {@code c[0] + c[1] * x + c[2] * x * x + ...}, by Horner's rule with one {@link #fma} a step.
   */
  public final V polynomial(double... lowestOrderFirst) {
    int terms = Require.present("polynomial", "the coefficients", lowestOrderFirst).length;
    Node highest = constant(terms == 0 ? 0 : lowestOrderFirst[terms - 1]);
    Node sum = terms > 1 ? highest : Views.spreadLike(highest, node);
    for (int order = terms - 2; order >= 0; order--) {
      sum = Nodes.apply(Operator.FMA, sum, node, constant(lowestOrderFirst[order]));
    }
    return with(sum);
  }

  /**
   * The same elements, with a tolerance for math functions of them and of all that is computed from
   * them. Where two tolerances meet, the tighter wins. 1 is the tightest; a looser one buys speed.
   */
  public final V withUlps(double ulps) {
    if (Double.isNaN(ulps) || ulps < 1) {
      throw new IllegalArgumentException("withUlps: the tolerance must be at least 1, not " + ulps);
    }
    return make(node, nesting, Accuracy.within(ulps));
  }

  /**
   * The sum of the products of two flat vectors of one length, or one sum for each segment or key.
   */
  public final V dot(V other) {
    Agreement agreement = new Agreement("dot", this, other);
    Require.line("dot", rank() > 1 ? this : other, "use matmul, or mul and addReduce");
    Node left = Algebra.matching("dot", node, other.node);
    return agreement.result(this, Nodes.apply(Operator.MUL, left, other.node)).addReduce();
  }

  /**
   * The matrix product, by NumPy's rule. Matrices are the last two axes, and the axes before them
   * broadcast. A flat operand is a row on the left or a column on the right, and that axis is
   * dropped.
   */
  public final V matmul(V other) {
    Node left = Require.dense("matmul", "the matrix", this);
    Node product = Products.matmul(left, Require.dense("matmul", "the other operand", other));
    return make(product, null, Permutations.tolerance(this, other));
  }

  /** {@code max(low).min(high)}. */
  public final V clamp(double low, double high) {
    return max(low).min(high);
  }

  /** {@code 1 - erf(this)}, within 4 ulps also where that is tiny. */
  public final V erfc() {
    return with(Elementwise.unary(Operator.ERFC, this));
  }

  /** The probability that a standard normal variable is below this, within 4 ulps. */
  public final V normalCdf() {
    return with(Elementwise.unary(Operator.NORMAL_CDF, this));
  }

  /** The inverse of {@link #normalCdf}, within 4 ulps; NaN outside 0 to 1. */
  public final V normalQuantile() {
    return with(Elementwise.unary(Operator.NORMAL_QUANTILE, this));
  }

  /**
   * The logarithm of the gamma function's magnitude, within 4 ulps of the result or of 1, whichever
   * is greater.
   */
  public final V logGamma() {
    return with(Elementwise.unary(Operator.LOG_GAMMA, this));
  }

  /** The statistics of all elements of a dense vector, or of each innermost segment or key. */
  public final Summary<V> summary() {
    return new Summary<>(this, Orderings.parts(this), 0, false);
  }

  /** The statistics along an axis, which they lack. */
  public final Summary<V> summary(int axis) {
    return new Summary<>(this, Orderings.rows("summary", this, axis), 0, false);
  }

  /**
   * The statistics of each element with the {@code width - 1} before it in its segment or key, so
   * the first windows are shorter. A value that has left a window changes no bit of it. Above rank
   * 1, name the axis.
   */
  public final Summary<V> rolling(long width) {
    Require.line("rolling", this, Collectives.NAME_THE_AXIS);
    return Orderings.rolling(this, Orderings.parts(this), width);
  }

  /** {@link #rolling(long)} along an axis. */
  public final Summary<V> rolling(int axis, long width) {
    return Orderings.rolling(this, Orderings.rows("rolling", this, axis), width);
  }

  /** Short for {@code summary().mean()}. */
  public final V mean() {
    return summary().mean();
  }

  /** Short for {@code summary(axis).mean()}. */
  public final V mean(int axis) {
    return summary(axis).mean();
  }

  /** Short for {@code summary().variance()}. */
  public final V variance() {
    return summary().variance();
  }

  /** Short for {@code summary(axis).variance()}. */
  public final V variance(int axis) {
    return summary(axis).variance();
  }

  /** Short for {@code summary().std()}. */
  public final V std() {
    return summary().std();
  }

  /** Short for {@code summary(axis).std()}. */
  public final V std(int axis) {
    return summary(axis).std();
  }

  /** The same values, as constants to every {@link Autodiff derivative}. */
  public final V stopGradient() {
    return node.traces().isEmpty() ? cast(this) : with(Nodes.apply(Operator.HOLD, node));
  }
}
