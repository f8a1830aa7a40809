package dev.tvec.frontend.derive;

import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Shapes;

/** A matrix times a matrix or a vector. */
public final class Products {
  private Products() {}

  public static Node matmul(Node left, Node right) {
    Dims matrix = left.dims();
    Dims other = right.dims();
    if (matrix.rank() != 2 || other.rank() < 1 || other.rank() > 2) {
      throw Shapes.mismatch("matmul", matrix, other, "must have rank 2, and rank 2 or 1");
    }
    if (other.rank() == 2) {
      return Node.of(new Operation.MatMul(), left.type(), left, right);
    }
    if (matrix.get(1) != Dims.UNKNOWN && other.isKnown() && matrix.get(1) != other.get(0)) {
      throw Shapes.mismatch("matmul", matrix, other, "differ in their inner lengths");
    }
    if (!matrix.isKnown() || !other.isKnown()) {
      return Algebra.later(
          "matmul",
          left.type(),
          matrix.without(1),
          in -> matmul(in.get(0), in.get(1)),
          left,
          right);
    }
    return Aggregates.reduce(Operator.ADD, Nodes.apply(Operator.MUL, left, right), Over.axis(1));
  }
}
