package dev.tvec.differential;

import static dev.tvec.differential.Draw.Freedom.ELEMENT_WISE;
import static dev.tvec.differential.Draw.Freedom.FIXED_SHAPES;
import static dev.tvec.differential.Draw.Freedom.SHAPES_FROM_DATA;
import static dev.tvec.differential.ElementwiseSteps.withScalar;
import static dev.tvec.differential.Shape.NO_AXIS;

import dev.tvec.differential.Draw.Rule;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/** Steps that move elements to where the data says. */
final class PermutationSteps {
  static final List<Rule> RULES =
      List.of(
          new Rule(2, ELEMENT_WISE, d -> gather(d, false)),
          new Rule(1, ELEMENT_WISE, d -> gather(d, true)),
          new Rule(1, FIXED_SHAPES, PermutationSteps::take),
          new Rule(1, FIXED_SHAPES, PermutationSteps::gatherWithin),
          new Rule(2, FIXED_SHAPES, PermutationSteps::scatter),
          new Rule(2, SHAPES_FROM_DATA, d -> packAny(d, false)),
          new Rule(1, SHAPES_FROM_DATA, d -> packAny(d, true)));

  private PermutationSteps() {}

  /**
   * Each element from the place in its group that {@code source} gives for its own and the size.
   */
  static Expected within(Expected x, int axis, IntBinaryOperator source) {
    int[] positions = new int[x.elements.length];
    for (int[] group : x.shape.groups(axis)) {
      for (int i = 0; i < group.length; i++) {
        int from = source.applyAsInt(i, group.length);
        positions[group[i]] = from < 0 ? -1 : group[from];
      }
    }
    return x.at(x.shape, positions);
  }

  static Expected scatter(long[] elements, int[] positions, Expected base) {
    long[] result = base.elements.clone();
    for (int i = 0; i < positions.length; i++) {
      result[positions[i]] = elements[i];
    }
    return new Expected(base.type, base.shape, result);
  }

  /** Indices below {@code bound}, or with {@code stray} mostly so: data, a ramp, or computed. */
  static Line indices(Draw d, Shape shape, int bound, boolean stray) {
    Draw.require(bound > 0 || stray || shape.count() == 0);
    int way = d.below(3);
    if (way == 0 && shape.isFlat()) {
      int step = d.oneOf(1, 1, 1, 2, -1);
      int start = (step < 0 ? bound - 1 : 0) + d.oneOf(0, 0, 1, -1, 3);
      long end = start + (shape.count() - 1L) * step;
      if (stray || (Math.min(start, end) >= 0 && Math.max(start, end) < bound)) {
        Line ramp = Inputs.index(d, shape.count());
        return withScalar(
            d,
            step == 1 ? ramp : withScalar(d, ramp, "mul", step),
            start < 0 ? "sub" : "add",
            Math.abs(start));
      }
    }
    if (way < 2 && bound > 0) {
      Line any = d.exactly(d.oneOf(Type.INT, Type.LONG), shape);
      return stray && d.chance(50)
          ? any
          : withScalar(d, withScalar(d, any, "ushr", 1), "rem", bound + (stray ? 1 : 0));
    }
    SplittableRandom random = d.fork();
    int used = Math.max(1, d.chance(25) ? Math.min(bound, 3) : bound);
    int rarity = Math.max(2, shape.count() / 3);
    return Inputs.integers(
        d,
        shape,
        Shape.table(
            shape.count(),
            _ ->
                stray && random.nextInt(rarity) == 0
                    ? random.nextInt(2) * (bound + 1) - 1
                    : random.nextInt(used)));
  }

  static boolean strays(Draw d) {
    return d.chance(50) && d.faulty;
  }

  private static long outOfRange(Expected result, int position, long index) {
    return result.fault(IndexOutOfBoundsException.class, index + " at position " + position + " ");
  }

  private static boolean isBelow(long index, int bound) {
    return index >= 0 && index < bound;
  }

  private static Shape indexShape(Draw d, Shape source) {
    Shape other = d.pick(_ -> true).shape();
    return d.freedom == ELEMENT_WISE
        ? other
        : d.oneOf(source, other, other, Shape.dense(d.length()));
  }

  private static Line gather(Draw d, boolean fallback) {
    Line x =
        d.freedom == ELEMENT_WISE
            ? Inputs.fresh(d, d.type(), Shape.dense(d.length()))
            : d.pick(Shape::isFlat);
    Shape shape = indexShape(d, x.shape());
    Line index = indices(d, shape, x.shape().count(), fallback || strays(d));
    Line.Meaning meaning =
        v -> {
          // In a function given to map, the fallback may vary where the index does not.
          Shape wide = fallback ? v[1].shape.broadcast(v[2].shape).orElseThrow() : v[1].shape;
          long[] at = v[1].spreadOver(wide);
          long[] others = fallback ? v[2].spreadOver(wide) : at;
          Expected result = Expected.of(x.type(), wide, _ -> 0);
          Arrays.setAll(
              result.elements,
              i ->
                  isBelow(at[i], v[0].elements.length)
                      ? v[0].elements[(int) at[i]]
                      : fallback ? others[i] : outOfRange(result, i, at[i]));
          return result;
        };
    return fallback
        ? d.call(meaning, x, "gather", index, d.within(x.type(), shape))
        : d.call(meaning, x, "gather", index);
  }

  private static Line take(Draw d) {
    return take(d, ViewSteps.withAxes(d));
  }

  static Line take(Draw d, Line x) {
    int axis = d.axis(x);
    int bound = x.shape().dims[axis];
    Shape shape = d.affordable(x.shape().with(axis, d.oneOf(bound, d.small(), d.length())));
    Line.Meaning meaning =
        v -> {
          long[] at = v[1].elements;
          int[] positions =
              x.shape().along(axis, at.length, i -> isBelow(at[i], bound) ? (int) at[i] : -1);
          Expected result = v[0].at(shape, positions);
          int bad =
              IntStream.range(0, at.length)
                  .filter(i -> !isBelow(at[i], bound))
                  .findFirst()
                  .orElse(-1);
          if (bad >= 0) {
            result.faults.add(IndexOutOfBoundsException.class);
            Arrays.setAll(
                result.elements,
                i -> positions[i] < 0 ? outOfRange(result, bad, at[bad]) : result.elements[i]);
          }
          return result;
        };
    return d.call(
        meaning, x, "take", axis, indices(d, Shape.dense(shape.dims[axis]), bound, strays(d)));
  }

  private static Line gatherWithin(Draw d) {
    return gatherWithin(d, d.pick(shape -> shape.rank() > 0));
  }

  static Line gatherWithin(Draw d, Line x) {
    Shape from = x.shape();
    int axis = from.isDense() ? from.rank() - 1 : NO_AXIS;
    Shape shape = from.isDense() && d.chance(50) ? d.affordable(from.with(axis, d.small())) : from;
    int[][] sources = from.groups(axis);
    int[][] targets = shape.groups(axis);
    int[] within = new int[shape.count()];
    SplittableRandom random = d.fork();
    int excess = strays(d) ? 1 : 0;
    for (int g = 0; g < targets.length; g++) {
      for (int position : targets[g]) {
        Draw.require(sources[g].length > 0);
        within[position] = random.nextInt(sources[g].length + excess);
      }
    }
    Line.Meaning meaning =
        v -> {
          int[] positions = new int[within.length];
          for (int g = 0; g < targets.length; g++) {
            for (int i : targets[g]) {
              positions[i] = within[i] < sources[g].length ? sources[g][within[i]] : -1;
            }
          }
          Expected result = v[0].at(shape, positions);
          Arrays.setAll(
              result.elements,
              i -> positions[i] < 0 ? outOfRange(result, i, within[i]) : result.elements[i]);
          return result;
        };
    return d.call(meaning, x, "gatherWithin", Inputs.integers(d, shape, within));
  }

  private static Line scatter(Draw d) {
    Line base = d.pick(Shape::isFlat);
    Shape shape = indexShape(d, base.shape());
    Line index = indices(d, shape, base.shape().count(), strays(d));
    Line.Meaning meaning =
        v -> {
          long[] at = v[1].elements;
          long[] elements = v[0].spreadOver(shape);
          Expected result = Expected.of(base.type(), base.shape(), i -> v[2].elements[i]);
          for (int i = 0; i < at.length; i++) {
            if (!isBelow(at[i], result.elements.length)) {
              Arrays.fill(result.elements, outOfRange(result, i, at[i]));
              break;
            }
            result.elements[(int) at[i]] = elements[i];
          }
          return result;
        };
    return d.call(
        meaning,
        d.exactly(base.type(), d.chance(15) ? Shape.SCALAR : shape),
        "scatter",
        index,
        base);
  }

  private static int[] kept(Expected flags) {
    return IntStream.range(0, flags.elements.length).filter(i -> flags.elements[i] != 0).toArray();
  }

  static Line pack(Draw d, Line x, Line keep) {
    Line.Meaning meaning =
        v -> {
          Shape shape = v[0].shape;
          int[] kept = kept(v[1]);
          if (shape.isNested()) {
            int[] lengths =
                Arrays.stream(shape.groups(NO_AXIS))
                    .mapToInt(
                        group -> (int) Arrays.stream(group).mapToLong(i -> v[1].elements[i]).sum())
                    .toArray();
            return v[0].at(shape.reduced(NO_AXIS).refined(lengths), kept);
          }
          return v[0].at(
              shape.isKeyed()
                  ? Shape.keyed(Shape.table(kept.length, i -> shape.keys[kept[i]]), shape.keyCount)
                  : Shape.dense(kept.length),
              kept);
        };
    return d.call(meaning, x, "pack", keep);
  }

  /** A fault beneath the flags would leave the shape undefined. */
  static Line flags(Draw d, Shape shape) {
    Line flags = d.exactly(Type.BOOLEAN, shape);
    Draw.require(flags.value.faults.isEmpty());
    return flags;
  }

  private static Line packAny(Draw d, boolean unpacks) {
    Line x = d.pick(shape -> shape.rank() == 1);
    Line keep = flags(d, x.shape());
    Line packed = pack(d, x, keep);
    if (!unpacks) {
      return packed;
    }
    Line fill = d.exactly(x.type(), d.oneOf(Shape.SCALAR, x.shape()));
    return d.call(
        v ->
            scatter(
                v[0].elements,
                kept(v[1]),
                new Expected(x.type(), x.shape(), v[2].spreadOver(x.shape()))),
        d.chance(50) ? packed : d.exactly(x.type(), packed.shape()),
        "unpack",
        keep,
        fill);
  }
}
