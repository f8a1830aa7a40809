package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Aggregates;
import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.KeyLevel;
import dev.tvec.frontend.derive.Slices;
import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.mm.ElementType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The transposes of views. Most are sums of views in their turn, so that a stencil's gradient is a
 * stencil.
 */
final class ViewTransposes {
  /** Wider windows are summed by key. */
  private static final int MOST_TAPS = 32;

  private ViewTransposes() {}

  /** The weight of an operand of that shape. */
  static Node of(Operation.View view, Node weight, Dims operand) {
    return switch (view) {
      case Operation.Reshape _ -> Views.reshaped(weight, operand);
      case Operation.Broadcast _ -> sumTo(weight, operand);
      case Operation.Transpose transpose ->
          Views.transpose(
              weight, IntStream.range(0, operand.rank()).map(transpose.axes()::indexOf).toArray());
      case Operation.Slice slice -> embedded(weight, slice, operand);
      case Operation.Shift shift -> shifted(shift, weight, operand);
      case Operation.Pad pad -> folded(pad, weight, operand);
      case Operation.Windows windows ->
          windows.width() > MOST_TAPS
              ? byKey(view, weight, operand)
              : overlaid(windows, weight, operand);
    };
  }

  /** Undoes a broadcast. */
  static Node sumTo(Node weight, Dims target) {
    Dims dims = weight.dims();
    int added = dims.rank() - target.rank();
    if (dims.length() == target.length()) {
      return Views.reshaped(weight, target);
    }
    if (target.length() == 1) {
      return Views.reshaped(Aggregates.reduce(Operator.ADD, weight, Aggregates.Over.ALL), target);
    }
    Node sums = weight;
    for (int axis = 0, kept = 0; axis < dims.rank(); axis++) {
      if (dims.get(axis) != 1 && (axis < added || target.get(axis - added) == 1)) {
        sums = Aggregates.reduce(Operator.ADD, sums, Aggregates.Over.axis(kept));
      } else {
        kept++;
      }
    }
    return Views.reshaped(sums, target);
  }

  /** Zeros of that shape, with {@code weight} in a slice. */
  static Node embedded(Node weight, Operation.Slice slice, Dims whole) {
    int axis = slice.axis();
    if (slice.step() < 0) {
      return embedded(
          Slices.reverse(weight, axis),
          new Operation.Slice(
              axis,
              slice.from() + (slice.count() - 1) * slice.step(),
              slice.count(),
              -slice.step()),
          whole);
    } else if (slice.step() == 1) {
      return Slices.pad(
          weight,
          axis,
          slice.from(),
          whole.get(axis) - slice.from() - slice.count(),
          Operation.Edge.ZERO);
    }
    return Node.of(
        new Operation.Replace(slice),
        weight.type(),
        Graphs.broadcast(Algebra.number(weight.type(), 0), whole),
        weight);
  }

  private static Node shifted(Operation.Shift shift, Node weight, Dims dims) {
    if (shift.edge() == Operation.Edge.ZERO || shift.edge() == Operation.Edge.WRAP) {
      long[] back = new long[dims.rank()];
      Arrays.setAll(
          back,
          axis ->
              -(shift.edge() == Operation.Edge.WRAP
                  ? shift.offsets().get(axis) % dims.get(axis)
                  : Math.max(shift.offsets().get(axis), -Long.MAX_VALUE)));
      return Slices.shift(weight, shift.edge(), back);
    }
    Node sum = weight;
    for (int axis = 0; axis < dims.rank(); axis++) {
      long offset = shift.offsets().get(axis);
      if (offset <= -dims.get(axis) || offset >= dims.get(axis)) {
        return byKey(shift, weight, dims);
      }
      // A shift is a slice of a pad.
      long before = Math.max(-offset, 0);
      long after = Math.max(offset, 0);
      sum =
          folded(
              new Operation.Pad(shift.edge(), axis, before, after),
              Slices.pad(sum, axis, /* before= */ after, /* after= */ before, Operation.Edge.ZERO),
              dims);
    }
    return sum;
  }

  /** Adds what lies past each end to the elements that it was read from. */
  private static Node folded(Operation.Pad pad, Node weight, Dims dims) {
    int axis = pad.axis();
    long length = dims.get(axis);
    long end = pad.before() + length;
    Node sum = Slices.slice(weight, axis, pad.before(), end, 1);
    if (pad.edge() == Operation.Edge.ZERO) {
      return sum;
    }
    if (pad.edge() != Operation.Edge.CLAMP && Math.max(pad.before(), pad.after()) >= length) {
      return byKey(pad, weight, dims);
    }
    for (boolean low : List.of(true, false)) {
      long count = low ? pad.before() : pad.after();
      Node rim = Slices.slice(weight, axis, low ? 0 : end, low ? count : end + count, 1);
      Operation.Slice home =
          switch (pad.edge()) {
            case CLAMP, ZERO -> new Operation.Slice(axis, low ? 0 : length - 1, 1, 1);
            case WRAP -> new Operation.Slice(axis, low ? length - count : 0, count, 1);
            case MIRROR -> new Operation.Slice(axis, low ? count : length - 2, count, -1);
          };
      sum =
          count == 0
              ? sum
              : Algebra.add(sum, embedded(sumTo(rim, dims.with(axis, home.count())), home, dims));
    }
    return sum;
  }

  private static Node overlaid(Operation.Windows windows, Node weight, Dims dims) {
    int last = dims.rank();
    int axis = windows.axis();
    if (windows.step() == windows.width()) {
      long covered = windows.count() * windows.width();
      return embedded(
          Views.reshaped(Views.moved(weight, last, axis + 1), dims.with(axis, covered)),
          new Operation.Slice(axis, 0, covered, 1),
          dims);
    }
    Node sum = null;
    for (long tap = 0; tap < windows.width(); tap++) {
      Node plane =
          Views.reshaped(Slices.slice(weight, last, tap, tap + 1, 1), weight.dims().without(last));
      sum =
          Weights.sum(
              sum,
              embedded(
                  plane, new Operation.Slice(axis, tap, windows.count(), windows.step()), dims));
    }
    return Objects.requireNonNull(sum);
  }

  /** For any view without zeros: the same view of the positions says where each weight goes. */
  private static Node byKey(Operation.View view, Node weight, Dims dims) {
    Node positions = Views.reshaped(Algebra.index(ElementType.I32, dims.length()), dims);
    return sumAt(Nodes.view(view, positions), weight, dims);
  }

  /**
   * The sums of the weights by flat position in a shape. One at a bad position counts for nothing.
   */
  static Node sumAt(Node positions, Node weight, Dims dims) {
    Node bad = Algebra.outside(positions, dims.length());
    Node keys =
        Nodes.convert(
            Algebra.select(bad, Algebra.number(positions.type(), 0), positions), ElementType.I32);
    Node values = Algebra.select(bad, Algebra.number(weight.type(), 0), weight);
    KeyLevel level = KeyLevel.trusting(Views.flatten(keys), Math.toIntExact(dims.length()));
    return Views.reshaped(
        Aggregates.reduce(Operator.ADD, Views.flatten(values), level.over()), dims);
  }
}
