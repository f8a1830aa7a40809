package dev.tvec.engine.plan;

import dev.tvec.ir.Node;
import dev.tvec.ir.Operation.Apply;
import dev.tvec.ir.Outline;
import dev.tvec.ir.Precedent;
import dev.tvec.ir.Walk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The precedents of an engine's commonest graphs. Threads race on its places, and seldom write
 * them.
 */
final class Precedents {
  private static final int PLACES = 128;

  /** One in so many graphs that had no precedent becomes one, so the commonest hold the places. */
  private static final int ODDS = 64;

  private final @Nullable Precedent[] places = new Precedent[PLACES];

  Walk walk(List<Node> roots) {
    Precedent precedent = roots.size() == 1 ? places[placeOf(roots.getFirst())] : null;
    Walk walk = precedent == null ? null : precedent.follow(roots.getFirst());
    return walk != null ? walk : Walk.of(roots);
  }

  /** Whether this graph's turn has come. A node's hash is random. */
  static boolean isDrawn(Walk walk, Node root) {
    return root.hashCode() % ODDS == 0 && !walk.followsPrecedent();
  }

  void offer(Outline outline, Node root) {
    Precedent precedent = Precedent.of(outline);
    if (precedent != null) {
      places[placeOf(root)] = precedent;
    }
  }

  private static int placeOf(Node root) {
    int operator = root.form().operation() instanceof Apply apply ? apply.operator().ordinal() : -1;
    return (root.dims().hashCode() + 31 * root.footprint().weight() + 7 * operator) & (PLACES - 1);
  }
}
