package dev.tvec.lib;

import dev.tvec.Bool;
import dev.tvec.F32;
import dev.tvec.Real;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * Complex numbers, as two real vectors that broadcast together. Every operator is lazy and
 * element-wise.
 *
 * @param re the real parts
 * @param im the imaginary parts
 * @param <V> the class of the vectors
 */
public record Complex<V extends Real<V>>(V re, V im) {
  /** Neither part may be null. */
  public Complex {
    Objects.requireNonNull(re, "Complex: the real part must not be null");
    Objects.requireNonNull(im, "Complex: the imaginary part must not be null");
  }

  /** The sum. */
  public Complex<V> add(Complex<V> other) {
    return new Complex<>(re.add(other.re), im.add(other.im));
  }

  /** The difference. */
  public Complex<V> sub(Complex<V> other) {
    return new Complex<>(re.sub(other.re), im.sub(other.im));
  }

  /** The product. */
  public Complex<V> mul(Complex<V> other) {
    return new Complex<>(
        re.mul(other.re).sub(im.mul(other.im)), re.mul(other.im).add(im.mul(other.re)));
  }

  /** The quotient, by Smith's method. It overflows only where its value does. */
  public Complex<V> div(Complex<V> other) {
    V up = moderation();
    V down = other.moderation();
    Bool steep = other.re.abs().lt(other.im.abs());
    V greater = steep.select(other.im, other.re).mul(down);
    V lesser = steep.select(other.re, other.im).mul(down);
    V along = steep.select(im, re).mul(up);
    V across = steep.select(re, im).mul(up);
    V ratio = lesser.div(greater);
    V length = lesser.fma(ratio, greater);
    V turned = along.neg().fma(ratio, across).div(length);
    V back = down.div(up);
    return new Complex<>(
        across.fma(ratio, along).div(length).mul(back),
        steep.select(turned.neg(), turned).mul(back));
  }

  /** A power of two that takes both parts away from the ends of the range. */
  private V moderation() {
    boolean single = re instanceof F32;
    V size = re.abs().max(im.abs());
    return size.gt(single ? 0x1p126 : 0x1p1022)
        .select(0.25, size.lt(single ? 0x1p-100 : 0x1p-960).select(re.scalar(0x1p60), 1));
  }

  /** With the imaginary part negated. */
  public Complex<V> conjugate() {
    return new Complex<>(re, im.neg());
  }

  /** The magnitude. It overflows only where its value does. */
  public V abs() {
    return re.hypot(im);
  }

  /** The angle, from −π to π. */
  public V arg() {
    return im.atan2(re);
  }

  /** The exponential. */
  public Complex<V> exp() {
    V size = re.exp();
    return new Complex<>(
        size.mul(im.cos()), im.eq(0).and(size.isFinite().not()).select(im, size.mul(im.sin())));
  }

  Complex<V> each(UnaryOperator<V> change) {
    return new Complex<>(change.apply(re), change.apply(im));
  }

  /** The parts exchanged. A transform between two of these is the inverse one, times its length. */
  Complex<V> swapped() {
    return new Complex<>(im, re);
  }

  /** The product with fewer roundings, which no longer commutes. */
  Complex<V> turnedBy(Complex<V> root) {
    return new Complex<>(re.fma(root.re, im.mul(root.im).neg()), re.fma(root.im, im.mul(root.re)));
  }

  /** Times −i. */
  Complex<V> clockwise() {
    return new Complex<>(im, re.neg());
  }
}
