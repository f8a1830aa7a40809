package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.isShaped;
import static dev.tvec.frontend.derive.Algebra.later;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import java.util.Arrays;
import java.util.List;

/** Parts of dense vectors: slicing, replacing, joining, reversing and shifting. */
public final class Slices {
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
    return Node.of(new Operation.Replace(slice), base.type(), base, filling);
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

  public static Node concat(int axis, Node left, Node right) {
    Views.requireAxis("concat", left.dims(), axis);
    return Node.of(new Operation.Concat(axis), left.type(), left, right);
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

  /** A flat vector of at least one element, without its first ({@code from} 1) or last (0). */
  static Node allButOne(Node node, int from) {
    return isShaped(node)
        ? slice(node, 0, from, from + node.dims().length() - 1, 1)
        : later("slice", node.type(), node.dims(), in -> allButOne(in.get(0), from), node);
  }
}
