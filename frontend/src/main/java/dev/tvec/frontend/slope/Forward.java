package dev.tvec.frontend.slope;

import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Forward mode: each active node gets its tangent from those of its operands. */
final class Forward {
  private Forward() {}

  /** The function's values, and then the tangent of each. */
  static List<@Nullable Node> of(
      UnaryOperator<List<Node>> function, List<Node> at, List<@Nullable Node> tangents) {
    return Sweep.over(
        function,
        at,
        Lists.places(tangents),
        sweep -> Lists.joined(sweep.values, push(sweep, tangents)));
  }

  /** Just the tangents, with zeros for null. */
  static List<Node> tangentsOf(
      UnaryOperator<List<Node>> function, List<Node> at, List<@Nullable Node> tangents) {
    List<@Nullable Node> both = of(function, at, tangents);
    return Lists.filled(
        Lists.tail(both, both.size() / 2), Lists.present(both.subList(0, both.size() / 2)));
  }

  /** The tangents of a sweep's values. */
  static List<@Nullable Node> push(Sweep sweep, List<@Nullable Node> seeds) {
    Map<Node, List<@Nullable Node>> known = new HashMap<>();
    for (int i = 0; i < seeds.size(); i++) {
      if (sweep.isActive(sweep.arguments.get(i))) {
        known.put(sweep.arguments.get(i), seeds.subList(i, i + 1));
      }
    }
    for (Node node : sweep.steps) {
      if (node.form().operation() instanceof Operation.Result result) {
        List<@Nullable Node> tuple = known.get(node.form().operand(0));
        known.put(node, Lists.only(tuple == null ? null : tuple.get(result.index())));
        continue;
      }
      Rule rule = Rule.of(node);
      List<@Nullable Node> tangents = lookUp(rule.operands(), known);
      if (!Lists.places(tangents).isEmpty()) {
        known.put(node, rule.forward(tangents));
      }
    }
    return lookUp(sweep.values, known);
  }

  private static List<@Nullable Node> lookUp(
      List<Node> nodes, Map<Node, List<@Nullable Node>> known) {
    List<@Nullable Node> tangents = new ArrayList<>();
    for (Node node : nodes) {
      List<@Nullable Node> found = known.get(node);
      tangents.add(found == null ? null : found.getFirst());
    }
    return tangents;
  }
}
