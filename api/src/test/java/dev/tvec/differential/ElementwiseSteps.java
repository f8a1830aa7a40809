package dev.tvec.differential;

import static dev.tvec.differential.Draw.Freedom.ELEMENT_WISE;
import static dev.tvec.differential.Type.real;

import dev.tvec.differential.Draw.Rule;
import java.util.List;

/** Element-wise steps. */
final class ElementwiseSteps {
  static final List<Rule> RULES =
      List.of(
          new Rule(
              6, ELEMENT_WISE, d -> operate(d, PlainOperator.named(d.oneOf("add", "sub", "mul")))),
          new Rule(14, ELEMENT_WISE, d -> operate(d, d.oneOf(PlainOperator.ALL))),
          new Rule(2, ELEMENT_WISE, d -> convert(d, d.pick(_ -> true), d.type())),
          new Rule(2, ELEMENT_WISE, ElementwiseSteps::select),
          new Rule(1, ELEMENT_WISE, ElementwiseSteps::fma),
          new Rule(1, ELEMENT_WISE, d -> d.chance(50) ? clamp(d) : selectScalar(d)),
          new Rule(1, ELEMENT_WISE, ElementwiseSteps::polynomial),
          new Rule(1, ELEMENT_WISE, ElementwiseSteps::reversed),
          new Rule(1, ELEMENT_WISE, ElementwiseSteps::unsigned),
          new Rule(1, ELEMENT_WISE, ElementwiseSteps::repeat),
          new Rule(4, ELEMENT_WISE, ElementwiseSteps::tolerance));

  private ElementwiseSteps() {}

  private static Line operate(Draw d, PlainOperator operator) {
    return operate(d, operator, d.pick(_ -> true, operator.domain()));
  }

  private static Line operate(Draw d, PlainOperator operator, Line x) {
    Type type = x.type();
    if (operator.arity() == 1) {
      return d.call(v -> operator.apply(v[0], v[0]), x, operator.name());
    } else if (type.isNumber() && d.chance(35)) {
      long scalar = scalar(d, type);
      Draw.require(scalar != 0 || !operator.divides(type) || d.faulty);
      return withScalar(d, x, operator.name(), scalar);
    }
    Line y = d.beside(type, x.shape());
    if (operator.divides(type)) {
      return binary(d, x, operator.name(), divisor(d, y));
    }
    return d.chance(50) ? binary(d, x, operator.name(), y) : binary(d, y, operator.name(), x);
  }

  /** Most often one that an optimiser has a rule for. */
  private static long scalar(Draw d, Type type) {
    long any = Inputs.elements(d, type).getAsLong();
    return d.chance(60)
        ? type.ofReal(d.oneOf(0.0, -0.0, 1.0, 1.0, -1.0, 2.0, 0.5, 3.0, 4.0, -8.0))
        : any;
  }

  private static Line divisor(Draw d, Line y) {
    return d.faulty && d.chance(70) ? y : withScalar(d, y, "or", 1L << d.below(3));
  }

  static Line binary(Draw d, Line x, String name, Line y) {
    PlainOperator operator = PlainOperator.named(name);
    return d.call(v -> operator.apply(v[0], v[1]), x, name, y);
  }

  static Line withScalar(Draw d, Line x, String name, long element) {
    PlainOperator operator = PlainOperator.named(name);
    Expected scalar = Expected.of(x.type(), Shape.SCALAR, _ -> element);
    return d.call(v -> operator.apply(v[0], scalar), x, name, argument(x.type(), element));
  }

  /** A scalar as the API takes it. */
  static Object argument(Type type, long element) {
    return type.isReal() ? (Object) real(element) : (Object) element;
  }

  private static Line reversed(Draw d) {
    PlainOperator operator = PlainOperator.named(d.oneOf("sub", "div"));
    Line x = d.pick(_ -> true, Type::isNumber);
    long element = scalar(d, x.type());
    Expected scalar = Expected.of(x.type(), Shape.SCALAR, _ -> element);
    Line y = operator.divides(x.type()) ? divisor(d, x) : x;
    return d.call(
        v -> operator.apply(scalar, v[0]), y, "r" + operator.name(), argument(x.type(), element));
  }

  /** A step again, for common subexpressions; or an operator on its own result. */
  private static Line repeat(Draw d) {
    Line x = d.pick(_ -> true);
    if (d.chance(50)) {
      Draw.require(!x.operands.isEmpty());
      // In a traced function a step that draws would draw afresh, and so be no repeat.
      Draw.require(d.depth == 0 || !x.text.contains("rng."));
      return d.term(x.text, x.operands, x::evaluate, x.builder);
    }
    PlainOperator operator = d.oneOf(PlainOperator.ALL);
    Draw.require(operator.kind() == PlainOperator.Kind.EXACT && operator.domain().test(x.type()));
    return operate(d, operator, operate(d, operator, x));
  }

  static Line convert(Draw d, Line x, Type type) {
    Type from = x.type();
    if (from == type) {
      return x;
    } else if (type == Type.BOOLEAN) {
      return withScalar(d, x, d.oneOf("gt", "gt", "le", "ne", "eq"), from.of(d.below(2)));
    }
    return d.call(
        v ->
            Expected.of(
                type,
                v[0].shape,
                i ->
                    from.isReal()
                        ? type.ofReal(real(v[0].elements[i]))
                        : type.of(v[0].elements[i])),
        x,
        "to" + type);
  }

  private static Line unsigned(Draw d) {
    Line x = d.pick(_ -> true, type -> type == Type.BYTE || type == Type.SHORT);
    return d.call(
        v ->
            Expected.of(
                Type.INT, v[0].shape, i -> PlainOperator.unsigned(x.type(), v[0].elements[i])),
        x,
        "toUnsigned");
  }

  private interface Ternary {
    long of(long a, long b, long c);
  }

  private static Expected ternary(Expected[] v, Ternary element) {
    Shape shape = v[0].shape.broadcast(v[1].shape).flatMap(v[2].shape::broadcast).orElseThrow();
    long[] a = v[0].spreadOver(shape);
    long[] b = v[1].spreadOver(shape);
    long[] c = v[2].spreadOver(shape);
    return Expected.of(v[2].type, shape, i -> element.of(a[i], b[i], c[i]));
  }

  static Expected select(Expected... v) {
    return ternary(v, (condition, a, b) -> condition != 0 ? a : b);
  }

  private static Line select(Draw d) {
    Line x = d.pick(_ -> true);
    Line condition = d.beside(Type.BOOLEAN, x.shape());
    Line y = d.within(x.type(), x.shape());
    return d.chance(50)
        ? d.call(ElementwiseSteps::select, condition, "select", x, y)
        : d.call(ElementwiseSteps::select, condition, "select", y, x);
  }

  private static Line selectScalar(Draw d) {
    Line x = d.pick(_ -> true, Type::isNumber);
    Line condition = d.beside(Type.BOOLEAN, x.shape());
    long element = scalar(d, x.type());
    Expected scalar = Expected.of(x.type(), Shape.SCALAR, _ -> element);
    return d.chance(50)
        ? d.call(
            v -> select(v[0], v[1], scalar), condition, "select", x, argument(x.type(), element))
        : d.call(
            v -> select(v[0], scalar, v[1]), condition, "select", argument(x.type(), element), x);
  }

  private static Expected clamp(Expected x, Expected low, Expected high) {
    return PlainOperator.named("min").apply(PlainOperator.named("max").apply(x, low), high);
  }

  private static Line clamp(Draw d) {
    Line x = d.pick(_ -> true, Type::isNumber);
    Type type = x.type();
    if (d.chance(50)) {
      return d.call(
          v -> clamp(v[0], v[1], v[2]),
          x,
          "clamp",
          d.within(type, x.shape()),
          d.within(type, x.shape()));
    }
    long low = scalar(d, type);
    long high = scalar(d, type);
    return d.call(
        v ->
            clamp(
                v[0],
                Expected.of(type, Shape.SCALAR, _ -> low),
                Expected.of(type, Shape.SCALAR, _ -> high)),
        x,
        "clamp",
        argument(type, low),
        argument(type, high));
  }

  private static long fma(Type type, long a, long b, long c) {
    return type.ofReal(
        type == Type.FLOAT
            ? Math.fma((float) real(a), (float) real(b), (float) real(c))
            : Math.fma(real(a), real(b), real(c)));
  }

  private static Line fma(Draw d) {
    Line x = d.pick(_ -> true, Type::isReal);
    Type type = x.type();
    return d.call(
        v -> ternary(v, (a, b, c) -> fma(type, a, b, c)),
        x,
        "fma",
        d.beside(type, x.shape()),
        d.within(type, x.shape()));
  }

  private static Line polynomial(Draw d) {
    Line x = d.pick(_ -> true, Type::isReal);
    Type type = x.type();
    double[] coefficients = d.fork().doubles(d.between(1, 5), -2, 2).toArray();
    return d.call(
        v ->
            Expected.of(
                type,
                v[0].shape,
                i -> {
                  long sum = type.ofReal(coefficients[coefficients.length - 1]);
                  for (int k = coefficients.length - 2; k >= 0; k--) {
                    sum = fma(type, sum, v[0].elements[i], type.ofReal(coefficients[k]));
                  }
                  return sum;
                }),
        x,
        "polynomial",
        (Object) coefficients);
  }

  private static Line tolerance(Draw d) {
    Draw.require(d.tolerant && d.depth == 0);
    Line x = d.pick(_ -> true, Type::isReal);
    Draw.require(Double.isInfinite(x.value.ulps));
    double ulps = d.oneOf(1.0, 2.0, 100.0);
    return d.call(
        v -> {
          Expected same = v[0].reshaped(v[0].shape);
          same.ulps = ulps;
          return same;
        },
        x,
        "withUlps",
        ulps);
  }
}
