package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.and;
import static dev.tvec.frontend.derive.Algebra.apply;
import static dev.tvec.frontend.derive.Algebra.lookUp;
import static dev.tvec.frontend.derive.Algebra.number;
import static dev.tvec.frontend.derive.Algebra.or;
import static dev.tvec.frontend.derive.Algebra.select;
import static dev.tvec.mm.ElementType.I64;

import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.ir.CombinerCode;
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
 * The position of the first minimum or maximum, in one pass: a reduction of (key, position) pairs
 * in which the lower position wins a tie. A real's key is its {@link Operator#RANK}, so NaN wins,
 * and of the two zeros the one that {@link Math#min} or {@link Math#max} would give.
 */
public final class Extremes {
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
    Node positions = Algebra.index(countingType(dims.length()), dims.length());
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

  /** It leaves room above the positions for the one that means none. */
  private static ElementType countingType(long length) {
    return length == Dims.UNKNOWN ? I64 : Algebra.positionType(length + 1);
  }

  private static Node along(Operator operator, Node values, int axis, Over over) {
    ElementType type = countingType(values.dims().get(axis));
    return first(operator, values, Views.coordinates(type, values, axis), over);
  }

  private static Node first(Operator operator, Node values, Node positions, Over over) {
    ElementType type = positions.type();
    Node keys = values;
    Operator preferred = operator;
    if (values.type().isReal()) {
      keys =
          Nodes.apply(
              Operator.RANK, operator == Operator.MIN ? values : Nodes.apply(Operator.NEG, values));
      preferred = Operator.MIN;
    }
    long length = over.scope() instanceof Scope.Axis along ? values.dims().get(along.axis()) : 0;
    boolean inOrder = length > 0 && length < Scope.Axis.SHORTEST_SPLIT;
    // In order, the identity stands before position 0, and wins only where that ties with it.
    Node none = inOrder ? number(type, 0) : Aggregates.identity(Operator.MIN, type);
    Node worst = Aggregates.identity(preferred, keys.type());
    CombinerCode duel = duel(operator, preferred, keys.type(), type, inOrder);
    Operation.Reduce reduce = new Operation.Reduce(duel, over.scope());
    Node winner = over.collect(reduce, List.of(keys, positions, worst, none)).get(1);
    return Nodes.convert(
        inOrder ? winner : select(Nodes.apply(Operator.EQ, winner, none), number(type, -1), winner),
        I64);
  }

  private static CombinerCode duel(
      Operator operator,
      Operator preferred,
      ElementType key,
      ElementType position,
      boolean inOrder) {
    Trace trace = new Trace(operator.label() + "Index");
    Operation parameter = new Operation.Parameter(trace, Dims.SCALAR);
    Node a = Node.of(parameter, key);
    Node i = Node.of(parameter, position);
    Node b = Node.of(parameter, key);
    Node j = Node.of(parameter, position);
    Node loses = Nodes.apply(preferred == Operator.MIN ? Operator.GT : Operator.LT, a, b);
    if (!inOrder) {
      loses = or(loses, and(Nodes.apply(Operator.EQ, a, b), Nodes.apply(Operator.GT, i, j)));
    }
    List<Node> results = List.of(select(loses, b, a), select(loses, j, i));
    return CombinerCode.traced(trace, List.of(a, i), List.of(b, j), results, !inOrder).combiner();
  }
}
