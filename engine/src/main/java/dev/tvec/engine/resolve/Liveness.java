package dev.tvec.engine.resolve;

import static java.util.Objects.requireNonNullElse;

import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Walk;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts the uses of a round's values by what remains to be planned of it. A round may have
 * hundreds of inner loops, too many to walk the rest again for each.
 */
final class Liveness {
  private final Map<Node, Integer> uses = new HashMap<>();

  /** The nodes that are still to be computed, with the operands that are counted for them. */
  private final Map<Node, List<Node>> pending = new HashMap<>();

  Liveness(Walk round, List<Node> results) {
    results.forEach(this::use);
    for (int slot = 0; slot < round.size(); slot++) {
      await(round.node(slot), round.form(slot).operands());
    }
  }

  private void use(Node node) {
    uses.merge(node, 1, Integer::sum);
  }

  private void await(Node node, List<Node> operands) {
    pending.put(node, operands);
    operands.forEach(this::use);
  }

  int usesOf(Node node) {
    return uses.getOrDefault(node, 0);
  }

  /** The node needs its operands no more, and nor do those that only it used. */
  void done(Node node) {
    Deque<Node> released = new ArrayDeque<>(List.of(node));
    while (!released.isEmpty()) {
      for (Node operand : requireNonNullElse(pending.remove(released.pop()), List.<Node>of())) {
        if (uses.merge(operand, -1, Integer::sum) == 0) {
          released.push(operand);
        }
      }
    }
  }

  /** Makes a node a copy of a value at hand. */
  void redirect(Node node, Node value) {
    done(node);
    node.become(new Operation.Copy(), value);
    if (usesOf(node) > 0) {
      await(node, List.of(value));
    }
  }
}
