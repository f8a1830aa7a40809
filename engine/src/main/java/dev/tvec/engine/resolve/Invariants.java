package dev.tvec.engine.resolve;

import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation.Apply;
import dev.tvec.ir.Operation.Copy;
import dev.tvec.ir.Operation.View;
import dev.tvec.ir.Walk;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Evaluates, once, what a plan that runs many times would compute alike each time. */
public final class Invariants {
  private Invariants() {}

  public static void evaluate(Values values, List<Node> captured) {
    Walk free = Walk.of(captured, Invariants::isBetterRecomputed);
    Set<Node> costly = new LinkedHashSet<>(captured);
    for (int i = 0; i < free.size(); i++) {
      costly.addAll(free.form(i).operands());
    }
    costly.removeIf(node -> free.indexOf(node) >= 0);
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
