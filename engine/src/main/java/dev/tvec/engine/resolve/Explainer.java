package dev.tvec.engine.resolve;

import dev.tvec.engine.plan.Runner;
import dev.tvec.ir.Node;
import dev.tvec.ir.Walk;
import java.util.List;

/** Says which kernels a node needs, and what the rounds of the loops beneath it run. */
public final class Explainer {
  private Explainer() {}

  /** It evaluates what settling the node takes, and so runs those loops. */
  public static String explain(Resolver resolver, Runner runner, Node node) {
    Resolver.requireValue(node);
    StringBuilder loops = new StringBuilder();
    Walk walk =
        resolver
            .observedBy(loop -> loops.append("beforehand, ").append(loop))
            .settled(List.of(node));
    return runner.explain(walk, node) + loops;
  }
}
