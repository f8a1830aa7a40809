package dev.tvec.frontend.trace;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.KeyLevel;
import dev.tvec.frontend.derive.Level;
import dev.tvec.frontend.derive.Slabs;
import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.AwaitsShapes.Recur;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Shapes;
import dev.tvec.ir.Site;
import dev.tvec.ir.Subgraph;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Traces the step of a recurrence. {@link Recurrences} chooses how to run it, once its shapes are
 * known.
 */
public final class TracedRecurrences {
  static final String NAME = "recur";

  private TracedRecurrences() {}

  /** The state and the inputs, to the next state. */
  public interface Step extends BinaryOperator<List<Node>> {}

  /** Over flat inputs, in each group of {@code level} if there is one. The state has rank 0. */
  public static List<Node> flat(
      List<Node> initial, List<Node> inputs, @Nullable Level level, Step step) {
    List<Dims> scalars = Collections.nCopies(initial.size(), Dims.SCALAR);
    List<Dims> returned = new ArrayList<>();
    Template template = trace(singles(initial), singles(inputs), step, returned);
    List<Node> operands = new ArrayList<>();
    for (int i = 0; i < initial.size(); i++) {
      Node start = initial.get(i);
      if (returned.get(i).rank() > 0 || start.dims().rank() > (level == null ? 0 : 1)) {
        throw new IllegalArgumentException(
            NAME
                + ": the state must have rank 0, but starts as "
                + start.dims()
                + " and becomes "
                + returned.get(i)
                + "; name an axis for a wider state");
      }
      operands.add(
          level == null || start.dims().rank() == 0
              ? start
              : Algebra.matching(NAME, start, level.groups()));
    }
    for (Node input : inputs) {
      operands.add(Algebra.matching(NAME, input, inputs.getFirst()));
    }

    List<Promise> results =
        initial.stream().map(start -> new Promise(start.type(), inputs.getFirst().dims())).toList();
    int own = operands.size();
    Subgraph body = template.subgraph();
    BiFunction<@Nullable Level, List<Node>, List<Node>> build =
        (within, all) -> {
          List<Node> given = new ArrayList<>(all);
          if (within != null) {
            given.add(own, within.node());
          }
          return Expander.resultsOf(
              new Recur(
                  within == null ? new Scope.Axis(0) : within.over().scope(),
                  body,
                  scalars,
                  results),
              given);
        };
    operands.addAll(template.captured());
    return level instanceof KeyLevel keys
        ? keys.whenCounted(NAME, results, operands, build::apply)
        : build.apply(level, operands);
  }

  /** Over the slices of dense inputs. It traces again while the step widens the state. */
  public static List<Node> along(int axis, List<Node> initial, List<Node> inputs, Step step) {
    List<Dims> states = initial.stream().map(Node::dims).toList();
    Site site = Site.ofCaller();
    List<Node> slices =
        inputs.stream()
            .map(input -> Slabs.take(NAME, input, axis, Graphs.number(0), site))
            .toList();
    List<Node> examples = initial;
    for (int traces = 0; ; traces++) {
      List<Dims> returned = new ArrayList<>();
      Template template = trace(examples, slices, step, returned);
      List<Dims> wider = widened(states, returned, traces);
      if (wider.equals(states)) {
        List<Promise> results = new ArrayList<>();
        for (Dims dims : states) {
          if (axis > dims.rank()) {
            throw new IllegalArgumentException(
                NAME + ": a state of the shape " + dims + " cannot be stacked on axis " + axis);
          }
          results.add(
              new Promise(
                  initial.get(results.size()).type(),
                  Views.limited(
                      NAME, () -> dims.inserting(axis, inputs.getFirst().dims().get(axis)))));
        }
        List<Node> operands = Graphs.join(Graphs.join(initial, inputs), template.captured());
        return Expander.resultsOf(
            new Recur(new Scope.Axis(axis), template.subgraph(), states, results), operands);
      }
      states = wider;
      List<Node> first =
          template.apply(Graphs.join(Graphs.number(0), Graphs.join(examples, slices)));
      List<Node> before = examples;
      examples =
          IntStream.range(0, first.size())
              .mapToObj(
                  i ->
                      Nodes.apply(
                          Operator.SELECT,
                          Nodes.constant(ElementType.BOOL, 1),
                          before.get(i),
                          first.get(i)))
              .toList();
    }
  }

  /** Each shape of the state, broadcast with what the step returned for it. */
  static List<Dims> widened(List<Dims> states, List<Dims> returned, int attempt) {
    List<Dims> wider = new ArrayList<>();
    for (Dims dims : states) {
      wider.add(Shapes.broadcast(NAME, dims, returned.get(wider.size())));
    }
    // Each attempt widens a part that others follow, so more attempts than parts mean no end.
    if (attempt > states.size() && !wider.equals(states)) {
      throw new IllegalArgumentException(
          NAME
              + ": the step keeps changing the state's shapes, from "
              + states
              + " to "
              + returned);
    }
    return wider;
  }

  private static List<Node> singles(List<Node> nodes) {
    nodes.forEach(node -> Tracing.requireInScope(NAME, node));
    return nodes.stream().map(node -> Algebra.number(node.type(), 0)).toList();
  }

  /** The examples are never evaluated; they supply any lengths that the step asks for. */
  private static Template trace(
      List<Node> stateExamples, List<Node> inputExamples, Step step, List<Dims> returned) {
    Tracing tracing = new Tracing(NAME, Tracing.Purpose.LOOP);
    List<Node> state =
        stateExamples.stream().map(node -> tracing.parameter(node, node.dims())).toList();
    List<Node> slices =
        inputExamples.stream().map(node -> tracing.parameter(node, node.dims())).toList();
    return tracing.record(
        () -> {
          List<Node> next = step.apply(state, slices);
          next.forEach(node -> returned.add(node.dims()));
          return next;
        });
  }
}
