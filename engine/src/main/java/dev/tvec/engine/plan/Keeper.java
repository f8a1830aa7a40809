package dev.tvec.engine.plan;

import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Walk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Chooses the values that an evaluation keeps besides its results, under the rules of {@link
 * Retention}.
 */
final class Keeper {
  /** A debut is the number of new nodes in an evaluation, above a node's place among them. */
  private static final int PLACE_BITS = 16;

  private final Walk walk;
  private final long memoryLimit;
  private final BitSet roots = new BitSet();
  private final BitSet kept = new BitSet();
  private long bytes;

  private Keeper(Walk walk, List<Node> results, long memoryLimit) {
    this.walk = walk;
    this.memoryLimit = memoryLimit;
    for (Node root : results) {
      roots.set(walk.indexOf(root));
    }
  }

  /**
   * The slots to keep.
   *
   * @param onBehalf whether the engine asks by itself, as to count a pack before running it; that
   *     counts for half, so that one call of the user's keeps nothing by reaching it twice
   */
  static int[] choose(Walk walk, List<Node> roots, boolean onBehalf, long memoryLimit) {
    int count = 0;
    boolean repeats = false;
    boolean inherits = false;
    for (int slot = 0; slot < walk.size(); slot++) {
      Node node = walk.node(slot);
      if (walk.form(slot).arity() == 0) {
        inherits |= node.debut() != 0;
      } else if (node.reach() < Worth.SEEN) {
        count++;
      } else {
        repeats = true;
      }
    }
    boolean forecasts = !onBehalf && count > 0 && count < 1 << PLACE_BITS;
    for (int slot = 0; forecasts && inherits && slot < walk.size(); slot++) {
      repeats |= walk.node(slot).debut() >>> PLACE_BITS == count && walk.form(slot).arity() == 0;
    }
    Keeper keeper = repeats ? new Keeper(walk, roots, memoryLimit) : null;
    if (keeper != null) {
      keeper.keepReached();
    }
    List<Node> past = keeper != null && forecasts ? keeper.past(count) : List.of();
    for (int slot = walk.size() - 1, place = count; slot >= 0; slot--) {
      if (Worth.isNew(walk, slot)) {
        Node node = walk.node(slot);
        node.setReach(node.reach() + (onBehalf ? 1 : Worth.SEEN));
        if (forecasts) {
          node.setDebut(count << PLACE_BITS | --place);
        }
        if (keeper != null && !past.isEmpty() && isLikeAny(node, walk.form(slot), past)) {
          keeper.offer(slot);
        }
      }
    }
    return keeper == null || keeper.kept.isEmpty() ? new int[0] : keeper.kept.stream().toArray();
  }

  /** The newest of the values that an earlier evaluation computed too. */
  private void keepReached() {
    BitSet wanted = new BitSet(walk.size());
    for (int slot = walk.size() - 1; slot >= 0; slot--) {
      Form form = walk.form(slot);
      boolean passes = walk.node(slot).reach() < Worth.SEEN;
      if (wanted.get(slot) && !passes && !roots.get(slot)) {
        passes = !Worth.isStorable(walk.node(slot), form);
        offer(slot);
      }
      for (int i = 0; passes && i < form.arity(); i++) {
        wanted.set(walk.operand(slot, i));
      }
    }
  }

  private void offer(int slot) {
    Node node = walk.node(slot);
    Form form = walk.form(slot);
    if (!roots.get(slot)
        && Worth.isStorable(node, form)
        && Worth.isWorthKeeping(node, form)
        && bytes + Worth.bytesOf(node) <= Retention.allowance(node, memoryLimit)) {
      kept.set(slot);
      bytes += Worth.bytesOf(node);
    }
  }

  /**
   * What earlier evaluations of {@code count} new nodes left to this one. They were probably rounds
   * of the same loop.
   */
  private List<Node> past(int count) {
    List<Node> past = new ArrayList<>();
    for (int slot = 0; slot < walk.size(); slot++) {
      Node node = walk.node(slot);
      if (node.debut() >>> PLACE_BITS == count
          && (walk.form(slot).arity() == 0 || kept.get(slot))) {
        past.add(node);
      }
    }
    return past;
  }

  /**
   * Whether it stands where a reused value stood. A single total also counts: it is free to keep,
   * and a pass to repeat.
   */
  private static boolean isLikeAny(Node node, Form form, List<Node> past) {
    boolean like = form.operation() instanceof Operation.Reduce && node.dims().rank() == 0;
    for (Node earlier : past) {
      like |= earlier.debut() == node.debut() && earlier.type() == node.type();
    }
    return like;
  }
}
