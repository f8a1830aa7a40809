package dev.tvec.engine.resolve;

import static java.util.Objects.requireNonNull;

import dev.tvec.engine.plan.ReusablePlan;
import dev.tvec.engine.plan.Worth;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.AwaitsValues.Recurrence;
import dev.tvec.ir.AwaitsValues.Rounds;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Subgraph;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Updates;
import dev.tvec.ir.Walk;
import dev.tvec.mm.Storage;
import dev.tvec.vip.Launcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One round of a loop, cut at its inner loops and recurrences into routines that are each planned
 * once. Values pass between them in slots. A slot is spent by the last routine that needs it, which
 * may then update it in place.
 */
final class Round implements Routine {
  /** Plans an inner loop or recurrence; null if it has no one plan. */
  interface Planner {
    /** {@code spent} is for each of {@link #passedTo}. */
    @Nullable Routine plan(Values values, Spares spares, Form form, boolean[] spent);
  }

  private record Call(Routine routine, int[] from, int[] to, Storage[] inputs, Storage[] outputs) {}

  private final Values values;
  private final Spares spares;
  private final Trace trace;
  private final List<Node> next;
  private final List<Call> calls = new ArrayList<>();

  /** While it is planned: the slot of each value that is at hand, and which of them it owns. */
  private final Map<Node, Integer> atHand = new LinkedHashMap<>();

  private final BitSet owned = new BitSet();
  private int slotCount;
  private Storage[] slots = {};
  private int[] results = {};

  private Round(Values values, Spares spares, List<Node> parameters, List<Node> next) {
    this.values = values;
    this.spares = spares;
    this.trace = parameters.getFirst().traces().getFirst();
    this.next = next;
    parameters.forEach(parameter -> atHand.put(parameter, slotCount++));
  }

  /**
   * Null if lengths in the round depend on data. It changes the graph, which must be the caller's
   * alone.
   *
   * @param parameters the counter; {@code width} parts of a state, which is spent; and any others
   */
  static @Nullable Round plan(
      Planner planner,
      Values values,
      Spares spares,
      List<Node> parameters,
      int width,
      List<Node> next) {
    Round round = new Round(values, spares, parameters, next);
    round.owned.set(1, 1 + width);
    return round.planAll(planner) ? round : null;
  }

  static Subgraph functionOf(Form form) {
    return form.operation() instanceof Rounds loop
        ? loop.round()
        : ((Recurrence) form.operation()).step();
  }

  /**
   * The operands that each run of a loop or recurrence is given: all but the captures that never
   * change.
   */
  static List<Node> passedTo(Form form) {
    int own = form.arity() - functionOf(form).captures();
    return IntStream.range(0, form.arity())
        .filter(i -> i < own || !form.operand(i).traces().isEmpty())
        .mapToObj(form::operand)
        .toList();
  }

  /** What remains to be computed of these values. */
  private Walk remaining(List<Node> roots) {
    return Walk.of(roots, node -> !node.traces().isEmpty() && !atHand.containsKey(node));
  }

  private boolean planAll(Planner planner) {
    Walk all = remaining(next);
    Liveness liveness = new Liveness(all, next);
    Map<Node, List<Node>> components =
        all.nodes().stream()
            .filter(node -> node.form().operation() instanceof Operation.Result)
            .collect(Collectors.groupingBy(node -> node.form().operand(0)));
    for (Node node : all.nodes()) {
      if (!node.form().isSettled()
          && !planInner(planner, liveness, node, components.getOrDefault(node, List.of()))) {
        return false;
      }
    }
    return planEnd();
  }

  private boolean planInner(Planner planner, Liveness liveness, Node inner, List<Node> components) {
    Form form = inner.form();
    if (!(form.operation() instanceof Recurrence
        || (form.operation() instanceof Rounds loop && loop.steady()))) {
      return false;
    }
    List<Node> passed = passedTo(form).stream().map(this::own).toList();
    Set<Node> wanted = new LinkedHashSet<>(passed);
    wanted.addAll(neededLater(liveness, remaining(passed), form));
    wanted.removeIf(atHand::containsKey);
    wanted.forEach(liveness::done);
    if (!planPart(
        List.copyOf(wanted), node -> liveness.usesOf(node) > 0 || passed.contains(node))) {
      return false;
    }
    liveness.done(inner);
    boolean[] spent = new boolean[passed.size()];
    for (int i = 0; i < spent.length; i++) {
      Node node = passed.get(i);
      spent[i] =
          owned.get(slotOf(node))
              && liveness.usesOf(node) == 0
              && Collections.frequency(passed, node) == 1;
    }
    Routine routine = planner.plan(values, spares, form, spent);
    if (routine != null) {
      call(routine, passed, spent, resultsOf(liveness, inner, components));
    }
    return routine != null;
  }

  /** A node with the same elements that the round may change. */
  private Node own(Node operand) {
    Node elements = Updates.elementsOf(operand);
    return elements.traces().isEmpty()
        ? Node.of(new Operation.Copy(), elements.type(), elements)
        : elements;
  }

  /** What the operands of an inner loop have beneath them that the rest of the round uses too. */
  private List<Node> neededLater(Liveness liveness, Walk before, Form inner) {
    int[] ownUses = new int[before.size()];
    operandSlots(before, inner).forEach(slot -> ownUses[slot]++);
    List<Node> later = new ArrayList<>();
    for (int slot = before.size() - 1; slot >= 0; slot--) {
      Node node = before.node(slot);
      Form form = before.form(slot);
      boolean used = liveness.usesOf(node) > ownUses[slot];
      boolean view =
          form.operation() instanceof Operation.View || form.operation() instanceof Operation.Copy;
      // A view is not stored, so its later users are those of its operand.
      if (!used || !view) {
        operandSlots(before, form).forEach(operand -> ownUses[operand]++);
      }
      if (used && !view && node.traces().equals(List.of(trace)) && !Worth.isTuple(form)) {
        later.add(node);
      }
    }
    return later;
  }

  private static IntStream operandSlots(Walk walk, Form form) {
    return form.operands().stream().mapToInt(walk::indexOf).filter(slot -> slot >= 0);
  }

  /** A node for each result of an inner loop, whether or not the round uses it. */
  private List<Node> resultsOf(Liveness liveness, Node inner, List<Node> components) {
    List<Promise> promises = ((Operation.Pending) inner.form().operation()).results();
    List<Node> nodes =
        new ArrayList<>(
            promises.stream()
                .map(each -> Graphs.parameter(trace, each.type(), each.dims()))
                .toList());
    for (Node component : components) {
      liveness.redirect(
          component, nodes.get(((Operation.Result) component.form().operation()).index()));
    }
    if (nodes.size() == 1) {
      liveness.redirect(inner, nodes.getFirst());
    }
    return nodes;
  }

  /**
   * A state that is just a value at hand takes over its memory, so two arrays trade places for
   * nothing.
   */
  private boolean planEnd() {
    results = new int[next.size()];
    Set<Node> moved = new HashSet<>();
    List<Node> roots = new ArrayList<>();
    for (int i = 0; i < results.length; i++) {
      Node node = Updates.elementsOf(next.get(i));
      if (atHand.containsKey(node) && owned.get(slotOf(node)) && moved.add(node)) {
        results[i] = slotOf(node);
      } else {
        results[i] = slotCount + roots.size();
        // A node of its own, since the same value may be wanted twice.
        roots.add(Node.of(new Operation.Copy(), node.type(), node));
      }
    }
    boolean planned = planPart(roots, moved::contains);
    slots = new Storage[slotCount];
    return planned;
  }

  private boolean planPart(List<Node> roots, Predicate<Node> needed) {
    List<Node> unneeded =
        atHand.keySet().stream()
            .filter(node -> owned.get(slotOf(node)) && !needed.test(node))
            .toList();
    Walk part = Walk.of(roots, node -> !node.traces().isEmpty());
    List<Node> inputs =
        atHand.keySet().stream()
            .filter(node -> part.indexOf(node) >= 0 || unneeded.contains(node))
            .toList();
    ReusablePlan plan = values.prepare(inputs, roots, unneeded);
    if (plan == null) {
      return false;
    }
    boolean[] spent = new boolean[inputs.size()];
    unneeded.forEach(node -> spent[inputs.indexOf(node)] = true);
    call(new PlannedPart(plan, roots, spent, spares), inputs, spent, roots);
    for (Node root : roots) {
      root.become(new Operation.Parameter(trace, root.dims()));
    }
    return true;
  }

  private int slotOf(Node node) {
    return requireNonNull(atHand.get(node));
  }

  private void call(Routine routine, List<Node> inputs, boolean[] spent, List<Node> outputs) {
    int[] from = inputs.stream().mapToInt(this::slotOf).toArray();
    IntStream.range(0, spent.length)
        .filter(i -> spent[i])
        .forEach(i -> atHand.remove(inputs.get(i)));
    int[] to = IntStream.range(slotCount, slotCount + outputs.size()).toArray();
    for (Node output : outputs) {
      owned.set(slotCount);
      atHand.put(output, slotCount++);
    }
    calls.add(new Call(routine, from, to, new Storage[from.length], new Storage[to.length]));
  }

  /**
   * Lets the values that only pass between its plans have longer arrays, unless those gather from
   * them. Not for use with a device.
   */
  void loosen() {
    BitSet exact = new BitSet();
    Arrays.stream(results).forEach(exact::set);
    for (Call call : calls.reversed()) {
      IntStream inputs =
          call.routine() instanceof PlannedPart part
              ? part.loosen(i -> exact.get(call.to()[i])).stream()
              : IntStream.range(0, call.from().length);
      inputs.forEach(i -> exact.set(call.from()[i]));
    }
  }

  @Override
  public void run(Storage[] inputs, Storage[] outputs) {
    run(inputs, outputs, false);
  }

  /**
   * If it runs only {@code once}, each routine leaves its scratch to the next while that is in
   * cache.
   */
  void run(Storage[] inputs, Storage[] outputs, boolean once) {
    System.arraycopy(inputs, 0, slots, 0, inputs.length);
    for (int number = 0; number < calls.size(); number++) {
      Call call = calls.get(number);
      for (int i = 0; i < call.from().length; i++) {
        call.inputs()[i] = slots[call.from()[i]];
      }
      call.routine().run(call.inputs(), call.outputs());
      if (once) {
        call.routine().close();
      }
      for (int i = 0; i < call.to().length; i++) {
        slots[call.to()[i]] = call.outputs()[i];
      }
    }
    for (int i = 0; i < outputs.length; i++) {
      outputs[i] = slots[results[i]];
    }
  }

  @Override
  public String explain() {
    return calls.stream().map(call -> call.routine().explain()).collect(Collectors.joining());
  }

  @Override
  public boolean isPlans() {
    return calls.stream().allMatch(call -> call.routine().isPlans());
  }

  @Override
  public boolean mayOffload() {
    return calls.stream().anyMatch(call -> call.routine().mayOffload());
  }

  @Override
  public void close() {
    calls.forEach(call -> call.routine().close());
  }

  @Override
  public List<Launcher> kernels() {
    return calls.stream().flatMap(call -> call.routine().kernels().stream()).toList();
  }
}
