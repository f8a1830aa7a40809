package dev.tvec;

import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operator;
import org.jspecify.annotations.Nullable;

/**
 * A vector of two's-complement integers. Shifts work within the element's own width, and take their
 * count modulo it.
 *
 * @param <V> the class itself
 */
public abstract class Integral<V extends Integral<V>> extends Num<V> {
  Integral(Node node, @Nullable Nesting nesting, @Nullable Accuracy tolerance) {
    super(node, nesting, tolerance);
  }

  /** {@code this & other}. */
  public final V and(V other) {
    return Elementwise.binary(Operator.AND, this, other);
  }

  /** {@code this & other}. */
  public final V and(long other) {
    return Elementwise.binary(Operator.AND, this, constant("and", other));
  }

  /** {@code this | other}. */
  public final V or(V other) {
    return Elementwise.binary(Operator.OR, this, other);
  }

  /** {@code this | other}. */
  public final V or(long other) {
    return Elementwise.binary(Operator.OR, this, constant("or", other));
  }

  /** {@code this ^ other}. */
  public final V xor(V other) {
    return Elementwise.binary(Operator.XOR, this, other);
  }

  /** {@code this ^ other}. */
  public final V xor(long other) {
    return Elementwise.binary(Operator.XOR, this, constant("xor", other));
  }

  /** {@code this << other}. */
  public final V shl(V other) {
    return Elementwise.binary(Operator.SHL, this, other);
  }

  /** {@code this << other}. */
  public final V shl(long other) {
    return Elementwise.binary(Operator.SHL, this, constant("shl", other));
  }

  /** {@code this >> other}. */
  public final V shr(V other) {
    return Elementwise.binary(Operator.SHR, this, other);
  }

  /** {@code this >> other}. */
  public final V shr(long other) {
    return Elementwise.binary(Operator.SHR, this, constant("shr", other));
  }

  /** {@code this >>> other}. */
  public final V ushr(V other) {
    return Elementwise.binary(Operator.USHR, this, other);
  }

  /** {@code this >>> other}. */
  public final V ushr(long other) {
    return Elementwise.binary(Operator.USHR, this, constant("ushr", other));
  }

  /** {@code ~this}. */
  public final V not() {
    return with(Elementwise.unary(Operator.NOT, this));
  }

  /** The number of one bits within the element's width. */
  public final V bitCount() {
    return with(Elementwise.unary(Operator.BIT_COUNT, this));
  }
}
