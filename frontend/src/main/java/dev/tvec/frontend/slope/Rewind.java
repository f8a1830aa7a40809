package dev.tvec.frontend.slope;

import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.Node;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A round of a loop, backward. What it carries from round to round is the weights of the active
 * operands: those of the state, and the sums so far for the captures.
 *
 * @param operands the initial state, and then the captures
 */
record Rewind(Iteration loop, List<Node> operands, BitSet active) {
  List<Node> initial() {
    return operands.subList(0, loop.width());
  }

  private List<Node> withCaptures(List<Node> state) {
    return Graphs.join(state, Lists.from(operands, loop.width()));
  }

  List<Node> next(Node counter, List<Node> state) {
    return loop.step(counter).apply(withCaptures(state));
  }

  /** What is carried into the last round, which leaves {@code end}. */
  List<Node> start(List<@Nullable Node> weights, List<Node> end) {
    return Lists.picked(
        Lists.filled(
            Lists.joined(weights, Lists.nulls(operands.size() - loop.width())), withCaptures(end)),
        active);
  }

  /** What is carried out of a round that began with {@code state}. */
  List<Node> back(Node counter, List<Node> state, List<Node> carried) {
    List<@Nullable Node> all = finish(carried);
    List<Node> at = withCaptures(state);
    List<@Nullable Node> starts =
        Lists.joined(Lists.nulls(loop.width()), Lists.tail(all, loop.width()));
    return Lists.picked(
        Lists.filled(
            Sweep.over(loop.step(counter), at, active, sweep -> Backward.pull(sweep, all, starts)),
            at),
        active);
  }

  /** A weight for each operand. */
  List<@Nullable Node> finish(List<Node> carried) {
    return Lists.placed(carried, active, operands.size());
  }
}
