package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.apply;
import static dev.tvec.frontend.derive.Algebra.div;
import static dev.tvec.frontend.derive.Algebra.isShaped;
import static dev.tvec.frontend.derive.Algebra.later;
import static dev.tvec.frontend.derive.Algebra.lookUp;
import static dev.tvec.frontend.derive.Algebra.mul;
import static dev.tvec.frontend.derive.Algebra.select;
import static dev.tvec.mm.ElementType.I64;

import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation.Question;
import dev.tvec.ir.Operator;
import dev.tvec.mm.ElementType;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a vector that a reduction has one result for: all of it, its rows along an axis, its
 * segments or its keys.
 */
public sealed interface Parts extends Cover {
  Over over();

  /** From a value for each part, to something that broadcasts to the elements. */
  Node spread(Node perPart);

  /** The elements as a flat vector in which each part stands together. */
  Node lined(Node values);

  /** The parts of {@link #lined}. */
  SegmentLevel segments(Node values);

  /**
   * What {@code work} makes of the lined elements, back in their places. It may not see the empty
   * parts.
   */
  Node within(
      String operator, Node values, ElementType type, BiFunction<Node, SegmentLevel, Node> work);

  @Override
  Node end(Node values, boolean last, Node fallback);

  @Override
  default Node fold(Operator operator, Node values) {
    return Aggregates.reduce(operator, values, over());
  }

  /**
   * Enough of each part that its mean is within four deviations of the whole one's, as a sixteenth
   * is.
   */
  default Node sample(Node values) {
    return values;
  }

  private static Node prefix(Node values, int axis) {
    long length = values.dims().get(axis);
    if (!isShaped(values)) {
      return later(
          "variance",
          values.type(),
          values.dims().with(axis, Dims.UNKNOWN),
          in -> prefix(in.getFirst(), axis),
          values);
    }
    return length < 1024 ? values : Slices.slice(values, axis, 0, length / 16, 1);
  }

  /**
   * The centre is a sample's mean, kept between its extremes: for equal values it is then exactly
   * theirs.
   */
  @Override
  default Deviations deviations(Node values, @Nullable Node valid, Node count) {
    Node sample = valid == null ? sample(values) : values;
    Function<Operator, Node> total =
        operator ->
            fold(operator, Cover.only(valid, sample, Aggregates.identity(operator, values.type())));
    Node mean =
        div(
            total.apply(Operator.ADD),
            valid == null ? Nodes.convert(lengths(sample), values.type()) : count);
    Node centre =
        Nodes.apply(
            Operator.MIN,
            Nodes.apply(Operator.MAX, mean, total.apply(Operator.MIN)),
            total.apply(Operator.MAX));
    Node deviation = Cover.deviation(values, valid, spread(centre));
    return new Deviations(
        fold(Operator.ADD, deviation), fold(Operator.ADD, mul(deviation, deviation)));
  }

  @Override
  default Neighbours ranked(Node values, Node ranks) {
    Node offsets = segments(values).node();
    Node answers =
        Orders.ask(
            Question.RANKED,
            0,
            lined(values),
            offsets,
            Views.flatten(ranks),
            Views.coordinates(I64, offsets, 0));
    IntFunction<Node> answer =
        row -> Views.reshapedLike(Slices.slice(answers, 0, row, row + 1, 1), ranks);
    return new Neighbours(answer.apply(0), answer.apply(1), answer.apply(2));
  }

  /** All the elements of a dense vector. */
  record Whole() implements Parts {
    private static final Parts FLAT = new Rows(0);

    @Override
    public Over over() {
      return Over.ALL;
    }

    @Override
    public Node sample(Node values) {
      return values.dims().rank() == 0 ? values : prefix(values, 0);
    }

    @Override
    public Node spread(Node perPart) {
      return perPart;
    }

    @Override
    public Node lined(Node values) {
      return Views.flatten(values);
    }

    @Override
    public SegmentLevel segments(Node values) {
      return FLAT.segments(lined(values));
    }

    @Override
    public Node within(
        String operator, Node values, ElementType type, BiFunction<Node, SegmentLevel, Node> work) {
      return Views.reshapedLike(FLAT.within(operator, lined(values), type, work), values);
    }

    @Override
    public Node lengths(Node values) {
      return Views.size(lined(values), 0);
    }

    @Override
    public Node end(Node values, boolean last, Node fallback) {
      return FLAT.end(lined(values), last, fallback);
    }
  }

  record Rows(int axis) implements Parts {
    @Override
    public Over over() {
      return Over.axis(axis);
    }

    @Override
    public Node sample(Node values) {
      return prefix(values, axis);
    }

    @Override
    public Node spread(Node perPart) {
      return Views.expand(perPart, axis);
    }

    @Override
    public Node lined(Node values) {
      return Views.flatten(Views.moved(values, axis, values.dims().rank() - 1));
    }

    @Override
    public SegmentLevel segments(Node values) {
      Node offsets =
          later(
              "size",
              I64,
              Dims.of(Dims.UNKNOWN),
              in ->
                  Orders.evenOffsets(
                      in.getFirst().dims().without(axis).length(), in.getFirst().dims().get(axis)),
              values);
      return SegmentLevel.fitting(offsets, lined(values));
    }

    @Override
    public Node within(
        String operator, Node values, ElementType type, BiFunction<Node, SegmentLevel, Node> work) {
      int last = values.dims().rank() - 1;
      return later(
          operator,
          type,
          values.dims(),
          in -> {
            Node shaped = in.getFirst();
            return Views.moved(
                Views.reshapedLike(
                    work.apply(lined(shaped), segments(shaped)), Views.moved(shaped, axis, last)),
                last,
                axis);
          },
          values);
    }

    @Override
    public Node lengths(Node values) {
      Dims dims = values.dims().without(axis);
      return dims.isKnown()
          ? Views.spread("count", Views.size(values, axis), dims)
          : later("count", I64, dims, in -> lengths(in.getFirst()), values);
    }

    @Override
    public Node end(Node values, boolean last, Node fallback) {
      Dims dims = values.dims().without(axis);
      long length = values.dims().get(axis);
      if (!isShaped(values)) {
        return later(
            "first", values.type(), dims, in -> end(in.get(0), last, in.get(1)), values, fallback);
      }
      long at = last ? length - 1 : 0;
      return length == 0
          ? Views.spread("first", fallback, dims)
          : Views.reshaped(Slices.slice(values, axis, at, at + 1, 1), dims);
    }
  }

  /** The innermost segments, or the keys. */
  record Groups(Level level) implements Parts {
    @Override
    public Over over() {
      return level.over();
    }

    @Override
    public Node spread(Node perPart) {
      return level.spread(perPart);
    }

    @Override
    public Node lined(Node values) {
      return level.grouped(values);
    }

    @Override
    public SegmentLevel segments(Node values) {
      return level.segments();
    }

    @Override
    public Node within(
        String operator, Node values, ElementType type, BiFunction<Node, SegmentLevel, Node> work) {
      return level.groupwise(operator, values, type, work);
    }

    @Override
    public Node lengths(Node values) {
      return level.lengths();
    }

    @Override
    public Node end(Node values, boolean last, Node fallback) {
      return switch (level) {
        case KeyLevel _ -> endAmong(values, null, last, fallback);
        case SegmentLevel segments ->
            select(
                apply(Operator.EQ, segments.lengths(), 0),
                fallback,
                lookUp(values, last ? apply(Operator.SUB, segments.ends(), 1) : segments.groups()));
      };
    }
  }
}
