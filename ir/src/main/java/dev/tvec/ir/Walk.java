package dev.tvec.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The nodes beneath some roots, operands first, each with the form that it had when the walk came
 * to it. Graphs can be deeper than any stack, so it recurses only a little, and keeps the rest of a
 * path in a list.
 */
public final class Walk {
  /** Up to so many nodes are found sooner without a table. */
  private static final int FEW = 16;

  /** A weight is only an estimate, and a walk may stop early, so no more is set aside at first. */
  private static final int MOST_EXPECTED = 128;

  private static final int DEEPEST = 32;

  /** In place of the slot of a node that has joined {@link #waiting}. */
  private static final int WAITS = -2;

  /** A node whose operands before {@code next} are known. */
  private record Waiting(Node node, Form form, int firstOperand, int next) {}

  /** Set if it followed one. */
  final @Nullable Precedent precedent;

  private Node[] nodes;
  private Form[] forms;
  private int[] firstOperands;
  private int size;

  private boolean settled = true;

  /** The path down to where a descent stopped. */
  private @Nullable List<Waiting> waiting;

  private int[] operands;

  private int reserved;

  /** Open addressing; an entry is a slot plus one. */
  private int @Nullable [] table;

  private Walk(int expected) {
    precedent = null;
    nodes = new Node[expected];
    forms = new Form[expected];
    firstOperands = new int[expected];
    operands = new int[expected + expected / 2];
  }

  Walk(Precedent precedent, Node[] nodes, Form[] forms) {
    this.precedent = precedent;
    this.nodes = nodes;
    this.forms = forms;
    firstOperands = precedent.firstOperands;
    operands = precedent.operands;
    size = nodes.length;
  }

  public static Walk of(List<Node> roots) {
    return of(roots, null);
  }

  /** Leaves out the nodes that {@code enter} rejects, and all that only they lead to. */
  public static Walk of(List<Node> roots, @Nullable Predicate<Node> enter) {
    int weight = roots.isEmpty() ? 0 : roots.getFirst().footprint().weight();
    Walk walk = new Walk(Math.min(weight + roots.size(), MOST_EXPECTED));
    for (int i = 0; i < roots.size(); i++) {
      walk.descend(roots.get(i), enter);
    }
    return walk;
  }

  private void descend(Node root, @Nullable Predicate<Node> enter) {
    visit(root, enter, 0);
    // A descent adds its part of the path from the bottom up.
    for (int known = 0; waiting != null && !waiting.isEmpty(); ) {
      Collections.reverse(waiting.subList(known, waiting.size()));
      Waiting last = waiting.removeLast();
      known = waiting.size();
      complete(last.node, last.form, last.firstOperand, last.next, enter, 0);
    }
  }

  /** Returns a node's slot, or -1 if it is left out. */
  private int visit(Node node, @Nullable Predicate<Node> enter, int depth) {
    int slot = indexOf(node);
    if (slot >= 0 || (enter != null && !enter.test(node))) {
      return slot;
    }
    Form form = node.form();
    return form.arity() == 0
        ? add(node, form, 0)
        : complete(node, form, reserve(form.arity()), 0, enter, depth);
  }

  private int complete(
      Node node,
      Form form,
      int firstOperand,
      int next,
      @Nullable Predicate<Node> enter,
      int depth) {
    for (int i = next; i < form.arity(); i++) {
      int slot = depth == DEEPEST ? WAITS : visit(form.operand(i), enter, depth + 1);
      if (slot == WAITS) {
        waiting = waiting == null ? new ArrayList<>() : waiting;
        waiting.add(new Waiting(node, form, firstOperand, i));
        return WAITS;
      }
      operands[firstOperand + i] = slot;
    }
    return add(node, form, firstOperand);
  }

  private void grow() {
    int capacity = Math.max(FEW, 4 * nodes.length);
    nodes = Arrays.copyOf(nodes, capacity);
    forms = Arrays.copyOf(forms, capacity);
    firstOperands = Arrays.copyOf(firstOperands, capacity);
  }

  private int reserve(int count) {
    if (reserved + count > operands.length) {
      operands = Arrays.copyOf(operands, 4 * (reserved + count));
    }
    reserved += count;
    return reserved - count;
  }

  /** The slot of an operand of the form in {@code slot}, or -1 if it was left out. */
  public int operand(int slot, int index) {
    return operands[firstOperands[slot] + index];
  }

  public int size() {
    return size;
  }

  public boolean followsPrecedent() {
    return precedent != null;
  }

  /** Whether all its forms are. */
  public boolean isSettled() {
    return settled;
  }

  public Node node(int index) {
    return nodes[index];
  }

  public Form form(int index) {
    return forms[index];
  }

  public List<Node> nodes() {
    return new ArrayList<>(Arrays.asList(nodes).subList(0, size));
  }

  /** The position of {@code node}, or -1. */
  public int indexOf(Node node) {
    int[] entries = table;
    if (entries == null) {
      int slot = size - 1;
      while (slot >= 0 && !nodes[slot].equals(node)) {
        slot--;
      }
      return slot;
    }
    int mask = entries.length - 1;
    for (int at = node.hashCode() & mask; entries[at] != 0; at = (at + 1) & mask) {
      if (nodes[entries[at] - 1].equals(node)) {
        return entries[at] - 1;
      }
    }
    return -1;
  }

  private int add(Node node, Form form, int firstOperand) {
    if (size == nodes.length) {
      grow();
    }
    nodes[size] = node;
    forms[size] = form;
    settled &= form.isSettled();

    firstOperands[size++] = firstOperand;
    if (table != null && 2 * size <= table.length) {
      enter(table, size - 1);
    } else if (size > FEW) {
      table = new int[4 * Integer.highestOneBit(Math.max(size, nodes.length - 1))];
      for (int slot = 0; slot < size; slot++) {
        enter(table, slot);
      }
    }
    return size - 1;
  }

  private void enter(int[] entries, int slot) {
    int mask = entries.length - 1;
    int at = nodes[slot].hashCode() & mask;
    while (entries[at] != 0) {
      at = (at + 1) & mask;
    }
    entries[at] = slot + 1;
  }
}
