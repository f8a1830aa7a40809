package dev.tvec.differential;

import static dev.tvec.differential.Type.real;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.Predicate;

/**
 * An element-wise operator and its meaning in plain Java; one of one operand ignores the second.
 */
record PlainOperator(String name, int arity, Kind kind, Predicate<Type> domain, Element element) {
  enum Kind {
    EXACT,
    TEST,
    APPROXIMATE,
    /**
     * Java has no reference for it. Its accuracy has tests of its own, so here only its bits must
     * agree everywhere.
     */
    SPECIAL
  }

  interface Element {
    long of(Type type, long a, long b);
  }

  private interface Comparison {
    boolean holds(double a, double b);
  }

  // A float's sum, product, quotient and root round the same by way of a double.
  static final List<PlainOperator> ALL =
      List.of(
          number("add", 2, (a, b) -> a + b, (a, b) -> a + b),
          number("sub", 2, (a, b) -> a - b, (a, b) -> a - b),
          number("mul", 2, (a, b) -> a * b, (a, b) -> a * b),
          number("div", 2, (a, b) -> a / b, (a, b) -> a / b),
          number("rem", 2, (a, b) -> a % b, (a, b) -> a % b),
          number("min", 2, Math::min, Math::min),
          number("max", 2, Math::max, Math::max),
          number("neg", 1, (a, _) -> -a, (a, _) -> -a),
          number("abs", 1, (a, _) -> Math.abs(a), (a, _) -> Math.abs(a)),
          number("signum", 1, (a, _) -> Long.signum(a), (a, _) -> Math.signum(a)),
          comparison("lt", (a, b) -> a < b),
          comparison("le", (a, b) -> a <= b),
          comparison("gt", (a, b) -> a > b),
          comparison("ge", (a, b) -> a >= b),
          comparison("eq", (a, b) -> a == b),
          comparison("ne", (a, b) -> a != b),
          logic("and", 2, (a, b) -> a & b),
          logic("or", 2, (a, b) -> a | b),
          logic("xor", 2, (a, b) -> a ^ b),
          logic("not", 1, (a, _) -> ~a),
          bits("shl", 2, (t, a, b) -> t.of(a << (b & (t.width - 1)))),
          bits("shr", 2, (t, a, b) -> a >> (b & (t.width - 1))),
          bits("ushr", 2, (t, a, b) -> t.of(unsigned(t, a) >>> (b & (t.width - 1)))),
          bits("bitCount", 1, (t, a, _) -> Long.bitCount(unsigned(t, a))),
          exact("sqrt", Math::sqrt),
          exact("floor", Math::floor),
          exact("ceil", Math::ceil),
          exact("rint", Math::rint),
          new PlainOperator("flushToZero", 1, Kind.EXACT, Type::isReal, PlainOperator::flushToZero),
          exact("stopGradient", x -> x),
          test("isNaN", Double::isNaN),
          test("isFinite", Double::isFinite),
          math("rsqrt", x -> 1 / Math.sqrt(x)),
          math("cbrt", Math::cbrt),
          math("exp", Math::exp),
          math("expm1", Math::expm1),
          math("log", Math::log),
          math("log1p", Math::log1p),
          math("log10", Math::log10),
          math("sin", Math::sin),
          math("cos", Math::cos),
          math("tan", Math::tan),
          math("asin", Math::asin),
          math("acos", Math::acos),
          math("atan", Math::atan),
          math("sinh", Math::sinh),
          math("cosh", Math::cosh),
          math("tanh", Math::tanh),
          math("erf", PlainOperator::erf),
          special("erfc"),
          special("normalCdf"),
          special("normalQuantile"),
          special("logGamma"),
          math("pow", 2, Math::pow),
          math("atan2", 2, Math::atan2),
          math("hypot", 2, Math::hypot));

  static PlainOperator named(String name) {
    return ALL.stream().filter(operator -> operator.name.equals(name)).findFirst().orElseThrow();
  }

  boolean divides(Type type) {
    return type.isInteger() && (name.equals("div") || name.equals("rem"));
  }

  Expected apply(Expected left, Expected right) {
    Type type = left.type;
    Shape shape = left.shape.broadcast(right.shape).orElseThrow();
    long[] a = left.spreadOver(shape);
    long[] b = right.spreadOver(shape);
    Expected result = Expected.of(kind == Kind.TEST ? Type.BOOLEAN : type, shape, _ -> 0);
    boolean divides = divides(type);
    if (divides && Arrays.stream(right.elements).anyMatch(divisor -> divisor == 0)) {
      result.faults.add(ArithmeticException.class);
    }
    boolean aligned = right.shape.equals(shape);
    Arrays.setAll(
        result.elements,
        i ->
            divides && b[i] == 0
                ? result.fault(ArithmeticException.class, aligned ? "position " + i + " " : name)
                : element.of(type, a[i], b[i]));
    if (kind == Kind.SPECIAL) {
      return Inputs.around(type, shape, 0, Double.POSITIVE_INFINITY);
    }
    if (kind == Kind.APPROXIMATE) {
      double set = Math.min(left.ulps, right.ulps);
      double ulps = Double.isFinite(set) ? set : 2;
      // The reference has an error of its own, and an ulp doubles at a power of two.
      double own = name.equals("erf") ? 100 : 3;
      result.slack =
          Arrays.stream(result.elements)
              .mapToDouble(Type::real)
              .map(
                  y ->
                      Double.isFinite(type.ulp(y)) ? 2 * ulps * type.ulp(y) + own * Math.ulp(y) : 0)
              .toArray();
    }
    return result;
  }

  private static PlainOperator number(
      String name, int arity, LongBinaryOperator integers, DoubleBinaryOperator reals) {
    return new PlainOperator(
        name,
        arity,
        Kind.EXACT,
        Type::isNumber,
        (t, a, b) ->
            t.isReal()
                ? t.ofReal(reals.applyAsDouble(real(a), real(b)))
                : t.of(integers.applyAsLong(a, b)));
  }

  private static PlainOperator comparison(String name, Comparison comparison) {
    return new PlainOperator(
        name,
        2,
        Kind.TEST,
        Type::isNumber,
        (t, a, b) ->
            (t.isReal()
                    ? comparison.holds(real(a), real(b))
                    : comparison.holds(Long.compare(a, b), 0))
                ? 1
                : 0);
  }

  private static PlainOperator logic(String name, int arity, LongBinaryOperator logic) {
    return new PlainOperator(
        name, arity, Kind.EXACT, t -> !t.isReal(), (t, a, b) -> t.of(logic.applyAsLong(a, b)));
  }

  private static PlainOperator bits(String name, int arity, Element element) {
    return new PlainOperator(name, arity, Kind.EXACT, Type::isInteger, element);
  }

  private static PlainOperator exact(String name, DoubleUnaryOperator function) {
    return new PlainOperator(
        name, 1, Kind.EXACT, Type::isReal, (t, a, _) -> t.ofReal(function.applyAsDouble(real(a))));
  }

  private static PlainOperator test(String name, DoublePredicate test) {
    return new PlainOperator(
        name, 1, Kind.TEST, Type::isReal, (_, a, _) -> test.test(real(a)) ? 1 : 0);
  }

  private static PlainOperator math(String name, DoubleUnaryOperator function) {
    return math(name, 1, (a, _) -> function.applyAsDouble(a));
  }

  private static PlainOperator math(String name, int arity, DoubleBinaryOperator function) {
    return new PlainOperator(
        name,
        arity,
        Kind.APPROXIMATE,
        Type::isReal,
        (_, a, b) -> Type.DOUBLE.ofReal(function.applyAsDouble(real(a), real(b))));
  }

  private static PlainOperator special(String name) {
    return new PlainOperator(name, 1, Kind.SPECIAL, Type::isReal, (_, _, _) -> 0);
  }

  static long unsigned(Type type, long element) {
    return element & (-1L >>> (64 - type.width));
  }

  private static long flushToZero(Type type, long element, long unused) {
    double normal = type == Type.FLOAT ? Float.MIN_NORMAL : Double.MIN_NORMAL;
    return Math.abs(real(element)) < normal ? element & Long.MIN_VALUE : element;
  }

  /** A series whose terms all have one sign. */
  private static double erf(double x) {
    if (!(Math.abs(x) < 6)) {
      return Math.signum(x);
    }
    double sum = 0;
    double term = 1;
    for (int n = 3; sum + term > sum; n += 2) {
      sum += term;
      term *= 2 * x * x / n;
    }
    return x * (2 / Math.sqrt(Math.PI) * Math.exp(-x * x) * sum);
  }
}
