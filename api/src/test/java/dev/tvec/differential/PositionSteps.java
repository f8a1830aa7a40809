package dev.tvec.differential;

import static dev.tvec.differential.Draw.Freedom.FIXED_SHAPES;

import dev.tvec.Border;
import dev.tvec.differential.Draw.Rule;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Steps that read or write whole slices of an axis, at positions that may be vectors. */
final class PositionSteps {
  static final List<Rule> RULES =
      List.of(
          new Rule(1, FIXED_SHAPES, d -> anywhere(d, ViewSteps.withAxes(d))),
          new Rule(1, FIXED_SHAPES, PositionSteps::put),
          new Rule(1, FIXED_SHAPES, PositionSteps::pad),
          new Rule(1, FIXED_SHAPES, PositionSteps::windows));

  private PositionSteps() {}

  private static Line anywhere(Draw d, Line x) {
    int axis = d.axis(x);
    int bound = x.shape().dims[axis];
    boolean takes = d.chance(50);
    int length = takes ? 1 : d.between(Math.min(1, bound), bound);
    Line from =
        PermutationSteps.indices(d, Shape.SCALAR, bound - length + 1, PermutationSteps.strays(d));
    Shape shape = x.shape().with(axis, length);
    return takes
        ? take(d, x, axis, from)
        : d.call(
            v -> run(v[0], axis, v[1], length, shape), x, "sliceAt", axis, from, (long) length);
  }

  static Line take(Draw d, Line x, int axis, Line at) {
    return d.call(v -> run(v[0], axis, v[1], 1, x.shape().reduced(axis)), x, "take", axis, at);
  }

  private static Expected run(Expected x, int axis, Expected from, int length, Shape shape) {
    long first = from.elements[0];
    return first < 0 || first > x.shape.dims[axis] - length
        ? outside(x.type, shape)
        : x.at(shape, x.shape.along(axis, length, i -> (int) first + i));
  }

  private static Expected outside(Type type, Shape shape) {
    Expected result = Expected.of(type, shape, _ -> type.of(Expected.POISON));
    result.faults.add(IndexOutOfBoundsException.class);
    return result;
  }

  private static Line put(Draw d) {
    Line x = ViewSteps.withAxes(d);
    int axis = d.axis(x);
    Shape shape = d.chance(50) ? Shape.SCALAR : Shape.dense(d.small());
    Line at = PermutationSteps.indices(d, shape, x.shape().dims[axis], PermutationSteps.strays(d));
    return put(d, x, axis, at, d.within(x.type(), d.affordable(partOf(x, axis, at))));
  }

  static Shape partOf(Line x, int axis, Line at) {
    return at.shape().rank() == 0
        ? x.shape().reduced(axis)
        : x.shape().with(axis, at.shape().count());
  }

  static Line put(Draw d, Line x, int axis, Line at, Line part) {
    Line.Meaning meaning =
        v -> {
          long[] rows = v[1].elements;
          return Arrays.stream(rows).anyMatch(row -> row < 0 || row >= x.shape().dims[axis])
              ? outside(x.type(), x.shape())
              : PermutationSteps.scatter(
                  v[2].spreadOver(partOf(x, axis, at)),
                  x.shape().along(axis, rows.length, i -> (int) rows[i]),
                  v[0]);
        };
    return d.call(meaning, x, "put", axis, at, part);
  }

  private static Line pad(Draw d) {
    Line x = ViewSteps.withAxes(d);
    int axis = d.axis(x);
    int length = x.shape().dims[axis];
    Border border = length == 0 ? Border.ZERO : d.oneOf(Border.values());
    int before = d.small();
    int after = d.oneOf(before, d.small(), 2 * length + 1);
    Shape shape = d.affordable(x.shape().with(axis, before + length + after));
    IntUnaryOperator source = i -> ViewSteps.bordered(border, i - before, length);
    return d.call(
        v -> v[0].at(shape, x.shape().along(axis, shape.dims[axis], source)),
        x,
        "pad",
        axis,
        (long) before,
        (long) after,
        border);
  }

  private static Line windows(Draw d) {
    Line x = ViewSteps.withAxes(d);
    Shape from = x.shape();
    int axis = d.axis(x);
    int width = Math.max(1, d.oneOf(d.small(), d.small(), from.dims[axis]));
    int step = d.oneOf(1, 1, 2, width, 5);
    int count = from.dims[axis] < width ? 0 : (from.dims[axis] - width) / step + 1;
    int[] dims =
        Shape.table(
            from.rank() + 1, a -> a == axis ? count : a == from.rank() ? width : from.dims[a]);
    Shape shape = d.affordable(Shape.dense(dims));
    int[] positions =
        Shape.positions(
            dims.length,
            a -> from.offsets(a == from.rank() ? axis : a, dims[a], i -> a == axis ? i * step : i));
    return d.call(v -> v[0].at(shape, positions), x, "windows", axis, (long) width, (long) step);
  }
}
