package dev.tvec.frontend.trace;

import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.AwaitsShapes.Repeat;
import dev.tvec.ir.AwaitsValues.Rounds;
import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation.Counter;
import dev.tvec.ir.Operation.Loop;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operation.Reduce;
import dev.tvec.ir.Operation.Slice;
import dev.tvec.ir.Operation.State;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Scope;
import dev.tvec.ir.ShapeRules;
import dev.tvec.ir.Subgraph;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Walk;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Repeat} whose shapes are known. It becomes one {@link Loop} node if it is element-wise,
 * or else a {@link Rounds} node.
 */
record LoopBody(
    String name,
    long times,
    int width,
    Template body,
    @Nullable Template condition,
    Set<Integer> asked) {

  static List<Node> expand(Repeat repeat, List<Node> operands) {
    int width = repeat.results().size();
    Template body = Template.capturing(repeat.body(), operands, width);
    Subgraph test = repeat.condition();
    Template condition =
        test == null ? null : Template.capturing(test, operands, width + body.captured().size());
    return new LoopBody(repeat.name(), repeat.times(), width, body, condition, repeat.asked())
        .choose(operands.subList(0, width));
  }

  /** The counter and the state of a new trace. */
  private record Variables(Trace trace, Node counter, List<Node> state) {
    Variables(Trace trace, List<Node> initial) {
      this(trace, Node.of(new Counter(trace), ElementType.I64), new ArrayList<>());
      for (Node node : initial) {
        add(node);
      }
    }

    Node add(Node initial) {
      state.add(Node.of(new State(trace), initial.type(), initial));
      return state.getLast();
    }

    List<Node> all() {
      return Graphs.join(counter, state);
    }
  }

  List<Node> choose(List<Node> initial) {
    Variables variables = new Variables(new Trace(name), initial);
    List<Node> next = body.apply(variables.all());
    List<Node> roots = new ArrayList<>(next);
    boolean stopsEach = false;
    if (condition != null) {
      roots.addAll(condition.apply(variables.all()));
      stopsEach = roots.getLast().dims().rank() > 0;
    }
    boolean steady = true;
    boolean empty = true;
    for (int i = 0; i < width; i++) {
      Dims before = initial.get(i).dims();
      Dims after = next.get(i).dims();
      steady &= before.equals(after);
      empty &= before.length() == 0;
      if (before.rank() != after.rank() || (after.isKnown() && !before.equals(after))) {
        rules(stopsEach).requireAllowed(i, before, after);
      }
      if (stopsEach) {
        requireShapedLikeState(roots.getLast().dims(), before);
      }
    }
    if (times == 0 || (steady && empty && (condition == null || stopsEach))) {
      return initial;
    }
    Dims shape = commonShape(initial);
    Walk walk = Graphs.body(variables.trace(), variables.all(), roots);
    if (steady && shape != null && ElementWise.admits(variables.trace(), walk, variables.state())) {
      return inOneKernel(initial, shape);
    } else if (condition == null) {
      Template round =
          Template.of(
              variables.trace(),
              variables.all(),
              MaskedWrites.rewrite(variables.trace(), variables.all(), next));
      int batch = steady ? Unrolling.batch(walk, initial) : 1;
      return batch > 1
          ? Unrolling.run(rules(false), times, batch, round, initial)
          : Graphs.rounds(rules(false), times, round, initial);
    }
    return stopsEach
        ? untilEachStops(condition, initial, variables, next)
        : untilAllStop(condition, initial, steady);
  }

  private ShapeRules rules(boolean stopsEach) {
    return new ShapeRules(name, condition != null && !stopsEach, asked);
  }

  private void requireShapedLikeState(Dims test, Dims state) {
    if (test.rank() != state.rank() || (test.isKnown() && !test.equals(state))) {
      throw new IllegalArgumentException(
          name
              + ": the condition has the shape "
              + test
              + " and a changing part of the state has "
              + state
              + "; give them one shape with broadcastTo, or stop the whole loop with any() or"
              + " all()");
    }
  }

  /** The one shape of all the state that is not of rank 0, if rank 0 can be widened to it. */
  private static @Nullable Dims commonShape(List<Node> initial) {
    Dims shape = Dims.SCALAR;
    for (Node node : initial) {
      if (shape.rank() == 0) {
        shape = node.dims();
      } else if (node.dims().rank() > 0 && !node.dims().equals(shape)) {
        return null;
      }
    }
    return shape.length() == 0 ? null : shape;
  }

  private List<Node> inOneKernel(List<Node> initial, Dims shape) {
    List<Node> widened = new ArrayList<>();
    for (Node node : initial) {
      widened.add(Graphs.broadcast(node, shape));
    }
    Trace trace = new Trace(name);
    Variables variables = new Variables(trace, widened);
    List<Node> arguments = variables.all();
    ElementWise widely = new ElementWise(shape, false);
    List<Node> rest = body.apply(arguments, widely);
    if (condition != null) {
      Node active = Graphs.broadcast(condition.apply(arguments, widely).getFirst(), shape);
      Node atFirst = Graphs.broadcast(firstTest(condition, initial), shape);
      Walk test = Walk.of(List.of(active), node -> node.traces().contains(trace));
      boolean latches = test.indexOf(variables.counter()) >= 0;
      if (latches) {
        // A condition that draws could turn true again.
        Node all = Graphs.broadcast(Nodes.constant(ElementType.BOOL, 1), shape);
        active = stillActive(trace, variables.add(all), all, active);
      }
      rest = new Masking(trace, active, atFirst).advance(variables.state(), rest);
      if (latches) {
        rest.add(active);
      }
      rest.add(active);
    }
    List<Node> operands = Graphs.join(Graphs.join(Graphs.number(times), variables.all()), rest);
    Node loop =
        Node.of(
            new Loop(trace, variables.state().size()),
            initial.getFirst().type(),
            operands.toArray(new Node[0]));
    List<Node> results = Nodes.results(loop, Graphs.types(initial));
    for (int i = 0; i < width; i++) {
      if (!initial.get(i).dims().equals(shape)) {
        Node flat = Views.reshaped(results.get(i), Dims.of(shape.length()));
        results.set(i, Views.reshaped(Nodes.view(new Slice(0, 0, 1, 1), flat), Dims.SCALAR));
      }
    }
    return results;
  }

  private static Node stillActive(Trace trace, Node active, Node atFirst, Node test) {
    Node masked = new Masking(trace, active, atFirst).apply(List.of(test)).getFirst();
    return Nodes.apply(Operator.AND, active, masked);
  }

  /** The state gains which elements are active, and whether any is. */
  private List<Node> untilEachStops(
      Template test, List<Node> initial, Variables variables, List<Node> unmasked) {
    Trace trace = variables.trace();
    Node atFirst = shapedLike(firstTest(test, initial), initial.getFirst().dims());
    Node active = variables.add(atFirst);
    List<Node> next = new Masking(trace, active, atFirst).advance(variables.state(), unmasked);
    Node again = shapedLike(nextTest(test, variables.counter(), next), active.dims());
    next.add(stillActive(trace, active, atFirst, again));
    next.add(any(next.getLast()));
    Node goesOn = any(atFirst);
    variables.add(goesOn);
    Template round = Template.of(trace, variables.all(), next);
    List<Node> start = Graphs.join(initial, List.of(atFirst, goesOn));
    return Graphs.rounds(rules(true), times, round, true, true, start).subList(0, width);
  }

  private Node shapedLike(Node test, Dims state) {
    return Nodes.whenShaped(
        name,
        new Promise(ElementType.BOOL, state),
        known -> {
          requireShapedLikeState(known.getFirst().dims(), state);
          return known.getFirst();
        },
        test);
  }

  /** The state gains the condition, so that it fuses with the round before it. */
  private List<Node> untilAllStop(Template test, List<Node> initial, boolean steady) {
    Trace trace = new Trace(name);
    Node counter = Graphs.parameter(trace, ElementType.I64, Dims.SCALAR);
    List<Node> parameters = new ArrayList<>(List.of(counter));
    for (int i = 0; i < width; i++) {
      Dims dims = initial.get(i).dims();
      parameters.add(
          Graphs.parameter(
              trace,
              initial.get(i).type(),
              steady || asked.contains(i) ? dims : Graphs.anyLengths(dims)));
    }
    List<Node> next = body.apply(parameters);
    next.add(nextTest(test, counter, next));
    parameters.add(Graphs.parameter(trace, ElementType.BOOL, Dims.SCALAR));
    Template round = Template.of(trace, parameters, MaskedWrites.rewrite(trace, parameters, next));
    List<Node> start = Graphs.join(initial, List.of(firstTest(test, initial)));
    return Graphs.rounds(rules(false), times, round, true, steady, start).subList(0, width);
  }

  private static Node firstTest(Template test, List<Node> initial) {
    return test.apply(Graphs.join(Graphs.number(0), initial)).getFirst();
  }

  private static Node nextTest(Template test, Node counter, List<Node> next) {
    Node following = Nodes.apply(Operator.ADD, counter, Graphs.number(1));
    return test.apply(Graphs.join(following, next)).getFirst();
  }

  private static Node any(Node flags) {
    Reduce reduce = new Reduce(CombinerCode.of(Operator.OR, ElementType.BOOL), new Scope.All());
    return Nodes.collective(reduce, List.of(flags, Nodes.constant(ElementType.BOOL, 0))).getFirst();
  }
}
