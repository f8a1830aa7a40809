package dev.tvec.frontend.derive;

import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import java.util.ArrayList;
import java.util.List;

/** Sums of products in Einstein's notation, as products of two operands at a time. */
public final class Einsum {
  private Einsum() {}

  public static Node of(String specification, List<Node> operands) {
    Subscripts subscripts =
        Subscripts.of(specification, operands.stream().map(Node::dims).toList());
    if (!Nodes.areShaped(operands)) {
      return Algebra.later(
          "einsum",
          operands.getFirst().type(),
          subscripts.result(),
          in -> of(specification, in),
          operands.toArray(new Node[0]));
    }
    String output = subscripts.output();
    List<Labelled> open = new ArrayList<>();
    for (Node operand : operands) {
      Labelled distinct = diagonals(operand, subscripts.inputs().get(open.size()));
      open.add(distinct.squeezed(distinct.labels()));
    }
    for (int i = 0; i < open.size(); i++) {
      open.set(i, open.get(i).summedTo(needed(open, output, i, i)));
    }
    while (open.size() > 1) {
      contractCheapest(open, output);
    }
    return open.getFirst().as(output);
  }

  /** Takes the diagonal wherever a label repeats. */
  private static Labelled diagonals(Node node, String labels) {
    for (int axis = 0; axis < labels.length(); axis++) {
      int first = labels.indexOf(labels.charAt(axis));
      if (first < axis) {
        int last = labels.length() - 1;
        String rest = new StringBuilder(labels).deleteCharAt(axis).deleteCharAt(first).toString();
        return diagonals(
            Triangles.diagonal(Views.moved(Views.moved(node, axis, last), first, last)),
            rest + labels.charAt(axis));
      }
    }
    return new Labelled(node, labels);
  }

  /** The labels that outlast the product of two operands, with the result's last. */
  private static String needed(List<Labelled> open, String output, int one, int other) {
    String labels = output;
    for (int i = 0; i < open.size(); i++) {
      labels =
          i == one || i == other
              ? labels
              : Labelled.those(open.get(i).labels(), labels, false) + labels;
    }
    return labels;
  }

  /** The cost of a product is its multiplications, and the elements that it writes. */
  private static void contractCheapest(List<Labelled> open, String output) {
    int one = 0;
    int other = 1;
    double least = Double.POSITIVE_INFINITY;
    for (int i = 0; i < open.size(); i++) {
      for (int k = i + 1; k < open.size(); k++) {
        Labelled left = open.get(i);
        Labelled right = open.get(k);
        double added = right.lengthOf(Labelled.those(right.labels(), left.labels(), false));
        double kept =
            left.lengthOf(Labelled.those(left.labels(), needed(open, output, i, k), true));
        double cost = added * (left.lengthOf(left.labels()) + kept);
        if (cost < least) {
          least = cost;
          one = i;
          other = k;
        }
      }
    }
    String needed = needed(open, output, one, other);
    Labelled right = open.remove(other);
    Labelled left = open.get(one);
    // The lanes run along the right operand's columns, so it should be the one with the result's
    // last axis.
    boolean swaps = lastOwn(left, right, needed) > lastOwn(right, left, needed);
    open.set(
        one,
        swaps ? Products.contract(right, left, needed) : Products.contract(left, right, needed));
  }

  private static int lastOwn(Labelled operand, Labelled other, String order) {
    return Labelled.those(operand.labels(), other.labels(), false)
        .chars()
        .map(order::indexOf)
        .max()
        .orElse(-1);
  }
}
