package dev.tvec;

import dev.tvec.frontend.derive.Aggregates;
import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.frontend.derive.Extremes;
import dev.tvec.frontend.derive.Level;
import dev.tvec.frontend.derive.Sorting;
import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.Accuracy;
import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Shapes;
import dev.tvec.ir.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds reductions, scans and sorts, each in the scope that its operand's shape implies. */
final class Collectives {
  static final String NAME_THE_AXIS = "name the axis, or flatten it";

  private Collectives() {}

  /** What a reduction without an axis combines. */
  static Over whole(@Nullable Nesting nesting) {
    return nesting == null ? Over.ALL : nesting.innermost().over();
  }

  /** What a scan without an axis runs along. */
  private static Over line(@Nullable Nesting nesting) {
    return nesting == null ? Over.axis(0) : nesting.innermost().over();
  }

  static Over along(String name, TVec<?> vector, int axis) {
    Require.axis(name, vector, axis);
    return Over.axis(axis);
  }

  /** The nesting that a reduction leaves. */
  static @Nullable Nesting reduced(@Nullable Nesting nesting) {
    return nesting == null ? null : nesting.outer();
  }

  static <V extends TVec<V>> V reduce(Operator operator, TVec<V> vector) {
    Node node = Aggregates.reduce(operator, vector.node, whole(vector.nesting));
    return vector.make(node, reduced(vector.nesting), vector.tolerance);
  }

  static <V extends TVec<V>> V reduce(String name, Operator operator, TVec<V> vector, int axis) {
    return vector.with(Aggregates.reduce(operator, vector.node, along(name, vector, axis)));
  }

  static <V extends TVec<V>> V sumSlices(TVec<V> vector, int axis, Nesting nesting) {
    Node dense = Require.axis("addReduce", vector, axis);
    Level level =
        Require.present("addReduce", "the nesting", nesting)
            .innermost()
            .boundTo("addReduce", Views.lineAlong(dense, axis));
    return vector.with(
        vector.rank() == 1
            ? Aggregates.reduce(Operator.ADD, dense, level.over())
            : Aggregates.sumSlices(dense, axis, level));
  }

  static <V extends TVec<V>> V scan(
      String name, Operator operator, TVec<V> vector, boolean exclusive) {
    Node values = Require.line(name, vector, NAME_THE_AXIS);
    Node scanned = Aggregates.scan(operator, values, line(vector.nesting), exclusive);
    return vector.with(likeRank(scanned, vector));
  }

  static <V extends TVec<V>> V scan(
      String name, Operator operator, TVec<V> vector, int axis, boolean exclusive) {
    return vector.with(
        Aggregates.scan(operator, vector.node, along(name, vector, axis), exclusive));
  }

  /** Undoes {@link Require#line}. */
  private static Node likeRank(Node line, TVec<?> vector) {
    return vector.rank() == 0 ? Views.reshaped(line, Dims.SCALAR) : line;
  }

  static I64 extreme(Operator operator, TVec<?> vector) {
    Nesting nesting = vector.nesting;
    Node node =
        nesting == null
            ? Extremes.dense(operator, vector.node, Over.ALL)
            : Extremes.grouped(operator, vector.node, nesting.innermost());
    return new I64(node, reduced(nesting), vector.tolerance);
  }

  static I64 extreme(String name, Operator operator, TVec<?> vector, int axis) {
    Node node = Extremes.dense(operator, vector.node, along(name, vector, axis));
    return new I64(node, null, vector.tolerance);
  }

  static Node sort(String name, TVec<?> vector, boolean positions) {
    if (vector.nesting != null) {
      return Sorting.within(vector.node, vector.nesting.innermost(), positions);
    }
    return likeRank(Sorting.along(Require.line(name, vector, NAME_THE_AXIS), 0, positions), vector);
  }

  /**
   * A user's reduction or scan of one vector; without an {@code axis}, in the scope of its shape.
   */
  static <V extends TVec<V>> V custom(
      boolean scan, TVec<V> vector, @Nullable Over axis, V identity, BinaryOperator<V> op) {
    String name = scan ? "scan" : "reduce";
    Require.present(name, "the operator", op);
    List<TVec<?>> results =
        custom(
            scan,
            List.of(vector),
            axis,
            List.of(Require.present(name, "the identity", identity)),
            (left, right) -> {
              V result = op.apply(vector.cast(left.getFirst()), vector.cast(right.getFirst()));
              return List.of(Require.present(name, "the operator's result", result));
            });
    return vector.cast(results.getFirst());
  }

  /**
   * A user's reduction or scan of tuples. The vectors have one shape; {@code op} is traced once, on
   * rank-0 values of their classes, and the results have those classes too.
   */
  static List<TVec<?>> custom(
      boolean scan,
      List<TVec<?>> vectors,
      @Nullable Over axis,
      List<TVec<?>> identities,
      BinaryOperator<List<TVec<?>>> op) {
    String name = scan ? "scan" : "reduce";
    Agreement agreement = new Agreement(name, vectors.toArray(new TVec<?>[0]));
    TVec<?> first = vectors.getFirst();
    List<Node> operands = new ArrayList<>();
    for (TVec<?> vector : vectors) {
      Shapes.requireEqual(name, first.node.dims(), vector.node.dims());
      operands.add(
          agreement.guarded(
              scan && axis == null ? Require.line(name, vector, NAME_THE_AXIS) : vector.node));
    }
    for (TVec<?> identity : identities) {
      if (identity.rank() > 0) {
        throw new IllegalArgumentException(
            name + ": the identity must have rank 0, not " + identity);
      }
      operands.add(identity.node);
    }
    Trace trace = new Trace(name);
    List<TVec<?>> left = parameters(trace, vectors);
    List<TVec<?>> right = parameters(trace, vectors);
    List<TVec<?>> combined = op.apply(left, right);
    CombinerCode.Closure closure =
        CombinerCode.traced(trace, nodes(left), nodes(right), nodes(combined), false);
    operands.addAll(closure.captured());

    Nesting nesting = agreement.nesting();
    Over over = axis != null ? axis : scan ? line(nesting) : whole(nesting);
    Operation.Collective collective =
        scan
            ? new Operation.Scan(closure.combiner(), over.scope(), false)
            : new Operation.Reduce(closure.combiner(), over.scope());
    List<Node> nodes = over.collect(collective, operands);
    List<TVec<?>> results = new ArrayList<>();
    for (int i = 0; i < nodes.size(); i++) {
      TVec<?> vector = vectors.get(i);
      Accuracy tolerance = Agreement.tighter(vector.tolerance, combined.get(i).tolerance);
      results.add(
          scan
              ? vector.make(likeRank(nodes.get(i), vector), nesting, tolerance)
              : vector.make(nodes.get(i), reduced(nesting), tolerance));
    }
    return results;
  }

  private static List<TVec<?>> parameters(Trace trace, List<TVec<?>> vectors) {
    List<TVec<?>> parameters = new ArrayList<>();
    for (TVec<?> vector : vectors) {
      Node node = Node.of(new Operation.Parameter(trace, Dims.SCALAR), vector.node.type());
      parameters.add(vector.make(node, null, vector.tolerance));
    }
    return parameters;
  }

  private static List<Node> nodes(List<TVec<?>> vectors) {
    List<Node> nodes = new ArrayList<>();
    for (TVec<?> vector : vectors) {
      nodes.add(vector.node);
    }
    return nodes;
  }
}
