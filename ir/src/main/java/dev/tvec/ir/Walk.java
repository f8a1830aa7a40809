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
  private Node[] nodes = new Node[16];
  private Form[] forms = new Form[16];
  private int size;

  // Open addressing; an entry is a position plus one. Every evaluation pays for this table.
  private int[] table = new int[64];

  private Walk() {}

  public static Walk of(List<Node> roots) {
    return of(roots, null);
  }

  /** Leaves out the nodes that {@code enter} rejects, and all that only they lead to. */
  public static Walk of(List<Node> roots, @Nullable Predicate<Node> enter) {
    Walk walk = new Walk();
    Node[] path = new Node[16];
    Form[] pathForms = new Form[16];
    int[] next = new int[16];
    for (int i = 0; i < roots.size(); i++) {
      Node candidate = roots.get(i);
      int depth = 0;
      while (true) {
        if (candidate != null
            && walk.indexOf(candidate) < 0
            && (enter == null || enter.test(candidate))) {
          if (depth == path.length) {
            path = Arrays.copyOf(path, 2 * depth);
            pathForms = Arrays.copyOf(pathForms, 2 * depth);
            next = Arrays.copyOf(next, 2 * depth);
          }
          path[depth] = candidate;
          pathForms[depth] = candidate.form();
          next[depth++] = 0;
        }
        if (depth == 0) {
          break;
        }
        Form form = pathForms[depth - 1];
        if (next[depth - 1] < form.arity()) {
          candidate = form.operand(next[depth - 1]++);
        } else {
          walk.add(path[--depth], form);
          candidate = null;
        }
      }
    }
    return walk;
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
    int mask = table.length - 1;
    for (int at = node.hashCode() & mask; table[at] != 0; at = (at + 1) & mask) {
      if (nodes[table[at] - 1].equals(node)) {
        return table[at] - 1;
      }
    }
    return -1;
  }

  private void add(Node node, Form form) {
    if (size == nodes.length) {
      nodes = Arrays.copyOf(nodes, 4 * size);
      forms = Arrays.copyOf(forms, 4 * size);
      table = new int[16 * size];
      for (int index = 0; index < size; index++) {
        enter(index);
      }
    }
    nodes[size] = node;
    forms[size] = form;
    enter(size++);
  }

  private void enter(int index) {
    int mask = table.length - 1;
    int at = nodes[index].hashCode() & mask;
    while (table[at] != 0) {
      at = (at + 1) & mask;
    }
    table[at] = index + 1;
  }
}
