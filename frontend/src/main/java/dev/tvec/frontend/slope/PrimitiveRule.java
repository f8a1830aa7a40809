package dev.tvec.frontend.slope;

import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.Node;
import dev.tvec.ir.Trace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A primitive's forward rule is a small graph that is linear in the tangents. Going backward is
 * transposing that graph.
 */
record PrimitiveRule(Node node) implements Rule {
  @Override
  public List<Node> operands() {
    return node.form().operands();
  }

  @Override
  public List<@Nullable Node> forward(List<@Nullable Node> tangents) {
    List<@Nullable Node> results = Lists.nulls(Lists.resultsOf(node).size());
    results.set(0, node.dims().length() == 0 ? null : Tangents.of(node, tangents));
    return results;
  }

  @Override
  public void backward(List<@Nullable Node> weights, Weights into) {
    Trace trace = new Trace("transpose");
    List<@Nullable Node> tangents = new ArrayList<>();
    for (Node operand : operands()) {
      Node tangent =
          into.wants(operand) ? Graphs.parameter(trace, operand.type(), operand.dims()) : null;
      tangents.add(tangent);
      if (tangent != null) {
        into.redirect(tangent, operand);
      }
    }
    Node result = Lists.places(tangents).isEmpty() ? null : forward(tangents).getFirst();
    if (result == null) {
      return;
    }
    List<Node> linear = Graphs.body(trace, Lists.present(tangents), List.of(result)).nodes();
    linear.forEach(each -> into.redirect(each, each));
    into.add(result, weights.getFirst());
    for (Node each : linear.reversed()) {
      Node weight = into.take(each);
      if (weight != null) {
        new Transposes(each, operand -> operand.traces().contains(trace), into).pass(weight);
      }
    }
  }
}
