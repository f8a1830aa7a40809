package dev.tvec;

import dev.tvec.ir.Operation.Edge;

/** What {@link TVec#shiftPermute(Border, long...)} finds beyond the ends of {@code a b c}. */
public enum Border {
  /** {@code 0 0 | a b c | 0 0}; false for booleans. */
  ZERO(Edge.ZERO),
  /** {@code a a | a b c | c c}. */
  CLAMP(Edge.CLAMP),
  /** {@code b c | a b c | a b}. */
  WRAP(Edge.WRAP),
  /** {@code c b | a b c | b a}. */
  MIRROR(Edge.MIRROR);

  final Edge edge;

  Border(Edge edge) {
    this.edge = edge;
  }
}
