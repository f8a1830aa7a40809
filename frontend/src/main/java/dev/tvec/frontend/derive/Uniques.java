package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.apply;
import static dev.tvec.frontend.derive.Algebra.or;
import static dev.tvec.frontend.derive.Algebra.permuted;
import static dev.tvec.mm.ElementType.I32;

import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.ir.AwaitsValues;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operator;
import java.util.List;

/** The distinct values of a flat vector, and each element's position among them. */
public final class Uniques {
  private Uniques() {}

  public static Node of(Node values) {
    return distinct(values, List.of(new Promise(values.type(), Dims.of(Dims.UNKNOWN)))).getFirst();
  }

  public static KeyLevel keys(Node values) {
    List<Node> results =
        distinct(
            values,
            List.of(
                new Promise(values.type(), Dims.of(Dims.UNKNOWN)),
                new Promise(I32, values.dims())));
    return KeyLevel.oneForEach(results.getLast(), Views.coordinates(I32, results.getFirst(), 0));
  }

  /** Adding zero makes both zeros the positive one. */
  private static List<Node> distinct(Node values, List<Promise> results) {
    return Nodes.pending(
        new AwaitsValues.Distinct(results),
        List.of(values.type().isReal() ? apply(Operator.ADD, values, 0) : values));
  }

  /** Where a sorted vector differs from the element before. */
  private static Node rises(Node sorted) {
    Node keys = sorted.type().isReal() ? Nodes.apply(Operator.RANK, sorted) : sorted;
    return Nodes.apply(Operator.NE, keys, Slices.shift(keys, Operation.Edge.CLAMP, -1));
  }

  public static Node ofSorted(Node sorted) {
    return Packs.pack(sorted, or(rises(sorted), Algebra.isAt(0, sorted.dims().length())));
  }

  /** Each element's position among the distinct values, given the permutation that sorted them. */
  public static Node ranks(Node sorted, Node order) {
    return permuted(
        Aggregates.scan(Operator.ADD, Nodes.convert(rises(sorted), I32), Over.axis(0), false),
        order);
  }
}
