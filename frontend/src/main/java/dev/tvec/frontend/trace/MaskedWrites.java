package dev.tvec.frontend.trace;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Apply;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Updates;
import dev.tvec.ir.Walk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns a choice between updates of one vector, by a rank-0 condition, into updates that write
 * nothing where they are not chosen. The choice would copy the whole vector in each round; the
 * updates need not.
 */
final class MaskedWrites {
  private final Trace trace;
  private final List<Node> leaves;

  private MaskedWrites(Trace trace, List<Node> leaves) {
    this.trace = trace;
    this.leaves = leaves;
  }

  /** The results of a round whose variables are {@code leaves}. */
  static List<Node> rewrite(Trace trace, List<Node> leaves, List<Node> results) {
    MaskedWrites writes = new MaskedWrites(trace, leaves);
    Walk body = Graphs.body(trace, leaves, results);
    Map<Node, Node> changed = new HashMap<>();
    for (int i = 0; i < body.size(); i++) {
      Form form = body.form(i);
      Node[] operands = substituted(form, changed);
      Node chosen =
          form.operation() instanceof Apply apply
                  && apply.operator() == Operator.SELECT
                  && form.isSettled()
              ? writes.choice(operands[0], operands[1], operands[2])
              : null;
      if (chosen != null) {
        changed.put(body.node(i), chosen);
      } else if (!form.operands().equals(List.of(operands))) {
        changed.put(body.node(i), Node.of(form.operation(), body.node(i).type(), operands));
      }
    }
    return results.stream().map(result -> changed.getOrDefault(result, result)).toList();
  }

  private static Node[] substituted(Form form, Map<Node, Node> changed) {
    return form.operands().stream()
        .map(operand -> changed.getOrDefault(operand, operand))
        .toArray(Node[]::new);
  }

  /** A node and what it updates or reshapes, back to the first that is neither. */
  private static List<Node> chainOf(Node node) {
    List<Node> chain = new ArrayList<>(List.of(node));
    for (Form form = node.form();
        Updates.baseOf(form.operation()) >= 0;
        form = chain.getLast().form()) {
      chain.add(form.operand(Updates.baseOf(form.operation())));
    }
    return chain;
  }

  private @Nullable Node choice(Node condition, Node ifTrue, Node ifFalse) {
    if (condition.dims().rank() > 0
        || ifTrue.dims().length() < 2
        || !ifTrue.dims().equals(ifFalse.dims())) {
      return null;
    }
    List<Node> first = chainOf(ifTrue);
    List<Node> second = chainOf(ifFalse);
    Node common = first.stream().filter(second::contains).findFirst().orElse(null);
    if (common == null || !common.traces().contains(trace)) {
      return null;
    }
    Node halfway = masked(first.subList(0, first.indexOf(common)), common, condition);
    Node both =
        halfway == null
            ? null
            : masked(
                second.subList(0, second.indexOf(common)),
                Views.reshaped(halfway, common.dims()),
                Nodes.apply(Operator.NOT, condition));
    return both == null ? null : Views.reshaped(both, ifTrue.dims());
  }

  /**
   * The updates of a chain, which has the last first, on another base and only if {@code condition}
   * holds.
   */
  private @Nullable Node masked(List<Node> chain, Node base, Node condition) {
    if (chain.isEmpty()) {
      return base;
    }
    Walk arm = Graphs.body(trace, leaves, chain.subList(0, 1));
    Map<Node, Node> changed = new HashMap<>();
    for (int i = 0; i < arm.size(); i++) {
      Node node = arm.node(i);
      Form form = arm.form(i);
      Operation operation = form.operation();
      Node[] operands = substituted(form, changed);
      if (node.equals(chain.getLast())) {
        operands[Updates.baseOf(operation)] = base;
      }
      if (chain.contains(node)) {
        maskWrite(operation, operands, condition);
      } else if (form.operands().equals(List.of(operands))) {
        continue;
      } else if (!form.isSettled() || operation instanceof Operation.Loop) {
        // A loop on what was not written might fault, or never end.
        return null;
      } else if (operation instanceof Operation.Check) {
        operands[1] = Nodes.apply(Operator.AND, operands[1], condition);
      } else if (Masking.canFault(form)) {
        operands[1] =
            Nodes.apply(
                Operator.SELECT, condition, operands[1], Algebra.number(operands[1].type(), 0));
      }
      changed.put(node, Node.of(operation, node.type(), operands));
    }
    return changed.get(chain.getFirst());
  }

  private static void maskWrite(Operation operation, Node[] operands, Node condition) {
    if (operation instanceof Operation.Scatter) {
      operands[1] =
          Nodes.apply(
              Operator.SELECT, condition, operands[1], Algebra.number(operands[1].type(), -1));
    } else if (operation instanceof Operation.Replace replace) {
      operands[1] =
          Nodes.apply(
              Operator.SELECT, condition, operands[1], Nodes.view(replace.slice(), operands[0]));
    }
  }
}
