package dev.tvec.differential;

import static dev.tvec.differential.Draw.Freedom.FIXED_SHAPES;
import static dev.tvec.differential.Draw.Freedom.SHAPES_FROM_DATA;
import static dev.tvec.differential.Shape.NO_AXIS;

import dev.tvec.Nesting;
import dev.tvec.TVecs;
import dev.tvec.differential.Draw.Rule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Steps that choose elements by their order or their place. */
final class OrderSteps {
  static final List<Rule> RULES =
      List.of(
          new Rule(2, SHAPES_FROM_DATA, OrderSteps::best),
          new Rule(1, FIXED_SHAPES, OrderSteps::search),
          new Rule(2, SHAPES_FROM_DATA, OrderSteps::distinct),
          new Rule(1, FIXED_SHAPES, d -> d.chance(70) ? end(d) : keys(d)),
          new Rule(1, SHAPES_FROM_DATA, OrderSteps::packRows),
          new Rule(1, FIXED_SHAPES, OrderSteps::join));

  private OrderSteps() {}

  private static Line along(
      Draw d, Line.Meaning meaning, Line x, String name, int axis, Object argument) {
    return axis == NO_AXIS
        ? d.call(meaning, x, name, argument)
        : d.call(meaning, x, name, axis, argument);
  }

  private static Line best(Draw d) {
    Line x = d.pick(shape -> shape.rank() > 0, Type::isNumber);
    int axis = CollectiveSteps.axis(d, x);
    int k = d.oneOf(d.small(), 1, 2, d.lengths[2]);
    boolean greatest = d.chance(50);
    boolean positions = d.chance(50);
    Line.Meaning meaning =
        v -> {
          Shape from = v[0].shape;
          int[][] groups = from.groups(axis);
          Shape shape =
              from.isDense()
                  ? from.with(Math.max(axis, 0), Math.min(k, from.dims[Math.max(axis, 0)]))
                  : from.reduced(NO_AXIS)
                      .refined(Shape.table(groups.length, g -> Math.min(k, groups[g].length)));
          Expected result = Expected.of(positions ? Type.LONG : x.type(), shape, _ -> 0);
          int[][] places = shape.groups(axis);
          for (int g = 0; g < groups.length; g++) {
            int[] group = groups[g];
            Comparator<Integer> rising =
                (a, b) -> x.type().compare(v[0].elements[group[a]], v[0].elements[group[b]]);
            List<Integer> order =
                IntStream.range(0, group.length)
                    .boxed()
                    .sorted(greatest ? rising.reversed() : rising)
                    .toList();
            for (int i = 0; i < places[g].length; i++) {
              result.elements[places[g][i]] =
                  positions ? order.get(i) : v[0].elements[group[order.get(i)]];
            }
          }
          return result;
        };
    return along(
        d, meaning, x, (greatest ? "top" : "bottom") + (positions ? "Index" : ""), axis, (long) k);
  }

  private static Line search(Draw d) {
    Line x = d.pick(shape -> shape.isFlat() || shape.isNested(), Type::isNumber);
    Line sorted = CollectiveSteps.sort(d, x, NO_AXIS, false);
    Line values =
        x.shape().isNested()
            ? d.exactly(x.type(), x.shape())
            : d.chance(30) ? sorted : ElementwiseSteps.convert(d, d.pick(_ -> true), x.type());
    boolean upper = d.chance(50);
    return d.call(
        v -> {
          Expected result = Expected.of(Type.LONG, v[1].shape, _ -> 0);
          int[][] groups = v[0].shape.groups(NO_AXIS);
          int[][] asked =
              v[0].shape.isNested() ? groups : Shape.dense(v[1].elements.length).groups(NO_AXIS);
          for (int g = 0; g < groups.length; g++) {
            List<Long> among = Arrays.stream(groups[g]).mapToObj(i -> v[0].elements[i]).toList();
            for (int at : asked[g]) {
              result.elements[at] =
                  ~Collections.binarySearch(
                      among,
                      v[1].elements[at],
                      (element, value) ->
                          x.type().compare(element, value) < (upper ? 1 : 0) ? -1 : 1);
            }
          }
          return result;
        },
        sorted,
        upper ? "upperBound" : "lowerBound",
        values);
  }

  private static long withoutNegativeZero(Type type, long element) {
    return type.isReal() ? type.ofReal(Type.real(element) + 0.0) : element;
  }

  private static List<Long> unique(Expected x) {
    return Arrays.stream(x.elements)
        .mapToObj(element -> withoutNegativeZero(x.type, element))
        .distinct()
        .sorted(x.type::compare)
        .toList();
  }

  private static Line distinct(Draw d) {
    Line x = d.pick(Shape::isFlat, Type::isNumber);
    if (d.chance(30)) {
      return d.call(
          v -> {
            long[] unique = unique(v[0]).stream().mapToLong(element -> element).toArray();
            return new Expected(x.type(), Shape.dense(unique.length), unique);
          },
          x,
          "unique");
    }
    Line nesting =
        d.call(
            v -> {
              List<Long> unique = unique(v[0]);
              return Expected.nesting(
                  Shape.keyed(
                      Shape.table(
                          v[0].elements.length,
                          i ->
                              Collections.binarySearch(
                                  unique,
                                  withoutNegativeZero(x.type(), v[0].elements[i]),
                                  x.type()::compare)),
                      unique.size()));
            },
            Nesting.class,
            "byValue",
            x);
    return Nestings.apply(d, d.exactly(d.type(), x.shape()), nesting);
  }

  private static Line keys(Draw d) {
    return d.call(
        v -> {
          Expected keys = Expected.of(Type.LONG, Shape.dense(v[0].shape.count()), _ -> 0);
          int[][] groups = v[0].shape.groups(NO_AXIS);
          IntStream.range(0, groups.length)
              .forEach(g -> Arrays.stream(groups[g]).forEach(at -> keys.elements[at] = g));
          return keys;
        },
        Nestings.of(d, d.pick(shape -> !shape.isDense())),
        "keys");
  }

  private static Line end(Draw d) {
    Line x = d.pick(_ -> true);
    int axis = d.chance(25) ? NO_AXIS : CollectiveSteps.axis(d, x);
    boolean last = d.chance(50);
    return along(
        d,
        v -> {
          int[][] groups = v[0].shape.groups(axis);
          return Expected.of(
              x.type(),
              v[0].shape.reduced(axis),
              g ->
                  groups[g].length == 0
                      ? v[1].elements[0]
                      : v[0].elements[groups[g][last ? groups[g].length - 1 : 0]]);
        },
        x,
        last ? "last" : "first",
        axis,
        d.exactly(x.type(), Shape.SCALAR));
  }

  private static int[] positions(Expected flags) {
    return IntStream.range(0, flags.elements.length).filter(i -> flags.elements[i] != 0).toArray();
  }

  private static Line packRows(Draw d) {
    Line x = ViewSteps.withAxes(d);
    int axis = d.axis(x);
    Line keep = PermutationSteps.flags(d, Shape.dense(x.shape().dims[axis]));
    if (d.chance(30)) {
      return d.call(
          v ->
              new Expected(
                  Type.LONG, Shape.dense(positions(v[0]).length), Shape.longs(positions(v[0]))),
          keep,
          "positions");
    }
    return d.call(
        v -> {
          int[] kept = positions(v[1]);
          return v[0].at(
              v[0].shape.with(axis, kept.length),
              v[0].shape.along(axis, kept.length, i -> kept[i]));
        },
        x,
        "pack",
        axis,
        keep);
  }

  private static Line join(Draw d) {
    Line x = ViewSteps.withAxes(d);
    boolean stacks = d.chance(50);
    int axis = d.below(x.shape().rank() + (stacks ? 1 : 0));
    List<Line> parts = new ArrayList<>(List.of(x));
    for (int more = d.below(4); more > 0; more--) {
      parts.add(d.exactly(x.type(), x.shape()));
    }
    return join(d, parts, stacks, axis);
  }

  /** The parts have one shape. */
  static Line join(Draw d, List<Line> parts, boolean stacks, int axis) {
    Line x = parts.getFirst();
    List<Integer> dims = new ArrayList<>(Arrays.stream(x.shape().dims).boxed().toList());
    int run = dims.subList(axis, dims.size()).stream().reduce(1, (a, b) -> a * b);
    if (stacks) {
      dims.add(axis, 1);
    }
    dims.set(axis, dims.get(axis) * parts.size());
    Shape shape = d.affordable(Shape.dense(Shape.table(dims.size(), dims::get)));
    String name = stacks ? "stack" : "concat";
    return d.term(
        "TVecs." + name + "(" + axis + ", " + parts + ")",
        parts,
        v ->
            Expected.of(
                x.type(),
                shape,
                i -> v[i / run % v.length].elements[i / run / v.length * run + i % run]),
        (_, v) -> Api.call(TVecs.class, name, axis, Arrays.asList(v)));
  }
}
