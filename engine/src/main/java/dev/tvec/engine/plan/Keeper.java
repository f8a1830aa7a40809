package dev.tvec.engine.plan;

import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Walk;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses the values that an evaluation keeps besides its results. Nothing says which vectors the
 * user still holds, but one that a second evaluation reaches is likely to be reached again: keeping
 * it stops a loop from recomputing its past.
 */
final class Keeper {

  private Keeper() {}

  /**
   * The slots to keep: the newest of those reached before, within a budget.
   *
   * @param onBehalf whether the engine asks by itself, as to count a pack before running it; that
   *     counts for half, so that one call of the user's keeps nothing by reaching it twice
   */
  static List<Integer> choose(Walk walk, List<Node> roots, boolean onBehalf, long budget) {
    boolean any = false;
    for (int slot = 0; slot < walk.size(); slot++) {
      any |= walk.node(slot).reach() >= Worth.SEEN;
    }
    List<Integer> kept = any ? frontier(walk, roots, budget) : List.of();
    if (!onBehalf) {
      kept = Forecast.extend(kept, walk, roots, budget);
    }
    for (int slot = 0; slot < walk.size(); slot++) {
      if (Worth.isNew(walk, slot)) {
        Node node = walk.node(slot);
        node.setReach(node.reach() + (onBehalf ? 1 : Worth.SEEN));
      }
    }
    return kept;
  }

  private static List<Integer> frontier(Walk walk, List<Node> roots, long budget) {
    boolean[] wanted = new boolean[walk.size()];
    boolean[] isRoot = new boolean[walk.size()];
    for (Node root : roots) {
      isRoot[walk.indexOf(root)] = true;
    }
    List<Integer> kept = new ArrayList<>();
    long left = budget;
    for (int slot = walk.size() - 1; slot >= 0; slot--) {
      Node node = walk.node(slot);
      Form form = walk.form(slot);
      boolean passes = node.reach() < Worth.SEEN;
      if (wanted[slot] && !passes && !isRoot[slot]) {
        passes = !Worth.isStorable(node, form);
        if (!passes && Worth.isWorthKeeping(node, form) && Worth.bytesOf(node) <= left) {
          kept.add(slot);
          left -= Worth.bytesOf(node);
        }
      }
      for (int i = 0; passes && i < form.arity(); i++) {
        wanted[walk.operand(slot, i)] = true;
      }
    }
    return kept;
  }
}
