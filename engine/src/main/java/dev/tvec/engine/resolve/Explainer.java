package dev.tvec.engine.resolve;

import dev.tvec.engine.plan.Runner;
import dev.tvec.ir.AwaitsValues.Rounds;
import dev.tvec.ir.Node;
import dev.tvec.ir.Walk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says which kernels a node needs, and what the rounds of the loops beneath it run. */
public final class Explainer {
  private Explainer() {}

  /** It evaluates what settling the node takes, and so runs those loops. */
  public static String explain(Resolver resolver, Runner runner, Node node) {
    Resolver.requireValue(node);
    StringBuilder loops = new StringBuilder();
    Walk walk =
        resolver
            .observedBy((loop, steady) -> loops.append(describe(loop, steady)))
            .settled(List.of(node));
    return runner.explain(walk, node) + loops;
  }

  private static String describe(Rounds loop, @Nullable SteadyRounds steady) {
    String often =
        loop.conditional()
            ? "while its condition holds"
            : loop.times() == 1 ? "once" : loop.times() + " times";
    String heading = "beforehand, " + loop.name();
    return steady == null
        ? heading
            + " plans and runs a round of "
            + loop.round().size()
            + " operators "
            + often
            + "\n"
        : heading + " runs this plan " + often + ":\n" + steady.explain().indent(2);
  }
}
