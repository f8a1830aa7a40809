package dev.tvec.engine;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Copy;
import dev.tvec.ir.Operation.Deferred;
import dev.tvec.ir.Operation.Failed;
import dev.tvec.ir.Operation.Parameter;
import dev.tvec.ir.Operation.Result;
import dev.tvec.ir.Operation.Tuple;
import dev.tvec.ir.Walk;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds what was deferred, and checks the shapes that were unknown, so that a graph can compile.
 */
final class Resolver {
  private Resolver() {}

  /** A walk of settled forms. It may evaluate, and throws the faults that waited for a value. */
  static Walk settled(List<Node> roots) {
    return requireNonNull(settledUnlessTraced(roots), "a traced node has no value");
  }

  /** The same, or null if deferred work needs the value of something traced. */
  static @Nullable Walk settledUnlessTraced(List<Node> roots) {
    Deque<Node> left = new ArrayDeque<>(0);
    while (true) {
      Walk walk = walkIfSettled(roots, left);
      if (walk != null) {
        return walk;
      }
      while (!left.isEmpty()) {
        Node node = left.removeFirst();
        if (!node.traces().isEmpty() && waitsForValues(node)) {
          return null;
        }
        settle(node);
      }
    }
  }

  /**
   * Null if some nodes are unsettled, which then join {@code left} with all that follow them.
   * Settling may store values, and a walk would hold every one of them until the end.
   */
  private static @Nullable Walk walkIfSettled(List<Node> roots, Deque<Node> left) {
    Walk walk = Walk.of(roots);
    for (int slot = 0; slot < walk.size(); slot++) {
      if (!left.isEmpty() || !walk.form(slot).isSettled()) {
        left.add(walk.node(slot));
      }
    }
    return left.isEmpty() ? walk : null;
  }

  private static boolean waitsForValues(Node node) {
    Form form = node.form();
    if (form.operation() instanceof Deferred deferred && deferred.needsValues()) {
      return true;
    }
    for (int i = 0; i < form.arity(); i++) {
      if (!form.operand(i).dims().isKnown()) {
        return true;
      }
    }
    return false;
  }

  /** Expands only what a node's shape depends on. */
  static Dims dims(Node node) {
    Deque<Node> left = new ArrayDeque<>(Walk.of(List.of(node), Resolver::hasUnknownShape).nodes());
    while (!left.isEmpty()) {
      settle(left.removeFirst());
    }
    if (!node.dims().isKnown()) {
      requireValue(node);
    }
    return node.dims();
  }

  private static boolean hasUnknownShape(Node node) {
    return !node.dims().isKnown()
        || (node.form().operation() instanceof Deferred deferred
            && deferred.results().stream().anyMatch(result -> !result.dims().isKnown()));
  }

  /** Settles one node, whose operands have known shapes. */
  private static void settle(Node node) {
    Form form = node.form();
    Operation operation = form.operation();
    if (operation instanceof Failed failed) {
      throw failed.exception();
    } else if (operation instanceof Deferred deferred) {
      expand(node, form, deferred);
    } else if (operation instanceof Result result
        && form.operand(0).form().operation() instanceof Tuple) {
      node.becomeIfStill(form, new Copy(), form.operand(0).form().operand(result.index()));
    } else if (!form.isSettled()) {
      if (operation instanceof Parameter) {
        requireValue(node);
      }
      node.becomeIfStill(form, operation, form.operands().toArray(new Node[0]));
    }
  }

  private static void expand(Node node, Form form, Deferred deferred) {
    if (deferred.needsValues()) {
      requireValue(node);
    }
    List<Node> results = Evaluator.onBehalf(deferred, form.operands());
    for (Node result : results) {
      if (result.traces().isEmpty()) {
        dims(result);
      }
    }
    node.becomeIfStill(
        form, results.size() == 1 ? new Copy() : new Tuple(), results.toArray(new Node[0]));
  }

  /** Refuses a node that stands for whatever a traced function will be given. */
  static void requireValue(Node node) {
    if (!node.traces().isEmpty()) {
      String name = node.traces().getFirst().name();
      throw new IllegalStateException(
          "this vector is traced by "
              + name
              + ", so it has no value; return it from the function and ask the result of "
              + name
              + ", and inside the function decide with select or loopWhile");
    }
  }
}
