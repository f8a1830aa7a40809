package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.apply;
import static dev.tvec.frontend.derive.Algebra.index;
import static dev.tvec.frontend.derive.Algebra.matching;
import static dev.tvec.mm.ElementType.I64;

import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Question;
import dev.tvec.ir.Operator;

/** Searches of sorted vectors, and what the other questions of order share. */
public final class Orders {
  private Orders() {}

  static Node ask(
      Question question,
      long width,
      Node values,
      Node offsets,
      Node arguments,
      Node argumentOffsets) {
    return Node.of(
        new Operation.Order(question, width),
        question == Question.RANKED ? values.type() : I64,
        values,
        offsets,
        arguments,
        argumentOffsets);
  }

  /** The offsets of {@code count} segments of one length. */
  static Node evenOffsets(long count, long length) {
    return apply(Operator.MUL, index(I64, count + 1), length);
  }

  /** For each of the values, of any shape, its place in a flat vector. */
  public static Node search(boolean upper, Node sorted, Node values) {
    Node flat = Views.flatten(values);
    return Views.reshapedLike(
        ask(
            bound(upper),
            0,
            sorted,
            SegmentOffsets.whole(sorted),
            flat,
            SegmentOffsets.whole(flat)),
        values);
  }

  /** The same within each segment. */
  public static Node search(
      String operator,
      boolean upper,
      Node sorted,
      SegmentLevel segments,
      Node values,
      SegmentLevel asked) {
    return ask(
        bound(upper),
        0,
        sorted,
        segments.node(),
        values,
        matching(operator, asked.node(), segments.node()));
  }

  private static Question bound(boolean upper) {
    return upper ? Question.UPPER_BOUND : Question.LOWER_BOUND;
  }
}
