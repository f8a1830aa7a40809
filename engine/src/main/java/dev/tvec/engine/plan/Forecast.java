package dev.tvec.engine.plan;

import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Walk;
import java.util.ArrayList;
import java.util.List;

/**
 * Guesses which new values the next round of a Java loop will need, so that they are computed once
 * and not twice. If this round uses a value of an earlier round of the same size, the next will use
 * the value that now stands in its place.
 */
final class Forecast {
  /** A debut is the number of new nodes in an evaluation, above a node's place among them. */
  private static final int PLACE_BITS = 16;

  private Forecast() {}

  /** {@code kept}, and the new slots worth keeping within what is left of the budget. */
  static List<Integer> extend(List<Integer> kept, Walk walk, List<Node> roots, long budget) {
    int count = 0;
    boolean hasPast = false;
    for (int slot = 0; slot < walk.size(); slot++) {
      count += Worth.isNew(walk, slot) ? 1 : 0;
      hasPast |= walk.node(slot).debut() != 0;
    }
    if (count >= 1 << PLACE_BITS) {
      return kept;
    }
    for (int slot = 0, place = 0; place < count && slot < walk.size(); slot++) {
      if (Worth.isNew(walk, slot)) {
        walk.node(slot).setDebut(count << PLACE_BITS | place++);
      }
    }
    if (!hasPast) {
      return kept;
    }
    List<Node> past = past(kept, walk, count);
    if (past.isEmpty()) {
      return kept;
    }
    long left = budget;
    for (int slot : kept) {
      left -= Worth.bytesOf(walk.node(slot));
    }
    List<Integer> more = new ArrayList<>(kept);
    for (int slot = walk.size() - 1; slot >= 0; slot--) {
      Node node = walk.node(slot);
      if (Worth.isNew(walk, slot)
          && isWanted(node, walk.form(slot), past)
          && !roots.contains(node)
          && !more.contains(slot)
          && Worth.bytesOf(node) <= left) {
        more.add(slot);
        left -= Worth.bytesOf(node);
      }
    }
    return more;
  }

  /** What earlier evaluations of {@code count} new nodes left to this one. */
  private static List<Node> past(List<Integer> kept, Walk walk, int count) {
    List<Node> past = new ArrayList<>();
    for (int slot = 0; slot < walk.size(); slot++) {
      Node node = walk.node(slot);
      if (node.debut() >>> PLACE_BITS == count
          && (walk.form(slot).arity() == 0 || kept.contains(slot))) {
        past.add(node);
      }
    }
    return past;
  }

  /** A single total costs nothing to keep, and a whole pass to compute again. */
  private static boolean isWanted(Node node, Form form, List<Node> past) {
    boolean wanted = form.operation() instanceof Operation.Reduce && node.dims().rank() == 0;
    for (Node earlier : past) {
      wanted |= earlier.debut() == node.debut() && earlier.type() == node.type();
    }
    return wanted && Worth.isStorable(node, form) && Worth.isWorthKeeping(node, form);
  }
}
