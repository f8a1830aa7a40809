package dev.tvec.engine.derive;

import static dev.tvec.engine.derive.Algebra.and;
import static dev.tvec.engine.derive.Algebra.apply;
import static dev.tvec.engine.derive.Algebra.lookUp;
import static dev.tvec.engine.derive.Algebra.number;
import static dev.tvec.engine.derive.Algebra.or;
import static dev.tvec.engine.derive.Algebra.select;
import static dev.tvec.mm.ElementType.I32;
import static dev.tvec.mm.ElementType.I64;

import dev.tvec.engine.derive.Reductions.Over;
import dev.tvec.ir.Combiner;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Trace;
import dev.tvec.mm.ElementType;
import java.util.List;

/**
 * The position of the first minimum or maximum, in one pass: a reduction of (value, ticket) pairs
 * in which the lower ticket wins a tie. A ticket is the position, under two high bits that settle
 * what comparing reals cannot: NaN ties with an infinity and wins, and of the two zeros the one
 * wins that {@link Math#min} or {@link Math#max} would give.
 */
public final class Extremes {
  private static final int NARROW_BITS = 29;
  private static final int WIDE_BITS = 61;

  private Extremes() {}

  /** Over all of a dense vector or along an axis; {@code operator} is MIN or MAX. */
  public static Node dense(Operator operator, Node values, Over over) {
    Dims dims = values.dims();
    if (over.scope() instanceof Scope.Axis axis) {
      return along(operator, values, axis.axis(), over);
    }
    if (dims.rank() == 1) {
      // This needs no length, so a stream can have it too.
      return along(operator, values, 0, over);
    } else if (!dims.isKnown()) {
      return Algebra.later(
          operator.label() + "Index",
          I64,
          Dims.SCALAR,
          in -> dense(operator, in.get(0), over),
          values);
    }
    Node positions = Algebra.index(ticketType(dims.length()), dims.length());
    return first(operator, values, Views.reshaped(positions, dims), over);
  }

  /** Within each group. */
  public static Node grouped(Operator operator, Node values, Level level) {
    Node found = along(operator, values, 0, level.over());
    Node within =
        switch (level) {
          case SegmentLevel segments -> Algebra.sub(found, segments.groups());
          case KeyLevel keys -> lookUp(keys.positions(), found);
        };
    return select(apply(Operator.LT, found, 0), found, within);
  }

  private static ElementType ticketType(long length) {
    return length != Dims.UNKNOWN && length < 1 << NARROW_BITS ? I32 : I64;
  }

  private static Node along(Operator operator, Node values, int axis, Over over) {
    ElementType type = ticketType(values.dims().get(axis));
    return first(operator, values, Views.coordinates(type, values, axis), over);
  }

  private static Node first(Operator operator, Node values, Node positions, Over over) {
    ElementType type = positions.type();
    long step = 1L << (type == I32 ? NARROW_BITS : WIDE_BITS);
    Node tickets = positions;
    Node ranked = values;
    if (values.type().isReal()) {
      boolean least = operator == Operator.MIN;
      Node isNaN = Nodes.apply(Operator.IS_NAN, values);
      // Equal values have equal signs unless they are zeros, so only zeros are told apart by this.
      Node reciprocal = Nodes.apply(Operator.DIV, number(values.type(), 1), values);
      Node yields = apply(least ? Operator.GT : Operator.LT, reciprocal, 0);
      Node rank = select(yields, number(type, 2 * step), number(type, step));
      tickets = select(isNaN, tickets, or(tickets, rank));
      Node best = Reductions.identity(least ? Operator.MAX : Operator.MIN, values.type());
      ranked = select(isNaN, best, values);
    }
    Node none = Reductions.identity(Operator.MIN, type);
    Node worst = Reductions.identity(operator, values.type());
    Operation.Reduce reduce =
        new Operation.Reduce(duel(operator, values.type(), type), over.scope());
    Node winner = over.collect(reduce, List.of(ranked, tickets, worst, none)).get(1);
    Node position = apply(Operator.AND, winner, step - 1);
    return Nodes.convert(
        select(Nodes.apply(Operator.EQ, winner, none), number(type, -1), position), I64);
  }

  private static Combiner duel(Operator operator, ElementType value, ElementType ticket) {
    Trace trace = new Trace(operator.label() + "Index");
    Operation parameter = new Operation.Parameter(trace, Dims.SCALAR);
    Node a = Node.of(parameter, value);
    Node i = Node.of(parameter, ticket);
    Node b = Node.of(parameter, value);
    Node j = Node.of(parameter, ticket);
    Node beats = Nodes.apply(operator == Operator.MIN ? Operator.LT : Operator.GT, a, b);
    Node wins = or(beats, and(Nodes.apply(Operator.EQ, a, b), Nodes.apply(Operator.LT, i, j)));
    List<Node> results = List.of(select(wins, a, b), select(wins, i, j));
    return Combiner.traced(trace, List.of(a, i), List.of(b, j), results, true).combiner();
  }
}
