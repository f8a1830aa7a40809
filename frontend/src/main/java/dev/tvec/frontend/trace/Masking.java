package dev.tvec.frontend.trace;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Check;
import dev.tvec.ir.Operation.Counter;
import dev.tvec.ir.Operation.Gather;
import dev.tvec.ir.Operation.Loop;
import dev.tvec.ir.Operation.Result;
import dev.tvec.ir.Operation.State;
import dev.tvec.ir.Operation.Tuple;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Walk;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rewrites a round so that an element which has stopped cannot fault, nor keep an inner loop going.
 * It follows only operands that are read at the element's own position: what a neighbour or a
 * reduction reads is needed whoever has stopped.
 */
final class Masking {
  private final Trace trace;
  private final Node active;
  private final Node activeAtFirst;
  private final Dims shape;
  private final Set<Trace> innerLoops = new HashSet<>();

  /**
   * What does not vary from round to round would fault in the first, so it is masked with {@code
   * activeAtFirst} and stays outside the loop.
   */
  Masking(Trace trace, Node active, Node activeAtFirst) {
    this.trace = trace;
    this.active = active;
    this.activeAtFirst = activeAtFirst;
    this.shape = active.dims();
  }

  /** {@code next} for the active elements, and {@code state} for the others. */
  List<Node> advance(List<Node> state, List<Node> next) {
    List<Node> masked = apply(next);
    for (int i = 0; i < masked.size(); i++) {
      masked.set(i, Nodes.apply(Operator.SELECT, active, masked.get(i), state.get(i)));
    }
    return masked;
  }

  List<Node> apply(List<Node> roots) {
    Walk walk = Walk.of(roots, this::follows);
    Map<Node, Node> masked = new HashMap<>();
    Map<Trace, Trace> names = new HashMap<>();
    ElementWise widely = new ElementWise(shape, false);
    for (int i = 0; i < walk.size(); i++) {
      Node node = walk.node(i);
      Form form = walk.form(i);
      Operation operation = Graphs.renamed(form.operation(), names);
      boolean changed = operation != form.operation() || canFault(form);
      Node[] operands = form.operands().toArray(new Node[0]);
      for (int k = operation instanceof Gather ? 1 : 0; k < operands.length; k++) {
        changed |= masked.containsKey(operands[k]);
        operands[k] = masked.getOrDefault(operands[k], operands[k]);
      }
      if (changed) {
        Node mask = node.traces().contains(trace) ? active : activeAtFirst;
        masked.put(node, widely.build(mask(operation, operands, mask), node.type(), operands));
      }
    }
    List<Node> results = new ArrayList<>();
    for (Node root : roots) {
      results.add(masked.getOrDefault(root, root));
    }
    return results;
  }

  private boolean follows(Node node) {
    Form form = node.form();
    Operation operation = form.operation();
    if (operation instanceof Counter counter) {
      return innerLoops.contains(counter.trace());
    } else if (operation instanceof State state) {
      return innerLoops.contains(state.trace());
    } else if (!fits(node)) {
      return false;
    } else if (operation instanceof Loop loop) {
      boolean matters = !node.traces().isEmpty() || faultsBeneath(node);
      if (matters) {
        innerLoops.add(loop.trace());
      }
      return matters;
    }
    // A draw is followed since it may read the counter of a loop that is being copied.
    return operation instanceof Operation.Random || readsInPlace(form);
  }

  private static boolean readsInPlace(Form form) {
    return form.operation() instanceof Gather
        || ElementWise.keepsPositions(form)
        // What waited for a shape has become a tuple.
        || form.operation() instanceof Result
        || form.operation() instanceof Tuple;
  }

  private boolean fits(Node node) {
    Dims dims = node.dims();
    boolean fits = dims.rank() <= shape.rank();
    for (int back = 1; fits && back <= dims.rank(); back++) {
      long length = dims.get(dims.rank() - back);
      fits = length == 1 || length == shape.get(shape.rank() - back);
    }
    return fits;
  }

  private static boolean faultsBeneath(Node loop) {
    Walk walk = Walk.of(List.of(loop), node -> readsInPlace(node.form()));
    for (int i = 0; i < walk.size(); i++) {
      if (canFault(walk.form(i))) {
        return true;
      }
    }
    return false;
  }

  static boolean canFault(Form form) {
    return form.operation() instanceof Check
        || (form.operation() instanceof Gather gather && gather.fault() != null);
  }

  /** Masks {@code operands} in place, and returns the operation that goes with them. */
  private Operation mask(Operation operation, Node[] operands, Node mask) {
    if (operation instanceof Check) {
      operands[1] = Nodes.apply(Operator.AND, operands[1], mask);
    } else if (operation instanceof Gather gather && gather.fault() != null) {
      ElementType type = operands[1].type();
      if (operands[0].dims().length() == 0) {
        operands[1] =
            Node.of(new Check(gather.fault()), type, Graphs.broadcast(operands[1], shape), mask);
        return new Gather(null);
      }
      operands[1] = Nodes.apply(Operator.SELECT, mask, operands[1], Nodes.constant(type, 0));
    } else if (operation instanceof Loop loop && operands.length > 2 + 2 * loop.width()) {
      for (int state = 2; state < 2 + loop.width(); state++) {
        int next = state + loop.width();
        operands[next] = Nodes.apply(Operator.SELECT, mask, operands[next], operands[state]);
      }
      int condition = operands.length - 1;
      operands[condition] = Nodes.apply(Operator.AND, operands[condition], mask);
    }
    return operation;
  }
}
