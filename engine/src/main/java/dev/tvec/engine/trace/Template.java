package dev.tvec.engine.trace;

import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Constant;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Walk;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A function on nodes: the part of a graph that depends on a trace, as a list of steps to replay.
 * What those steps use from outside the trace is <i>captured</i>. Immutable.
 */
final class Template {
  /** Makes the node for one step. */
  interface Builder {
    Node build(Operation operation, ElementType type, Node[] operands);
  }

  /** Operands are slots: the parameters, the captured nodes, the constants, then the steps. */
  private static final class Step {
    final Operation operation;
    final ElementType type;
    final int[] operands;

    Step(Operation operation, ElementType type, int[] operands) {
      this.operation = operation;
      this.type = type;
      this.operands = operands;
    }
  }

  private final int parameters;
  private final List<Node> captured;
  private final List<Node> constants;
  private final Step[] steps;
  private final int[] results;

  private Template(
      int parameters, List<Node> captured, List<Node> constants, Step[] steps, int[] results) {
    this.parameters = parameters;
    this.captured = captured;
    this.constants = constants;
    this.steps = steps;
    this.results = results;
  }

  /** The function from {@code parameters}, which are all the leaves of {@code trace}. */
  static Template of(Trace trace, List<Node> parameters, List<Node> results) {
    Map<Node, Integer> slots = new HashMap<>();
    for (Node parameter : parameters) {
      slots.put(parameter, slots.size());
    }
    Walk body = Graphs.body(trace, parameters, results);
    Set<Node> outside = new LinkedHashSet<>(results);
    for (int i = 0; i < body.size(); i++) {
      outside.addAll(body.form(i).operands());
    }
    List<Node> captured = new ArrayList<>();
    List<Node> constants = new ArrayList<>();
    for (Node node : outside) {
      if (body.indexOf(node) < 0 && !slots.containsKey(node)) {
        (node.form().operation() instanceof Constant ? constants : captured).add(node);
      }
    }
    for (Node node : Graphs.join(captured, constants)) {
      slots.put(node, slots.size());
    }
    Step[] steps = new Step[body.size()];
    for (int i = 0; i < steps.length; i++) {
      Form form = body.form(i);
      steps[i] = new Step(form.operation(), body.node(i).type(), slotsOf(form.operands(), slots));
      slots.put(body.node(i), slots.size());
    }
    return new Template(parameters.size(), captured, constants, steps, slotsOf(results, slots));
  }

  private static int[] slotsOf(List<Node> nodes, Map<Node, Integer> slots) {
    int[] numbers = new int[nodes.size()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = Objects.requireNonNull(slots.get(nodes.get(i)));
    }
    return numbers;
  }

  /** A deferred operation must have these among its operands, for an outer trace to see them. */
  List<Node> captured() {
    return captured;
  }

  /** The same function of other captured nodes: those at {@code from} and after. */
  Template capturing(List<Node> nodes, int from) {
    List<Node> others = nodes.subList(from, from + captured.size());
    return new Template(parameters, others, constants, steps, results);
  }

  int size() {
    return steps.length;
  }

  /** Whether that result is just that parameter. */
  boolean passesOn(int parameter, int result) {
    return results[result] == parameter;
  }

  List<Node> apply(List<Node> arguments) {
    return apply(arguments, Graphs.PLAINLY);
  }

  List<Node> apply(List<Node> arguments, Builder builder) {
    Node[] slots = new Node[parameters + captured.size() + constants.size() + steps.length];
    int next = 0;
    for (List<Node> given : List.of(arguments, captured, constants)) {
      for (int i = 0; i < given.size(); i++) {
        slots[next++] = given.get(i);
      }
    }
    Map<Trace, Trace> renamed = new HashMap<>();
    for (Step step : steps) {
      Node[] operands = new Node[step.operands.length];
      for (int i = 0; i < operands.length; i++) {
        operands[i] = slots[step.operands[i]];
      }
      slots[next++] = builder.build(Graphs.renamed(step.operation, renamed), step.type, operands);
    }
    List<Node> built = new ArrayList<>(results.length);
    for (int slot : results) {
      built.add(slots[slot]);
    }
    return built;
  }
}
