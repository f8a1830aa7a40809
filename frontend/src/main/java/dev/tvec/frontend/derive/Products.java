package dev.tvec.frontend.derive;

import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Shapes;

/** A matrix times a matrix or a vector. */
public final class Products {
  /**
   * With no more terms than this, a product is element-wise work and fuses with its neighbours. The
   * blocked kernel would spend more on storing its result than on computing it.
   */
  private static final int MOST_UNROLLED = 8;

  private Products() {}

  public static Node matmul(Node left, Node right) {
    Dims matrix = left.dims();
    Dims other = right.dims();
    if (matrix.rank() != 2 || other.rank() < 1 || other.rank() > 2) {
      throw Shapes.mismatch("matmul", matrix, other, "must have rank 2, and rank 2 or 1");
    }
    long inner = matrix.get(1);
    if (inner != Dims.UNKNOWN && other.get(0) != Dims.UNKNOWN && inner != other.get(0)) {
      throw Shapes.mismatch("matmul", matrix, other, "differ in their inner lengths");
    }
    if (!matrix.isKnown() || !other.isKnown()) {
      return Algebra.later(
          "matmul",
          left.type(),
          other.rank() == 1 ? matrix.without(1) : matrix.with(1, other.get(1)),
          in -> matmul(in.get(0), in.get(1)),
          left,
          right);
    }
    if (other.rank() == 1) {
      return Aggregates.reduce(Operator.ADD, Nodes.apply(Operator.MUL, left, right), Over.axis(1));
    }
    if (inner >= 1 && inner <= MOST_UNROLLED) {
      return unrolled(left, right, inner);
    }
    // The blocked kernel takes rows, so a transposed operand is copied. The smaller ones should be.
    double result = (double) matrix.get(0) * other.get(1);
    if (copies(left, true) + copies(right, true) + result
        < copies(left, false) + copies(right, false)) {
      return Views.transpose(
          Node.of(new Operation.MatMul(), left.type(), turned(right), turned(left)), 1, 0);
    }
    return Node.of(new Operation.MatMul(), left.type(), left, right);
  }

  /** The elements to copy so that a matrix, or else its transpose, lies in rows. */
  private static double copies(Node matrix, boolean turned) {
    return isTransposed(matrix.form()) == turned ? 0 : matrix.dims().length();
  }

  private static boolean isTransposed(Form form) {
    return form.operation() instanceof Operation.Transpose;
  }

  private static Node turned(Node matrix) {
    Form form = matrix.form();
    return isTransposed(form) ? form.operand(0) : Views.transpose(matrix, 1, 0);
  }

  /** The same chain of fused multiply-adds as {@link Operation.MatMul}, and so the same bits. */
  private static Node unrolled(Node left, Node right, long inner) {
    Node sum = Algebra.number(left.type(), 0);
    for (long k = 0; k < inner; k++) {
      Node column = Slices.slice(left, 1, k, k + 1, 1);
      sum = Nodes.apply(Operator.FMA, column, Slices.slice(right, 0, k, k + 1, 1), sum);
    }
    return sum;
  }
}
