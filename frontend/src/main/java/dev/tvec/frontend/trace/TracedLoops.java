package dev.tvec.frontend.trace;

import dev.tvec.ir.AwaitsShapes.Repeat;
import dev.tvec.ir.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Traces a loop. {@link LoopBody} chooses how to run it, once its shapes are known. */
public final class TracedLoops {
  private TracedLoops() {}

  /** The state after {@code times} rounds of {@code body}, which also gets the counter. */
  public static List<Node> counted(
      long times, List<Node> initial, BiFunction<Node, List<Node>, List<Node>> body) {
    Tracing tracing = new Tracing("loop", Tracing.Purpose.LOOP);
    tracing.rounds = times;
    List<Node> state = new ArrayList<>();
    for (Node node : initial) {
      state.add(tracing.parameter(node, node.dims()));
    }
    Template round = tracing.record(() -> body.apply(tracing.parameters().getFirst(), state));
    return build(tracing, times, initial, round, null);
  }

  /** The state once {@code condition} is false: for the whole if it has rank 0, else for each. */
  public static List<Node> conditional(
      List<Node> initial, Function<List<Node>, Node> condition, UnaryOperator<List<Node>> body) {
    Tracing tracing = new Tracing("loopWhile", Tracing.Purpose.LOOP);
    List<Node> state = new ArrayList<>();
    for (Node node : initial) {
      state.add(tracing.parameter(node, Graphs.anyLengths(node.dims())));
    }
    Template test = tracing.record(() -> List.of(condition.apply(state)));
    Template round = tracing.record(() -> body.apply(state));
    return build(tracing, Long.MAX_VALUE, initial, round, test);
  }

  /** Leaves out the state that the body only passes on: it is as invariant as what was captured. */
  private static List<Node> build(
      Tracing tracing, long times, List<Node> initial, Template round, @Nullable Template test) {
    List<Integer> changing = new ArrayList<>();
    for (int i = 0; i < initial.size(); i++) {
      if (!round.subgraph().passesOn(1 + i, i)) {
        changing.add(i);
      }
    }
    if (changing.isEmpty()) {
      changing.add(0);
    }
    List<Node> arguments = Graphs.join(tracing.parameters().getFirst(), initial);
    List<Node> parameters = new ArrayList<>(arguments.subList(0, 1));
    Set<Integer> asked = new HashSet<>();
    for (int i : changing) {
      Node parameter = tracing.parameters().get(1 + i);
      if (tracing.askedLengths(parameter) != null) {
        asked.add(parameters.size() - 1);
      }
      parameters.add(parameter);
      arguments.set(1 + i, parameter);
    }
    Template body = round;
    Template condition = test;
    if (changing.size() < initial.size()) {
      body = Template.of(tracing, parameters, pick(round.apply(arguments), changing));
      condition = test == null ? null : Template.of(tracing, parameters, test.apply(arguments));
    }
    List<Node> start = pick(initial, changing);
    List<Node> operands = Graphs.join(start, body.captured());
    if (condition != null) {
      operands.addAll(condition.captured());
    }
    Repeat repeat =
        new Repeat(
            tracing.name(),
            times,
            body.subgraph(),
            condition == null ? null : condition.subgraph(),
            Set.copyOf(asked),
            Graphs.promises(start, condition == null));
    List<Node> end = Expander.resultsOf(repeat, operands);
    List<Node> results = new ArrayList<>(initial);
    for (int i = 0; i < end.size(); i++) {
      results.set(changing.get(i), end.get(i));
    }
    return results;
  }

  private static List<Node> pick(List<Node> nodes, List<Integer> positions) {
    List<Node> picked = new ArrayList<>();
    for (int position : positions) {
      picked.add(nodes.get(position));
    }
    return picked;
  }
}
