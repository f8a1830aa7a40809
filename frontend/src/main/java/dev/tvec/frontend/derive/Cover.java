package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.lookUp;
import static dev.tvec.frontend.derive.Algebra.number;
import static dev.tvec.frontend.derive.Algebra.select;
import static dev.tvec.frontend.derive.Algebra.sub;

import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operator;
import org.jspecify.annotations.Nullable;

/**
 * Says which elements each result of a statistic covers: a part of the vector, or a moving window.
 */
sealed interface Cover permits Parts, MovingWindows {
  /** The sums of the deviations from some value near the elements, and of their squares. */
  record Deviations(Node sum, Node squares) {}

  /** Two neighbours in the order of a sort, and the last element in it. */
  record Neighbours(Node lower, Node upper, Node greatest) {}

  /** The sum, minimum or maximum. */
  Node fold(Operator operator, Node values);

  /** How many elements there are, as {@code I64}. */
  Node lengths(Node values);

  /** The first or last element, or else a rank-0 fallback. */
  Node end(Node values, boolean last, Node fallback);

  /**
   * Of those elements that are {@code valid}, or of all; {@code count} is their number, as a real.
   */
  Deviations deviations(Node values, @Nullable Node valid, Node count);

  /** The element of each {@code I64} rank, and the next or else the same. */
  Neighbours ranked(Node values, Node ranks);

  /** As {@link #end}, among the elements that are {@code valid}, or among all. */
  default Node endAmong(Node values, @Nullable Node valid, boolean last, Node fallback) {
    Node positions = Views.flatPositions(values);
    Operator operator = last ? Operator.MAX : Operator.MIN;
    Node none = Aggregates.identity(operator, positions.type());
    Node found = fold(operator, only(valid, positions, none));
    return select(
        Nodes.apply(Operator.EQ, found, none), fallback, lookUp(Views.flatten(values), found));
  }

  static Node only(@Nullable Node valid, Node values, Node otherwise) {
    return valid == null ? values : select(valid, values, otherwise);
  }

  /** The values less a centre, and zero where they are not {@code valid}. */
  static Node deviation(Node values, @Nullable Node valid, Node centre) {
    return only(valid, sub(values, centre), number(values.type(), 0));
  }
}
