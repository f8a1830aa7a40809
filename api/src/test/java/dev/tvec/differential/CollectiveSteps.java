package dev.tvec.differential;

import static dev.tvec.differential.Draw.Freedom.FIXED_SHAPES;
import static dev.tvec.differential.Shape.NO_AXIS;
import static dev.tvec.differential.Type.real;

import dev.tvec.TVec;
import dev.tvec.TVecs;
import dev.tvec.differential.Draw.Rule;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Reductions, scans, sorts and products, on every kind of shape. */
final class CollectiveSteps {
  static final List<Rule> RULES =
      List.of(
          new Rule(4, FIXED_SHAPES, d -> builtIn(d, Mode.REDUCE)),
          new Rule(2, FIXED_SHAPES, d -> builtIn(d, Mode.SCAN)),
          new Rule(1, FIXED_SHAPES, d -> builtIn(d, Mode.EXCLUSIVE)),
          new Rule(2, FIXED_SHAPES, CollectiveSteps::centre),
          new Rule(1, FIXED_SHAPES, CollectiveSteps::logical),
          new Rule(
              1,
              FIXED_SHAPES,
              d ->
                  sumSlices(
                      d, d.pick(shape -> shape.isDense() && shape.rank() > 0, Type::isNumber))),
          new Rule(1, FIXED_SHAPES, CollectiveSteps::extreme),
          new Rule(1, FIXED_SHAPES, CollectiveSteps::sort),
          new Rule(1, FIXED_SHAPES, CollectiveSteps::dot),
          new Rule(1, FIXED_SHAPES, CollectiveSteps::matmul),
          new Rule(2, FIXED_SHAPES, CollectiveSteps::custom),
          new Rule(1, FIXED_SHAPES, CollectiveSteps::recurrence));

  private enum Mode {
    REDUCE,
    SCAN,
    EXCLUSIVE
  }

  private CollectiveSteps() {}

  /** An axis, or none where the shape needs none. */
  static int axis(Draw d, Line x) {
    int axis = d.axis(x);
    return !x.shape().isDense() || (d.chance(70) && x.shape().rank() < 2) || x.shape().rank() == 0
        ? NO_AXIS
        : axis;
  }

  private static int reducedAxis(Draw d, Line x) {
    int axis = axis(d, x);
    return d.chance(25) ? NO_AXIS : axis;
  }

  /** Folds each group from the left. The state is {@code step} of the last one and a position. */
  private static <S> void fold(
      Shape shape,
      int axis,
      Mode mode,
      S start,
      BiFunction<S, Integer, S> step,
      ObjIntConsumer<S> result) {
    int[][] groups = shape.groups(axis);
    for (int g = 0; g < groups.length; g++) {
      S state = start;
      for (int position : groups[g]) {
        S next = step.apply(state, position);
        if (mode != Mode.REDUCE) {
          result.accept(mode == Mode.SCAN ? next : state, position);
        }
        state = next;
      }
      if (mode == Mode.REDUCE) {
        result.accept(state, g);
      }
    }
  }

  private static Expected blank(Type type, Shape shape, int axis, Mode mode) {
    return Expected.of(type, mode == Mode.REDUCE ? shape.reduced(axis) : shape, _ -> 0);
  }

  private static Expected exact(
      Expected x, Type type, int axis, Mode mode, long identity, LongBinaryOperator operator) {
    Expected result = blank(type, x.shape, axis, mode);
    fold(
        x.shape,
        axis,
        mode,
        identity,
        (sum, i) -> operator.applyAsLong(sum, x.elements[i]),
        (sum, at) -> result.elements[at] = sum);
    return result;
  }

  private static Expected combine(Expected x, String name, int axis, Mode mode) {
    Type type = x.type;
    if (type.isReal() && (name.equals("add") || name.equals("mul"))) {
      Expected result = blank(type, x.shape, axis, mode);
      result.slack = new double[result.elements.length];
      fold(
          x.shape,
          axis,
          mode,
          Estimate.empty(name.equals("mul")),
          (sum, i) -> sum.with(real(x.elements[i])),
          (sum, at) -> sum.store(result, at));
      return result;
    }
    long identity =
        name.equals("min")
            ? type.greatest()
            : name.equals("max") ? type.least() : name.equals("mul") ? 1 : 0;
    PlainOperator.Element element = PlainOperator.named(name).element();
    return exact(x, type, axis, mode, identity, (a, b) -> element.of(type, a, b));
  }

  private static Line builtIn(Draw d, Mode mode) {
    Line x = d.pick(shape -> mode == Mode.REDUCE || shape.rank() > 0, Type::isNumber);
    return builtIn(d, x, mode, mode == Mode.REDUCE ? reducedAxis(d, x) : axis(d, x));
  }

  private static Line builtIn(Draw d, Line x, Mode mode, int axis) {
    String name =
        mode == Mode.EXCLUSIVE ? "add" : d.oneOf("add", "add", "add", "mul", "min", "max");
    String method =
        name + (mode == Mode.REDUCE ? "Reduce" : mode == Mode.SCAN ? "Scan" : "ScanExclusive");
    return d.callAlong(v -> combine(v[0], name, axis, mode), x, method, axis);
  }

  /** Any built-in reduction or scan along {@code axis}. */
  static Line along(Draw d, Line x, int axis) {
    return switch (d.below(10)) {
      case 0 -> extreme(d, x, axis);
      case 1, 2 -> builtIn(d, x, Mode.SCAN, axis);
      case 3 -> builtIn(d, x, Mode.EXCLUSIVE, axis);
      case 4 -> centre(d, x, axis);
      case 5 -> builtIn(d, x, Mode.REDUCE, NO_AXIS);
      default -> builtIn(d, x, Mode.REDUCE, axis);
    };
  }

  /** Any reduction of each segment or key that keeps the type. */
  static Line reduceGroups(Draw d, Line x) {
    return switch (d.below(8)) {
      case 0 -> custom(d, x, Mode.REDUCE, NO_AXIS);
      case 1 -> ElementwiseSteps.convert(d, extreme(d, x, NO_AXIS), x.type());
      default -> builtIn(d, x, Mode.REDUCE, NO_AXIS);
    };
  }

  static Line scanGroups(Draw d, Line x) {
    return d.chance(15)
        ? custom(d, x, Mode.SCAN, NO_AXIS)
        : builtIn(d, x, d.chance(20) ? Mode.EXCLUSIVE : Mode.SCAN, NO_AXIS);
  }

  static Line sum(Draw d, Line x) {
    return d.call(v -> combine(v[0], "add", NO_AXIS, Mode.REDUCE), x, "addReduce");
  }

  /** The sums of the slices across some axis, by segment or key. */
  static Line sumSlices(Draw d, Line x) {
    int axis = d.axis(x);
    Shape shape = x.shape();
    Line nesting = Nestings.any(d, shape.dims[axis]);
    int[][] groups = nesting.shape().groups(NO_AXIS);
    Shape sums = d.affordable(shape.with(axis, groups.length));
    int inner = Arrays.stream(shape.dims).skip(axis + 1).reduce(1, (a, b) -> a * b);
    int[] owners = new int[shape.dims[axis]];
    IntStream.range(0, groups.length)
        .forEach(g -> Arrays.stream(groups[g]).forEach(i -> owners[i] = g));
    int[] keys =
        Shape.table(
            shape.count(),
            i ->
                (i / inner / owners.length * groups.length + owners[i / inner % owners.length])
                        * inner
                    + i % inner);
    Line.Meaning meaning =
        v -> {
          Expected flat =
              combine(v[0].reshaped(Shape.keyed(keys, sums.count())), "add", NO_AXIS, Mode.REDUCE);
          Expected result = flat.reshaped(sums);
          result.slack = flat.slack;
          return result;
        };
    return d.call(meaning, x, "addReduce", axis, nesting);
  }

  /** Each element against what its row, segment or key reduces to. */
  private static Line centre(Draw d) {
    Line x = d.pick(shape -> shape.rank() > 0, Type::isNumber);
    return centre(d, x, axis(d, x));
  }

  private static Line centre(Draw d, Line x, int axis) {
    Line each = builtIn(d, x, Mode.REDUCE, axis);
    if (!x.shape().isDense()) {
      each = Nestings.distribute(d, each, Nestings.of(d, x));
    } else if (axis != NO_AXIS) {
      each = ViewSteps.expand(d, each, axis);
    }
    return ElementwiseSteps.binary(d, x, d.oneOf("sub", "mul", "lt"), each);
  }

  private static Line logical(Draw d) {
    Line x = d.pick(_ -> true, type -> type == Type.BOOLEAN);
    return logical(d, x, d.oneOf("any", "all", "count"), reducedAxis(d, x));
  }

  static Line logical(Draw d, Line x, String name, int axis) {
    Type type = name.equals("count") ? Type.LONG : Type.BOOLEAN;
    boolean all = name.equals("all");
    LongBinaryOperator operator = type == Type.LONG ? Long::sum : all ? Math::min : Math::max;
    return d.callAlong(
        v -> exact(v[0], type, axis, Mode.REDUCE, all ? 1 : 0, operator), x, name, axis);
  }

  private static Line extreme(Draw d) {
    Line x = d.pick(_ -> true, Type::isNumber);
    return extreme(d, x, reducedAxis(d, x));
  }

  private static Line extreme(Draw d, Line x, int axis) {
    String name = d.oneOf("min", "max");
    PlainOperator.Element better = PlainOperator.named(name).element();
    Line.Meaning meaning =
        v -> {
          int[][] groups = v[0].shape.groups(axis);
          return Expected.of(
              Type.LONG,
              v[0].shape.reduced(axis),
              g -> {
                List<Long> elements =
                    Arrays.stream(groups[g]).mapToObj(i -> v[0].elements[i]).toList();
                return elements.stream()
                    .reduce((a, b) -> better.of(x.type(), a, b))
                    .map(elements::indexOf)
                    .orElse(-1);
              });
        };
    return d.callAlong(meaning, x, name + "Index", axis);
  }

  private static Line sort(Draw d) {
    Line x = d.pick(shape -> shape.rank() > 0, Type::isNumber);
    return sort(d, x, axis(d, x), d.chance(50));
  }

  static Line sort(Draw d, Line x, int axis, boolean positions) {
    Line.Meaning meaning =
        v -> {
          long[] elements = v[0].elements;
          Expected result = Expected.of(positions ? Type.LONG : x.type(), v[0].shape, _ -> 0);
          for (int[] group : v[0].shape.groups(axis)) {
            List<Integer> order =
                IntStream.range(0, group.length)
                    .boxed()
                    .sorted((a, b) -> x.type().compare(elements[group[a]], elements[group[b]]))
                    .toList();
            for (int i = 0; i < group.length; i++) {
              result.elements[group[i]] = positions ? order.get(i) : elements[group[order.get(i)]];
            }
          }
          return result;
        };
    return d.callAlong(meaning, x, positions ? "sortIndex" : "sort", axis);
  }

  private static Line dot(Draw d) {
    Line x = d.pick(shape -> shape.rank() == 1, Type::isReal);
    return d.call(
        v -> combine(PlainOperator.named("mul").apply(v[0], v[1]), "add", NO_AXIS, Mode.REDUCE),
        x,
        "dot",
        d.exactly(x.type(), x.shape()));
  }

  private static Line matmul(Draw d) {
    Line x = d.pick(shape -> shape.rank() == 2, Type::isReal);
    int rows = x.shape().dims[0];
    int inner = x.shape().dims[1];
    boolean vector = d.chance(35);
    int columns = vector ? 1 : d.oneOf(d.small(), d.lengths[2], d.lengths[3]);
    d.affordable(Shape.dense(rows, Math.ceilDiv(inner, 8), columns));
    d.affordable(Shape.dense(rows, columns));
    return matmul(
        d, x, d.exactly(x.type(), vector ? Shape.dense(inner) : Shape.dense(inner, columns)));
  }

  static Line matmul(Draw d, Line x, Line y) {
    int rows = x.shape().dims[0];
    int inner = x.shape().dims[1];
    boolean vector = y.shape().rank() == 1;
    int columns = vector ? 1 : y.shape().dims[1];
    Shape shape = vector ? Shape.dense(rows) : Shape.dense(rows, columns);
    Line.Meaning meaning =
        v -> {
          Expected result = Inputs.around(x.type(), shape, 0, 0);
          for (int at = 0; at < rows * columns; at++) {
            Estimate sum = Estimate.empty(false);
            for (int k = 0; k < inner; k++) {
              sum =
                  sum.withProduct(
                      real(v[0].elements[at / columns * inner + k]),
                      real(v[1].elements[k * columns + at % columns]));
            }
            sum.store(result, at);
          }
          return result;
        };
    return d.call(meaning, x, "matmul", y);
  }

  /** A user's operator. The first two do not commute, and the third captures a value. */
  private static Line custom(Draw d) {
    Mode mode = d.oneOf(Mode.REDUCE, Mode.SCAN);
    Line x = d.pick(shape -> mode == Mode.REDUCE || shape.rank() > 0, Type::isNumber);
    return custom(d, x, mode, mode == Mode.REDUCE ? reducedAxis(d, x) : axis(d, x));
  }

  private static Line custom(Draw d, Line x, Mode mode, int axis) {
    Type type = x.type();
    int kind = d.below(3);
    long none = kind == 2 ? 0 : type.ofReal(Double.NaN);
    Line captured = d.exactly(type, Shape.SCALAR);
    String[] texts = {
      "a is the identity ? b : a",
      "b is the identity ? a : b",
      type.isReal() ? "a + b" : "a + b + a * b * " + captured
    };
    Line.Meaning meaning =
        v ->
            kind == 2 && type.isReal()
                ? combine(v[0], "add", axis, mode)
                : exact(
                    v[0],
                    type,
                    axis,
                    mode,
                    none,
                    (a, b) ->
                        switch (kind) {
                          case 0 -> a == none ? b : a;
                          case 1 -> b == none ? a : b;
                          default -> type.of(a + b + a * b * v[2].elements[0]);
                        });
    String name = mode == Mode.REDUCE ? "reduce" : "scan";
    Line identity = Inputs.constant(d, type, none);
    UnaryOperator<Object> isNone =
        a -> type.isReal() ? Api.call(a, "isNaN") : Api.call(a, "eq", 0L);
    return d.term(
        x
            + "."
            + name
            + "("
            + (axis == NO_AXIS ? "" : axis + ", ")
            + identity
            + ", (a, b) -> "
            + texts[kind]
            + ")",
        kind == 2 && !type.isReal() ? List.of(x, identity, captured) : List.of(x, identity),
        meaning,
        (_, v) -> {
          BinaryOperator<Object> operator =
              (a, b) ->
                  switch (kind) {
                    case 0 -> Api.call(isNone.apply(a), "select", b, a);
                    case 1 -> Api.call(isNone.apply(b), "select", a, b);
                    default ->
                        Api.call(
                            a, "add", type.isReal() ? b : affine(Api.call(a, "mul", b), v[2], b));
                  };
          return axis == NO_AXIS
              ? Api.call(v[0], name, v[1], operator)
              : Api.call(v[0], name, axis, v[1], operator);
        });
  }

  private static TVec<?> affine(Object factor, Object x, Object offset) {
    return (TVec<?>) Api.call(Api.call(factor, "mul", x), "add", offset);
  }

  /** Composes the functions {@code x -> first * x + second}, over a record of two types. */
  private static Line recurrence(Draw d) {
    Draw.require(!d.tolerant);
    Mode mode = d.oneOf(Mode.REDUCE, Mode.SCAN);
    Line factors =
        ElementwiseSteps.withScalar(
            d, d.pick(shape -> mode == Mode.REDUCE || shape.rank() == 1, Type::isInteger), "or", 1);
    Type wide = factors.type();
    Type narrow = d.type(type -> type.isInteger() && type.width <= wide.width);
    Line offsets = d.exactly(narrow, factors.shape());
    Line.Meaning meaning =
        v ->
            Expected.record(
                List.of(
                    exact(v[0], wide, NO_AXIS, mode, 1, (a, b) -> wide.of(a * b)),
                    composed(v[0], v[1], mode)));
    BinaryOperator<TwoVectors> compose =
        (f, g) ->
            new TwoVectors(
                (TVec<?>) Api.call(f.first(), "mul", g.first()),
                affine(Api.call(g.first(), "to" + narrow), f.second(), g.second()));
    String name = mode == Mode.REDUCE ? "reduce" : "scan";
    return Functions.components(
        d,
        d.term(
            "TVecs." + name + "(new TwoVectors(" + factors + ", " + offsets + "), composition)",
            List.of(factors, offsets, Inputs.constant(d, wide, 1), Inputs.constant(d, narrow, 0)),
            meaning,
            (_, v) ->
                Api.call(
                    TVecs.class,
                    name,
                    TwoVectors.of(List.of(v[0], v[1])),
                    TwoVectors.of(List.of(v[2], v[3])),
                    compose)));
  }

  private static Expected composed(Expected factors, Expected offsets, Mode mode) {
    Expected result = blank(offsets.type, offsets.shape, NO_AXIS, mode);
    fold(
        offsets.shape,
        NO_AXIS,
        mode,
        0L,
        (x, i) -> offsets.type.of(factors.elements[i] * x + offsets.elements[i]),
        (x, at) -> result.elements[at] = x);
    return result;
  }
}
