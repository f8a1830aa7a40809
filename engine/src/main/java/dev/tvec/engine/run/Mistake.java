package dev.tvec.engine.run;

import dev.tvec.ir.Fault;
import dev.tvec.ir.Walk;
import dev.tvec.llo.call.Step;
import dev.tvec.spi.Instruction.Check;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A bad element that a task found. Of all that its threads find, the least is thrown, so that the
 * message does not depend on how the work was shared, and a cause comes before its effects.
 *
 * @param link the phase's place in its chain
 * @param order the slot of the outermost loop around the node, or else of the node
 * @param round the round of that loop
 */
record Mistake(int link, int order, long round, int slot, long position, long value) {
  private static final class Order {
    static final Comparator<Mistake> ORDER =
        Comparator.comparingInt(Mistake::link)
            .thenComparingInt(Mistake::order)
            .thenComparingLong(Mistake::round)
            .thenComparingInt(Mistake::slot)
            .thenComparingLong(Mistake::position);
  }

  static @Nullable Mistake least(@Nullable Mistake one, @Nullable Mistake other) {
    return one == null || (other != null && Order.ORDER.compare(other, one) < 0) ? other : one;
  }

  /** The least that a call's checks have noted, if any. It leaves the report blank. */
  static @Nullable Mistake take(long[] report, Step.Call call, int link) {
    int[] checks = call.checks();
    Mistake least = null;
    for (int i = 0, at = 0; i < checks.length; i++, at += Check.WORDS) {
      if (report[at] != Long.MAX_VALUE) {
        least =
            least(
                least,
                new Mistake(
                    link,
                    call.loop() < 0 ? checks[i] : call.loop(),
                    report[at],
                    checks[i],
                    report[at + 1],
                    report[at + 2]));
        report[at] = Long.MAX_VALUE;
      }
    }
    return least;
  }

  RuntimeException toException(Walk walk, long origin) {
    return Fault.of(walk.form(slot), origin + position, value);
  }
}
