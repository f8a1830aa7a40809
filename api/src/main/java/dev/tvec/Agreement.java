package dev.tvec;

import dev.tvec.engine.derive.Aggregates;
import dev.tvec.engine.derive.Aggregates.Over;
import dev.tvec.engine.derive.Algebra;
import dev.tvec.engine.derive.KeyLevel;
import dev.tvec.engine.derive.Level;
import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Fault;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Site;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The nesting and tolerance of a result whose operands go together element by element. Nestings
 * that are different objects are compared at evaluation, by checks that the result depends on.
 */
final class Agreement {
  private final String operator;
  private @Nullable TVec<?> leader;
  private @Nullable Accuracy tolerance;

  /** Rank 0 and always false, but only known once the checks have passed. */
  private @Nullable Node failed;

  Agreement(String operator, TVec<?>... operands) {
    this.operator = operator;
    for (TVec<?> operand : operands) {
      tolerance = tighter(tolerance, Require.present(operator, "an operand", operand).tolerance);
      if (leader == null && operand.nesting != null) {
        leader = operand;
      }
    }
    TVec<?> nested = leader;
    for (int i = 0; nested != null && i < operands.length; i++) {
      if (operands[i].rank() > 0) {
        compare(nested, operands[i]);
      }
    }
  }

  static @Nullable Accuracy tighter(@Nullable Accuracy left, @Nullable Accuracy right) {
    return left == null || (right != null && right.compareTo(left) < 0) ? right : left;
  }

  private void compare(TVec<?> left, TVec<?> right) {
    Nesting mine = Objects.requireNonNull(left.nesting);
    Nesting theirs = right.nesting;
    if (theirs == null
        || (!mine.equals(theirs) && !mine.kind().equals(theirs.kind()))
        || differ(left.node, right.node)) {
      throw unequal(left, right);
    }
    for (int depth = 0; depth < mine.levels().size(); depth++) {
      Level level = mine.levels().get(depth);
      Level other = theirs.levels().get(depth);
      if (differ(level.node(), other.node())) {
        throw unequal(left, right);
      }
      if (!level.isSameAs(other)) {
        compareLater(level, other);
      }
    }
  }

  private static boolean differ(Node left, Node right) {
    return left.dims().isKnown() && right.dims().isKnown() && !left.dims().equals(right.dims());
  }

  private void compareLater(Level level, Level other) {
    String noun = level instanceof KeyLevel ? "key" : "offset";
    String complaint = "differs between the operands, whose nestings must be equal";
    Fault fault = new Fault(Fault.Kind.ARGUMENT, operator, noun, complaint, Site.ofCaller());
    Node theirs = Algebra.matching(operator, other.node(), level.node());
    Node same = Algebra.checked(theirs, Nodes.apply(Operator.NE, level.node(), theirs), fault);
    Node negative = Nodes.apply(Operator.LT, same, Algebra.number(same.type(), 0));
    Node never = Aggregates.reduce(Operator.OR, negative, Over.ALL);
    failed = failed == null ? never : Nodes.apply(Operator.OR, failed, never);
  }

  private IllegalArgumentException unequal(TVec<?> left, TVec<?> right) {
    return new IllegalArgumentException(
        operator
            + ": "
            + left
            + " goes only with rank 0 or an equal nesting, not with "
            + right
            + "; use distribute, applyNesting or flatten");
  }

  @Nullable Nesting nesting() {
    return leader == null ? null : leader.nesting;
  }

  @Nullable Accuracy tolerance() {
    return tolerance;
  }

  /** {@code node}, which faults if the nestings turn out to differ. */
  Node guarded(Node node) {
    return failed == null
        ? node
        : Nodes.apply(Operator.SELECT, failed, Algebra.number(node.type(), 0), node);
  }

  /** A vector of the class of {@code kind}, shaped like the operands. */
  <V extends TVec<V>> V result(TVec<V> kind, Node node) {
    return kind.make(guarded(node), nesting(), tolerance);
  }
}
