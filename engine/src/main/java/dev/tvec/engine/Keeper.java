package dev.tvec.engine;

import dev.tvec.ir.Fault;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Apply;
import dev.tvec.ir.Operation.Collective;
import dev.tvec.ir.Operation.Copy;
import dev.tvec.ir.Operation.Deferred;
import dev.tvec.ir.Operation.Loop;
import dev.tvec.ir.Operation.SegmentIds;
import dev.tvec.ir.Operation.Tuple;
import dev.tvec.ir.Operation.View;
import dev.tvec.ir.Walk;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses the values that an evaluation keeps besides its results. Nothing says which vectors the
 * user still holds, but one that a second evaluation reaches is likely to be reached again: keeping
 * it stops a loop from recomputing its past.
 */
final class Keeper {
  /** The reach of a node that a call of the user's has computed. */
  private static final int SEEN = 2;

  /** A graph this light is cheap enough to repeat, if its value would take far more memory. */
  private static final int LIGHT = 64;

  private static final int MOST_VIEWS = 16;
  private static final long SMALL_BYTES = 1 << 16;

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
      any |= walk.node(slot).reach() >= SEEN;
    }
    List<Integer> kept = any ? frontier(walk, roots, budget) : List.of();
    if (!onBehalf) {
      kept = Forecast.extend(kept, walk, roots, budget);
    }
    for (int slot = 0; slot < walk.size(); slot++) {
      if (isNew(walk, slot)) {
        Node node = walk.node(slot);
        node.setReach(node.reach() + (onBehalf ? 1 : SEEN));
      }
    }
    return kept;
  }

  /** Whether the slot is computed, and no call of the user's has done so yet. */
  static boolean isNew(Walk walk, int slot) {
    return walk.form(slot).arity() > 0 && walk.node(slot).reach() < SEEN;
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
      boolean passes = node.reach() < SEEN;
      if (wanted[slot] && !passes && !isRoot[slot]) {
        passes = !isStorable(node, form);
        if (!passes && isWorthKeeping(node, form) && bytesOf(node) <= left) {
          kept.add(slot);
          left -= bytesOf(node);
        }
      }
      for (int i = 0; passes && i < form.arity(); i++) {
        wanted[walk.operand(slot, i)] = true;
      }
    }
    return kept;
  }

  /** Whether it is one value, outside any trace, that storing would spare some work. */
  static boolean isStorable(Node node, Form form) {
    return !isShallowView(form) && node.traces().isEmpty() && !isTuple(form);
  }

  /** A view costs nothing to repeat, unless a loop has piled it on many others. */
  private static boolean isShallowView(Form form) {
    int depth = 0;
    for (Form each = form; isView(each) && depth <= MOST_VIEWS; each = each.operand(0).form()) {
      depth++;
    }
    return depth > 0 && depth <= MOST_VIEWS;
  }

  private static boolean isView(Form form) {
    return form.operation() instanceof View || form.operation() instanceof Copy;
  }

  private static boolean isTuple(Form form) {
    Operation operation = form.operation();
    return operation instanceof Loop
        || operation instanceof Tuple
        || (operation instanceof Collective collective && collective.combiner().width() > 1)
        || (operation instanceof Deferred deferred && deferred.results().size() > 1);
  }

  /** Not a generator, nor one cheap operator, nor a light graph that a broadcast has blown up. */
  static boolean isWorthKeeping(Node node, Form form) {
    Operation operation = form.operation();
    if (form.arity() == 0
        || operation instanceof Operation.Random
        || operation instanceof SegmentIds) {
      return false;
    }
    if (operation instanceof Operation.Check check && check.fault().kind() == Fault.Kind.ARGUMENT) {
      // A nesting's offsets: every use stores them anyway, however little they are made from.
      return true;
    }
    boolean trivial = operation instanceof Apply apply && apply.operator().cost() <= 2;
    for (int i = 0; trivial && i < form.arity(); i++) {
      trivial = form.operand(i).form().arity() == 0;
    }
    return !trivial && !(isInflated(node) && node.footprint().weight() < LIGHT);
  }

  static boolean isInflated(Node node) {
    return bytesOf(node) > 4 * Math.max(node.footprint().bytes(), SMALL_BYTES);
  }

  static long bytesOf(Node node) {
    return node.dims().length() * node.type().bytes();
  }
}
