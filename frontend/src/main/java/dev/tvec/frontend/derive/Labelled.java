package dev.tvec.frontend.derive;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operator;

/** A node of known shape with a distinct letter for each axis, as in Einstein's notation. */
record Labelled(Node node, String labels) {
  boolean has(char label) {
    return labels.indexOf(label) >= 0;
  }

  long lengthOf(char label) {
    return node.dims().get(labels.indexOf(label));
  }

  /** The number of positions along these axes together. */
  long lengthOf(String some) {
    long length = 1;
    for (int i = 0; i < some.length(); i++) {
      char label = some.charAt(i);
      length *= lengthOf(label);
    }
    return length;
  }

  /** Those of {@code labels} that are among the others, or else those that are not. */
  static String those(String labels, String others, boolean among) {
    StringBuilder chosen = new StringBuilder();
    for (int i = 0; i < labels.length(); i++) {
      char label = labels.charAt(i);
      if ((others.indexOf(label) >= 0) == among) {
        chosen.append(label);
      }
    }
    return chosen.toString();
  }

  /** With its axes in this order, which may have others too; those get length 1. */
  Node as(String order) {
    int[] axes = new int[labels.length()];
    long[] lengths = new long[order.length()];
    for (int i = 0, own = 0; i < lengths.length; i++) {
      int axis = labels.indexOf(order.charAt(i));
      lengths[i] = axis < 0 ? 1 : node.dims().get(axis);
      if (axis >= 0) {
        axes[own++] = axis;
      }
    }
    return Views.reshaped(Views.transpose(node, axes), Dims.of(lengths));
  }

  /** Without those of these axes that have length 1, since they broadcast. */
  Labelled squeezed(String some) {
    Labelled rest = this;
    for (int i = 0; i < some.length(); i++) {
      char label = some.charAt(i);
      rest = rest.has(label) && lengthOf(label) == 1 ? rest.at(label, 0) : rest;
    }
    return rest;
  }

  Labelled at(char label, long position) {
    int axis = labels.indexOf(label);
    return without(
        label,
        Views.reshaped(
            Slices.slice(node, axis, position, position + 1, 1), node.dims().without(axis)));
  }

  /** Summed over all but these axes. The longest goes first, and leaves the least to store. */
  Labelled summedTo(String kept) {
    String summed = those(labels, kept, false);
    if (summed.isEmpty()) {
      return this;
    }
    char longest = summed.charAt(0);
    for (int i = 0; i < summed.length(); i++) {
      char label = summed.charAt(i);
      longest = lengthOf(label) > lengthOf(longest) ? label : longest;
    }
    return without(
            longest,
            Aggregates.reduce(Operator.ADD, node, Aggregates.Over.axis(labels.indexOf(longest))))
        .summedTo(kept);
  }

  private Labelled without(char label, Node rest) {
    return new Labelled(rest, those(labels, String.valueOf(label), false));
  }
}
