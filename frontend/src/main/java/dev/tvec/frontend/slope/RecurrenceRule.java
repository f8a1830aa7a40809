package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Slices;
import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.trace.ElementWise;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.frontend.trace.Template;
import dev.tvec.ir.AwaitsValues;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Subgraph;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Walk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A recurrence has all its states among its results. So its weights are a recurrence from the other
 * end, and all else is element-wise.
 */
final class RecurrenceRule implements Rule {
  private final Node node;

  private final Subgraph step;
  private final int width;
  private final Dims stacked;

  /** The initial state, the inputs and the captures. */
  private final List<Node> operands;

  private final List<Node> offsets;

  RecurrenceRule(Node node, AwaitsValues.Recurrence recurrence) {
    this.node = node;

    this.step = recurrence.step();
    this.width = recurrence.results().size();
    this.stacked = Dims.of(recurrence.outer(), recurrence.length(), recurrence.inner());
    List<Node> all = node.form().operands();
    int captures = all.size() - step.captures();
    this.operands = Graphs.join(all.subList(0, step.parameters()), Lists.from(all, captures));
    this.offsets = all.subList(step.parameters(), captures);
  }

  /**
   * A recurrence along the middle axis of {@code shape}, whose inputs and results have as many
   * elements. Those that the step does not read are left out.
   */
  static List<Node> recur(
      Dims shape,
      Dims result,
      List<Node> initial,
      List<Node> inputs,
      List<Node> offsets,
      UnaryOperator<List<Node>> step) {
    Trace trace = new Trace("recur");
    List<Node> singles = singles(trace, Graphs.join(initial, inputs));
    List<Node> next = step.apply(singles);
    Walk body = Graphs.body(trace, List.of(), next);
    BitSet read = new BitSet();
    for (int i = 0; i < singles.size(); i++) {
      read.set(i, i < initial.size() || body.indexOf(singles.get(i)) >= 0);
    }
    Template template = Template.of(trace, Lists.picked(singles, read), next);
    List<Operation.Promise> results =
        initial.stream().map(start -> new Operation.Promise(start.type(), result)).toList();
    List<Node> operands =
        Graphs.join(
            Graphs.join(Lists.picked(Graphs.join(initial, inputs), read), offsets),
            template.captured());
    return Nodes.pending(
        new AwaitsValues.Recurrence(
            template.subgraph(),
            shape.get(0),
            shape.get(1),
            shape.get(2),
            !offsets.isEmpty(),
            results),
        operands);
  }

  private static List<Node> singles(Trace trace, List<Node> nodes) {
    return nodes.stream().map(each -> Graphs.parameter(trace, each.type(), Dims.SCALAR)).toList();
  }

  @Override
  public List<Node> operands() {
    return operands;
  }

  private List<Node> captures() {
    return Lists.from(operands, step.parameters());
  }

  private List<Node> step(List<Node> all) {
    return Template.capturing(step, all, step.parameters())
        .apply(all.subList(0, step.parameters()));
  }

  private BitSet activeInTime(BitSet varying) {
    return Sweep.activeInTime(
        this::step,
        Graphs.join(
            singles(new Trace("recur"), operands.subList(0, step.parameters())), captures()),
        varying);
  }

  @Override
  public List<@Nullable Node> forward(List<@Nullable Node> tangents) {
    int own = step.parameters();
    BitSet carried = activeInTime(Lists.places(tangents)).get(0, width);
    List<Node> initial =
        Graphs.join(
            operands.subList(0, width),
            Lists.picked(Lists.filled(tangents, operands.subList(0, width)), carried));
    List<@Nullable Node> given = tangents.subList(width, own);
    List<Node> results =
        recur(
            stacked,
            node.dims(),
            initial,
            Graphs.join(operands.subList(width, own), Lists.present(given)),
            offsets,
            singles -> {
              List<Node> inputs = Lists.from(singles, initial.size());
              List<Node> at =
                  Graphs.join(
                      Graphs.join(singles.subList(0, width), inputs.subList(0, own - width)),
                      captures());
              List<@Nullable Node> seeds =
                  Lists.joined(
                      Lists.joined(
                          Lists.placed(Lists.from(singles, width), carried, width),
                          Lists.placed(
                              Lists.from(inputs, own - width), Lists.places(given), own - width)),
                      Lists.tail(tangents, own));
              List<@Nullable Node> both = Forward.of(this::step, at, seeds);
              List<Node> values = Lists.present(both.subList(0, width));
              return Graphs.join(
                  values, Lists.picked(Lists.filled(Lists.tail(both, width), values), carried));
            });
    return Lists.placed(Lists.from(results, width), carried, width);
  }

  @Override
  public void backward(List<@Nullable Node> weights, Weights into) {
    int own = step.parameters();
    BitSet wanted = into.wanted(operands);
    BitSet carried = activeInTime(wanted).get(0, width);
    if (carried.isEmpty()) {
      return;
    }
    List<Node> results = Lists.resultsOf(node);
    List<Node> arguments = new ArrayList<>();
    for (int i = 0; i < own; i++) {
      arguments.add(
          i < width
              ? before(results.get(i), operands.get(i))
              : Views.reshaped(operands.get(i), stacked));
    }
    List<Node> given =
        Lists.picked(Lists.filled(weights, results), carried).stream()
            .map(weight -> Views.reshaped(weight, stacked))
            .toList();
    List<Node> passed = passedBack(arguments, given, carried);

    List<Node> totals = new ArrayList<>();
    for (int part : carried.stream().toArray()) {
      Node back = passed.get(totals.size());
      Node first = Slices.slice(back, 1, 0, 1, 1);
      Dims start = operands.get(part).dims();
      into.add(
          operands.get(part),
          Views.reshaped(
              start.length() == 1 ? ViewTransposes.sumTo(first, Dims.SCALAR) : first, start));
      totals.add(
          Algebra.add(given.get(totals.size()), Slices.shift(back, Operation.Edge.ZERO, 0, 1, 0)));
    }
    wanted.clear(0, width);
    List<@Nullable Node> shares =
        Backward.of(
            all ->
                ElementWise.widely(
                    Template.capturing(step, all, own), all.subList(0, own), stacked),
            Graphs.join(arguments, captures()),
            wanted,
            Lists.placed(totals, carried, width));
    for (int i : wanted.stream().toArray()) {
      Node share = shares.get(i);
      into.add(
          operands.get(i), share == null ? null : Views.reshaped(share, operands.get(i).dims()));
    }
  }

  /** The state that each step began with. */
  private Node before(Node result, Node initial) {
    Node start =
        Views.reshaped(initial, initial.dims().length() == 1 ? Dims.SCALAR : stacked.with(1, 1));
    Node isFirst = Views.reshaped(Algebra.isAt(0, stacked.get(1)), Dims.of(stacked.get(1), 1));
    return Algebra.select(
        isFirst,
        start,
        Slices.shift(Views.reshaped(result, stacked), Operation.Edge.ZERO, 0, -1, 0));
  }

  /** What each step passes back to the state before it. */
  private List<Node> passedBack(List<Node> arguments, List<Node> weights, BitSet carried) {
    int count = weights.size();
    List<Node> zeros = weights.stream().map(weight -> Algebra.number(weight.type(), 0)).toList();
    List<Node> inputs =
        Graphs.join(weights, arguments).stream().map(input -> Slices.reverse(input, 1)).toList();
    return recur(
            stacked,
            stacked,
            zeros,
            inputs,
            List.of(),
            singles -> {
              List<Node> totals =
                  IntStream.range(0, count)
                      .mapToObj(i -> Algebra.add(singles.get(i), singles.get(count + i)))
                      .toList();
              List<Node> at = Graphs.join(Lists.from(singles, 2 * count), captures());
              return Lists.picked(
                  Lists.filled(
                      Backward.of(this::step, at, carried, Lists.placed(totals, carried, width)),
                      at.subList(0, width)),
                  carried);
            })
        .stream()
        .map(result -> Slices.reverse(result, 1))
        .toList();
  }
}
