package dev.tvec.frontend.slope;

import dev.tvec.ir.AwaitsShapes;
import dev.tvec.ir.Node;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function whose derivatives its author gave. */
record OwnRule(Node node, AwaitsShapes.Ruled ruled) implements Rule {
  @Override
  public List<Node> operands() {
    return node.form().operands();
  }

  private List<Node> arguments() {
    return operands().subList(1, ruled.function().parameters());
  }

  private void requireNoCapture(BitSet active) {
    if (active.length() > ruled.function().parameters()) {
      throw new UnsupportedOperationException(
          "withRules: the function captured a vector that is being differentiated, and its rules know nothing of that; pass it as an argument");
    }
  }

  @Override
  public List<@Nullable Node> forward(List<@Nullable Node> tangents) {
    requireNoCapture(Lists.places(tangents));
    List<Node> values = Lists.resultsOf(node);
    BitSet reals = Lists.reals(values);
    List<Node> changes =
        ruled
            .rules()
            .forward(arguments(), values, Lists.filled(Lists.tail(tangents, 1), arguments()));
    return Lists.placed(Lists.picked(changes, reals), reals, values.size());
  }

  @Override
  public void backward(List<@Nullable Node> weights, Weights into) {
    requireNoCapture(into.wanted(operands()));
    List<Node> values = Lists.resultsOf(node);
    into.addAll(
        arguments(), ruled.rules().backward(arguments(), values, Lists.filled(weights, values)));
  }
}
