package dev.tvec;

import dev.tvec.frontend.derive.Guards;
import dev.tvec.frontend.derive.Level;
import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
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

  /** Faults if the nestings turn out to differ. */
  private @Nullable Node guard;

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
        || (!mine.equals(theirs) && !mine.mayEqual(theirs))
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
        Node equal = Guards.equal(operator, level, other);
        guard = guard == null ? equal : Guards.both(guard, equal);
      }
    }
  }

  private static boolean differ(Node left, Node right) {
    return left.dims().isKnown() && right.dims().isKnown() && !left.dims().equals(right.dims());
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
    return guard == null ? node : Guards.guarded(guard, node);
  }

  /** A vector of the class of {@code kind}, shaped like the operands. */
  <V extends TVec<V>> V result(TVec<V> kind, Node node) {
    return kind.make(guarded(node), nesting(), tolerance);
  }
}
