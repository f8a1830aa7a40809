package dev.tvec;

import dev.tvec.frontend.derive.Orders;
import dev.tvec.frontend.derive.Parts;
import dev.tvec.frontend.derive.SegmentLevel;
import dev.tvec.frontend.derive.Slices;
import dev.tvec.frontend.derive.Tops;
import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import dev.tvec.ir.Shapes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the operators that choose elements by their order or their place. */
final class Orderings {
  private Orderings() {}

  /** What a reduction without an axis has one result for. */
  static Parts parts(TVec<?> vector) {
    return vector.nesting == null
        ? new Parts.Whole()
        : new Parts.Groups(vector.nesting.innermost());
  }

  static Parts rows(String name, TVec<?> vector, int axis) {
    Require.axis(name, vector, axis);
    return new Parts.Rows(axis);
  }

  static <V extends Real<V>> Summary<V> rolling(TVec<V> vector, Parts parts, long width) {
    if (width < 1) {
      throw new IllegalArgumentException(
          "rolling: the width is " + width + ", but must be at least 1");
    }
    return new Summary<>(vector, parts, width, false);
  }

  static <V extends TVec<V>> V end(TVec<V> vector, Parts parts, boolean last, TVec<V> fallback) {
    String name = last ? "last" : "first";
    if (Require.present(name, "the fallback", fallback).rank() > 0) {
      throw new IllegalArgumentException(name + ": the fallback must have rank 0, not " + fallback);
    }
    return vector.make(
        parts.end(vector.node, last, fallback.node),
        Collectives.reduced(vector.nesting),
        Permutations.tolerance(vector, fallback));
  }

  /** What {@code top}, {@code bottom} and their indices are made of. */
  record Best(Node node, @Nullable Nesting nesting) {
    <V extends TVec<V>> V values(TVec<V> source) {
      return source.make(node, nesting, source.tolerance);
    }

    I64 positions(TVec<?> source) {
      return new I64(node, nesting, source.tolerance);
    }
  }

  private static Tops tops(String name, long k) {
    return new Tops(name, k, name.startsWith("top"), name.endsWith("Index"));
  }

  static Best best(String name, TVec<?> vector, long k) {
    if (vector.nesting == null) {
      return new Best(
          tops(name, k).along(Require.line(name, vector, Collectives.NAME_THE_AXIS), 0), null);
    }
    Tops.Winners winners = tops(name, k).within(vector.node, vector.nesting.innermost());
    return new Best(winners.node(), vector.nesting.withInnermost(winners.level()));
  }

  static Best best(String name, TVec<?> vector, int axis, long k) {
    return new Best(tops(name, k).along(Require.axis(name, vector, axis), axis), null);
  }

  static I64 search(TVec<?> sorted, TVec<?> values, boolean upper) {
    String name = upper ? "upperBound" : "lowerBound";
    Nesting asked = Require.present(name, "the values", values).nesting;
    Node places;
    if (sorted.nesting == null) {
      places = Orders.search(upper, Require.flat(name, "the sorted vector", sorted), values.node);
    } else if (sorted.nesting.innermost() instanceof SegmentLevel segments
        && asked != null
        && asked.innermost() instanceof SegmentLevel theirs) {
      places = Orders.search(name, upper, sorted.node, segments, values.node, theirs);
    } else {
      throw new IllegalArgumentException(
          name
              + ": to search within groups, "
              + sorted
              + " and the values "
              + values
              + " must both have segments; group turns keys into segments");
    }
    return new I64(places, asked, Permutations.tolerance(sorted, values));
  }

  static <V extends TVec<V>> V joined(String name, int axis, List<V> vectors, boolean onNewAxis) {
    if (Require.present(name, "the vectors", vectors).isEmpty()) {
      throw new IllegalArgumentException(name + ": the list of vectors is empty");
    }
    TVec<V> first = vectors.getFirst();
    List<Node> parts = new ArrayList<>();
    Accuracy tolerance = null;
    for (TVec<V> vector : vectors) {
      Node node = Require.dense(name, "each vector", vector);
      if (onNewAxis) {
        Shapes.requireEqual(name, first.node.dims(), node.dims());
      }
      parts.add(onNewAxis ? Views.expand(name, node, axis) : node);
      tolerance = Agreement.tighter(tolerance, vector.tolerance);
    }
    return first.make(Slices.concat(axis, parts.toArray(new Node[0])), null, tolerance);
  }
}
