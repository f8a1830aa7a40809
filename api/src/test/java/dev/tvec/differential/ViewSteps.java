package dev.tvec.differential;

import static dev.tvec.differential.Draw.Freedom.FIXED_SHAPES;

import dev.tvec.Border;
import dev.tvec.differential.Draw.Rule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Steps that move the elements of dense vectors by arithmetic on their coordinates. */
final class ViewSteps {
  static final List<Rule> RULES =
      List.of(
          new Rule(1, FIXED_SHAPES, d -> flatten(d, d.pick(_ -> true))),
          new Rule(2, FIXED_SHAPES, ViewSteps::refactor),
          new Rule(1, FIXED_SHAPES, ViewSteps::expand),
          new Rule(2, FIXED_SHAPES, ViewSteps::transpose),
          new Rule(1, FIXED_SHAPES, ViewSteps::broadcast),
          new Rule(1, FIXED_SHAPES, ViewSteps::reverse),
          new Rule(2, FIXED_SHAPES, d -> slice(d, false)),
          new Rule(1, FIXED_SHAPES, d -> slice(d, true)),
          new Rule(
              3,
              FIXED_SHAPES,
              d -> shift(d, d.pick(shape -> shape.rank() > 0), d.oneOf(Border.values()), 15)),
          new Rule(2, FIXED_SHAPES, ViewSteps::stencil),
          new Rule(2, FIXED_SHAPES, ViewSteps::concat));

  private ViewSteps() {}

  static Line withAxes(Draw d) {
    return d.pick(shape -> shape.isDense() && shape.rank() > 0);
  }

  static Line flatten(Draw d, Line x) {
    return d.call(v -> v[0].reshaped(Shape.dense(v[0].shape.count())), x, "flatten");
  }

  static Line reshape(Draw d, Line x, Shape shape) {
    long[] dims = Shape.longs(shape.dims);
    if (d.chance(30) && dims.length > 0 && shape.count() > 0) {
      dims[d.below(dims.length)] = -1;
    }
    return d.call(v -> v[0].reshaped(shape), x, "reshape", (Object) dims);
  }

  private static Line refactor(Draw d) {
    Line x = d.pick(Shape::isDense);
    int rest = x.shape().count();
    int[] dims = new int[d.between(1, 4)];
    for (int axis = 1; axis < dims.length; axis++) {
      int whole = rest;
      int least = d.oneOf(1, 2, 3, d.lengths[2], d.lengths[3]);
      dims[axis] =
          IntStream.rangeClosed(Math.max(1, least), whole)
              .filter(n -> whole % n == 0)
              .findFirst()
              .orElse(1);
      rest /= dims[axis];
    }
    dims[0] = rest;
    boolean backwards = d.chance(50);
    return reshape(
        d,
        x,
        Shape.dense(Shape.table(dims.length, i -> dims[backwards ? dims.length - 1 - i : i])));
  }

  private static Line expand(Draw d) {
    Line x = d.pick(Shape::isDense);
    return expand(d, x, d.below(x.shape().rank() + 1));
  }

  static Line expand(Draw d, Line x, int axis) {
    int[] dims = x.shape().dims;
    Shape shape =
        d.affordable(
            Shape.dense(
                Shape.table(dims.length + 1, a -> a == axis ? 1 : dims[a < axis ? a : a - 1])));
    return d.call(v -> v[0].reshaped(shape), x, "expand", axis);
  }

  private static Line transpose(Draw d) {
    Line x = d.pick(shape -> shape.rank() > 1);
    Shape from = x.shape();
    List<Integer> order =
        new ArrayList<>(IntStream.range(0, from.rank()).boxed().toList().reversed());
    boolean named = d.chance(60);
    if (named) {
      Collections.shuffle(order, d.fork());
    }
    return transpose(d, x, Shape.table(from.rank(), order::get), named);
  }

  /** Unless {@code named}, the axes must be the reversed ones. */
  static Line transpose(Draw d, Line x, int[] axes, boolean named) {
    Shape from = x.shape();
    Shape shape = Shape.dense(Shape.table(axes.length, a -> from.dims[axes[a]]));
    int[] positions =
        Shape.positions(axes.length, a -> from.offsets(axes[a], shape.dims[a], i -> i));
    return d.call(
        v -> v[0].at(shape, positions), x, "transpose", (Object) (named ? axes : new int[0]));
  }

  private static Line broadcast(Draw d) {
    Line x = d.pick(Shape::isDense);
    int[] dims = x.shape().dims;
    int extra = d.below(2);
    Shape shape =
        d.affordable(
            Shape.dense(
                Shape.table(
                    dims.length + extra,
                    a -> {
                      int wider = d.oneOf(d.small(), d.small(), d.lengths[2], d.lengths[3]);
                      return a < extra || dims[a - extra] == 1 ? wider : dims[a - extra];
                    })));
    return broadcast(d, x, shape);
  }

  static Line broadcast(Draw d, Line x, Shape shape) {
    return d.call(
        v -> v[0].at(shape, v[0].shape.spreadOver(shape)),
        x,
        "broadcastTo",
        (Object) Shape.longs(shape.dims));
  }

  private static Line reverse(Draw d) {
    Line x = d.pick(shape -> shape.rank() > 0);
    return reverse(d, x, CollectiveSteps.axis(d, x));
  }

  static Line reverse(Draw d, Line x, int axis) {
    return d.callAlong(
        v -> PermutationSteps.within(v[0], axis, (i, length) -> length - 1 - i),
        x,
        "reverse",
        axis);
  }

  private static Line slice(Draw d, boolean replaces) {
    Line x = withAxes(d);
    int axis = d.axis(x);
    int length = x.shape().dims[axis];
    int span =
        Math.clamp(
            d.oneOf(length, length - 1, length - 1, length - 2, 1, d.below(length + 1)), 0, length);
    int from = d.detail(0, length - span);
    return slice(d, x, axis, from, from + span, d.oneOf(1, 1, 1, 1, 2, 3, 7), replaces);
  }

  static Line slice(Draw d, Line x, int axis, int from, int to, int step) {
    return slice(d, x, axis, from, to, step, false);
  }

  static Line slice(Draw d, Line x, int axis, int from, int to, int step, boolean replaces) {
    Shape shape = x.shape().with(axis, Math.ceilDiv(to - from, step));
    int[] positions = x.shape().along(axis, shape.dims[axis], i -> from + i * step);
    if (replaces) {
      return d.call(
          v -> PermutationSteps.scatter(v[1].spreadOver(shape), positions, v[0]),
          x,
          "replace",
          axis,
          (long) from,
          (long) to,
          (long) step,
          d.within(x.type(), shape));
    }
    Object[] all = {axis, (long) from, (long) to, (long) step};
    Object[] arguments = step > 1 ? all : Arrays.copyOfRange(all, axis == 0 ? 1 : 0, 3);
    return d.call(v -> v[0].at(shape, positions), x, "slice", arguments);
  }

  /** Where a shift finds coordinate {@code i}; -1 for zero. */
  static int bordered(Border border, long i, int length) {
    int period = Math.max(1, 2 * length - 2);
    return switch (border) {
      case ZERO -> i < 0 || i >= length ? -1 : (int) i;
      case CLAMP -> Math.clamp(i, 0, length - 1);
      case WRAP -> Math.floorMod(i, length);
      case MIRROR -> Math.min(Math.floorMod(i, period), Math.floorMod(-i, period));
    };
  }

  /** {@code far} is the percentage of offsets beyond the neighbours. */
  private static Line shift(Draw d, Line x, Border border, int far) {
    Shape shape = x.shape();
    long[] offsets = new long[shape.rank()];
    Arrays.setAll(
        offsets,
        a ->
            !d.chance(far)
                ? d.detail(-2, 2)
                : d.chance(90)
                    ? d.detail(-3 * shape.dims[a], 3 * shape.dims[a])
                    : d.oneOf(1L << 32, -1L << 61));
    return shift(d, x, border, offsets);
  }

  static Line shift(Draw d, Line x, Border border, long[] offsets) {
    Shape shape = x.shape();
    Line.Meaning meaning =
        v ->
            !shape.isDense()
                ? PermutationSteps.within(
                    v[0], Shape.NO_AXIS, (i, length) -> bordered(border, i + offsets[0], length))
                : v[0].at(
                    shape,
                    Shape.positions(
                        shape.rank(),
                        a ->
                            shape.offsets(
                                a,
                                shape.dims[a],
                                i -> bordered(border, i + offsets[a], shape.dims[a]))));
    return border == Border.ZERO && d.chance(50)
        ? d.call(meaning, x, "shiftPermute", (Object) offsets)
        : d.call(meaning, x, "shiftPermute", border, offsets);
  }

  /** Rounds of a stencil, which the engine may run block by block with halos. */
  private static Line stencil(Draw d) {
    Line x = d.pick(shape -> shape.isDense() && shape.rank() > 0, Type::isNumber);
    Border border = d.oneOf(Border.values());
    for (int rounds = d.between(1, 3); rounds > 0; rounds--) {
      Line before = x;
      for (int points = d.between(2, 4); points > 0; points--) {
        x = ElementwiseSteps.binary(d, x, "add", shift(d, before, border, 0));
      }
    }
    return x;
  }

  private static Line concat(Draw d) {
    Line x = withAxes(d);
    int axis = d.axis(x);
    int own = x.shape().dims[axis];
    int theirs = d.oneOf(own, own, d.small(), d.length());
    Shape shape = d.affordable(x.shape().with(axis, own + theirs));
    Line y = d.exactly(x.type(), x.shape().with(axis, theirs));
    int[] first = shape.along(axis, own, IntUnaryOperator.identity());
    int[] second = shape.along(axis, theirs, i -> own + i);
    Line.Meaning meaning =
        v ->
            PermutationSteps.scatter(
                v[1].elements,
                second,
                PermutationSteps.scatter(
                    v[0].elements, first, Expected.of(x.type(), shape, _ -> 0)));
    return axis == 0 ? d.call(meaning, x, "concat", y) : d.call(meaning, x, "concat", axis, y);
  }
}
