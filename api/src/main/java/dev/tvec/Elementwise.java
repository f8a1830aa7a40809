package dev.tvec;

import dev.tvec.frontend.derive.Guards;
import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operator;
import dev.tvec.mm.ElementType;
import org.jspecify.annotations.Nullable;

/** Builds element-wise operators. Dense operands allocate nothing but their node and vector. */
final class Elementwise {
  private Elementwise() {}

  static Node unary(Operator operator, TVec<?> operand) {
    return Nodes.apply(operator, level(operand.tolerance), operand.node);
  }

  static <V extends TVec<V>> V binary(Operator operator, TVec<V> left, TVec<V> right) {
    if (right == null || left.nesting != null || right.nesting != null) {
      Agreement agreement = new Agreement(operator.label(), left, right);
      return agreement.result(left, node(operator, agreement.tolerance(), left.node, right.node));
    }
    Accuracy tolerance = Agreement.tighter(left.tolerance, right.tolerance);
    return left.make(node(operator, tolerance, left.node, right.node), null, tolerance);
  }

  /** With a constant on the right. */
  static <V extends TVec<V>> V binary(Operator operator, TVec<V> left, Node right) {
    return left.with(node(operator, left.tolerance, left.node, right));
  }

  /** With a constant on the left. */
  static <V extends TVec<V>> V reversed(Operator operator, Node left, TVec<V> right) {
    Node operand = divides(operator, left) ? Guards.nonzero("rdiv", left, right.node) : right.node;
    return right.with(Nodes.apply(operator, level(right.tolerance), left, operand));
  }

  static Bool compare(Operator operator, TVec<?> left, TVec<?> right) {
    if (right == null || left.nesting != null || right.nesting != null) {
      Agreement agreement = new Agreement(operator.label(), left, right);
      Node node = agreement.guarded(Nodes.apply(operator, left.node, right.node));
      return new Bool(node, agreement.nesting(), agreement.tolerance());
    }
    Accuracy tolerance = Agreement.tighter(left.tolerance, right.tolerance);
    return new Bool(Nodes.apply(operator, left.node, right.node), null, tolerance);
  }

  static Bool compare(Operator operator, TVec<?> left, Node right) {
    return new Bool(Nodes.apply(operator, left.node, right), left.nesting, left.tolerance);
  }

  static <V extends TVec<V>> V ternary(Operator operator, TVec<?> a, TVec<V> b, TVec<V> c) {
    if (b == null || c == null || a.nesting != null || b.nesting != null || c.nesting != null) {
      Agreement agreement = new Agreement(operator.label(), a, b, c);
      return agreement.result(b, Nodes.apply(operator, a.node, b.node, c.node));
    }
    Accuracy tolerance =
        Agreement.tighter(a.tolerance, Agreement.tighter(b.tolerance, c.tolerance));
    return b.make(Nodes.apply(operator, a.node, b.node, c.node), null, tolerance);
  }

  private static Node node(Operator operator, @Nullable Accuracy tolerance, Node left, Node right) {
    Node divisor = divides(operator, left) ? Guards.nonzero(operator.label(), left, right) : right;
    return Nodes.apply(operator, level(tolerance), left, divisor);
  }

  private static boolean divides(Operator operator, Node left) {
    return (operator == Operator.DIV || operator == Operator.REM) && left.type().isIntegral();
  }

  private static Accuracy level(@Nullable Accuracy tolerance) {
    return tolerance == null ? Accuracy.STANDARD : tolerance;
  }

  /** A rank-0 constant; an integer type must hold {@code value}. */
  static Node constant(String operator, ElementType type, long value) {
    long bits = type.bitsOf(value);
    if (bits != value && !type.isReal()) {
      throw new IllegalArgumentException(
          operator
              + ": the scalar "
              + value
              + " does not fit "
              + type
              + "; convert the vector first");
    }
    return Nodes.constant(type, bits);
  }
}
