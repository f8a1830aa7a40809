package dev.tvec.vip.math;

import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.function.DoubleBinaryOperator;

/**
 * A value with its builder, so that a sequence reads as a formula. A Java number that stands as an
 * operand becomes a constant of this term's type.
 */
public record Formula(KernelBuilder builder, Value value) {
  /** Longer polynomials run as two chains, since one would leave the processor waiting. */
  private static final int LONGEST_CHAIN = 9;

  /** Whether the lanes are 32 bits wide. */
  public boolean isSingle() {
    return value.type().bytes() == Float.BYTES;
  }

  /** The stored bits of the significand, in the real type of this width. */
  int fractionBits() {
    return isSingle() ? Float.PRECISION - 1 : Double.PRECISION - 1;
  }

  /** The exponent's bias, which is also the greatest exponent, in the real type of this width. */
  int bias() {
    return isSingle() ? Float.MAX_EXPONENT : Double.MAX_EXPONENT;
  }

  /**
   * Adding this to a small real rounds it to a whole number, and leaves that number in the sum's
   * low bits. It stands in for conversion to an integer, which is slow in HotSpot.
   */
  double rounder() {
    return Math.scalb(1.5, fractionBits());
  }

  /** The bits of a number in the real type of this width. */
  long bitsOf(double number) {
    return isSingle()
        ? Float.floatToRawIntBits((float) number)
        : Double.doubleToRawLongBits(number);
  }

  public Formula constant(double number) {
    return value.type().isReal()
        ? with(builder.real(value.type(), number))
        : integer((long) number);
  }

  /** A constant of this integer type, for bit patterns that a {@code double} cannot hold. */
  public Formula integer(long bits) {
    return with(builder.constant(value.type(), isSingle() ? (int) bits : bits));
  }

  public Formula add(Formula other) {
    return apply(Opcode.ADD, other);
  }

  public Formula add(double other) {
    return add(constant(other));
  }

  public Formula sub(Formula other) {
    return apply(Opcode.SUB, other);
  }

  public Formula sub(double other) {
    return sub(constant(other));
  }

  public Formula mul(Formula other) {
    return apply(Opcode.MUL, other);
  }

  public Formula mul(double other) {
    return mul(constant(other));
  }

  public Formula div(Formula other) {
    return apply(Opcode.DIV, other);
  }

  public Formula min(Formula other) {
    return apply(Opcode.MIN, other);
  }

  public Formula max(Formula other) {
    return apply(Opcode.MAX, other);
  }

  public Formula shl(Formula count) {
    return apply(Opcode.SHL, count);
  }

  public Formula ushr(Formula count) {
    return apply(Opcode.USHR, count);
  }

  public Formula lt(Formula other) {
    return apply(Opcode.LT, other);
  }

  public Formula lt(double other) {
    return lt(constant(other));
  }

  public Formula gt(Formula other) {
    return apply(Opcode.GT, other);
  }

  public Formula gt(double other) {
    return gt(constant(other));
  }

  public Formula eq(Formula other) {
    return apply(Opcode.EQ, other);
  }

  public Formula eq(double other) {
    return eq(constant(other));
  }

  public Formula ne(Formula other) {
    return apply(Opcode.NE, other);
  }

  public Formula or(Formula other) {
    return apply(Opcode.OR, other);
  }

  public Formula xor(Formula other) {
    return apply(Opcode.XOR, other);
  }

  public Formula and(Formula other) {
    return apply(Opcode.AND, other);
  }

  public Formula and(long bits) {
    return and(integer(bits));
  }

  /** For integers: the real minimum takes six instructions on x86. */
  Formula min(long bits) {
    return min(integer(bits));
  }

  Formula max(long bits) {
    return max(integer(bits));
  }

  public Formula shl(int count) {
    return shl(integer(count));
  }

  Formula shr(int count) {
    return apply(Opcode.SHR, integer(count));
  }

  public Formula ushr(int count) {
    return ushr(integer(count));
  }

  public Formula rotate(int count) {
    return apply(Opcode.ROTATE, integer(count));
  }

  Formula neg() {
    return with(builder.compute(Opcode.NEG, value));
  }

  Formula abs() {
    return with(builder.compute(Opcode.ABS, value));
  }

  public Formula sqrt() {
    return with(builder.compute(Opcode.SQRT, value));
  }

  Formula reciprocal() {
    return constant(1).div(this);
  }

  public Formula fma(Formula factor, Formula addend) {
    return with(builder.compute(Opcode.FMA, value, factor.value, addend.value));
  }

  public Formula fma(double factor, Formula addend) {
    return fma(constant(factor), addend);
  }

  public Formula fma(Formula factor, double addend) {
    return fma(factor, constant(addend));
  }

  public Formula fma(double factor, double addend) {
    return fma(constant(factor), constant(addend));
  }

  public Formula select(Formula ifTrue, Formula ifFalse) {
    return with(builder.compute(Opcode.SELECT, value, ifTrue.value, ifFalse.value));
  }

  /** This, except where the condition holds. */
  public Formula unless(Formula condition, double replacement) {
    return condition.select(constant(replacement), this);
  }

  /** NaN stays NaN, here and in {@link #atLeast}. */
  Formula atMost(double limit) {
    return unless(gt(limit), limit);
  }

  Formula atLeast(double limit) {
    return unless(lt(limit), limit);
  }

  Formula isNaN() {
    return ne(this);
  }

  public Formula convert(LaneType type) {
    return with(builder.convert(value, type));
  }

  /** A real's bits, as an integer. */
  Formula bits() {
    return with(builder.reinterpret(value, isSingle() ? LaneType.I32 : LaneType.I64));
  }

  /** The real that has this integer's bits. */
  Formula real() {
    return with(builder.reinterpret(value, isSingle() ? LaneType.F32 : LaneType.F64));
  }

  /** A real's sign bit alone, as an integer. */
  Formula sign() {
    return bits().and(bitsOf(-0.0));
  }

  /** An integer's lowest bit, moved to where the sign is. */
  public Formula parity() {
    return shl(value.type().bytes() * Byte.SIZE - 1);
  }

  /** This real, negated where {@code sign} has its top bit, which is the only one it may have. */
  public Formula flip(Formula sign) {
    return bits().xor(sign).real();
  }

  /** The power of two whose biased exponent is in this integer's low bits. */
  Formula powerOfTwo() {
    return shl(fractionBits()).real();
  }

  /** One part of a constant that is given as a sum. */
  double part(Coefficients constant, int index) {
    return constant.of(isSingle())[index];
  }

  Formula polynomial(Coefficients polynomial) {
    double[] coefficients = polynomial.of(isSingle());
    if (coefficients.length <= LONGEST_CHAIN) {
      return horner(coefficients, 0, 1);
    }
    // The lowest terms decide the rounding error, so they stay in one chain.
    Formula square = mul(this);
    Formula upper = square.horner(coefficients, 3, 2).fma(this, square.horner(coefficients, 2, 2));
    return upper.fma(this, coefficients[1]).fma(this, coefficients[0]);
  }

  /** {@code (p(x) - p(0)) / x}. */
  Formula upperTerms(Coefficients polynomial) {
    return horner(polynomial.of(isSingle()), 1, 1);
  }

  /** {@code x + x³ p(x²)}. */
  Formula oddPolynomial(Coefficients polynomial) {
    Formula square = mul(this);
    return mul(square).fma(square.polynomial(polynomial), this);
  }

  private Formula horner(double[] coefficients, int first, int step) {
    int last = first + (coefficients.length - 1 - first) / step * step;
    Formula sum = constant(coefficients[last]);
    for (int i = last - step; i >= first; i -= step) {
      sum = fma(sum, coefficients[i]);
    }
    return sum;
  }

  /** This, except in the rare lanes, which take the routine's answer. */
  Formula patch(Formula rare, DoubleBinaryOperator routine, Formula first, Formula second) {
    return with(builder.patch(rare.value, value, routine, first.value, second.value));
  }

  private Formula apply(Opcode opcode, Formula other) {
    return with(builder.compute(opcode, value, other.value));
  }

  private Formula with(Value other) {
    return new Formula(builder, other);
  }
}
