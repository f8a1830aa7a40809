package dev.tvec.frontend.derive;

import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.mm.ElementType;
import org.jspecify.annotations.Nullable;

/** The least and the greatest value of a position that follows from the rounds of counted loops. */
record Interval(long least, long greatest) {
  /** Within this, no step overflows either type of index. */
  private static final long MOST = Integer.MAX_VALUE;

  private static final int DEEPEST = 6;

  /** Whether it is sure to be from 0 below {@code limit}, so that it needs no check. */
  static boolean isWithin(Node index, long limit) {
    Interval interval = index.traces().isEmpty() ? null : of(index, DEEPEST);
    return interval != null && interval.least >= 0 && interval.greatest < limit;
  }

  private static @Nullable Interval of(Node node, int depth) {
    Form form = node.form();
    if (depth == 0 || (node.type() != ElementType.I32 && node.type() != ElementType.I64)) {
      return null;
    }
    if (form.operation() instanceof Operation.Constant(long bits)) {
      return bounded(bits, bits);
    } else if (form.operation() instanceof Operation.Parameter parameter) {
      return bounded(0, parameter.trace().roundsOf(node) - 1);
    }
    Operator operator = form.operation() instanceof Operation.Apply apply ? apply.operator() : null;
    Interval left = form.arity() == 0 ? null : of(form.operand(0), depth - 1);
    if (left == null
        || operator == Operator.CONVERT
        || form.operation() instanceof Operation.Reshape) {
      return left;
    }
    Interval right = operator != null && form.arity() == 2 ? of(form.operand(1), depth - 1) : null;
    if (right == null) {
      return null;
    }
    if (operator == Operator.MUL && left.least >= 0 && right.least >= 0) {
      return bounded(left.least * right.least, left.greatest * right.greatest);
    }
    return operator == Operator.ADD
        ? bounded(left.least + right.least, left.greatest + right.greatest)
        : operator == Operator.SUB
            ? bounded(left.least - right.greatest, left.greatest - right.least)
            : null;
  }

  private static @Nullable Interval bounded(long least, long greatest) {
    return least >= -MOST && least <= greatest && greatest <= MOST
        ? new Interval(least, greatest)
        : null;
  }
}
