package dev.tvec.frontend.slope;

import dev.tvec.ir.AwaitsShapes;
import dev.tvec.ir.AwaitsValues;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The derivatives of one node, which may be a tuple. */
interface Rule {
  /** What it is a function of. */
  List<Node> operands();

  /** A tangent for each result, from one for each operand. Not all of those are null. */
  List<@Nullable Node> forward(List<@Nullable Node> tangents);

  /**
   * Adds to the weights of the operands that are active, from a weight for each result. Not all of
   * those are null.
   */
  void backward(List<@Nullable Node> weights, Weights into);

  static Rule of(Node node) {
    Form form = node.form();
    Operation operation = form.operation();
    if (!Nodes.areShaped(form.operands())) {
      return new DeferredRule(node);
    }
    return switch (operation) {
      case AwaitsShapes.Ruled ruled -> new OwnRule(node, ruled);
      case AwaitsShapes _ -> new DeferredRule(node);
      case Operation.Loop _, AwaitsValues.Rounds _ -> new LoopRule(node);
      case AwaitsValues.Recurrence recurrence -> new RecurrenceRule(node, recurrence);
      case Operation.Collective collective when !Tangents.covers(collective) ->
          new FoldRule(node, collective);
      default -> new PrimitiveRule(node);
    };
  }
}
