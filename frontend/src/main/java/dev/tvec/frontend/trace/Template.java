package dev.tvec.frontend.trace;

import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Constant;
import dev.tvec.ir.Subgraph;
import dev.tvec.ir.Subgraph.Definition;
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
 * A {@link Subgraph} with the nodes that it captures, to be replayed on arguments. A pending
 * operation must have those nodes among its operands, for an outer trace to see them.
 */
public record Template(Subgraph subgraph, List<Node> captured) {
  /** Makes the node for one definition. */
  interface NodeMaker {
    Node build(Operation operation, ElementType type, Node[] operands);
  }

  /** The subgraph of an operation whose captures start at that operand. */
  public static Template capturing(Subgraph subgraph, List<Node> operands, int from) {
    return new Template(subgraph, operands.subList(from, from + subgraph.captures()));
  }

  /** The function from {@code parameters}, which are all the leaves of {@code trace}. */
  public static Template of(Trace trace, List<Node> parameters, List<Node> results) {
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
    Definition[] definitions = new Definition[body.size()];
    for (int i = 0; i < definitions.length; i++) {
      Form form = body.form(i);
      definitions[i] =
          new Definition(form.operation(), body.node(i).type(), slotsOf(form.operands(), slots));
      slots.put(body.node(i), slots.size());
    }
    Subgraph subgraph =
        new Subgraph(
            parameters.size(),
            captured.size(),
            List.copyOf(constants),
            List.of(definitions),
            slotsOf(results, slots));
    return new Template(subgraph, captured);
  }

  private static int[] slotsOf(List<Node> nodes, Map<Node, Integer> slots) {
    int[] numbers = new int[nodes.size()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = Objects.requireNonNull(slots.get(nodes.get(i)));
    }
    return numbers;
  }

  public List<Node> apply(List<Node> arguments) {
    return apply(arguments, Graphs.PLAINLY);
  }

  List<Node> apply(List<Node> arguments, NodeMaker maker) {
    List<Node> constants = subgraph.constants();
    Node[] slots =
        new Node[subgraph.parameters() + captured.size() + constants.size() + subgraph.size()];
    int next = 0;
    for (List<Node> given : List.of(arguments, captured, constants)) {
      for (int i = 0; i < given.size(); i++) {
        slots[next++] = given.get(i);
      }
    }
    Map<Trace, Trace> renamed = new HashMap<>();
    for (Definition definition : subgraph.definitions()) {
      int[] numbers = definition.operands();
      Node[] operands = new Node[numbers.length];
      for (int i = 0; i < operands.length; i++) {
        operands[i] = slots[numbers[i]];
      }
      Operation operation = Graphs.renamed(definition.operation(), renamed);
      slots[next++] = maker.build(operation, definition.type(), operands);
    }
    List<Node> built = new ArrayList<>(subgraph.results().length);
    for (int slot : subgraph.results()) {
      built.add(slots[slot]);
    }
    return built;
  }
}
