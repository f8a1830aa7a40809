package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.frontend.trace.Shortcuts;
import dev.tvec.frontend.trace.Template;
import dev.tvec.frontend.trace.Tracing;
import dev.tvec.ir.AwaitsShapes;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Subgraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One trace of a user's function, and its derivatives. Each gives the function's results and then
 * the derivative's. It is transformed when all shapes are known, and once for each structure and
 * shapes: what it captured and its constants are arguments of the transformed graph.
 */
public final class Differentiation {
  private static final int MOST_KEPT = 256;
  private static final Map<List<Object>, Shortcuts> KEPT = new ConcurrentHashMap<>();

  private enum Mode {
    FORWARD,
    BACKWARD,
    JACOBIAN
  }

  private final String name;
  private final List<Node> at;
  private final List<Operation.Promise> results;

  /** Takes the caller's round, the arguments and then {@link #others}. */
  private final Subgraph function;

  private final List<Node> others;

  /** Traces the function. */
  public Differentiation(String name, List<Node> at, UnaryOperator<List<Node>> traced) {
    List<Node> values = new ArrayList<>();
    Template template = trace(new Tracing(name, Tracing.Purpose.DERIVATIVE), at, traced, values);
    this.name = name;
    this.at = at;
    this.results = Lists.promises(values);
    this.others = new ArrayList<>(template.captured());
    this.function = lifted(template.subgraph(), others);
  }

  /** Adds the function's results to {@code values}. */
  private static Template trace(
      Tracing tracing, List<Node> at, UnaryOperator<List<Node>> function, List<Node> values) {
    List<Node> parameters =
        at.stream().map(argument -> tracing.parameter(argument, argument.dims())).toList();
    return tracing.record(
        () -> {
          values.addAll(function.apply(parameters));
          return values;
        });
  }

  /**
   * Makes parameters of the captures and the constants, and adds the constants to {@code given}.
   * The length of a loop has to stay.
   */
  private static Subgraph lifted(Subgraph subgraph, List<Node> given) {
    int first = subgraph.parameters() + subgraph.captures();
    int end = first + subgraph.constants().size();
    List<Integer> order = new ArrayList<>(IntStream.range(first, end).boxed().toList());
    Set<Integer> lengths = new LinkedHashSet<>();
    for (Subgraph.Definition definition : subgraph.definitions()) {
      if (definition.operation() instanceof Operation.Loop) {
        lengths.add(definition.operands()[0]);
      }
    }
    order.removeAll(lengths);
    order.addAll(lengths);
    int[] places = IntStream.range(0, end + subgraph.size()).toArray();
    for (int i = 0; i < order.size(); i++) {
      places[order.get(i)] = first + i;
    }
    List<Node> constants =
        order.stream().map(slot -> subgraph.constants().get(slot - first)).toList();
    int free = constants.size() - lengths.size();
    given.addAll(constants.subList(0, free));
    UnaryOperator<int[]> moved = slots -> Arrays.stream(slots).map(slot -> places[slot]).toArray();
    return new Subgraph(
        first + free,
        0,
        Lists.from(constants, free),
        lengths.isEmpty()
            ? subgraph.definitions()
            : subgraph.definitions().stream()
                .map(
                    each ->
                        new Subgraph.Definition(
                            each.operation(), each.type(), moved.apply(each.operands())))
                .toList(),
        moved.apply(subgraph.results()));
  }

  /** From a tangent for each argument, one for each of the first {@code count} results. */
  public List<Node> forward(List<Node> tangents, int count) {
    return derive(Mode.FORWARD, tangents, results.subList(0, count));
  }

  /** From a weight for each of the first results, which may have rank 0, one for each argument. */
  public List<Node> backward(List<Node> weights) {
    return derive(Mode.BACKWARD, weights, Lists.promises(at));
  }

  /** Of the first result by the only argument. */
  public List<Node> jacobian() {
    Operation.Promise value = results.getFirst();
    return derive(
        Mode.JACOBIAN,
        List.of(),
        List.of(
            new Operation.Promise(
                value.type(), Jacobians.dims(value.dims(), at.getFirst().dims()))));
  }

  private List<Node> derive(Mode mode, List<Node> seeds, List<Operation.Promise> derivatives) {
    List<Operation.Promise> promises = new ArrayList<>(results);
    promises.addAll(derivatives);
    Transformation it = new Transformation(name, mode, function, at.size(), derivatives.size());
    SubgraphKey structure = new SubgraphKey(function);
    return Algebra.laterAll(
        name,
        promises,
        Graphs.join(Graphs.join(Graphs.join(Tracing.round(), at), others), seeds),
        inputs -> {
          List<Object> key =
              List.of(
                  structure, it.name(), it.arguments(), it.derivatives(), Lists.promises(inputs));
          Shortcuts known = KEPT.get(key);
          if (known == null) {
            known = new Shortcuts(Tracing.apart(() -> it.on(inputs)));
            if (KEPT.size() >= MOST_KEPT) {
              KEPT.clear();
            }
            KEPT.put(key, known);
          }
          return known.apply(inputs);
        });
  }

  private record Transformation(
      String name, Mode mode, Subgraph function, int arguments, int derivatives) {
    /** Its parameters are like the inputs: the function's, and then the seeds. */
    Template on(List<Node> inputs) {
      Tracing tracing = new Tracing(name, Tracing.Purpose.DERIVATIVE);
      Lists.from(inputs, 1).forEach(input -> tracing.parameter(input, input.dims()));
      List<Node> parameters = List.copyOf(tracing.parameters());
      // The round goes last, so that the arguments come first.
      List<Node> at =
          Graphs.join(parameters.subList(1, function.parameters()), parameters.subList(0, 1));
      return tracing.record(() -> derived(at, Lists.from(parameters, function.parameters())));
    }

    private List<Node> apply(List<Node> at) {
      return new Template(function, List.of())
          .apply(Graphs.join(at.getLast(), at.subList(0, at.size() - 1)));
    }

    private List<Node> derived(List<Node> at, List<Node> seeds) {
      if (mode == Mode.JACOBIAN) {
        List<Node> values = apply(at);
        return Graphs.join(values, List.of(Jacobians.of(this::apply, at, values.getFirst())));
      }
      return Lists.present(
          Sweep.over(
              this::apply,
              at,
              Lists.reals(at.subList(0, arguments)),
              sweep -> {
                if (mode == Mode.FORWARD) {
                  return Lists.joined(
                      sweep.values,
                      Lists.filled(
                          Forward.push(sweep, new ArrayList<>(seeds)),
                          sweep.values.subList(0, derivatives)));
                }
                List<@Nullable Node> weights = Lists.nulls(sweep.values.size());
                for (int i = 0; i < seeds.size(); i++) {
                  weights.set(i, Views.conformed(name, seeds.get(i), sweep.values.get(i)));
                }
                return Lists.joined(
                    sweep.values,
                    Lists.filled(
                        Backward.pull(sweep, weights, Lists.nulls(at.size())),
                        at.subList(0, arguments)));
              }));
    }
  }

  /** The results of a function that has rules of its own, which are asked for once it is traced. */
  public static List<Node> ruled(
      List<Node> at, UnaryOperator<List<Node>> function, Supplier<AwaitsShapes.OwnRules> rules) {
    List<Node> values = new ArrayList<>();
    Template template = trace(new Tracing("withRules", Tracing.Purpose.MAP), at, function, values);
    return Nodes.pending(
        new AwaitsShapes.Ruled(template.subgraph(), rules.get(), Lists.promises(values)),
        Graphs.join(Graphs.join(Tracing.round(), at), template.captured()));
  }
}
