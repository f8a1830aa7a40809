package dev.tvec.engine.resolve;

import dev.tvec.engine.plan.Worth;
import dev.tvec.frontend.trace.Template;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Apply;
import dev.tvec.ir.Operation.Copy;
import dev.tvec.ir.Operation.View;
import dev.tvec.ir.Subgraph;
import dev.tvec.ir.Updates;
import dev.tvec.ir.Walk;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Evaluates, once, what a plan that runs many times would compute alike each time. */
public final class Invariants {
  private Invariants() {}

  /**
   * The same for those captures of a function that are not traced. What it reads whole is stored
   * even if it is a view.
   */
  static void evaluate(Values values, Template function) {
    Subgraph subgraph = function.subgraph();
    Set<Node> whole = new LinkedHashSet<>();
    for (Subgraph.Definition definition : subgraph.definitions()) {
      Operation operation = definition.operation();
      int count =
          operation instanceof Operation.MatMul
              ? 2
              : operation instanceof Operation.Gather || operation instanceof Operation.Distribute
                  ? 1
                  : 0;
      for (int i = 0; i < count; i++) {
        int capture = definition.operands()[i] - subgraph.parameters();
        // A product reads windows and broadcasts where they lie.
        if (capture >= 0
            && capture < subgraph.captures()
            && !(count == 2 && Worth.isInflated(function.captured().get(capture)))) {
          whole.add(Updates.elementsOf(function.captured().get(capture)));
        }
      }
    }
    whole.removeIf(
        node -> !node.traces().isEmpty() || node.form().operation() instanceof Operation.Stored);
    evaluate(
        values,
        function.captured().stream().filter(node -> node.traces().isEmpty()).toList(),
        whole);
  }

  public static void evaluate(Values values, List<Node> captured) {
    evaluate(values, captured, Set.of());
  }

  private static void evaluate(Values values, List<Node> captured, Set<Node> whole) {
    Walk free = Walk.of(captured, Invariants::isBetterRecomputed);
    Set<Node> costly = new LinkedHashSet<>(captured);
    for (int i = 0; i < free.size(); i++) {
      costly.addAll(free.form(i).operands());
    }
    costly.removeIf(node -> free.indexOf(node) >= 0);
    costly.addAll(whole);
    if (costly.isEmpty()) {
      return;
    }
    try {
      values.evaluate(List.copyOf(costly));
    } catch (IndexOutOfBoundsException | ArithmeticException _) {
      // They stay lazy, so the fault comes again if a round does need the bad element.
    }
  }

  /** Leaves, views, and operators that broadcast to more elements than they read. */
  private static boolean isBetterRecomputed(Node node) {
    Form form = node.form();
    if (!form.isSettled()) {
      return false;
    } else if (form.operation() instanceof Apply) {
      for (Node operand : form.operands()) {
        if (operand.dims().length() >= form.dims().length()) {
          return false;
        }
      }
      return true;
    }
    return form.arity() == 0
        || form.operation() instanceof View
        || form.operation() instanceof Copy;
  }
}
