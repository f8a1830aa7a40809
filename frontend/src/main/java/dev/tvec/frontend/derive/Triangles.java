package dev.tvec.frontend.derive;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operator;
import dev.tvec.mm.ElementType;

/** The diagonals and triangles of the last two axes. */
public final class Triangles {
  private Triangles() {}

  private static int requireMatrices(String operator, Dims dims) {
    if (dims.rank() < 2) {
      throw new IllegalArgumentException(
          operator + ": the shape " + dims + " needs at least two axes");
    }
    return dims.rank() - 2;
  }

  public static Node diagonal(Node node) {
    Dims dims = node.dims();
    int axis = requireMatrices("diagonal", dims);
    long columns = dims.get(axis + 1);
    // An unknown length is the least.
    long count = Math.min(dims.get(axis), columns);
    Dims lines = dims.without(axis + 1);
    if (!dims.isKnown()) {
      return Algebra.later(
          "diagonal", node.type(), lines.with(axis, count), in -> diagonal(in.getFirst()), node);
    }
    Node flat = Views.reshaped(node, lines.with(axis, dims.get(axis) * columns));
    return Slices.slice(flat, axis, 0, Math.max(0, count * (columns + 1) - columns), columns + 1);
  }

  /** Zeros on the other side of the diagonal. */
  public static Node triangle(Node node, boolean lower) {
    int axis = requireMatrices(lower ? "lowerTriangle" : "upperTriangle", node.dims());
    ElementType type =
        Algebra.isShaped(node) ? Algebra.positionType(node.dims().length()) : ElementType.I64;
    Node inside =
        Nodes.apply(
            lower ? Operator.GE : Operator.LE,
            Views.coordinates(type, node, axis),
            Views.coordinates(type, node, axis + 1));
    return Algebra.select(inside, node, Algebra.number(node.type(), 0));
  }
}
