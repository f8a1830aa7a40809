package dev.tvec.engine;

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
 * Keeps a lazy graph small, by evaluating its past. It cuts a margin back from the newest node, so
 * that it takes all the variables of the user's loop at once, and leaves the current round alone.
 */
final class Pruner {
  /** Bounds the memory of a graph, and the time that planning it takes. */
  private static final int MOST_WEIGHT = 16_384;

  /** The weight left above a cut: enough to hold a whole round of most loops. */
  private static final int MARGIN = 256;

  /** A single expression may read several arrays; more suggest a loop that gathers them. */
  private static final int FEWEST_ARRAYS = 12;

  /** A cut costs a pass, so it must free this many times the bytes that it stores. */
  private static final int SAVING = 8;

  /** A value that a cut stores takes at most this fraction of the memory limit. */
  private static final int STORED_SHARE = 4;

  /** Less is no burden to the heap. */
  private static final long FEWEST_BYTES =
      Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 16);

  /** A solver's past iterates are best summed while they are in cache, by one small kernel. */
  private static final long FEWEST_OWNED_BYTES = FEWEST_BYTES / 16;

  private Pruner() {}

  static boolean isOvergrown(Node node) {
    Footprint footprint = node.footprint();
    return (footprint.weight() > MOST_WEIGHT || holdsTooMuch(node, footprint))
        && !footprint.pinned()
        && node.traces().isEmpty();
  }

  private static boolean holdsTooMuch(Node node, Footprint footprint) {
    return footprint.arrays() >= FEWEST_ARRAYS
        && footprint.bytes() >= (footprint.owned() ? FEWEST_OWNED_BYTES : FEWEST_BYTES)
        && footprint.bytes() / SAVING >= Worth.bytesOf(node);
  }

  static void prune(Node node, Values values) {
    long budget = values.resources().memoryLimit() / STORED_SHARE;
    Walk walk = Walk.of(List.of(node));
    // The estimate may have come from nodes that another cut has since evaluated.
    if (node.footprint().weight() <= MOST_WEIGHT || walk.size() < MOST_WEIGHT / 4) {
      reweigh(walk);
      if (!isOvergrown(node)) {
        return;
      }
    }
    boolean deep = node.footprint().weight() > MOST_WEIGHT;
    evaluateQuietly(frontier(walk, deep ? ancestorOf(node) : node, budget), values);
    reweigh(Walk.of(List.of(node)));
    if (node.footprint().weight() > MOST_WEIGHT / 2 || holdsTooMuch(node, node.footprint())) {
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
  private static List<Node> frontier(Walk walk, Node old, long budget) {
    boolean[] past = new boolean[walk.size()];
    boolean[] wanted = new boolean[walk.size()];
    past[Math.max(0, walk.indexOf(old))] = true;
    wanted[walk.size() - 1] = true;
    List<Node> frontier = new ArrayList<>();
    for (int slot = walk.size() - 1; slot >= 0; slot--) {
      Node node = walk.node(slot);
      Form form = walk.form(slot);
      boolean stores = past[slot] && wanted[slot] && isFitToStore(node, form, budget);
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

  private static boolean isFitToStore(Node node, Form form, long budget) {
    return form.arity() > 0
        && Worth.isStorable(node, form)
        && Worth.bytesOf(node) <= budget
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
    } catch (IllegalStateException refused) {
      // A closed arena or engine, or the memory limit: whoever asks for the value will be told.
    }
  }
}
