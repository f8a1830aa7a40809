package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.mm.ElementType;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A node with an operand of unknown shape. Its derivative waits for that shape too, and then builds
 * the node again.
 */
record DeferredRule(Node node) implements Rule {
  @Override
  public List<Node> operands() {
    return node.form().operands();
  }

  private String name() {
    return node.form().operation() instanceof Operation.Pending pending
        ? pending.name()
        : "a derivative";
  }

  /** It holds no node. */
  private UnaryOperator<List<Node>> function() {
    Operation operation = node.form().operation();
    ElementType type = node.type();
    return operands ->
        Lists.resultsOf(Graphs.rebuild(operation, type, operands.toArray(new Node[0])));
  }

  @Override
  public List<@Nullable Node> forward(List<@Nullable Node> tangents) {
    UnaryOperator<List<Node>> function = function();
    List<Node> results = Lists.resultsOf(node);
    BitSet given = Lists.places(tangents);
    BitSet reals = Lists.reals(results);
    int arity = tangents.size();
    return Lists.placed(
        Algebra.laterAll(
            name(),
            Lists.promises(Lists.picked(results, reals)),
            Graphs.join(operands(), Lists.present(tangents)),
            in ->
                Lists.picked(
                    Forward.tangentsOf(
                        function,
                        in.subList(0, arity),
                        Lists.placed(Lists.from(in, arity), given, arity)),
                    reals)),
        reals,
        results.size());
  }

  @Override
  public void backward(List<@Nullable Node> weights, Weights into) {
    UnaryOperator<List<Node>> function = function();
    BitSet wanted = into.wanted(operands());
    later(
        name(),
        operands(),
        wanted,
        weights,
        into,
        (at, given) -> Backward.of(function, at, wanted, given));
  }

  /**
   * Adds what {@code pull} makes of some nodes and the weights, once all have shapes, to those of
   * the nodes that are wanted.
   */
  static void later(
      String name,
      List<Node> nodes,
      BitSet wanted,
      List<@Nullable Node> weights,
      Weights into,
      BiFunction<List<Node>, List<@Nullable Node>, List<@Nullable Node>> pull) {
    BitSet given = Lists.places(weights);
    int arity = nodes.size();
    int width = weights.size();
    List<Node> targets = Lists.picked(nodes, wanted);
    if (!targets.isEmpty()) {
      into.addAll(
          targets,
          Algebra.laterAll(
              name,
              Lists.promises(targets),
              Graphs.join(nodes, Lists.present(weights)),
              in -> {
                List<Node> at = in.subList(0, arity);
                return Lists.picked(
                    Lists.filled(
                        pull.apply(at, Lists.placed(Lists.from(in, arity), given, width)), at),
                    wanted);
              }));
    }
  }
}
