package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Form;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Walk;
import java.util.Comparator;

/**
 * A bad element that a task found. Of all that its threads find, the least is thrown, so that the
 * message does not depend on how the work was shared, and a cause comes before its effects.
 *
 * @param link the phase's place in its chain
 * @param order the slot of the outermost loop around the node, or else of the node
 * @param round the round of that loop
 */
record Mistake(int link, int order, long round, int slot, long position, long value) {
  static final Comparator<Mistake> ORDER =
      Comparator.comparingInt(Mistake::link)
          .thenComparingInt(Mistake::order)
          .thenComparingLong(Mistake::round)
          .thenComparingInt(Mistake::slot)
          .thenComparingLong(Mistake::position);

  RuntimeException toException(Walk walk, long origin) {
    Form form = walk.form(slot);
    if (form.operation() instanceof Operation.Gather gather) {
      String detail = " for length " + form.operand(0).dims().length();
      return requireNonNull(gather.fault()).at(origin + position, value, detail);
    }
    return ((Operation.Check) form.operation()).fault().at(origin + position, value, "");
  }
}
