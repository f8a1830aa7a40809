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
public record Term(KernelBuilder builder, Value value) {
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

  public Term constant(double number) {
    return value.type().isReal()
        ? with(builder.real(value.type(), number))
        : integer((long) number);
  }

  /** A constant of this integer type, for bit patterns that a {@code double} cannot hold. */
  public Term integer(long bits) {
    return with(builder.constant(value.type(), isSingle() ? (int) bits : bits));
  }

  public Term add(Term other) {
    return apply(Opcode.ADD, other);
  }

  public Term add(double other) {
    return add(constant(other));
  }

  public Term sub(Term other) {
    return apply(Opcode.SUB, other);
  }

  public Term sub(double other) {
    return sub(constant(other));
  }

  public Term mul(Term other) {
    return apply(Opcode.MUL, other);
  }

  public Term mul(double other) {
    return mul(constant(other));
  }

  public Term div(Term other) {
    return apply(Opcode.DIV, other);
  }

  public Term lt(Term other) {
    return apply(Opcode.LT, other);
  }

  public Term lt(double other) {
    return lt(constant(other));
  }

  public Term gt(Term other) {
    return apply(Opcode.GT, other);
  }

  public Term gt(double other) {
    return gt(constant(other));
  }

  public Term eq(Term other) {
    return apply(Opcode.EQ, other);
  }

  public Term eq(double other) {
    return eq(constant(other));
  }

  public Term ne(Term other) {
    return apply(Opcode.NE, other);
  }

  public Term or(Term other) {
    return apply(Opcode.OR, other);
  }

  public Term xor(Term other) {
    return apply(Opcode.XOR, other);
  }

  public Term and(Term other) {
    return apply(Opcode.AND, other);
  }

  public Term and(long bits) {
    return and(integer(bits));
  }

  /** For integers: the real minimum takes six instructions on x86. */
  Term min(long bits) {
    return apply(Opcode.MIN, integer(bits));
  }

  Term max(long bits) {
    return apply(Opcode.MAX, integer(bits));
  }

  public Term shl(int count) {
    return apply(Opcode.SHL, integer(count));
  }

  Term shr(int count) {
    return apply(Opcode.SHR, integer(count));
  }

  public Term ushr(int count) {
    return apply(Opcode.USHR, integer(count));
  }

  public Term rotate(int count) {
    return apply(Opcode.ROTATE, integer(count));
  }

  Term neg() {
    return with(builder.compute(Opcode.NEG, value));
  }

  Term abs() {
    return with(builder.compute(Opcode.ABS, value));
  }

  public Term sqrt() {
    return with(builder.compute(Opcode.SQRT, value));
  }

  Term reciprocal() {
    return constant(1).div(this);
  }

  public Term fma(Term factor, Term addend) {
    return with(builder.compute(Opcode.FMA, value, factor.value, addend.value));
  }

  public Term fma(double factor, Term addend) {
    return fma(constant(factor), addend);
  }

  public Term fma(Term factor, double addend) {
    return fma(factor, constant(addend));
  }

  public Term fma(double factor, double addend) {
    return fma(constant(factor), constant(addend));
  }

  public Term select(Term ifTrue, Term ifFalse) {
    return with(builder.compute(Opcode.SELECT, value, ifTrue.value, ifFalse.value));
  }

  /** This, except where the condition holds. */
  public Term unless(Term condition, double replacement) {
    return condition.select(constant(replacement), this);
  }

  /** NaN stays NaN, here and in {@link #atLeast}. */
  Term atMost(double limit) {
    return unless(gt(limit), limit);
  }

  Term atLeast(double limit) {
    return unless(lt(limit), limit);
  }

  Term isNaN() {
    return ne(this);
  }

  public Term convert(LaneType type) {
    return with(builder.convert(value, type));
  }

  /** A real's bits, as an integer. */
  Term bits() {
    return with(builder.reinterpret(value, isSingle() ? LaneType.I32 : LaneType.I64));
  }

  /** The real that has this integer's bits. */
  Term real() {
    return with(builder.reinterpret(value, isSingle() ? LaneType.F32 : LaneType.F64));
  }

  /** A real's sign bit alone, as an integer. */
  Term sign() {
    return bits().and(bitsOf(-0.0));
  }

  /** An integer's lowest bit, moved to where the sign is. */
  public Term parity() {
    return shl(value.type().bytes() * Byte.SIZE - 1);
  }

  /** This real, negated where {@code sign} has its top bit, which is the only one it may have. */
  public Term flip(Term sign) {
    return bits().xor(sign).real();
  }

  /** The power of two whose biased exponent is in this integer's low bits. */
  Term powerOfTwo() {
    return shl(fractionBits()).real();
  }

  /** One part of a constant that is given as a sum. */
  double part(Coefficients constant, int index) {
    return constant.of(isSingle())[index];
  }

  Term polynomial(Coefficients polynomial) {
    double[] coefficients = polynomial.of(isSingle());
    if (coefficients.length <= LONGEST_CHAIN) {
      return horner(coefficients, 0, 1);
    }
    // The lowest terms decide the rounding error, so they stay in one chain.
    Term square = mul(this);
    Term upper = square.horner(coefficients, 3, 2).fma(this, square.horner(coefficients, 2, 2));
    return upper.fma(this, coefficients[1]).fma(this, coefficients[0]);
  }

  /** {@code (p(x) - p(0)) / x}. */
  Term upperTerms(Coefficients polynomial) {
    return horner(polynomial.of(isSingle()), 1, 1);
  }

  /** {@code x + x³ p(x²)}. */
  Term oddPolynomial(Coefficients polynomial) {
    Term square = mul(this);
    return mul(square).fma(square.polynomial(polynomial), this);
  }

  private Term horner(double[] coefficients, int first, int step) {
    int last = first + (coefficients.length - 1 - first) / step * step;
    Term sum = constant(coefficients[last]);
    for (int i = last - step; i >= first; i -= step) {
      sum = fma(sum, coefficients[i]);
    }
    return sum;
  }

  /** This, except in the rare lanes, which take the routine's answer. */
  Term patch(Term rare, DoubleBinaryOperator routine, Term first, Term second) {
    return with(builder.patch(rare.value, value, routine, first.value, second.value));
  }

  private Term apply(Opcode opcode, Term other) {
    return with(builder.compute(opcode, value, other.value));
  }

  private Term with(Value other) {
    return new Term(builder, other);
  }
}
