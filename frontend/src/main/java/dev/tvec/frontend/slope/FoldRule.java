package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.KeyLevel;
import dev.tvec.frontend.derive.SegmentLevel;
import dev.tvec.frontend.derive.Slices;
import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Trace;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A reduction or scan by any operator. On pairs of a value and its tangent the operator is
 * associative again, so forward it is the same collective. Backward it is the recurrence that it
 * stands for.
 */
record FoldRule(Node node, Operation.Collective collective) implements Rule {
  @Override
  public List<Node> operands() {
    return node.form().operands();
  }

  private int width() {
    return collective.combiner().width();
  }

  private List<Node> capturesOf(List<Node> operands) {
    return operands.subList(2 * width(), 2 * width() + collective.combiner().captured().size());
  }

  /** From the left tuple, the right one and the captures. */
  private List<Node> combine(List<Node> all) {
    return collective
        .combiner()
        .apply(
            all.subList(0, width()),
            all.subList(width(), 2 * width()),
            Lists.from(all, 2 * width()));
  }

  @Override
  public List<@Nullable Node> forward(List<@Nullable Node> tangents) {
    int width = width();
    List<Node> values = operands().subList(0, width);
    List<Node> identities = operands().subList(width, 2 * width);
    List<Node> captures = capturesOf(operands());
    BitSet carried = Lists.reals(values);
    List<Node> duals =
        Graphs.join(
            identities,
            Lists.picked(Lists.filled(Lists.tail(tangents, width), identities), carried));

    Trace trace = new Trace("a derivative");
    List<Node> left = Graphs.parametersLike(trace, duals);
    List<Node> right = Graphs.parametersLike(trace, duals);
    List<@Nullable Node> seeds =
        Lists.joined(
            Lists.joined(
                Lists.placed(Lists.from(left, width), carried, width),
                Lists.placed(Lists.from(right, width), carried, width)),
            tangents.subList(2 * width, 2 * width + captures.size()));
    List<@Nullable Node> both =
        Forward.of(
            this::combine,
            Graphs.join(Graphs.join(left.subList(0, width), right.subList(0, width)), captures),
            seeds);
    List<Node> combined = Lists.present(both.subList(0, width));
    CombinerCode.Closure closure =
        CombinerCode.traced(
            trace,
            left,
            right,
            Graphs.join(
                combined, Lists.picked(Lists.filled(Lists.tail(both, width), combined), carried)),
            collective.combiner().commutes());

    List<Node> all =
        Graphs.join(
            Graphs.join(values, Lists.picked(Lists.filled(tangents, values), carried)),
            Graphs.join(duals, closure.captured()));
    all.addAll(Lists.from(operands(), 2 * width + captures.size()));
    Operation.Collective wider =
        collective instanceof Operation.Scan
            ? new Operation.Scan(closure.combiner(), collective.scope(), false)
            : new Operation.Reduce(closure.combiner(), collective.scope());
    return Lists.placed(Lists.from(Nodes.collective(wider, all), width), carried, width);
  }

  @Override
  public void backward(List<@Nullable Node> weights, Weights into) {
    into.addAll(
        operands(), Backward.of(this::inSequence, operands(), into.wanted(operands()), weights));
  }

  private List<Node> inSequence(List<Node> operands) {
    List<Node> values = operands.subList(0, width());
    List<Node> identities = operands.subList(width(), 2 * width());
    List<Node> captures = capturesOf(operands);
    Dims dims = values.getFirst().dims();
    if (dims.length() == 0) {
      return identities.stream().map(identity -> Graphs.broadcast(identity, node.dims())).toList();
    }
    return switch (collective.scope()) {
      case Scope.All _ -> along(Dims.of(1, dims.length(), 1), values, identities, captures);
      case Scope.Axis(int axis) ->
          along(
              Dims.of(
                  dims.length() / dims.get(axis) / dims.stride(axis),
                  dims.get(axis),
                  dims.stride(axis)),
              values,
              identities,
              captures);
      case Scope.Segments _ ->
          within(
              SegmentLevel.fitting(operands.getLast(), values.getFirst()),
              values,
              identities,
              captures);
      case Scope.Keys keys -> {
        KeyLevel level = KeyLevel.trusting(operands.getLast(), keys.count());
        List<Node> results =
            within(
                level.segments(),
                values.stream().map(level::grouped).toList(),
                identities,
                captures);
        yield collective instanceof Operation.Scan
            ? results.stream().map(level::ungrouped).toList()
            : results;
      }
      case Scope.KeyedRows _ -> throw new AssertionError("rows are only summed");
    };
  }

  private List<Node> along(
      Dims shape, List<Node> values, List<Node> identities, List<Node> captures) {
    List<Node> inputs = values.stream().map(each -> Views.reshaped(each, shape)).toList();
    long skipped = collective instanceof Operation.Scan ? 0 : shape.get(1) - 1;
    return RecurrenceRule.recur(
            shape,
            shape,
            identities,
            inputs,
            List.of(),
            singles -> combine(Graphs.join(singles, captures)))
        .stream()
        .map(
            states ->
                Views.reshaped(Slices.slice(states, 1, skipped, shape.get(1), 1), node.dims()))
        .toList();
  }

  private List<Node> within(
      SegmentLevel level, List<Node> values, List<Node> identities, List<Node> captures) {
    Dims flat = values.getFirst().dims();
    List<Node> inputs =
        Graphs.join(values, List.of(Algebra.apply(Operator.EQ, level.positions(), 0)));
    List<Node> states =
        RecurrenceRule.recur(
            Dims.of(1, flat.length(), 1),
            flat,
            identities,
            inputs,
            List.of(level.node()),
            singles ->
                combine(
                    Graphs.join(
                        Graphs.join(
                            chosen(singles.getLast(), identities, singles),
                            singles.subList(width(), 2 * width())),
                        captures)));
    if (collective instanceof Operation.Scan) {
      return states;
    }
    Node lasts = Algebra.apply(Operator.SUB, Algebra.add(level.groups(), level.lengths()), 1);
    return chosen(
        Algebra.apply(Operator.EQ, level.lengths(), 0),
        identities,
        states.stream().map(each -> Algebra.lookUp(each, lasts)).toList());
  }

  private static List<Node> chosen(Node afresh, List<Node> identities, List<Node> others) {
    return IntStream.range(0, identities.size())
        .mapToObj(i -> Algebra.select(afresh, identities.get(i), others.get(i)))
        .toList();
  }
}
