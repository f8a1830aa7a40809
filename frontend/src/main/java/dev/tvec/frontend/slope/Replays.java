package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operator;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Goes backward through a counted loop whose state changes its lengths, and so fits no table. It
 * computes the start of each of about √n stretches from the initial state, and each state from the
 * start of its stretch.
 */
final class Replays {
  private final Iteration loop;
  private final Rewind rewind;

  Replays(Iteration loop, List<Node> operands, BitSet active) {
    this.loop = loop;
    this.rewind = new Rewind(loop, operands, active);
  }

  /** The operands' weights. */
  List<@Nullable Node> backward(List<@Nullable Node> weights) {
    Node count = Graphs.number(loop.times());
    List<Node> carried = rewind.start(weights, advance(rewind.initial(), Graphs.number(0), count));
    return rewind.finish(
        unwind(
            rewind.initial(),
            Graphs.number(0),
            count,
            Math.max(1, (long) Math.sqrt((double) loop.times())),
            carried));
  }

  private List<Node> advance(List<Node> state, Node first, Node count) {
    return loop.repeat(
        Long.MAX_VALUE,
        state,
        (counter, now) -> rewind.next(Algebra.add(first, counter), now),
        (counter, _) -> Nodes.apply(Operator.LT, counter, count));
  }

  private List<Node> unwind(
      List<Node> start, Node first, Node count, long stretch, List<Node> carried) {
    Node stretches =
        Algebra.apply(Operator.DIV, Algebra.apply(Operator.ADD, count, stretch - 1), stretch);
    return loop.repeat(
        Long.MAX_VALUE,
        carried,
        (counter, later) -> {
          Node skipped =
              Algebra.apply(
                  Operator.MUL,
                  Algebra.sub(Algebra.apply(Operator.SUB, stretches, 1), counter),
                  stretch);
          List<Node> state = advance(start, first, skipped);
          Node number = Algebra.add(first, skipped);
          return stretch == 1
              ? rewind.back(number, state, later)
              : unwind(
                  state,
                  number,
                  Algebra.apply(Operator.MIN, Algebra.sub(count, skipped), stretch),
                  1,
                  later);
        },
        (counter, _) -> Nodes.apply(Operator.LT, counter, stretches));
  }
}
