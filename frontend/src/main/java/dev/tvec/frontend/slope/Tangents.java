package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Aggregates;
import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.KeyLevel;
import dev.tvec.frontend.derive.SegmentLevel;
import dev.tvec.frontend.derive.Slices;
import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.AwaitsShapes;
import dev.tvec.ir.AwaitsValues;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Scope;
import dev.tvec.mm.ElementType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The forward rule of each primitive whose operands' shapes are known. */
final class Tangents {
  private Tangents() {}

  /** Whether there is a rule here for that reduction or scan. */
  static boolean covers(Operation.Collective collective) {
    return collective.combiner().isBuiltIn() && collective.combiner().operator() != Operator.MUL;
  }

  /** It must be linear in the tangents, and use on them only what {@link Transposes} knows. */
  static @Nullable Node of(Node node, List<@Nullable Node> tangents) {
    Form form = node.form();
    Node first = tangents.getFirst();
    return switch (form.operation()) {
      case Operation.Apply apply -> elementWise(node, apply, tangents);
      case Operation.Copy _ -> first;
      case Operation.View _,
          Operation.Concat _,
          Operation.Replace _,
          Operation.Gather _,
          Operation.Scatter _,
          Operation.Pack _,
          Operation.Distribute _,
          Operation.SegmentShift _,
          AwaitsValues.UncountedPack _ ->
          linear(node, tangents);
      case Operation.Collective collective ->
          first == null ? null : collective(node, collective, first);
      case Operation.MatMul product -> {
        Node second = tangents.getLast();
        Node left = first == null ? null : Node.of(product, node.type(), first, form.operand(1));
        yield second == null
            ? left
            : Weights.sum(left, Node.of(product, node.type(), form.operand(0), second));
      }
      case Operation.Sort _ -> sorted(form, Objects.requireNonNull(first));
      case Operation.Order _ -> first == null ? null : ranked(node, first);
      case AwaitsValues.Distinct _ -> distinct(node, Objects.requireNonNull(first));
      case Operation.Stored _,
          Operation.Constant _,
          Operation.Index _,
          Operation.Random _,
          Operation.Failed _,
          Operation.Parameter _,
          Operation.Check _,
          Operation.Counter _,
          AwaitsValues.Extent _,
          AwaitsValues.Streamed _ ->
          throw new AssertionError(form.operation() + " is never active");
      case Operation.State _,
          Operation.Loop _,
          Operation.Tuple _,
          Operation.Result _,
          AwaitsShapes _,
          AwaitsValues.Rounds _,
          AwaitsValues.Recurrence _,
          AwaitsValues.Call _ ->
          throw new AssertionError(form.operation() + " is no primitive");
    };
  }

  /** The same operation, on the tangents of its real operands. */
  private static Node linear(Node node, List<@Nullable Node> tangents) {
    Node[] operands = node.form().operands().toArray(new Node[0]);
    for (int i = 0; i < operands.length; i++) {
      Node tangent = tangents.get(i);
      operands[i] =
          tangent != null
              ? tangent
              : operands[i].type().isReal() ? Algebra.zerosLike(operands[i]) : operands[i];
    }
    return Node.of(node.form().operation(), node.type(), operands);
  }

  private static @Nullable Node elementWise(
      Node node, Operation.Apply apply, List<@Nullable Node> tangents) {
    if (Partials.isLinear(apply.operator())
        && (apply.operator().arity() != 2 || !tangents.contains(null))) {
      return linear(node, tangents);
    }
    Partials partials = new Partials(node, apply);
    Node sum = null;
    for (int i = 0; i < tangents.size(); i++) {
      Node tangent = tangents.get(i);
      sum = tangent == null ? sum : Weights.sum(sum, partials.times(i, tangent));
    }
    return sum == null ? null : Graphs.broadcast(sum, node.dims());
  }

  private static Node collective(Node node, Operation.Collective collective, Node tangent) {
    Groups groups = Groups.of(node.form(), collective.scope());
    Node values = node.form().operand(0);
    if (collective.combiner().operator() == Operator.ADD) {
      return Node.of(
          collective,
          node.type(),
          Graphs.join(tangent, Lists.from(node.form().operands(), 1)).toArray(new Node[0]));
    } else if (collective instanceof Operation.Reduce) {
      return meanOfTies(groups, values, node, tangent);
    }
    Node positions = Views.flatPositions(values);
    Node leads =
        Algebra.select(
            Nodes.apply(Operator.EQ, values, node),
            positions,
            Algebra.number(positions.type(), -1));
    return Algebra.lookUp(
        Views.flatten(tangent), Aggregates.scan(Operator.MAX, leads, groups.over(), false));
  }

  /** In each group, the mean tangent of the values that equal the chosen one. */
  private static Node meanOfTies(Groups groups, Node values, Node chosen, Node tangent) {
    Node ties = Nodes.apply(Operator.EQ, values, groups.spread(chosen));
    Node count = Nodes.convert(Aggregates.count(ties, groups.over()), tangent.type());
    Node sum =
        Aggregates.reduce(
            Operator.ADD,
            Algebra.select(ties, tangent, Algebra.number(tangent.type(), 0)),
            groups.over());
    return Nodes.apply(Operator.SCALE, sum, Algebra.div(Algebra.number(tangent.type(), 1), count));
  }

  private static Node sorted(Form sort, Node tangent) {
    Node values = sort.operand(0);
    Node within =
        Node.of(new Operation.Sort(true), ElementType.I64, sort.operands().toArray(new Node[0]));
    Node starts =
        sort.arity() == 2
            ? SegmentLevel.fitting(sort.operand(1), values).spread(sort.operand(1))
            : Slices.slice(
                Nodes.convert(Views.flatPositions(values), ElementType.I64),
                values.dims().rank() - 1,
                0,
                1,
                1);
    return Node.of(
        new Operation.Gather(null, false, true),
        tangent.type(),
        Views.flatten(tangent),
        Algebra.add(starts, within));
  }

  /** Only {@link Operation.Question#RANKED} has real answers. */
  private static Node ranked(Node answers, Node tangent) {
    Node values = answers.form().operand(0);
    Groups groups =
        new Groups(
            new Aggregates.Over(new Scope.Segments(), answers.form().operand(1)), values.dims());
    Node[] rows = new Node[(int) answers.dims().get(0)];
    Arrays.setAll(
        rows,
        row ->
            Views.expand(
                meanOfTies(
                    groups,
                    values,
                    Views.flatten(Slices.slice(answers, 0, row, row + 1, 1)),
                    tangent),
                0));
    return Slices.concat(0, rows);
  }

  /** Each distinct value follows its first occurrence. */
  private static Node distinct(Node node, Node tangent) {
    Node values = node.form().operand(0);
    List<Operation.Promise> both =
        List.of(
            new Operation.Promise(values.type(), Dims.of(Dims.UNKNOWN)),
            new Operation.Promise(ElementType.I32, values.dims()));
    Node firsts =
        Algebra.later(
            "unique",
            ElementType.I64,
            Dims.of(Dims.UNKNOWN),
            in ->
                Aggregates.reduce(
                    Operator.MIN,
                    Views.coordinates(ElementType.I64, in.getLast(), 0),
                    KeyLevel.trusting(in.getLast(), (int) in.getFirst().dims().length()).over()),
            Nodes.pending(new AwaitsValues.Distinct(both), List.of(values)).toArray(new Node[0]));
    return Algebra.lookUp(tangent, firsts);
  }
}
