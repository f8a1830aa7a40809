package dev.tvec.ir;

import dev.tvec.mm.ElementType;
import java.util.Locale;

/**
 * The table of element-wise operators. Each means what the API method of the same name means,
 * except that integer division is total here: a {@link Operation.Check} on the divisor makes it
 * fault.
 */
public enum Operator {
  /** To the type of its node. */
  CONVERT(1, Domain.ANY, 1),
  SELECT(3, Domain.ANY, 1),
  ADD(2, Domain.NUMBERS, 1, Trait.COMMUTES),
  SUB(2, Domain.NUMBERS, 1),
  MUL(2, Domain.NUMBERS, 1, Trait.COMMUTES),
  DIV(2, Domain.NUMBERS, 6),
  REM(2, Domain.NUMBERS, 12),
  MIN(2, Domain.NUMBERS, 2, Trait.COMMUTES),
  MAX(2, Domain.NUMBERS, 2, Trait.COMMUTES),
  NEG(1, Domain.NUMBERS, 1, Trait.UNDOES_ITSELF),
  ABS(1, Domain.NUMBERS, 1, Trait.IDEMPOTENT),
  SIGNUM(1, Domain.NUMBERS, 4, Trait.IDEMPOTENT),
  LT(2, Domain.NUMBERS, 1, Trait.TESTS),
  LE(2, Domain.NUMBERS, 1, Trait.TESTS),
  GT(2, Domain.NUMBERS, 1, Trait.TESTS),
  GE(2, Domain.NUMBERS, 1, Trait.TESTS),
  EQ(2, Domain.NUMBERS, 1, Trait.TESTS, Trait.COMMUTES),
  NE(2, Domain.NUMBERS, 1, Trait.TESTS, Trait.COMMUTES),
  AND(2, Domain.BITS, 1, Trait.COMMUTES),
  OR(2, Domain.BITS, 1, Trait.COMMUTES),
  XOR(2, Domain.BITS, 1, Trait.COMMUTES),
  NOT(1, Domain.BITS, 1, Trait.UNDOES_ITSELF),
  SHL(2, Domain.INTEGERS, 1),
  SHR(2, Domain.INTEGERS, 1),
  USHR(2, Domain.INTEGERS, 1),
  BIT_COUNT(1, Domain.INTEGERS, 4),
  FMA(3, Domain.REALS, 1),
  SQRT(1, Domain.REALS, 6),
  FLOOR(1, Domain.REALS, 6, Trait.IDEMPOTENT),
  CEIL(1, Domain.REALS, 6, Trait.IDEMPOTENT),
  RINT(1, Domain.REALS, 4, Trait.IDEMPOTENT),
  IS_NAN(1, Domain.REALS, 1, Trait.TESTS),
  IS_FINITE(1, Domain.REALS, 2, Trait.TESTS),
  FLUSH_TO_ZERO(1, Domain.REALS, 4, Trait.IDEMPOTENT),
  /**
   * An integer of the same width that orders reals as {@link #MIN} prefers them: every NaN first,
   * and -0 before 0.
   */
  RANK(1, Domain.REALS, 5),
  /**
   * A product that is 0 if either factor is, whatever the other. Otherwise it is {@code fma(a, b,
   * 0)}.
   */
  SCALE(2, Domain.REALS, 2, Trait.COMMUTES),
  /** Its operand, as a constant to derivatives. */
  HOLD(1, Domain.REALS, 0),

  RSQRT(1, Domain.REALS, 12, Trait.APPROXIMATES),
  CBRT(1, Domain.REALS, 40, Trait.APPROXIMATES),
  EXP(1, Domain.REALS, 20, Trait.APPROXIMATES),
  EXPM1(1, Domain.REALS, 30, Trait.APPROXIMATES),
  LOG(1, Domain.REALS, 25, Trait.APPROXIMATES),
  LOG1P(1, Domain.REALS, 35, Trait.APPROXIMATES),
  LOG10(1, Domain.REALS, 30, Trait.APPROXIMATES),
  SIN(1, Domain.REALS, 30, Trait.APPROXIMATES),
  COS(1, Domain.REALS, 30, Trait.APPROXIMATES),
  TAN(1, Domain.REALS, 40, Trait.APPROXIMATES),
  ASIN(1, Domain.REALS, 35, Trait.APPROXIMATES),
  ACOS(1, Domain.REALS, 35, Trait.APPROXIMATES),
  ATAN(1, Domain.REALS, 35, Trait.APPROXIMATES),
  SINH(1, Domain.REALS, 40, Trait.APPROXIMATES),
  COSH(1, Domain.REALS, 35, Trait.APPROXIMATES),
  TANH(1, Domain.REALS, 40, Trait.APPROXIMATES),
  ERF(1, Domain.REALS, 45, Trait.APPROXIMATES),
  POW(2, Domain.REALS, 70, Trait.APPROXIMATES),
  ATAN2(2, Domain.REALS, 50, Trait.APPROXIMATES),
  HYPOT(2, Domain.REALS, 20, Trait.APPROXIMATES),
  // These four have one form, for every tolerance.
  ERFC(1, Domain.REALS, 80),
  NORMAL_CDF(1, Domain.REALS, 80),
  NORMAL_QUANTILE(1, Domain.REALS, 90),
  LOG_GAMMA(1, Domain.REALS, 130);

  private enum Domain {
    ANY,
    NUMBERS,
    REALS,
    INTEGERS,
    BITS
  }

  /** Algebra that holds bit for bit, and the kind of result. */
  public enum Trait {
    COMMUTES,
    IDEMPOTENT,
    UNDOES_ITSELF,
    /** The result is a boolean. */
    TESTS,
    /** The result depends on the tolerance. */
    APPROXIMATES
  }

  private final int arity;
  private final Domain domain;
  private final int cost;
  private final int traits;

  Operator(int arity, Domain domain, int cost, Trait... traits) {
    this.arity = arity;
    this.domain = domain;
    this.cost = cost;
    int set = 0;
    for (Trait trait : traits) {
      set |= 1 << trait.ordinal();
    }
    this.traits = set;
  }

  public int arity() {
    return arity;
  }

  /** Roughly the time it takes, in additions. */
  public int cost() {
    return cost;
  }

  public boolean has(Trait trait) {
    return (traits >> trait.ordinal() & 1) != 0;
  }

  /** Whether it is defined on operands of this type. */
  public boolean accepts(ElementType type) {
    return switch (domain) {
      case ANY -> true;
      case NUMBERS -> type != ElementType.BOOL;
      case REALS -> type.isReal();
      case INTEGERS -> type.isIntegral();
      case BITS -> !type.isReal();
    };
  }

  /** The type of its result, given that of its last operand. Not for {@link #CONVERT}. */
  public ElementType resultType(ElementType operand) {
    if (this == RANK) {
      return operand == ElementType.F32 ? ElementType.I32 : ElementType.I64;
    }
    return has(Trait.TESTS) ? ElementType.BOOL : operand;
  }

  /** Its name in messages and dumps. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
