package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Slices;
import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.frontend.trace.Template;
import dev.tvec.ir.AwaitsValues;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Subgraph;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A loop goes forward with its tangents as further state. */
final class LoopRule implements Rule {
  /** With more tangents than this, an element-wise loop is better run backward. */
  private static final int MOST_TANGENTS = 32;

  private final Node node;
  private final Iteration loop;
  private final List<Node> operands;
  private final int width;

  LoopRule(Node node) {
    this.node = node;
    List<Node> own = node.form().operands();
    if (node.form().operation() instanceof Operation.Loop inKernel) {
      width = inKernel.width();
      Template round =
          Template.of(inKernel.trace(), own.subList(1, 2 + width), Lists.from(own, 2 + width));
      long times = Objects.requireNonNull(Algebra.constantBits(own.getFirst()));
      loop =
          new Iteration(
              inKernel.trace().name(),
              times,
              width,
              round.subgraph(),
              own.size() > 2 + 2 * width,
              true);
      operands =
          Graphs.join(
              own.subList(2, 2 + width).stream().map(state -> state.form().operand(0)).toList(),
              round.captured());
    } else {
      AwaitsValues.Rounds rounds = (AwaitsValues.Rounds) node.form().operation();
      width = rounds.results().size();
      loop =
          new Iteration(
              rounds.name(),
              rounds.times(),
              width,
              rounds.round(),
              rounds.conditional(),
              rounds.steady());
      operands = own;
    }
  }

  @Override
  public List<Node> operands() {
    return operands;
  }

  private BitSet activeInTime(BitSet varying) {
    return Sweep.activeInTime(loop.step(Graphs.number(0)), operands, varying);
  }

  @Override
  public List<@Nullable Node> forward(List<@Nullable Node> tangents) {
    return carry(List.of(tangents)).getLast();
  }

  /**
   * One loop for the values and for the tangents along several directions; gives the values, and
   * then each direction's.
   */
  private List<List<@Nullable Node>> carry(List<List<@Nullable Node>> directions) {
    List<Node> initial = operands.subList(0, width);
    List<Node> captures = Lists.from(operands, width);
    List<BitSet> carried =
        directions.stream()
            .map(tangents -> activeInTime(Lists.places(tangents)).get(0, width))
            .toList();
    List<Node> start = new ArrayList<>(initial);
    for (int i = 0; i < directions.size(); i++) {
      start.addAll(Lists.picked(Lists.filled(directions.get(i), initial), carried.get(i)));
    }
    return dealt(
        carried,
        loop.run(
            start,
            captures,
            (counter, state) -> {
              List<List<@Nullable Node>> tangents = dealt(carried, state);
              List<Node> at = Graphs.join(state.subList(0, width), captures);
              BitSet varying = Lists.reals(at);
              // One sweep serves every direction, so they share the values.
              return Lists.present(
                  Sweep.over(
                      loop.step(counter),
                      at,
                      varying,
                      sweep -> {
                        List<@Nullable Node> next = new ArrayList<>(sweep.values);
                        for (int i = 0; i < directions.size(); i++) {
                          List<@Nullable Node> seeds =
                              Lists.joined(
                                  tangents.get(1 + i), Lists.tail(directions.get(i), width));
                          next.addAll(
                              Lists.picked(
                                  Lists.filled(Forward.push(sweep, seeds), sweep.values),
                                  carried.get(i)));
                        }
                        return next;
                      }));
            }));
  }

  private List<List<@Nullable Node>> dealt(List<BitSet> carried, List<Node> state) {
    List<List<@Nullable Node>> parts = new ArrayList<>();
    parts.add(new ArrayList<>(state.subList(0, width)));
    int from = width;
    for (BitSet places : carried) {
      parts.add(Lists.placed(Lists.from(state, from), places, width));
      from += places.cardinality();
    }
    return parts;
  }

  @Override
  public void backward(List<@Nullable Node> weights, Weights into) {
    BitSet wanted = into.wanted(operands);
    BitSet active = activeInTime(wanted);
    boolean inKernel = node.form().operation() instanceof Operation.Loop;
    if (inKernel && hasFewSlopes(wanted, active)) {
      bySlopes(wanted, weights, into);
    } else if (!loop.conditional()) {
      Checkpoints checkpoints = new Checkpoints(loop, operands, active, inKernel);
      into.addAll(operands, checkpoints.backward(weights, this::replaceValues));
    } else {
      Iteration uncounted = loop;
      DeferredRule.later(
          loop.name(),
          Graphs.join(operands, List.of(rounds())),
          wanted,
          weights,
          into,
          (at, given) -> {
            Iteration counted = uncounted.counted(at.getLast().dims().length());
            List<Node> own = at.subList(0, at.size() - 1);
            return Lists.joined(
                counted.steady()
                    ? new Checkpoints(counted, own, active, inKernel).backward(given, _ -> {})
                    : new Replays(counted, own, active).backward(given),
                Lists.nulls(1));
          });
    }
  }

  /** A node with an element for each round that the loop runs. */
  private Node rounds() {
    List<Node> captures = Lists.from(operands, width);
    List<Node> end =
        loop.run(
            Graphs.join(operands.subList(0, width), List.of(Graphs.number(0))),
            captures,
            (counter, state) ->
                Graphs.join(
                    loop.step(counter).apply(Graphs.join(state.subList(0, width), captures)),
                    List.of(Algebra.apply(Operator.ADD, counter, 1))));
    Node offsets = Slices.pad(Views.flatten(end.getLast()), 0, 1, 0, Operation.Edge.ZERO);
    return Node.of(new AwaitsValues.Extent(), ElementType.I64, offsets);
  }

  /** Whether each element has a few inputs, and reads no other's. */
  private boolean hasFewSlopes(BitSet wanted, BitSet active) {
    Subgraph round = loop.round();
    for (Subgraph.Definition definition : round.definitions()) {
      int source =
          definition.operation() instanceof Operation.Gather ? definition.operands()[0] : 0;
      if (source >= round.parameters() && wanted.get(source - 1)) {
        return false;
      }
    }
    return wanted.cardinality() * active.get(0, width).cardinality() <= MOST_TANGENTS;
  }

  /**
   * The loop carries each element's slope by each of its inputs, so it stays one kernel and stores
   * nothing.
   */
  private void bySlopes(BitSet wanted, List<@Nullable Node> weights, Weights into) {
    List<Node> inputs = Lists.picked(operands, wanted);
    List<List<@Nullable Node>> directions = new ArrayList<>();
    for (int i : wanted.stream().toArray()) {
      directions.add(Lists.nulls(operands.size()));
      directions
          .getLast()
          .set(i, Views.spreadLike(Algebra.number(operands.get(i).type(), 1), operands.get(i)));
    }
    List<List<@Nullable Node>> slopes = carry(directions);
    replaceValues(Lists.present(slopes.getFirst()));
    for (int i = 0; i < inputs.size(); i++) {
      Node input = inputs.get(i);
      for (int part = 0; part < width; part++) {
        Node weight = weights.get(part);
        Node slope = slopes.get(1 + i).get(part);
        if (weight != null && slope != null) {
          into.add(
              input,
              ViewTransposes.sumTo(
                  Nodes.convert(Nodes.apply(Operator.SCALE, weight, slope), input.type()),
                  input.dims()));
        }
      }
    }
  }

  /**
   * The loop's own results come from one that has to run anyway. Nothing outside this sweep has the
   * node.
   */
  private void replaceValues(List<Node> values) {
    boolean tuple = width > 1 || node.form().operation() instanceof Operation.Loop;
    node.become(tuple ? new Operation.Tuple() : new Operation.Copy(), values.toArray(new Node[0]));
  }
}
