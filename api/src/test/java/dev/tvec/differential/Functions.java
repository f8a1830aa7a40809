package dev.tvec.differential;

import static dev.tvec.differential.Draw.Freedom.ELEMENT_WISE;
import static dev.tvec.differential.Draw.Freedom.FIXED_SHAPES;
import static dev.tvec.differential.Draw.Freedom.SHAPES_FROM_DATA;
import static dev.tvec.differential.ElementwiseSteps.binary;
import static dev.tvec.differential.ElementwiseSteps.withScalar;

import dev.tvec.Bool;
import dev.tvec.I64;
import dev.tvec.Rng;
import dev.tvec.TVecs;
import dev.tvec.differential.Draw.Freedom;
import dev.tvec.differential.Draw.Rule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Steps that trace a generated function: map, compile and the loops. */
final class Functions {
  static final List<Rule> RULES =
      List.of(
          new Rule(1, ELEMENT_WISE, Functions::map),
          new Rule(2, FIXED_SHAPES, Functions::compile),
          new Rule(2, ELEMENT_WISE, Functions::loop),
          new Rule(2, FIXED_SHAPES, UpdateLoops::draw),
          new Rule(1, ELEMENT_WISE, Functions::countdown),
          new Rule(1, ELEMENT_WISE, d -> d.chance(50) ? euclid(d) : walk(d)),
          new Rule(1, SHAPES_FROM_DATA, Functions::frontier));

  /** Compiled functions by their text, so that later programs replay them on other shapes. */
  private static final Map<String, Function<Object, Object>> COMPILED = new HashMap<>();

  private Functions() {}

  /** Puts a record's first vector in the pool, and returns its last. */
  static Line components(Draw d, Line record) {
    List<Line> components = new ArrayList<>();
    for (int i = 0; i < record.value.components.size(); i++) {
      int index = i;
      components.add(
          d.term(
              record + ".get(" + i + ")",
              List.of(record),
              v -> v[0].components.get(index).reshaped(v[0].components.get(index).shape),
              (_, v) -> TwoVectors.vectors(v[0]).get(index)));
    }
    d.pool.addAll(components.subList(0, components.size() - 1));
    return components.getLast();
  }

  private static List<Expected> values(List<Line> terms) {
    return terms.stream().map(term -> term.value).toList();
  }

  private static <T> List<T> first(T[] all, int count) {
    return List.of(all).subList(0, count);
  }

  private static List<Line> latest(Draw d, Predicate<Shape> wanted) {
    Line last = d.pool.getLast();
    Draw.require(wanted.test(last.shape()));
    return d.chance(30) ? List.of(d.pick(wanted), last) : List.of(last);
  }

  private static Line map(Draw d) {
    Line x = d.pick(shape -> shape.count() > 0);
    List<Line> arguments = new ArrayList<>(List.of(x));
    for (int more = d.oneOf(0, 0, 1, 1, 2); more > 0; more--) {
      arguments.add(d.within(d.type(), x.shape()));
    }
    List<Expected> samples =
        arguments.stream().map(term -> term.value.at(Shape.SCALAR, new int[1])).toList();
    Lambda body =
        Lambda.draw(
            d,
            samples,
            ELEMENT_WISE,
            term -> term.shape().rank() == 0,
            _ -> latest(d, shape -> shape.rank() == 0));
    Line.Meaning meaning =
        v -> {
          Shape shape =
              Arrays.stream(v)
                  .limit(arguments.size())
                  .map(value -> value.shape)
                  .reduce((a, b) -> a.broadcast(b).orElseThrow())
                  .orElseThrow();
          List<Expected> spread =
              first(v, arguments.size()).stream().map(value -> spread(value, shape)).toList();
          return Expected.record(
              body.evaluate(v, spread).stream().map(value -> spread(value, shape)).toList());
        };
    Line.Builder builder =
        (memory, v) -> {
          Function<Object, Object> one = a -> TwoVectors.of(body.build(memory, v, List.of(a)));
          BiFunction<Object, Object, Object> two =
              (a, b) -> TwoVectors.of(body.build(memory, v, List.of(a, b)));
          TVecs.TriFunction<Object, Object, Object, Object> three =
              (a, b, c) -> TwoVectors.of(body.build(memory, v, List.of(a, b, c)));
          return switch (arguments.size()) {
            case 1 -> Api.call(TVecs.class, "map", one, v[0]);
            case 2 -> Api.call(TVecs.class, "map", two, v[0], v[1]);
            default -> Api.call(TVecs.class, "map", three, v[0], v[1], v[2]);
          };
        };
    return components(
        d,
        d.term(
            "TVecs.map(" + body + ", " + arguments + ")",
            body.operands(arguments),
            meaning,
            builder));
  }

  private static Expected spread(Expected value, Shape shape) {
    Shape wide = shape.broadcast(value.shape).orElseThrow();
    return new Expected(value.type, wide, value.spreadOver(wide)).inherit(value);
  }

  private static Line compile(Draw d) {
    Line x = d.pick(_ -> true);
    List<Line> arguments = d.chance(60) ? List.of(x) : List.of(x, d.pick(_ -> true));
    boolean captures = d.chance(40);
    Freedom freedom = d.oneOf(FIXED_SHAPES, SHAPES_FROM_DATA);
    Lambda body =
        Lambda.draw(d, values(arguments), freedom, _ -> captures, _ -> latest(d, _ -> true));
    String key =
        arguments.stream().map(Line::type).toList() + body.toString().replaceAll(" // .*", "");
    Line.Builder builder =
        (memory, v) -> {
          Function<Object, Object> compiled =
              TVecs.compile(a -> TwoVectors.of(body.build(memory, v, TwoVectors.vectors(a))));
          if (COMPILED.size() > 20) {
            COMPILED.clear();
          }
          return body.isClosed()
              ? Objects.requireNonNullElse(COMPILED.putIfAbsent(key, compiled), compiled)
              : compiled;
        };
    Line function =
        d.term(
            "TVecs.compile(" + body + ")",
            body.captured(),
            v -> Expected.record(List.of(v)),
            builder);
    Line result = apply(d, function, body, arguments);
    if (freedom == FIXED_SHAPES && d.chance(50)) {
      d.pool.add(result);
      return apply(
          d,
          function,
          body,
          arguments.stream().map(like -> d.exactly(like.type(), like.shape())).toList());
    }
    return result;
  }

  private static Line apply(Draw d, Line function, Lambda body, List<Line> arguments) {
    int count = arguments.size();
    return components(
        d,
        d.term(
            function + ".apply(" + arguments + ")",
            Stream.concat(arguments.stream(), Stream.of(function)).toList(),
            v ->
                Expected.record(
                    body.evaluate(v[count].components.toArray(Expected[]::new), first(v, count))),
            (_, v) -> Api.call(v[count], "apply", TwoVectors.of(first(v, count)))));
  }

  /** A next value for a loop's variable, from the newest vector that fits it. */
  static Line next(Draw d, Line state) {
    Line newest =
        d.pool.reversed().stream()
            .filter(term -> state.shape().covers(term.shape()))
            .findFirst()
            .orElseThrow();
    Line other =
        ElementwiseSteps.convert(
            d, d.chance(70) ? newest : d.pick(state.shape()::covers), state.type());
    boolean replaces = d.chance(50) && other.shape().equals(state.shape()) && d.depth == 1;
    return replaces
        ? other
        : binary(d, state, state.type().isNumber() ? d.oneOf("add", "sub", "max") : "xor", other);
  }

  private static Line loop(Draw d) {
    Line x = d.pick(_ -> true);
    List<Line> initial =
        d.chance(60)
            ? List.of(x)
            : List.of(x, d.chance(70) ? d.exactly(d.type(), x.shape()) : d.pick(_ -> true));
    return loop(
        d,
        initial,
        d.oneOf(ELEMENT_WISE, FIXED_SHAPES),
        parameters -> parameters.stream().skip(1).map(state -> next(d, state)).toList());
  }

  /** {@code finish} gives the next state from the counter and the state. */
  static Line loop(Draw d, List<Line> initial, Freedom freedom, UnaryOperator<List<Line>> finish) {
    int width = initial.size();
    long times = d.oneOf(0, 1, 2, 2, 3, 3, 4, 5);
    Lambda body = Lambda.draw(d, withCounter(0, values(initial)), freedom, _ -> true, finish);
    Line.Meaning meaning =
        v -> {
          List<Expected> state = first(v, width);
          for (long round = 0; round < times; round++) {
            state = body.evaluate(v, withCounter(round, state));
          }
          // Invariant work may fault even if there are no rounds.
          return Expected.record(state).inherit(Expected.record(values(body.results())));
        };
    Line.Builder builder =
        (memory, v) ->
            TVecs.loop(
                times,
                TwoVectors.of(first(v, width)),
                (I64 round, Object state) ->
                    TwoVectors.of(
                        body.build(
                            memory,
                            v,
                            Stream.concat(Stream.of(round), TwoVectors.vectors(state).stream())
                                .toList())));
    return components(
        d,
        d.term(
            "TVecs.loop(" + times + ", " + initial + ", " + body + ")",
            body.operands(initial),
            meaning,
            builder));
  }

  private static List<Expected> withCounter(long round, List<Expected> state) {
    return Stream.concat(
            Stream.of(Expected.of(Type.LONG, Shape.SCALAR, _ -> round)), state.stream())
        .toList();
  }

  /** A loop that counts down, for each element or as a whole. */
  private static Line countdown(Draw d) {
    Line x = d.pick(_ -> true);
    boolean whole = d.freedom != ELEMENT_WISE && d.chance(40);
    Line rounds =
        withScalar(
            d, d.exactly(d.type(Type::isInteger), whole ? Shape.SCALAR : x.shape()), "and", 3);
    Draw.require(rounds.value.faults.isEmpty());
    Lambda body =
        Lambda.draw(
            d,
            List.of(rounds.value, x.value),
            d.oneOf(ELEMENT_WISE, FIXED_SHAPES),
            _ -> true,
            state -> List.of(withScalar(d, state.get(0), "sub", 1), next(d, state.get(1))));
    return loopWhile(d, rounds, x, body, false);
  }

  /** Euclid's algorithm: an element that has stopped would divide by zero. */
  private static Line euclid(Draw d) {
    Line a = withScalar(d, d.pick(_ -> true, Type::isInteger), "and", 127);
    // The two trade places, so both numbers of keys must be lazy, or neither.
    Line other = a.shape().isKeyed() ? withScalar(d, a, "mul", 7) : d.exactly(a.type(), a.shape());
    Line b = withScalar(d, other, "and", 63);
    Draw.require(!d.faulty);
    Lambda body =
        Lambda.draw(
            d,
            List.of(b.value, a.value),
            ELEMENT_WISE,
            _ -> false,
            state -> List.of(binary(d, state.get(1), "rem", state.get(0)), state.get(0)));
    return loopWhile(d, b, a, body, false);
  }

  /** A loop whose state gets shorter: it drops the elements that have counted down. */
  private static Line frontier(Draw d) {
    Line x = d.pick(Shape::isFlat, Type::isNumber);
    Line rounds = withScalar(d, d.exactly(Type.INT, x.shape()), "and", 3);
    Line total = Inputs.constant(d, x.type(), 0);
    Draw.require(!d.faulty);
    Lambda body =
        Lambda.draw(
            d,
            List.of(rounds.value, total.value),
            ELEMENT_WISE,
            _ -> false,
            state -> {
              Line less = withScalar(d, state.get(0), "sub", 1);
              Line sum =
                  CollectiveSteps.sum(d, ElementwiseSteps.convert(d, state.get(0), x.type()));
              return List.of(
                  PermutationSteps.pack(d, less, withScalar(d, less, "gt", 0)),
                  binary(d, state.get(1), "add", sum));
            });
    return loopWhile(d, rounds, total, body, true);
  }

  /** Runs while the first variable is positive: each element, or with {@code any} one of them. */
  private static Line loopWhile(Draw d, Line count, Line x, Lambda body, boolean any) {
    Line.Meaning meaning =
        v -> {
          List<Expected> state = first(v, 2);
          Set<Class<?>> faults = new HashSet<>(Expected.record(values(body.results())).faults);
          while (Arrays.stream(state.getFirst().elements).anyMatch(left -> left > 0)) {
            Expected left = state.getFirst();
            Expected going =
                Expected.of(Type.BOOLEAN, left.shape, i -> left.elements[i] > 0 ? 1 : 0);
            List<Expected> next = body.evaluate(v, state);
            faults.addAll(Expected.record(next).faults);
            state =
                any
                    ? next
                    : List.of(
                        ElementwiseSteps.select(going, next.get(0), left),
                        ElementwiseSteps.select(going, next.get(1), state.get(1)));
          }
          Expected result = Expected.record(state);
          result.faults.addAll(d.faulty ? faults : Set.of());
          return result;
        };
    Function<Object, Bool> positive =
        state -> (Bool) Api.call(TwoVectors.vectors(state).getFirst(), "gt", 0L);
    Line.Builder builder =
        (memory, v) ->
            TVecs.loopWhile(
                TwoVectors.of(first(v, 2)),
                any ? positive.andThen(Bool::any) : positive,
                state -> TwoVectors.of(body.build(memory, v, TwoVectors.vectors(state))));
    String text =
        "TVecs.loopWhile("
            + List.of(count, x)
            + ", first.gt(0)"
            + (any ? ".any(), " : ", ")
            + body
            + ")";
    return components(d, d.term(text, body.operands(List.of(count, x)), meaning, builder));
  }

  /** Each round draws afresh. */
  private static Line walk(Draw d) {
    Draw.require(d.depth == 0 && !d.tolerant);
    Type type = d.type(Type::isReal);
    Shape shape = d.shape();
    int times = d.between(1, 4);
    return d.term(
        "TVecs.loop("
            + times
            + ", zeros, (k, x) -> x.add(rng.uniform"
            + type
            + "("
            + Api.print(shape.dims)
            + ")))",
        List.of(Inputs.constant(d, type, 0, shape.dims)),
        _ -> Inputs.around(type, shape, times / 2.0, times / 2.0),
        (_, v) -> {
          Rng rng = new Rng(times);
          return TVecs.loop(
              times,
              v[0],
              (_, x) ->
                  Api.call(
                      x, "add", Api.call(rng, "uniform" + type, (Object) Shape.longs(shape.dims))));
        });
  }
}
