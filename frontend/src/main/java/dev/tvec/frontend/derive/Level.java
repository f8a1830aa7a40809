package dev.tvec.frontend.derive;

import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.ir.Node;
import dev.tvec.mm.ElementType;
import java.util.List;
import java.util.function.BiFunction;

/** One level of a nesting: it deals the elements of a flat vector into groups. */
public sealed interface Level permits SegmentLevel, KeyLevel {
  /** What defines it, behind its checks: {@code I64} offsets or {@code I32} keys. */
  Node node();

  /** That node, and any other that a traced function must be given to have this level. */
  default List<Node> nodes() {
    return List.of(node());
  }

  /**
   * The same kind of level over {@code values}, from stand-ins for {@link #nodes} that are known to
   * fit them.
   */
  Level with(List<Node> nodes, Node values);

  /** Whether the two are equal without a look at their data. */
  boolean isSameAs(Level other);

  Over over();

  /** The segments that its groups are, once each group's elements stand together. */
  SegmentLevel segments();

  /** The number of elements in each group, as {@code I64}. */
  Node lengths();

  /** A flat node with one element for each group, to be used for its shape alone. */
  Node groups();

  /** For each element, the one of {@code perGroup} that has the number of its group. */
  Node spread(Node perGroup);

  /**
   * What {@code work} makes of the values once each group's stand together, back in their places.
   * It keeps their number, and may not see the empty groups.
   */
  Node groupwise(
      String operator, Node values, ElementType type, BiFunction<Node, SegmentLevel, Node> work);

  /** Each element's position within its group, as {@code I64}. */
  Node positions();

  /** This level, checked against the length of the flat vector that it is put on. */
  Level boundTo(String operator, Node values);

  /** The level of {@code packed}: the elements for which {@code keep} is true. */
  Level packed(Node keep, Node packed);

  /** The level once each element has become two neighbours; {@code doubled} has their number. */
  Level doubled(Node doubled);

  /** {@code values} in the order of {@link #segments}. */
  Node grouped(Node values);
}
