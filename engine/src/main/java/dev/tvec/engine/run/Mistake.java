package dev.tvec.engine.run;

import dev.tvec.ir.Fault;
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
    return Fault.of(walk.form(slot), origin + position, value);
  }
}
