package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.add;
import static dev.tvec.frontend.derive.Algebra.and;
import static dev.tvec.frontend.derive.Algebra.apply;
import static dev.tvec.frontend.derive.Algebra.lookUp;
import static dev.tvec.frontend.derive.Algebra.number;
import static dev.tvec.frontend.derive.Algebra.select;
import static dev.tvec.frontend.derive.Algebra.sub;
import static dev.tvec.mm.ElementType.I64;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation.Edge;
import dev.tvec.ir.Operation.SegmentShift;
import dev.tvec.ir.Operator;

/** Permutations that keep each element in its segment. */
public final class WithinSegments {
  private final Node values;
  private final SegmentLevel level;

  /** For each element: its position in the flat vector, and where its segment starts and ends. */
  private final Node at;

  private final Node start;
  private final Node end;

  public WithinSegments(Node values, SegmentLevel level) {
    this.values = values;
    this.level = level;

    this.at = level.extent();
    this.start = level.spread(level.node());
    this.end = level.spread(level.ends());
  }

  public Node reverse() {
    return from(sub(add(start, last()), at));
  }

  public Node shift(Edge edge, long offset) {
    if (offset == 0) {
      return values;
    } else if ((edge == Edge.ZERO || edge == Edge.CLAMP)
        && offset >= -SegmentShift.FARTHEST
        && offset <= SegmentShift.FARTHEST) {
      return Node.of(
          new SegmentShift((int) offset, edge == Edge.CLAMP), values.type(), values, level.node());
    }
    Node target =
        apply(Operator.ADD, at, Math.clamp(offset, -Dims.MAXIMUM_LENGTH, Dims.MAXIMUM_LENGTH));
    return switch (edge) {
      case ZERO -> {
        Node inside =
            and(Nodes.apply(Operator.GE, target, start), Nodes.apply(Operator.LT, target, end));
        yield select(inside, from(target), number(values.type(), 0));
      }
      case CLAMP ->
          from(Nodes.apply(Operator.MIN, Nodes.apply(Operator.MAX, target, start), last()));
      case WRAP -> from(add(start, phase(offset, level.lengths(), sub(end, start))));
      case MIRROR -> {
        Node period = thereAndBack(sub(end, start));
        Node phase = phase(offset, thereAndBack(level.lengths()), period);
        yield from(add(start, Nodes.apply(Operator.MIN, phase, sub(period, phase))));
      }
    };
  }

  /** The period of a mirrored segment. */
  private static Node thereAndBack(Node length) {
    return apply(Operator.MAX, apply(Operator.SUB, add(length, length), 2), 1);
  }

  /** {@code floorMod(position + offset, period)}, with one division for each segment. */
  private Node phase(long offset, Node periods, Node period) {
    Node divisors = apply(Operator.MAX, periods, 1);
    Node rest = Nodes.apply(Operator.REM, number(I64, offset), divisors);
    Node forward = select(apply(Operator.LT, rest, 0), add(rest, divisors), rest);
    Node moved = add(sub(at, start), level.spread(forward));
    return select(Nodes.apply(Operator.GE, moved, period), sub(moved, period), moved);
  }

  /** The elements of a split, and its segments. */
  public record Halves(Node values, SegmentLevel level) {}

  /** Each segment becomes two: the elements for which {@code first} is true, then the others. */
  public Halves split(Node first) {
    Node counts = Aggregates.tally(first, level.over());
    Node ones = Aggregates.ones(first);
    Node before = Nodes.convert(Aggregates.scan(Operator.ADD, ones, level.over(), true), I64);
    Node destinations =
        select(
            first,
            add(start, before),
            sub(add(at, Nodes.convert(level.spread(counts), I64)), before));
    Node moved = Algebra.permuted(values, Gathers.narrowed(destinations, values));

    Node entries = Views.coordinates(I64, Slices.concat(0, level.node(), level.groups()), 0);
    Node segment = apply(Operator.SHR, entries, 1);
    Node middle =
        Nodes.apply(
            Operator.MUL,
            apply(Operator.AND, entries, 1),
            Nodes.convert(lookUp(counts, segment), I64));
    Node offsets = add(lookUp(level.node(), segment), middle);
    return new Halves(moved, SegmentLevel.fitting(offsets, values));
  }

  private Node last() {
    return apply(Operator.SUB, end, 1);
  }

  private Node from(Node positions) {
    return level.lookUpNearby(values, positions);
  }
}
