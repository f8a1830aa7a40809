package dev.tvec.differential;

import static dev.tvec.differential.ElementwiseSteps.binary;
import static dev.tvec.differential.ElementwiseSteps.withScalar;

import dev.tvec.differential.Draw.Freedom;
import java.util.ArrayList;
import java.util.List;

/**
 * Loops whose rounds read and write slices of their state, in any order, and so try to work in
 * place.
 */
final class UpdateLoops {
  private final Draw d;
  private final Line counter;

  /**
   * Every version of the state so far. An old one that is read again must not have been
   * overwritten.
   */
  private final List<Line> versions;

  private UpdateLoops(Draw d, List<Line> parameters) {
    this.d = d;
    this.counter = parameters.getFirst();
    this.versions = new ArrayList<>(parameters.subList(1, parameters.size()));
  }

  static Line draw(Draw d) {
    Draw.require(!d.faulty);
    Line x =
        d.chance(40)
            ? Inputs.fresh(d, d.type(Type::isNumber), Shape.dense(d.between(2, 40)))
            : d.pick(
                shape -> shape.isDense() && shape.rank() > 0 && shape.count() > 0, Type::isNumber);
    return loop(d, d.chance(50) ? List.of(x) : List.of(x, d.exactly(x.type(), x.shape())));
  }

  private static Line loop(Draw d, List<Line> initial) {
    return Functions.loop(
        d,
        initial,
        Freedom.FIXED_SHAPES,
        parameters -> new UpdateLoops(d, parameters).round(initial.size()));
  }

  private List<Line> round(int width) {
    for (int writes = d.between(1, 4); writes > 0; writes--) {
      versions.add(update(d.chance(70) ? versions.getLast() : d.oneOf(versions)));
    }
    List<Line> next = List.of(versions.getLast(), d.oneOf(versions)).subList(0, width);
    return d.chance(50) ? next : next.reversed();
  }

  private Line update(Line base) {
    int axis = d.axis(base);
    return switch (d.below(8)) {
      case 0 -> loop(d, List.of(base));
      case 1 -> {
        Line when = withScalar(d, withScalar(d, counter, "and", 1), "eq", d.below(2));
        yield d.call(
            v -> ElementwiseSteps.select(v[0], v[1], v[2]), when, "select", update(base), base);
      }
      case 2 -> {
        Line flat = ViewSteps.flatten(d, base);
        yield ViewSteps.reshape(
            d,
            PositionSteps.put(
                d, flat, 0, position(flat, 0), read(ViewSteps.flatten(d, d.oneOf(versions)), 0)),
            base.shape());
      }
      case 3 -> {
        int from = d.below(base.shape().dims[axis]);
        yield ViewSteps.slice(d, base, axis, from, from + 1, 1, true);
      }
      default ->
          PositionSteps.put(
              d,
              base,
              axis,
              position(base, axis),
              binary(d, read(d.oneOf(versions), axis), d.oneOf("add", "sub"), read(base, axis)));
    };
  }

  private Line read(Line version, int axis) {
    Line slice = PositionSteps.take(d, version, axis, position(version, axis));
    d.pool.add(slice);
    return slice;
  }

  private Line position(Line x, int axis) {
    return withScalar(d, withScalar(d, counter, "add", d.below(3)), "rem", x.shape().dims[axis]);
  }
}
