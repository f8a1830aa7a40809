package dev.tvec.engine;

import static dev.tvec.engine.plan.Retention.MOST_WEIGHT;

import dev.tvec.engine.plan.Retention;
import dev.tvec.engine.plan.Worth;
import dev.tvec.engine.resolve.Values;
import dev.tvec.ir.Footprint;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * Keeps a lazy graph small, by evaluating its past when {@link Retention} says so. It cuts a margin
 * back from the newest node, so that it takes all the variables of the user's loop at once, and
 * leaves the current round alone.
 */
final class Pruner {

  /** The weight left above a cut: enough to hold a whole round of most loops. */
  private static final int MARGIN = 256;

  private Pruner() {}

  static boolean isOvergrown(Node node) {
    Footprint footprint = node.footprint();
    return (footprint.weight() > MOST_WEIGHT || Retention.holdsTooMuch(node))
        && !footprint.pinned()
        && node.traces().isEmpty();
  }

  static void prune(Node node, Values values) {

    Walk walk = Walk.of(List.of(node));
    // The estimate may have come from nodes that another cut has since evaluated.
    if (node.footprint().weight() <= MOST_WEIGHT || walk.size() < MOST_WEIGHT / 4) {
      reweigh(walk);
      if (!isOvergrown(node)) {
        return;
      }
    }
    boolean deep = node.footprint().weight() > MOST_WEIGHT;
    evaluateQuietly(
        frontier(walk, deep ? ancestorOf(node) : node, values.resources().memoryLimit()), values);
    reweigh(Walk.of(List.of(node)));
    if (node.footprint().weight() > MOST_WEIGHT / 2 || Retention.holdsTooMuch(node)) {
      node.forgetFootprint();
    }
  }

  private static void reweigh(Walk walk) {
    for (int slot = 0; slot < walk.size(); slot++) {
      if (walk.form(slot).arity() > 0) {
        walk.node(slot).reweigh();
      }
    }
  }

  private static Node ancestorOf(Node node) {
    int limit = node.footprint().weight() - MARGIN;
    Node ancestor = node;
    for (Form form = node.form(); ancestor.footprint().weight() > limit && form.arity() > 0; ) {
      ancestor = form.operand(0);
      for (int i = 1; i < form.arity(); i++) {
        Node operand = form.operand(i);
        ancestor =
            operand.footprint().weight() > ancestor.footprint().weight() ? operand : ancestor;
      }
      form = ancestor.form();
    }
    return ancestor;
  }

  /** The nodes at or beneath {@code old} that the newer ones use, and that are fit to store. */
  private static List<Node> frontier(Walk walk, Node old, long memoryLimit) {
    boolean[] past = new boolean[walk.size()];
    boolean[] wanted = new boolean[walk.size()];
    past[Math.max(0, walk.indexOf(old))] = true;
    wanted[walk.size() - 1] = true;
    List<Node> frontier = new ArrayList<>();
    for (int slot = walk.size() - 1; slot >= 0; slot--) {
      Node node = walk.node(slot);
      Form form = walk.form(slot);
      boolean stores = past[slot] && wanted[slot] && isFitToStore(node, form, memoryLimit);
      if (stores) {
        frontier.add(node);
      }
      for (int i = 0; i < form.arity(); i++) {
        int operand = walk.operand(slot, i);
        past[operand] |= past[slot];
        wanted[operand] |= wanted[slot] && !stores;
      }
    }
    return frontier;
  }

  private static boolean isFitToStore(Node node, Form form, long memoryLimit) {
    return form.arity() > 0
        && Worth.isStorable(node, form)
        && Worth.bytesOf(node) <= Retention.allowance(node, memoryLimit)
        && !(Worth.isInflated(node) && node.footprint().weight() < MARGIN);
  }

  /** A fault waits, in the nodes that have it, until somebody asks for a value. */
  private static void evaluateQuietly(List<Node> nodes, Values values) {
    try {
      values.evaluate(nodes);
    } catch (IndexOutOfBoundsException | ArithmeticException | IllegalArgumentException fault) {
      if (nodes.size() == 1) {
        nodes.getFirst().become(new Operation.Failed(fault, nodes.getFirst().dims()));
      } else {
        nodes.forEach(node -> evaluateQuietly(List.of(node), values));
      }
    } catch (CancellationException cancelled) {
      throw cancelled;
    } catch (IllegalStateException | OutOfMemoryError refused) {
      // A closed arena or engine, or no memory: whoever asks for the value will be told.
    }
  }
}
