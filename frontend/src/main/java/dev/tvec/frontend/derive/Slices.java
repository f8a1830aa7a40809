package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.isShaped;
import static dev.tvec.frontend.derive.Algebra.later;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Site;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Parts of dense vectors: slicing, replacing, joining, reversing and shifting. */
public final class Slices {
  private static final int MOST_LAPS = 8;

  private Slices() {}

  public static Node slice(Node node, int axis, long from, long to, long step) {
    Dims dims = node.dims();
    Operation.Slice slice = range("slice", dims, axis, from, to, step);
    if (!dims.isKnown()) {
      Dims result = dims.with(axis, slice.count());
      return later(
          "slice", node.type(), result, in -> slice(in.get(0), axis, from, to, step), node);
    }
    return slice.count() == dims.get(axis) ? node : Nodes.view(slice, node);
  }

  public static Node replace(Node base, int axis, long from, long to, long step, Node part) {
    Dims dims = base.dims();
    Operation.Slice slice = range("replace", dims, axis, from, to, step);
    Dims hole = dims.with(axis, slice.count());
    if (!dims.isKnown()) {
      Views.requireSpreads("replace", part.dims(), hole);
      return later(
          "replace",
          base.type(),
          dims,
          in -> replace(in.get(0), axis, from, to, step, in.get(1)),
          base,
          part);
    }
    Node filling = Views.spread("replace", part, hole);
    long length = dims.get(axis);
    if (slice.step() > 1 || 2 * slice.count() <= length) {
      return Node.of(new Operation.Replace(slice), base.type(), base, filling);
    }
    // Most of it is new, so only the rest of the base is worth copying.
    List<Node> parts = new ArrayList<>(List.of(filling));
    if (from > 0) {
      parts.addFirst(slice(base, axis, 0, from, 1));
    }
    if (from + slice.count() < length) {
      parts.add(slice(base, axis, from + slice.count(), length, 1));
    }
    return parts.size() == 1
        ? filling
        : Node.of(new Operation.Concat(axis), base.type(), parts.toArray(new Node[0]));
  }

  private static Operation.Slice range(
      String operator, Dims dims, int axis, long from, long to, long step) {
    Views.requireAxis(operator, dims, axis);
    if (step < 1) {
      throw new IllegalArgumentException(
          operator + ": the step is " + step + ", but must be at least 1; reverse goes backwards");
    }
    long length = dims.get(axis) == Dims.UNKNOWN ? Dims.MAXIMUM_LENGTH : dims.get(axis);
    if (from < 0 || from > to || to > length) {
      String complaint = from > to ? "out of order" : "out of range";
      throw new IllegalArgumentException(
          "%s: the bounds %s to %s are %s for axis %s of %s"
              .formatted(operator, from, to, complaint, axis, dims));
    }
    long count = Math.ceilDiv(to - from, step);
    // A step that is never taken could overflow a stride.
    return new Operation.Slice(axis, from, count, count > 1 ? step : 1);
  }

  public static Node concat(int axis, Node... parts) {
    Views.requireAxis("concat", parts[0].dims(), axis);
    return parts.length == 1
        ? parts[0]
        : Node.of(new Operation.Concat(axis), parts[0].type(), parts);
  }

  public static Node reverse(Node node, int axis) {
    if (!isShaped(node)) {
      return later("reverse", node.type(), node.dims(), in -> reverse(in.get(0), axis), node);
    }
    long length = node.dims().get(axis);
    return length < 2 ? node : Nodes.view(new Operation.Slice(axis, length - 1, length, -1), node);
  }

  public static Node shift(Node node, Operation.Edge edge, long... offsets) {
    if (offsets.length != node.dims().rank()) {
      throw new IllegalArgumentException(
          "shiftPermute: the shape "
              + node.dims()
              + " needs one offset for each axis, not "
              + Arrays.toString(offsets));
    }
    Long[] boxed = new Long[offsets.length];
    boolean moves = false;
    for (int axis = 0; axis < offsets.length; axis++) {
      boxed[axis] = offsets[axis];
      moves |= offsets[axis] != 0;
    }
    return moves ? Nodes.view(new Operation.Shift(edge, List.of(boxed)), node) : node;
  }

  public static Node pad(Node node, int axis, long before, long after, Operation.Edge edge) {
    Dims dims = node.dims();
    if (before < 0 || after < 0 || Math.max(before, after) > Dims.MAXIMUM_LENGTH) {
      throw new IllegalArgumentException(
          "pad: the widths " + before + " and " + after + " must be from 0 to 2^56");
    }
    long length = dims.get(axis);
    Dims padded =
        Views.limited(
            "pad",
            () -> dims.with(axis, length == Dims.UNKNOWN ? length : before + length + after));
    if (before + after == 0) {
      return node;
    } else if (!dims.isKnown()) {
      return later(
          "pad", node.type(), padded, in -> pad(in.get(0), axis, before, after, edge), node);
    } else if (length == 0 && edge != Operation.Edge.ZERO) {
      throw new IllegalArgumentException(
          "pad: axis " + axis + " of " + dims + " is empty, so only Border.ZERO can extend it");
    } else if (dims.length() == 0) {
      return Views.spread("pad", Algebra.number(node.type(), 0), padded);
    }
    boolean repeats = edge == Operation.Edge.WRAP || edge == Operation.Edge.MIRROR;
    if (repeats && length > 1 && (before + after) / MOST_LAPS > length) {
      // An address has a piece for each lap, and so many would be slower than a gather.
      long period = edge == Operation.Edge.WRAP ? length : 2 * (length - 1);
      Node shifted =
          Algebra.apply(
              Operator.ADD,
              Algebra.index(ElementType.I64, padded.get(axis)),
              Math.floorMod(-before, period));
      Node phase = Algebra.apply(Operator.REM, shifted, period);
      Node back = Algebra.sub(Algebra.number(ElementType.I64, period), phase);
      return Slabs.take(
          "pad",
          node,
          axis,
          edge == Operation.Edge.WRAP ? phase : Nodes.apply(Operator.MIN, phase, back),
          Site.ofCaller());
    }
    return Nodes.view(new Operation.Pad(edge, axis, before, after), node);
  }

  public static Node windows(Node node, int axis, long width, long step) {
    if (width < 1 || step < 1) {
      throw new IllegalArgumentException(
          "windows: the width " + width + " and the step " + step + " must be at least 1");
    }
    Dims dims = node.dims();
    long length = dims.get(axis);
    long count = length == Dims.UNKNOWN ? length : length < width ? 0 : (length - width) / step + 1;
    Dims result =
        Views.limited("windows", () -> dims.with(axis, count).inserting(dims.rank(), width));
    return dims.isKnown()
        ? Nodes.view(new Operation.Windows(axis, count, width, count > 1 ? step : 1), node)
        : later("windows", node.type(), result, in -> windows(in.get(0), axis, width, step), node);
  }

  /** A flat vector of at least one element, without its first ({@code from} 1) or last (0). */
  static Node allButOne(Node node, int from) {
    return isShaped(node)
        ? slice(node, 0, from, from + node.dims().length() - 1, 1)
        : later("slice", node.type(), node.dims(), in -> allButOne(in.get(0), from), node);
  }
}
