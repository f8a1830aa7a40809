package dev.tvec.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The nodes beneath some roots, operands first, each with the form that it had when the walk came
 * to it. Graphs can be deeper than any stack, so nothing here recurses.
 */
public final class Walk {
  /** Up to so many nodes are found sooner without a table. */
  private static final int FEW = 16;

  /** A weight is only an estimate, and a walk may stop early, so no more is set aside at first. */
  private static final int MOST_EXPECTED = 128;

  /** In place of the slot of a node that waits for its operands. */
  private static final int ENTERED = -2;

  // The nodes that have slots are at the start. The path to the current one runs back from the end.
  private Node[] nodes;
  private Form[] forms;
  private int[] firstOperands;
  private int size;
  private int depth;

  /** While a node is on the path, the place of its last operand counts those that are known. */
  private int[] operands;

  private int reserved;

  /** Open addressing; an entry is a slot plus one. */
  private int @Nullable [] table;

  private Walk(int expected) {
    nodes = new Node[expected];
    forms = new Form[expected];
    firstOperands = new int[expected];
    operands = new int[expected + expected / 2];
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
    Node next = root;
    while (true) {
      int slot = visit(next, enter);
      while (slot != ENTERED && depth > 0) {
        slot = deliver(slot);
      }
      if (depth == 0) {
        return;
      }
      int top = nodes.length - depth;
      next = forms[top].operand(operands[firstOperands[top] + forms[top].arity() - 1]);
    }
  }

  /** Returns a node's slot, or -1 if it is left out, or else puts it on the path. */
  private int visit(Node node, @Nullable Predicate<Node> enter) {
    int slot = indexOf(node);
    if (slot >= 0 || (enter != null && !enter.test(node))) {
      return slot;
    }
    if (size + depth == nodes.length) {
      grow();
    }
    Form form = node.form();
    if (form.arity() == 0) {
      return add(node, form, reserved);
    }
    put(nodes.length - ++depth, node, form, reserve(form.arity()));
    return ENTERED;
  }

  /** Gives the end of the path its next operand, and returns its own slot if that was the last. */
  private int deliver(int operand) {
    int top = nodes.length - depth;
    int first = firstOperands[top];
    int last = first + forms[top].arity() - 1;
    int place = first + operands[last]++;
    operands[place] = operand;
    if (place < last) {
      return ENTERED;
    }
    depth--;
    return add(nodes[top], forms[top], first);
  }

  private void grow() {
    int top = nodes.length - depth;
    int capacity = Math.max(FEW, 4 * nodes.length);
    nodes = Arrays.copyOf(nodes, capacity);
    forms = Arrays.copyOf(forms, capacity);
    firstOperands = Arrays.copyOf(firstOperands, capacity);
    System.arraycopy(nodes, top, nodes, capacity - depth, depth);
    System.arraycopy(forms, top, forms, capacity - depth, depth);
    System.arraycopy(firstOperands, top, firstOperands, capacity - depth, depth);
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
    put(size++, node, form, firstOperand);
    if (table != null && 2 * size <= table.length) {
      enter(table, size - 1);
    } else if (size > FEW) {
      table = new int[4 * Integer.highestOneBit(nodes.length)];
      for (int slot = 0; slot < size; slot++) {
        enter(table, slot);
      }
    }
    return size - 1;
  }

  private void put(int index, Node node, Form form, int firstOperand) {
    nodes[index] = node;
    forms[index] = form;
    firstOperands[index] = firstOperand;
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
