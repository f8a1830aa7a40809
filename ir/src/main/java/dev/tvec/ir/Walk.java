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
  private int[] firstOperands = new int[16];
  private int size;
  private int[] operands = new int[32];
  private int reserved;

  // Open addressing; an entry is a position plus one. Every evaluation pays for this table.
  private int[] table = new int[32];

  private Walk() {}

  public static Walk of(List<Node> roots) {
    return of(roots, null);
  }

  /** Leaves out the nodes that {@code enter} rejects, and all that only they lead to. */
  public static Walk of(List<Node> roots, @Nullable Predicate<Node> enter) {
    Walk walk = new Walk();
    Node[] path = new Node[16];
    Form[] pathForms = new Form[16];
    // For each node on the path, where its operands' slots start, and how many are known.
    int[] starts = new int[16];
    int[] known = new int[16];
    for (int i = 0; i < roots.size(); i++) {
      Node candidate = roots.get(i);
      int depth = 0;
      do {
        int slot = candidate == null ? -1 : walk.indexOf(candidate);
        if (candidate == null) {
          depth--;
          slot = walk.add(path[depth], pathForms[depth], starts[depth]);
        }
        if (candidate != null && slot < 0 && (enter == null || enter.test(candidate))) {
          if (depth == path.length) {
            path = Arrays.copyOf(path, 4 * depth);
            pathForms = Arrays.copyOf(pathForms, 4 * depth);
            starts = Arrays.copyOf(starts, 4 * depth);
            known = Arrays.copyOf(known, 4 * depth);
          }
          path[depth] = candidate;
          pathForms[depth] = candidate.form();
          starts[depth] = walk.reserve(pathForms[depth].arity());
          known[depth++] = 0;
        } else if (depth > 0) {
          walk.operands[starts[depth - 1] + known[depth - 1]++] = slot;
        }
        boolean more = depth > 0 && known[depth - 1] < pathForms[depth - 1].arity();
        candidate = more ? pathForms[depth - 1].operand(known[depth - 1]) : null;
      } while (depth > 0);
    }
    return walk;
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
    int mask = table.length - 1;
    for (int at = node.hashCode() & mask; table[at] != 0; at = (at + 1) & mask) {
      if (nodes[table[at] - 1].equals(node)) {
        return table[at] - 1;
      }
    }
    return -1;
  }

  private int add(Node node, Form form, int firstOperand) {
    if (size == nodes.length) {
      nodes = Arrays.copyOf(nodes, 4 * size);
      forms = Arrays.copyOf(forms, 4 * size);
      firstOperands = Arrays.copyOf(firstOperands, 4 * size);
      table = new int[16 * size];
      for (int index = 0; index < size; index++) {
        enter(index);
      }
    }
    nodes[size] = node;
    forms[size] = form;
    firstOperands[size] = firstOperand;
    enter(size);
    return size++;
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
