package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.add;
import static dev.tvec.frontend.derive.Algebra.and;
import static dev.tvec.frontend.derive.Algebra.apply;
import static dev.tvec.frontend.derive.Algebra.isShaped;
import static dev.tvec.frontend.derive.Algebra.lookUp;
import static dev.tvec.frontend.derive.Algebra.mul;
import static dev.tvec.frontend.derive.Algebra.number;
import static dev.tvec.frontend.derive.Algebra.select;
import static dev.tvec.frontend.derive.Algebra.sub;
import static dev.tvec.mm.ElementType.F64;
import static dev.tvec.mm.ElementType.I64;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Question;
import dev.tvec.ir.Operator;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Each element of a flat vector with those just before it in its segment. A narrow window is
 * written out as shifts. For a wider one the vector is cut into pieces at each multiple of the
 * width and at each segment's start, as van Herk, and Gil and Werman, do. A window is then the
 * start of one piece and perhaps the end of another, so two scans give all of them, and none reads
 * an element outside itself.
 */
final class MovingWindows implements Cover {
  private static final int WIDEST_WRITTEN_OUT = 8;

  private final SegmentLevel segments;
  private final long width;

  /** For each element: its position, and where its window starts. */
  private final Node at;

  private final Node start;

  MovingWindows(Node values, SegmentLevel segments, long width) {
    this.segments = segments;
    this.width =
        Math.min(
            width, isShaped(values) ? Math.max(1, values.dims().length()) : Dims.MAXIMUM_LENGTH);
    this.at = Views.flatPositions(values);
    Node earliest =
        segments.node().dims().length() == 2
            ? number(at.type(), 0)
            : segments.spread(Nodes.convert(segments.node(), at.type()));
    this.start = Nodes.apply(Operator.MAX, apply(Operator.SUB, at, this.width - 1), earliest);
  }

  @Override
  public Node lengths(Node values) {
    return Nodes.convert(apply(Operator.ADD, sub(at, start), 1), I64);
  }

  @Override
  public Node end(Node values, boolean last, Node fallback) {
    return last ? values : lookUp(values, start);
  }

  @Override
  public Node fold(Operator operator, Node values) {
    if (width <= WIDEST_WRITTEN_OUT) {
      return writtenOut(operator, back -> before(values, back));
    }
    Pieces pieces = new Pieces();
    return Nodes.apply(
        operator,
        pieces.earlier(operator, Slices.reverse(values, 0)),
        pieces.later(operator, values));
  }

  private static Node before(Node values, int back) {
    return Slices.shift(values, Operation.Edge.CLAMP, -back);
  }

  private Node writtenOut(Operator operator, IntFunction<Node> term) {
    Node total = term.apply(0);
    for (int back = 1; back < width; back++) {
      total =
          Nodes.apply(
              operator,
              total,
              select(
                  apply(Operator.GE, sub(at, start), back),
                  term.apply(back),
                  Aggregates.identity(operator, total.type())));
    }
    return total;
  }

  /**
   * Each centre is an element of the window, which bounds the cancellation. Doubles absorb what is
   * left.
   */
  @Override
  public Deviations deviations(Node narrow, @Nullable Node valid, Node count) {
    Node values = Nodes.convert(narrow, F64);
    if (width <= WIDEST_WRITTEN_OUT) {
      Node centre =
          valid == null
              ? values
              : fold(Operator.MAX, select(valid, values, Aggregates.identity(Operator.MAX, F64)));
      IntFunction<Node> term =
          back ->
              Cover.deviation(
                  before(values, back), valid == null ? null : before(valid, back), centre);
      return new Deviations(
          writtenOut(Operator.ADD, term),
          writtenOut(Operator.ADD, back -> mul(term.apply(back), term.apply(back))));
    }
    Pieces pieces = new Pieces();
    Parts each = new Parts.Groups(pieces.forwards);
    Node zero = number(F64, 0);
    // Without gaps, the first element of the later piece serves both.
    Node laterCentre =
        pieces.forwards.spread(
            valid == null
                ? lookUp(values, pieces.forwards.groups())
                : each.endAmong(values, valid, false, zero));
    Node earlierCentre =
        pieces.backwards.spread(
            Slices.reverse(
                valid == null
                    ? lookUp(values, pieces.forwards.ends())
                    : each.endAmong(values, valid, true, zero),
                0));
    Node validBackwards = valid == null ? null : Slices.reverse(valid, 0);
    Node ahead = Cover.deviation(values, valid, laterCentre);
    Node behind = Cover.deviation(Slices.reverse(values, 0), validBackwards, earlierCentre);
    Node sum = pieces.earlier(Operator.ADD, behind);
    Node squares = pieces.earlier(Operator.ADD, mul(behind, behind));
    if (validBackwards != null) {
      Node earlierCount = pieces.earlier(Operator.ADD, Nodes.convert(validBackwards, F64));
      Node both =
          and(
              apply(Operator.GT, earlierCount, 0),
              Nodes.apply(Operator.LT, earlierCount, Nodes.convert(count, F64)));
      Node gap = select(both, sub(lookUp(earlierCentre, pieces.startBackwards), laterCentre), zero);
      Node moved = add(sum, mul(earlierCount, gap));
      squares = add(squares, mul(gap, add(sum, moved)));
      sum = moved;
    }
    return new Deviations(
        add(sum, pieces.later(Operator.ADD, ahead)),
        add(squares, pieces.later(Operator.ADD, mul(ahead, ahead))));
  }

  @Override
  public Neighbours ranked(Node values, Node ranks) {
    Node pairs =
        Orders.ask(
            Question.RANKED_IN_WINDOW, width, values, segments.node(), ranks, segments.node());
    return new Neighbours(
        lookUp(values, Views.flatten(Slices.slice(pairs, 0, 0, 1, 1))),
        lookUp(values, Views.flatten(Slices.slice(pairs, 0, 1, 2, 1))),
        fold(Operator.MAX, values));
  }

  private final class Pieces {
    final SegmentLevel forwards;
    final SegmentLevel backwards;

    /** Where each window starts in the reversed vector. */
    final Node startBackwards;

    Pieces() {
      long step = width;
      Node multiples =
          Algebra.later(
              "rolling",
              I64,
              Dims.of(Dims.UNKNOWN),
              in -> Orders.evenOffsets(Math.max(0, in.getFirst().dims().length() - 1) / step, step),
              at);
      Node offsets = Sorting.along(Slices.concat(0, multiples, segments.ends()), 0, false);
      Node length = Views.size(at, 0);
      this.forwards = SegmentLevel.fitting(offsets, at);
      this.backwards = SegmentLevel.fitting(sub(length, Slices.reverse(offsets, 0)), at);
      this.startBackwards = sub(Nodes.convert(apply(Operator.SUB, length, 1), at.type()), start);
    }

    /** The part of each window in its element's own piece. */
    Node later(Operator operator, Node values) {
      return Aggregates.scan(operator, values, forwards.over(), false);
    }

    /** The rest of it, from the values in reverse. */
    Node earlier(Operator operator, Node reversed) {
      Node reaches =
          Nodes.apply(
              Operator.LT, start, forwards.spread(Nodes.convert(forwards.node(), at.type())));
      return select(
          reaches,
          lookUp(Aggregates.scan(operator, reversed, backwards.over(), false), startBackwards),
          Aggregates.identity(operator, reversed.type()));
    }
  }
}
