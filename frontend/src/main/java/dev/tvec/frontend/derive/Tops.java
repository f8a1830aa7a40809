package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.add;
import static dev.tvec.frontend.derive.Algebra.apply;
import static dev.tvec.frontend.derive.Algebra.index;
import static dev.tvec.frontend.derive.Algebra.later;
import static dev.tvec.frontend.derive.Algebra.lookUp;
import static dev.tvec.frontend.derive.Algebra.neg;
import static dev.tvec.frontend.derive.Algebra.number;
import static dev.tvec.mm.ElementType.I64;

import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation.Question;
import dev.tvec.ir.Operator;
import dev.tvec.mm.ElementType;

/**
 * The k greatest or least elements, best first. A long row is first reduced to the best of each
 * block, in one vector pass with its producer. Only the k best blocks can hold a winner, and only
 * their elements are computed again.
 */
public final class Tops {
  /** With fewer elements for each winner, blocks would set aside too little. */
  private static final int FEWEST_FOR_BLOCKS = 512;

  private static final int SHORTEST_BLOCK = 32;
  private static final int LONGEST_BLOCK = 1024;

  /** With fewer, a sort is faster than a heap. */
  private static final int FEWEST_FOR_HEAP = 4;

  /** The winners of each group, and the segments that they are. */
  public record Winners(Node node, SegmentLevel level) {}

  private final long count;
  private final boolean greatest;
  private final boolean givesPositions;

  public Tops(String operator, long count, boolean greatest, boolean givesPositions) {
    if (count < 0) {
      throw new IllegalArgumentException(
          operator + ": k is " + count + ", but must not be negative");
    }
    this.count = count;
    this.greatest = greatest;
    this.givesPositions = givesPositions;
  }

  /** Integers that are the lower, the better the element is. */
  private Node keysOf(Node values) {
    Node falling =
        values.type().isReal()
            ? Nodes.apply(Operator.RANK, neg(values))
            : Nodes.apply(Operator.NOT, Algebra.widened(values));
    return greatest ? falling : Nodes.apply(Operator.NOT, falling);
  }

  public Node along(Node values, int axis) {
    Dims dims = values.dims();
    ElementType type = givesPositions ? I64 : values.type();
    if (!dims.isKnown()) {
      return later(
          "top",
          type,
          dims.with(
              axis,
              dims.get(axis) == Dims.UNKNOWN ? Dims.UNKNOWN : Math.min(count, dims.get(axis))),
          in -> along(in.getFirst(), axis),
          values);
    }
    int last = dims.rank() - 1;
    long length = dims.get(axis);
    int k = Math.toIntExact(Math.min(count, length));
    Node moved = Views.moved(values, axis, last);
    Dims result = moved.dims().with(last, k);
    if (result.length() == 0) {
      return Views.spread("top", number(type, 0), dims.with(axis, k));
    }
    Node rows = Views.reshaped(moved, Dims.of(dims.length() / length, length));
    Node positions = length / k >= FEWEST_FOR_BLOCKS ? byBlocks(rows, k) : least(keysOf(rows), k);
    return Views.moved(
        Views.reshaped(givesPositions ? positions : at(rows, positions), result), last, axis);
  }

  private Node byBlocks(Node rows, int k) {
    long length = rows.dims().get(1);
    long block =
        Math.clamp(
            Long.highestOneBit(2 * (long) Math.sqrt((double) length / k)),
            SHORTEST_BLOCK,
            LONGEST_BLOCK);
    Node bests =
        Aggregates.reduce(
            Operator.MIN, Slices.windows(keysOf(rows), 1, block, block), Over.axis(2));
    // In ascending order, so that ties still go to the lower position.
    Node chosen = Sorting.along(least(bests, k), 1, false);
    Node candidates =
        Views.reshaped(
            add(Views.expand(apply(Operator.MUL, chosen, block), 2), index(I64, block)),
            chosen.dims().with(1, k * block));
    long rest = length % block;
    if (rest > 0) {
      candidates =
          Slices.concat(
              1,
              candidates,
              Views.spread(
                  "top",
                  apply(Operator.ADD, index(I64, rest), length - rest),
                  rows.dims().with(1, rest)));
    }
    return at(candidates, least(keysOf(at(rows, candidates)), k));
  }

  /** The positions of the k least keys in each row. */
  private static Node least(Node keys, int k) {
    long rows = keys.dims().get(0);
    long length = keys.dims().get(1);
    if (length / k < FEWEST_FOR_HEAP) {
      return Slices.slice(Sorting.along(keys, 1, true), 1, 0, k, 1);
    }
    return Views.reshaped(
        Orders.ask(
            Question.LEAST,
            0,
            Views.flatten(keys),
            Orders.evenOffsets(rows, length),
            index(I64, rows * k),
            Orders.evenOffsets(rows, k)),
        Dims.of(rows, k));
  }

  private static Node at(Node rows, Node positions) {
    Node starts = apply(Operator.MUL, Views.coordinates(I64, positions, 0), rows.dims().get(1));
    return Gathers.recomputed(rows, Gathers.narrowed(add(starts, positions), rows));
  }

  public Winners within(Node values, Level level) {
    Node lined = level.grouped(values);
    SegmentLevel all = level.segments();
    SegmentLevel few =
        SegmentLevel.of(SegmentOffsets.summing(apply(Operator.MIN, level.lengths(), count)));
    Node positions =
        Orders.ask(Question.LEAST, 0, keysOf(lined), all.node(), few.extent(), few.node());
    return new Winners(
        givesPositions ? positions : lookUp(lined, add(few.spread(all.node()), positions)),
        SegmentLevel.fitting(few.node(), positions));
  }
}
