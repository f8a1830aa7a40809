package dev.tvec.frontend.trace;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.KeyLevel;
import dev.tvec.frontend.derive.SegmentLevel;
import dev.tvec.frontend.derive.Slabs;
import dev.tvec.frontend.derive.Slices;
import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.AwaitsShapes.Recur;
import dev.tvec.ir.AwaitsValues.Recurrence;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Broadcast;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Shapes;
import dev.tvec.ir.Site;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Walk;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Recur} whose shapes are known. If its step is element-wise it becomes a {@link
 * Recurrence}, which runs in the lanes. Any other becomes a loop that reads and writes one slice in
 * each round.
 */
final class Recurrences {
  private static final String NAME = TracedRecurrences.NAME;

  /** A longer step would not fit one method. */
  private static final int MOST_OPERATORS = 300;

  private final Site site = Site.ofCaller();
  private final int axis;
  private final long length;
  private List<Node> initial;
  private List<Node> inputs;
  private Template step;

  private Recurrences(int axis, List<Node> initial, List<Node> inputs, Template step) {
    this.axis = axis;
    this.initial = initial;
    this.inputs = inputs;
    this.step = step;
    this.length = inputs.getFirst().dims().get(axis);
    for (Node input : inputs) {
      if (input.dims().get(axis) != length) {
        throw Shapes.mismatch(
            NAME, inputs.getFirst().dims(), input.dims(), "differ along axis " + axis);
      }
    }
  }

  static List<Node> expand(Recur recur, List<Node> operands) {
    int width = recur.results().size();
    int end = recur.step().parameters() - 1;
    Template step =
        Template.capturing(
            recur.step(), operands, recur.scope() instanceof Scope.Axis ? end : end + 1);
    Recurrences it =
        new Recurrences(
            recur.scope() instanceof Scope.Axis along ? along.axis() : 0,
            operands.subList(0, width),
            operands.subList(width, end),
            step);
    if (recur.scope() instanceof Scope.Axis) {
      it.widen(recur.states());
      return it.run(null);
    } else if (it.length == 0) {
      return it.initial.stream().map(start -> zeros(start.type(), Dims.of(0))).toList();
    }
    return recur.scope() instanceof Scope.Keys keys
        ? it.byKey(KeyLevel.trusting(operands.get(end), keys.count()))
        : it.bySegment(SegmentLevel.fitting(operands.get(end), it.inputs.getFirst()));
  }

  private static Node zeros(ElementType type, Dims dims) {
    return Graphs.broadcast(Algebra.number(type, 0), dims);
  }

  /** A new trace of the step: the counter, the state, and then a slice of each input. */
  private List<Node> parameters(Trace trace, List<Dims> states) {
    List<Node> parameters =
        new ArrayList<>(List.of(Graphs.parameter(trace, ElementType.I64, Dims.SCALAR)));
    for (int i = 0; i < states.size(); i++) {
      parameters.add(Graphs.parameter(trace, initial.get(i).type(), states.get(i)));
    }
    inputs.forEach(
        input -> parameters.add(Graphs.parameter(trace, input.type(), input.dims().without(axis))));
    return parameters;
  }

  private List<Dims> states() {
    return initial.stream().map(Node::dims).toList();
  }

  /** Broadcasts the initial state to the shapes that the step keeps. */
  private void widen(List<Dims> traced) {
    List<Dims> least =
        traced.stream()
            .map(
                dims ->
                    Dims.of(
                        Arrays.stream(dims.toArray())
                            .map(each -> each == Dims.UNKNOWN ? 1 : each)
                            .toArray()))
            .toList();
    List<Dims> states = TracedRecurrences.widened(states(), least, 0);
    for (int attempt = 0; ; attempt++) {
      List<Dims> returned =
          step.apply(parameters(new Trace(NAME), states)).stream().map(Node::dims).toList();
      if (!returned.stream().allMatch(Dims::isKnown)) {
        throw new IllegalArgumentException(
            NAME
                + ": the lengths of the state must not depend on data, but the step gives "
                + returned);
      }
      List<Dims> wider = TracedRecurrences.widened(states, returned, attempt);
      if (wider.equals(states)) {
        initial =
            IntStream.range(0, wider.size())
                .mapToObj(i -> Graphs.broadcast(initial.get(i), wider.get(i)))
                .toList();
        return;
      }
      states = wider;
    }
  }

  /** The step itself starts afresh where a further input says so. */
  private List<Node> bySegment(SegmentLevel level) {
    int width = initial.size();
    int given = inputs.size();
    List<Node> starts = initial;
    inputs = new ArrayList<>(inputs);
    inputs.add(Nodes.apply(Operator.EQ, level.positions(), Graphs.number(0)));
    starts.stream()
        .filter(start -> start.dims().rank() > 0)
        .forEach(start -> inputs.add(level.spread(start)));
    initial =
        starts.stream()
            .map(
                start ->
                    start.dims().rank() == 0
                        ? start
                        : Views.reshaped(Slices.slice(start, 0, 0, 1, 1), Dims.SCALAR))
            .toList();
    Trace trace = new Trace(NAME);
    List<Node> parameters = parameters(trace, states());
    List<Node> arguments = new ArrayList<>(parameters.subList(0, 1 + width + given));
    for (int i = 0, extra = arguments.size() + 1; i < width; i++) {
      Node start = starts.get(i).dims().rank() == 0 ? starts.get(i) : parameters.get(extra++);
      arguments.set(
          1 + i,
          Nodes.apply(
              Operator.SELECT, parameters.get(arguments.size()), start, arguments.get(1 + i)));
    }
    step = Template.of(trace, parameters, step.apply(arguments));
    return run(level.node());
  }

  /** A loop over the elements, with each key's state in a table. */
  private List<Node> byKey(KeyLevel all) {
    KeyLevel level =
        initial.stream().allMatch(start -> start.dims().rank() == 0) ? all.occupied() : all;
    Node keys = level.node();
    Dims table = Dims.of(level.count());
    return loop(
        initial.stream().map(start -> Graphs.broadcast(start, table)).toList(),
        (counter, tables) -> {
          Node key = slice(keys, counter);
          List<Node> next =
              advance(counter, tables.stream().map(each -> slice(each, key)).toList());
          for (int i = 0; i < tables.size(); i++) {
            next.add(Slabs.put(tables.get(i), 0, key, next.get(i), site));
          }
          return next;
        },
        Collections.nCopies(initial.size(), Dims.SCALAR));
  }

  private Node slice(Node input, Node position) {
    return Slabs.take(NAME, input, axis, position, site);
  }

  private List<Node> advance(Node counter, List<Node> state) {
    List<Node> next =
        step.apply(
            Graphs.join(
                Graphs.join(counter, state),
                inputs.stream().map(input -> slice(input, counter)).toList()));
    for (int i = 0; i < next.size(); i++) {
      next.set(i, Graphs.broadcast(next.get(i), state.get(i).dims()));
    }
    return next;
  }

  /**
   * {@code round} gives the slices to show, of those {@code shapes}, and then the next of the
   * {@code carried}.
   */
  private List<Node> loop(
      List<Node> carried, BiFunction<Node, List<Node>, List<Node>> round, List<Dims> shapes) {
    int width = shapes.size();
    List<Node> start = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      start.add(zeros(initial.get(i).type(), shapes.get(i).inserting(axis, length)));
    }
    start.addAll(carried);
    Trace trace = new Trace(NAME);
    List<Node> parameters = Graphs.parametersLike(trace, Graphs.join(Graphs.number(0), start));
    List<Node> next =
        round.apply(parameters.getFirst(), parameters.subList(1 + width, parameters.size()));
    for (int i = 0; i < width; i++) {
      next.set(i, Slabs.put(parameters.get(1 + i), axis, parameters.getFirst(), next.get(i), site));
    }
    return new LoopBody(
            NAME, length, start.size(), Template.of(trace, parameters, next), null, Set.of())
        .choose(start)
        .subList(0, width);
  }

  private List<Node> run(@Nullable Node offsets) {
    Dims state = initial.getFirst().dims();
    long elements = state.length() * length;
    boolean suits =
        elements > 0
            && elements <= Storage.MAXIMUM_ARRAY_LENGTH
            && states().stream().allMatch(state::equals);
    List<Node> inLanes = suits ? inLanes(state, offsets) : null;
    return inLanes != null
        ? inLanes
        : loop(
            initial,
            (counter, before) -> {
              List<Node> next = advance(counter, before);
              return Graphs.join(next, next);
            },
            states());
  }

  /** Null unless elements of the state never meet. */
  private @Nullable List<Node> inLanes(Dims state, @Nullable Node offsets) {
    Trace wide = new Trace(NAME);
    List<Node> parameters = parameters(wide, states());
    List<Node> next = step.apply(parameters);
    Walk body = Graphs.body(wide, parameters, next);
    Singles singles = new Singles(state, parameters);
    for (int i = 0; i < body.size(); i++) {
      if (i >= MOST_OPERATORS || !singles.add(body.node(i), body.form(i), wide)) {
        return null;
      }
    }
    List<Node> results = next.stream().map(singles::of).toList();
    Template single = Template.of(singles.trace, singles.leaves, results);
    Dims stacked = state.inserting(axis, length);
    long inner = stacked.stride(axis);
    List<Node> operands = new ArrayList<>();
    for (Node start : initial) {
      Form form = start.form();
      operands.add(
          form.operation() instanceof Broadcast && form.operand(0).dims().length() == 1
              ? form.operand(0)
              : start);
    }
    operands.addAll(singles.streams);
    if (offsets != null) {
      operands.add(offsets);
    }
    List<Promise> promises =
        initial.stream().map(start -> new Promise(start.type(), stacked)).toList();
    return Nodes.pending(
        new Recurrence(
            single.subgraph(), state.length() / inner, length, inner, offsets != null, promises),
        Graphs.join(operands, single.captured()));
  }

  /** Rebuilds a step on single values. Whatever differs between elements becomes one more input. */
  private final class Singles {
    final Trace trace = new Trace(NAME);
    final List<Node> leaves = new ArrayList<>();

    /** For each leaf after the state, its values in the shape of the results. */
    final List<Node> streams = new ArrayList<>();

    private final Dims state;
    private final List<Node> parameters;
    private final Map<Node, Node> singles = new HashMap<>();

    Singles(Dims state, List<Node> parameters) {
      this.state = state;
      this.parameters = parameters;
      parameters.subList(1, 1 + initial.size()).forEach(this::leaf);
    }

    private Node leaf(Node wide) {
      leaves.add(Graphs.parameter(trace, wide.type(), Dims.SCALAR));
      singles.put(wide, leaves.getLast());
      return leaves.getLast();
    }

    boolean add(Node node, Form form, Trace wide) {
      Operation operation = form.operation();
      boolean gathers =
          operation instanceof Operation.Gather
              && form.arity() == 2
              && !form.operand(0).traces().contains(wide)
              && form.operand(0).dims().length() > 0;
      boolean moves = operation instanceof Broadcast || operation instanceof Operation.Copy;
      if (!form.isSettled()
          || !(gathers
              || moves
              || operation instanceof Operation.Apply
              || operation instanceof Operation.Check)) {
        return false;
      }
      Node[] operands = form.operands().toArray(new Node[0]);
      for (int i = gathers ? 1 : 0; i < operands.length; i++) {
        operands[i] = of(operands[i]);
      }
      singles.put(node, moves ? operands[0] : Node.of(operation, node.type(), operands));
      return true;
    }

    Node of(Node wide) {
      Node known = singles.get(wide);
      int input = parameters.indexOf(wide) - 1 - initial.size();
      if (known != null || (input < 0 && wide.dims().length() == 1)) {
        return known != null ? known : Views.reshaped(wide, Dims.SCALAR);
      }
      Dims slice = wide.dims();
      int missing = state.rank() - slice.rank();
      Node stream =
          input < 0 ? Views.expand(Graphs.broadcast(wide, state), axis) : inputs.get(input);
      if (input >= 0 && missing > 0) {
        // The slices broadcast from their last axes, so the axis that runs along them moves.
        Dims padded = slice;
        for (int i = 0; i < missing; i++) {
          padded = padded.inserting(0, 1);
        }
        stream =
            Views.moved(
                Views.reshaped(Views.moved(stream, axis, 0), padded.inserting(0, length)), 0, axis);
      }
      streams.add(Graphs.broadcast(stream, state.inserting(axis, length)));
      return leaf(wide);
    }
  }
}
