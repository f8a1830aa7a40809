package dev.tvec.frontend.trace;

import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.AwaitsShapes.Mapped;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation.Gather;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operation.Scatter;
import dev.tvec.ir.ShapeRules;
import dev.tvec.ir.Shapes;
import dev.tvec.ir.Trace;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A function of rank-0 values, applied to each element of arguments that broadcast together. */
public final class Mapping {
  private static final String NAME = "map";

  private Mapping() {}

  public static List<Node> map(List<Node> arguments, UnaryOperator<List<Node>> function) {
    Dims shape = shapeOf(arguments);
    Tracing tracing = new Tracing(NAME, Tracing.Purpose.MAP);
    List<Node> elements = new ArrayList<>();
    for (Node argument : arguments) {
      elements.add(tracing.parameter(argument, Dims.SCALAR));
    }
    List<Promise> promises = new ArrayList<>();
    Template template =
        tracing.record(
            () -> {
              List<Node> results = function.apply(elements);
              for (Node result : results) {
                requireScalar(result.dims());
                promises.add(new Promise(result.type(), shape));
              }
              return results;
            });
    return Expander.resultsOf(
        new Mapped(template.subgraph(), promises),
        Graphs.join(Graphs.join(Tracing.round(), arguments), template.captured()));
  }

  private static void requireScalar(Dims dims) {
    if (dims.rank() > 0) {
      throw new IllegalArgumentException(
          "map: the function must return rank-0 values, not the shape "
              + dims
              + "; pass a vector to map as an argument to read it element by element");
    }
  }

  private static Dims shapeOf(List<Node> arguments) {
    Dims shape = Dims.SCALAR;
    for (Node argument : arguments) {
      shape = Shapes.broadcast(NAME, shape, argument.dims());
    }
    return shape;
  }

  static List<Node> expand(Mapped mapped, List<Node> operands) {
    int given = mapped.function().parameters();
    Dims shape = shapeOf(operands.subList(1, given));
    Trace trace = new Trace(NAME);
    List<Node> arguments = new ArrayList<>();
    List<Node> parameters = new ArrayList<>();
    List<Node> varying = new ArrayList<>();
    for (Node operand : operands.subList(0, given)) {
      boolean varies = operand.dims().rank() > 0;
      arguments.add(varies ? Graphs.broadcast(operand, shape) : operand);
      parameters.add(Graphs.parameter(trace, operand.type(), Dims.SCALAR));
      if (varies) {
        varying.add(parameters.getLast());
      }
    }
    // This replay expands what was waiting for the shapes of captured vectors.
    List<Node> elements = Template.capturing(mapped.function(), operands, given).apply(parameters);
    Template shaped = Template.of(trace, parameters, elements);
    if (shape.rank() == 0) {
      return shaped.apply(arguments);
    }
    List<Node> results =
        ElementWise.admits(trace, Graphs.body(trace, parameters, elements), varying)
            ? shaped.apply(arguments, new ElementWise(shape, true))
            : oneByOne(shaped, arguments, Graphs.types(elements), shape);
    results.replaceAll(result -> Graphs.broadcast(result, shape));
    return results;
  }

  /** A loop over the elements, for a function that works on whole vectors inside. */
  private static List<Node> oneByOne(
      Template function, List<Node> arguments, List<ElementType> types, Dims shape) {
    Dims flat = Dims.of(shape.length());
    Trace trace = new Trace(NAME);
    Node counter = Graphs.parameter(trace, ElementType.I64, Dims.SCALAR);
    List<Node> elements = new ArrayList<>();
    for (Node argument : arguments) {
      elements.add(
          argument.dims().rank() == 0
              ? argument
              : Node.of(
                  new Gather(null), argument.type(), Views.reshaped(argument, flat), counter));
    }
    elements.set(0, Tracing.roundWithin(arguments.getFirst(), counter));
    List<Node> next = function.apply(elements);
    List<Node> initial = new ArrayList<>();
    List<Node> parameters = new ArrayList<>(List.of(counter));
    Node position = Views.reshaped(counter, Dims.of(1));
    for (int i = 0; i < next.size(); i++) {
      ElementType type = types.get(i);
      initial.add(Graphs.broadcast(Nodes.constant(type, 0), flat));
      parameters.add(Graphs.parameter(trace, type, flat));
      Node value = Views.reshaped(next.get(i), Dims.of(1));
      next.set(i, Node.of(new Scatter(), type, value, position, parameters.getLast()));
    }
    ShapeRules rules = new ShapeRules(NAME, false, Set.of());
    Template round = Template.of(trace, parameters, next);
    List<Node> results = new ArrayList<>();
    for (Node result : Graphs.rounds(rules, shape.length(), round, initial)) {
      results.add(Views.reshaped(result, shape));
    }
    return results;
  }
}
