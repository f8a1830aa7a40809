package dev.tvec.spi;

/**
 * What {@link Instruction.Compute} does in each lane. Every opcode is total and gives the bits of
 * the Java expression, narrowed to the result's type; NaN payloads are open. Operands have the
 * result's type unless stated.
 */
public enum Opcode {
  /** Java's cast from any other type to a number; {@code BOOL} gives 0 and 1. */
  CONVERT(1),
  /** The same bits, between {@code F32} and {@code I32} or between {@code F64} and {@code I64}. */
  REINTERPRET(1),
  ADD(2),
  SUB(2),
  MUL(2),
  /** An integer divided by zero gives zero. */
  DIV(2),
  /** Integers only. {@code a - DIV(a, b) * b}, so a zero divisor gives {@code a}. */
  REM(2),
  /** {@code Math.min}. */
  MIN(2),
  /** {@code Math.max}. */
  MAX(2),
  NEG(1),
  ABS(1),
  /** Reals only. */
  SQRT(1),
  /** Reals only. {@code a * b + c}, rounded once. */
  FMA(3),
  /** Integers and {@code BOOL}. */
  AND(2),
  /** Integers and {@code BOOL}. */
  OR(2),
  /** Integers and {@code BOOL}. */
  XOR(2),
  /** Integers and {@code BOOL}. */
  NOT(1),
  /** Within the lane's own width, counting modulo it, as do the other shifts. */
  SHL(2),
  SHR(2),
  USHR(2),
  /** Rotates left; {@code I32} and {@code I64} only. */
  ROTATE(2),
  /** The one bits within the lane's own width. */
  BIT_COUNT(1),
  /** Two numbers of one type to {@code BOOL}, as are the other comparisons. */
  LT(2),
  LE(2),
  GT(2),
  GE(2),
  EQ(2),
  NE(2),
  /** {@code a ? b : c}, where {@code a} is {@code BOOL}; the arms have any type. */
  SELECT(3);

  private final int arity;

  Opcode(int arity) {
    this.arity = arity;
  }

  /** {@return the number of operands} */
  public int arity() {
    return arity;
  }
}
