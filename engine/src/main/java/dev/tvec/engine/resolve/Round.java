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
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

  /** What remains to be computed of the round. */
  private Walk remaining() {
    return Walk.of(next, node -> !node.traces().isEmpty() && !atHand.containsKey(node));
  }

  /**
   * The slots that the roots need, short of those that are {@code done}. A round may have hundreds
   * of inner loops, so this hashes nothing.
   */
  private static BitSet beneath(Walk rest, Collection<Node> roots, BitSet done) {
    BitSet needed = slotsOf(rest, roots);
    for (int slot = needed.length() - 1; slot >= 0; slot = needed.previousSetBit(slot - 1)) {
      if (!done.get(slot)) {
        mark(needed, rest, slot);
      }
    }
    return needed;
  }

  /** Sets the slots of that slot's operands. */
  private static void mark(BitSet slots, Walk rest, int slot) {
    for (int i = 0; i < rest.form(slot).arity(); i++) {
      if (rest.operand(slot, i) >= 0) {
        slots.set(rest.operand(slot, i));
      }
    }
  }

  private static BitSet slotsOf(Walk rest, Collection<Node> nodes) {
    BitSet slots = new BitSet();
    nodes.stream().mapToInt(rest::indexOf).filter(slot -> slot >= 0).forEach(slots::set);
    return slots;
  }

  private boolean planAll(Planner planner) {
    while (true) {
      Walk rest = remaining();
      Node inner =
          IntStream.range(0, rest.size())
              .filter(i -> !rest.form(i).isSettled())
              .mapToObj(rest::node)
              .findFirst()
              .orElse(null);
      if (inner == null) {
        return planEnd();
      } else if (!planInner(planner, rest, inner)) {
        return false;
      }
    }
  }

  private boolean planInner(Planner planner, Walk rest, Node inner) {
    Form form = inner.form();
    if (!(form.operation() instanceof Recurrence
        || (form.operation() instanceof Rounds loop && loop.steady()))) {
      return false;
    }
    List<Node> passed = passedTo(form).stream().map(this::own).toList();
    Set<Node> wanted = new LinkedHashSet<>(passed);
    wanted.addAll(neededLater(rest, beneath(rest, passed, new BitSet()), inner));
    wanted.removeAll(atHand.keySet());
    Set<Node> awaited = neededAfter(rest, wanted);
    awaited.addAll(passed);
    if (!planPart(List.copyOf(wanted), awaited)) {
      return false;
    }
    wanted.add(inner);
    Set<Node> needed = neededAfter(rest, wanted);
    boolean[] spent = new boolean[passed.size()];
    for (int i = 0; i < spent.length; i++) {
      Node node = passed.get(i);
      spent[i] =
          owned.get(slotOf(node))
              && !needed.contains(node)
              && Collections.frequency(passed, node) == 1;
    }
    Routine routine = planner.plan(values, spares, form, spent);
    if (routine != null) {
      call(routine, passed, spent, resultsOf(rest, inner));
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
  private Set<Node> neededLater(Walk rest, BitSet before, Node inner) {
    BitSet used = slotsOf(rest, next);
    for (int slot = before.nextClearBit(0);
        slot < rest.size();
        slot = before.nextClearBit(slot + 1)) {
      if (!rest.node(slot).equals(inner)) {
        mark(used, rest, slot);
      }
    }
    used.and(before);
    Set<Node> later = new LinkedHashSet<>();
    for (int slot = used.length() - 1; slot >= 0; slot = used.previousSetBit(slot - 1)) {
      Form form = rest.form(slot);
      if (form.operation() instanceof Operation.View
          || form.operation() instanceof Operation.Copy) {
        mark(used, rest, slot);
      } else if (rest.node(slot).traces().equals(List.of(trace)) && !Worth.isTuple(form)) {
        later.add(rest.node(slot));
      }
    }
    return later;
  }

  /** A node for each result of an inner loop, whether or not the round uses it. */
  private List<Node> resultsOf(Walk rest, Node inner) {
    List<Promise> promises = ((Operation.Pending) inner.form().operation()).results();
    List<Node> nodes =
        new ArrayList<>(
            promises.stream()
                .map(each -> Graphs.parameter(trace, each.type(), each.dims()))
                .toList());
    for (int i = 0; i < rest.size(); i++) {
      if (rest.form(i).operation() instanceof Operation.Result result
          && rest.form(i).operand(0).equals(inner)) {
        rest.node(i).become(new Operation.Copy(), nodes.get(result.index()));
      }
    }
    if (nodes.size() == 1) {
      inner.become(new Operation.Copy(), nodes.getFirst());
    }
    return nodes;
  }

  /** The values that the round still needs once {@code done} are at hand. */
  private Set<Node> neededAfter(Walk rest, Collection<Node> done) {
    BitSet stops = slotsOf(rest, done);
    BitSet left = beneath(rest, next, stops);
    Set<Node> needed = new HashSet<>(next);
    for (int slot = left.nextSetBit(0); slot >= 0; slot = left.nextSetBit(slot + 1)) {
      Form form = rest.form(slot);
      if (stops.get(slot)) {
        needed.add(rest.node(slot));
      }
      for (int i = 0; !stops.get(slot) && i < form.arity(); i++) {
        if (rest.operand(slot, i) < 0 && !form.operand(i).traces().isEmpty()) {
          needed.add(form.operand(i));
        }
      }
    }
    return needed;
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
    boolean planned = planPart(roots, moved);
    slots = new Storage[slotCount];
    return planned;
  }

  private boolean planPart(List<Node> roots, Set<Node> needed) {
    List<Node> inputs = List.copyOf(atHand.keySet());
    List<Node> unneeded =
        inputs.stream().filter(node -> owned.get(slotOf(node)) && !needed.contains(node)).toList();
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

  @Override
  public void run(Storage[] inputs, Storage[] outputs) {
    System.arraycopy(inputs, 0, slots, 0, inputs.length);
    for (int number = 0; number < calls.size(); number++) {
      Call call = calls.get(number);
      for (int i = 0; i < call.from().length; i++) {
        call.inputs()[i] = slots[call.from()[i]];
      }
      call.routine().run(call.inputs(), call.outputs());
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
