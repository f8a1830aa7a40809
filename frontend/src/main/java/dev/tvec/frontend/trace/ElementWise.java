package dev.tvec.frontend.trace;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Apply;
import dev.tvec.ir.Operation.Broadcast;
import dev.tvec.ir.Operation.Check;
import dev.tvec.ir.Operation.Copy;
import dev.tvec.ir.Operation.Counter;
import dev.tvec.ir.Operation.Gather;
import dev.tvec.ir.Operation.Loop;
import dev.tvec.ir.Operation.Result;
import dev.tvec.ir.Operation.State;
import dev.tvec.ir.Shapes;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Walk;
import dev.tvec.mm.ElementType;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Recognises a body in which elements never meet, and replays it on a whole shape. */
public final class ElementWise implements Template.NodeMaker {
  private final Dims shape;
  private final boolean drawsEach;

  /** With {@code drawsEach}, a draw gives every element a value of its own. */
  ElementWise(Dims shape, boolean drawsEach) {
    this.shape = shape;
    this.drawsEach = drawsEach;
  }

  /**
   * A function of rank-0 values, on arguments that broadcast to {@code shape}. Each result has that
   * shape.
   */
  public static List<Node> widely(Template function, List<Node> arguments, Dims shape) {
    return function.apply(arguments, new ElementWise(shape, false)).stream()
        .map(result -> Graphs.broadcast(result, shape))
        .toList();
  }

  /**
   * Whether {@code body} has only what a {@link Loop} may have.
   *
   * @param varying the leaves that differ between elements, which no seed may depend on
   */
  static boolean admits(Trace trace, Walk body, List<Node> varying) {
    Set<Node> varies = new HashSet<>(varying);
    for (int i = 0; i < body.size(); i++) {
      Form form = body.form(i);
      Operation operation = form.operation();
      boolean operandVaries = !Collections.disjoint(varies, form.operands());
      boolean admitted =
          operation instanceof Gather
              ? !form.operand(0).traces().contains(trace)
              : operation instanceof Operation.Random ? !operandVaries : keepsPositions(form);
      if (!admitted || !form.isSettled()) {
        return false;
      }
      if (operandVaries) {
        varies.add(body.node(i));
      }
    }
    return true;
  }

  /** Whether each element comes from the operands' elements at its own position. */
  public static boolean keepsPositions(Form form) {
    Operation operation = form.operation();
    return operation instanceof Apply
        || operation instanceof Check
        || operation instanceof Broadcast
        || operation instanceof Copy
        || operation instanceof Counter
        || operation instanceof State
        || operation instanceof Loop
        || (operation instanceof Result && form.operand(0).form().operation() instanceof Loop);
  }

  @Override
  public Node build(Operation operation, ElementType type, Node[] operands) {
    if (operation instanceof Broadcast broadcast) {
      return Graphs.broadcast(operands[0], common(broadcast.dims(), operands[0].dims()));
    } else if (operation instanceof Check) {
      Dims dims = common(operands[0].dims(), operands[1].dims());
      return Node.of(
          operation,
          type,
          Graphs.broadcast(operands[0], dims),
          Graphs.broadcast(operands[1], dims));
    } else if (operation instanceof State) {
      return Node.of(operation, type, Graphs.broadcast(operands[0], shape));
    } else if (drawsEach && operation instanceof Operation.Random random) {
      return Node.of(new Operation.Random(random.distribution(), shape), type, operands);
    }
    return Graphs.rebuild(operation, type, operands);
  }

  private static Dims common(Dims left, Dims right) {
    return Shapes.broadcast("map", left, right);
  }
}
