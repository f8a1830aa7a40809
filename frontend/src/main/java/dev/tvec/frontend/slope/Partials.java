package dev.tvec.frontend.slope;

import static dev.tvec.frontend.derive.Algebra.add;
import static dev.tvec.frontend.derive.Algebra.div;
import static dev.tvec.frontend.derive.Algebra.mul;
import static dev.tvec.frontend.derive.Algebra.neg;
import static dev.tvec.frontend.derive.Algebra.select;
import static dev.tvec.frontend.derive.Algebra.sub;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;

/** The slopes of an element-wise operator. */
final class Partials {
  private static final double ROOT_PI = Math.sqrt(Math.PI);
  private static final double ROOT_2_PI = Math.sqrt(2 * Math.PI);

  /** The asymptotic series of the digamma function is exact in a double from here on. */
  private static final int LARGE = 10;

  private static final double[] DIGAMMA = {
    1. / 12, -1. / 120, 1. / 252, -1. / 240, 1. / 132, -691. / 32_760, 1. / 12
  };

  private final Operation.Apply apply;
  private final Node result;
  private final Node a;
  private final Node b;

  Partials(Node node, Operation.Apply apply) {
    this.apply = apply;
    this.result = node;
    this.a = node.form().operand(0);
    this.b = node.form().operand(Math.min(1, node.form().arity() - 1));
  }

  /** Whether its slope is 0 everywhere, although its result is real. */
  static boolean isFlat(Operator operator) {
    return operator == Operator.SIGNUM
        || operator == Operator.FLOOR
        || operator == Operator.CEIL
        || operator == Operator.RINT
        || operator == Operator.HOLD;
  }

  static boolean isLinear(Operator operator) {
    return operator == Operator.ADD
        || operator == Operator.SUB
        || operator == Operator.NEG
        || operator == Operator.SELECT
        || operator == Operator.CONVERT;
  }

  /** A tangent of that operand, times the slope. */
  Node times(int operand, Node tangent) {
    Operator operator = apply.operator();
    if (operator == Operator.ADD
        || operator == Operator.FLUSH_TO_ZERO
        || (operand == 0 && (operator == Operator.SUB || operator == Operator.REM))
        || operand == 2) {
      return tangent;
    }
    return operator == Operator.SUB
        ? neg(tangent)
        : Nodes.apply(
            Operator.SCALE,
            tangent,
            slope(operand == 0 ? a : b, operand == 0 ? b : a, operand == 0));
  }

  private Node slope(Node own, Node other, boolean first) {
    return switch (apply.operator()) {
      case MUL, SCALE, FMA -> other;
      case DIV -> first ? inverse(b) : neg(mul(result, inverse(b)));
      case REM -> of(Operator.RINT, div(sub(result, a), b));
      case MIN, MAX ->
          select(equalsResult(own), select(equalsResult(other), real(0.5), real(1)), real(0));
      case ABS -> of(Operator.SIGNUM, a);
      case SQRT -> div(real(0.5), result);
      case RSQRT -> div(mul(result, real(-0.5)), a);
      case CBRT -> div(real(1. / 3), square(result));
      case EXP -> result;
      case EXPM1 -> of(Operator.EXP, a);
      case LOG -> inverse(a);
      case LOG1P -> inverse(add(a, real(1)));
      case LOG10 -> div(real(1 / StrictMath.log(10)), a);
      case SIN -> of(Operator.COS, a);
      case COS -> neg(of(Operator.SIN, a));
      case TAN -> add(square(result), real(1));
      case ASIN -> of(Operator.RSQRT, oneLessSquare(a));
      case ACOS -> neg(of(Operator.RSQRT, oneLessSquare(a)));
      case ATAN -> inverse(add(square(a), real(1)));
      case SINH -> of(Operator.COSH, a);
      case COSH -> of(Operator.SINH, a);
      case TANH -> oneLessSquare(result);
      case ERF -> mul(bell(a, -1), real(2 / ROOT_PI));
      case ERFC -> mul(bell(a, -1), real(-2 / ROOT_PI));
      case NORMAL_CDF -> mul(bell(a, -0.5), real(1 / ROOT_2_PI));
      case NORMAL_QUANTILE -> mul(bell(result, 0.5), real(ROOT_2_PI));
      case LOG_GAMMA -> digamma();
      case POW ->
          first
              ? of(Operator.SCALE, b, of(Operator.POW, a, sub(b, real(1))))
              : of(Operator.SCALE, result, of(Operator.LOG, a));
      case ATAN2 -> {
        Node radius = of(Operator.HYPOT, a, b);
        yield div(div(first ? b : neg(a), radius), radius);
      }
      case HYPOT -> select(Algebra.apply(Operator.EQ, result, 0), real(0), div(own, result));
      case ADD,
          SUB,
          NEG,
          SELECT,
          CONVERT,
          FLUSH_TO_ZERO,
          SIGNUM,
          FLOOR,
          CEIL,
          RINT,
          HOLD,
          LT,
          LE,
          GT,
          GE,
          EQ,
          NE,
          AND,
          OR,
          XOR,
          NOT,
          SHL,
          SHR,
          USHR,
          BIT_COUNT,
          IS_NAN,
          IS_FINITE,
          RANK ->
          throw new AssertionError(apply.operator() + " needs no slope");
    };
  }

  /** By the recurrence up to where the series holds, and by reflection below zero. */
  private Node digamma() {
    Node reflects = Algebra.apply(Operator.LT, a, 0);
    Node x = select(reflects, sub(real(1), a), a);
    Node large = add(x, real(LARGE));
    Node step = inverse(square(large));
    Node series = real(0);
    for (int k = DIGAMMA.length - 1; k >= 0; k--) {
      series = mul(add(series, real(DIGAMMA[k])), step);
    }
    Node rest = add(series, div(real(0.5), large));
    for (int k = LARGE - 1; k >= 0; k--) {
      rest = add(rest, inverse(add(x, real(k))));
    }
    Node tangent = of(Operator.TAN, mul(sub(a, of(Operator.RINT, a)), real(Math.PI)));
    return sub(
        sub(of(Operator.LOG, large), rest), select(reflects, div(real(Math.PI), tangent), real(0)));
  }

  private Node of(Operator operator, Node... operands) {
    return Nodes.apply(operator, apply.accuracy(), operands);
  }

  private Node real(double value) {
    return Algebra.real(result.type(), value);
  }

  private Node equalsResult(Node operand) {
    return of(Operator.EQ, operand, result);
  }

  private Node inverse(Node x) {
    return div(real(1), x);
  }

  private static Node square(Node x) {
    return mul(x, x);
  }

  private Node oneLessSquare(Node x) {
    return of(Operator.FMA, neg(x), x, real(1));
  }

  private Node bell(Node x, double factor) {
    return of(Operator.EXP, mul(square(x), real(factor)));
  }
}
