package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Aggregates;
import dev.tvec.frontend.trace.Expander;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.frontend.trace.Template;
import dev.tvec.ir.AwaitsShapes;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Subgraph;
import dev.tvec.ir.Trace;
import dev.tvec.mm.ElementType;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A loop of any kind, apart from its operands, which are the initial state and then the captures.
 *
 * @param round from the counter and the state to the next state, and for an element-wise loop that
 *     has a condition, then to that
 * @param steady whether the state keeps its lengths
 */
record Iteration(
    String name, long times, int width, Subgraph round, boolean conditional, boolean steady) {
  /** A round's counter and state, to the next state or to whether there is a next round. */
  interface Body<T> extends BiFunction<Node, List<Node>, T> {}

  /** The next state, from the state and the captures. */
  UnaryOperator<List<Node>> step(Node counter) {
    return operands -> apply(counter, operands).subList(0, width);
  }

  private List<Node> apply(Node counter, List<Node> operands) {
    return Template.capturing(round, operands, width)
        .apply(Graphs.join(counter, operands.subList(0, width)));
  }

  /** The same loop, known to run so many rounds. */
  Iteration counted(long count) {
    return new Iteration(name, count, width, round, false, steady);
  }

  /** Runs it on a state that starts with its own. */
  List<Node> run(List<Node> initial, List<Node> captures, Body<List<Node>> body) {
    Body<Node> condition =
        (counter, state) -> {
          if (round.results().length == width) {
            return state.get(width - 1);
          }
          // The rounds leave an element alone once it has stopped.
          Node active = apply(counter, Graphs.join(state.subList(0, width), captures)).getLast();
          return active.dims().rank() == 0
                  || state.stream().allMatch(part -> part.dims().equals(active.dims()))
              ? active
              : Aggregates.reduce(Operator.OR, active, Aggregates.Over.ALL);
        };
    return repeat(times, initial, body, conditional ? condition : null);
  }

  /**
   * A loop that ends after so many rounds, or before one whose condition is false. Only with a
   * condition may lengths change.
   */
  List<Node> repeat(
      long most, List<Node> initial, Body<List<Node>> body, @Nullable Body<Node> condition) {
    return repeat(name, most, initial, steady || condition == null, body, condition);
  }

  static List<Node> repeat(
      String name,
      long most,
      List<Node> initial,
      boolean steady,
      Body<List<Node>> body,
      @Nullable Body<Node> condition) {
    Trace trace = new Trace(name);
    Node counter = Graphs.parameter(trace, ElementType.I64, Dims.SCALAR);
    List<Node> state =
        initial.stream()
            .map(
                part ->
                    Graphs.parameter(
                        trace, part.type(), steady ? part.dims() : Graphs.anyLengths(part.dims())))
            .toList();
    List<Node> parameters = Graphs.join(counter, state);
    Template next = Template.of(trace, parameters, body.apply(counter, state));
    Template test =
        condition == null
            ? null
            : Template.of(trace, parameters, List.of(condition.apply(counter, state)));
    List<Node> operands =
        Graphs.join(
            Graphs.join(initial, next.captured()), test == null ? List.of() : test.captured());
    return Expander.resultsOf(
        new AwaitsShapes.Repeat(
            name,
            most,
            next.subgraph(),
            test == null ? null : test.subgraph(),
            Set.of(),
            Graphs.promises(initial, steady)),
        operands);
  }
}
