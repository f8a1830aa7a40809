package dev.tvec.frontend.slope;

import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reverse mode: from the last active node to the first, each passes its weight on to its operands.
 */
final class Backward {
  private Backward() {}

  /** The weight of each argument that varies, from that of each result. */
  static List<@Nullable Node> of(
      UnaryOperator<List<Node>> function,
      List<Node> at,
      BitSet varying,
      List<@Nullable Node> weights) {
    return Sweep.over(function, at, varying, sweep -> pull(sweep, weights, Lists.nulls(at.size())));
  }

  /** The weights of a sweep's arguments, each added to its start. */
  static List<@Nullable Node> pull(
      Sweep sweep, List<? extends @Nullable Node> seeds, List<@Nullable Node> starts) {
    Weights weights = new Weights(sweep::isActive);
    weights.addAll(sweep.arguments, starts);
    weights.addAll(sweep.values, seeds);
    Map<Node, List<@Nullable Node>> tuples = new HashMap<>();
    for (Node node : sweep.steps.reversed()) {
      Node own = weights.take(node);
      if (own != null && node.form().operation() instanceof Operation.Result result) {
        List<@Nullable Node> tuple =
            tuples.computeIfAbsent(
                node.form().operand(0), each -> Lists.nulls(Lists.resultsOf(each).size()));
        tuple.set(result.index(), Weights.sum(tuple.get(result.index()), own));
      } else if (own != null || tuples.containsKey(node)) {
        Rule.of(node).backward(tuples.getOrDefault(node, Lists.only(own)), weights);
      }
    }
    List<@Nullable Node> totals = new ArrayList<>();
    for (Node argument : sweep.arguments) {
      totals.add(weights.take(argument));
    }
    return totals;
  }
}
