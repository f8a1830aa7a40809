package dev.tvec.engine.resolve;

import dev.tvec.frontend.trace.Graphs;
import dev.tvec.frontend.trace.Template;
import dev.tvec.ir.AwaitsValues.Rounds;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation.Copy;
import dev.tvec.ir.Operation.Gather;
import dev.tvec.ir.Operation.Pending;
import dev.tvec.ir.Operation.Scatter;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.ir.Shapes;
import dev.tvec.ir.Walk;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Runs a loop whose rounds have no one plan, since lengths in them change or depend on data. Each
 * round is built and evaluated by itself.
 *
 * <p>A scatter into the state overwrites it, and the node of the old state becomes the scatter that
 * would undo this. Any reader therefore gets the right values; those that only gather are evaluated
 * beforehand, and so never pay for the undoing.
 */
final class ChangingRounds {
  private final Values values;
  private final Rounds loop;
  private final Template round;

  /** Nodes whose storage nothing else has. They are not "owned", so the engine never shares it. */
  private final Set<Node> writable = new HashSet<>();

  ChangingRounds(Values values, Rounds loop, Template round) {
    this.values = values;
    this.loop = loop;
    this.round = round;
  }

  List<Node> run(List<Node> initial) {
    List<Node> state = new ArrayList<>();
    for (Node node : initial) {
      state.add(Node.of(new Copy(), node.type(), node));
    }
    values.evaluate(state);
    for (long count = 0; count < loop.times() && goesOn(state); count++) {
      values.resources().workers().poll();
      List<Node> next = round.apply(Graphs.join(Graphs.number(count), state));
      scatterInPlace(state, next);
      writable.retainAll(next);
      List<Node> rest = new ArrayList<>(next);
      rest.removeAll(writable);
      values.evaluate(rest);
      for (int i = 0; i < next.size(); i++) {
        loop.rules().requireAllowed(i, state.get(i).dims(), values.dims(next.get(i)));
      }
      state = next;
    }
    for (Node node : writable) {
      node.becomeStored(values.storageOf(node));
    }
    return state;
  }

  private boolean goesOn(List<Node> state) {
    return !loop.conditional() || values.storageOf(state.getLast()).get(0) != 0;
  }

  private void scatterInPlace(List<Node> state, List<Node> next) {
    Walk walk = Walk.of(next);
    Set<Node> bases = new HashSet<>(state);
    for (int i = 0; i < walk.size(); i++) {
      Node node = walk.node(i);
      Form form = node.form();
      if (form.operation() instanceof Scatter && bases.remove(form.operand(2))) {
        scatter(node, form, earlyReaders(walk, i));
        bases.add(node);
      }
    }
  }

  /** What gathers from the base of the scatter at that position without needing its result. */
  private static List<Node> earlyReaders(Walk round, int scatter) {
    Node base = round.form(scatter).operand(2);
    Set<Node> later = new HashSet<>(List.of(round.node(scatter)));
    List<Node> readers = new ArrayList<>();
    for (int i = 0; i < round.size(); i++) {
      Form form = round.node(i).form();
      List<Node> operands = form.operands();
      if (i >= scatter && !Collections.disjoint(later, operands)) {
        later.add(round.node(i));
      } else if (operands.contains(base)
          && round.node(i).traces().isEmpty()
          && (form.operation() instanceof Gather
              || (form.operation() instanceof Pending pending && pending.results().size() == 1))) {
        readers.add(round.node(i));
      }
    }
    return readers;
  }

  private void scatter(Node node, Form form, List<Node> readers) {
    Node base = form.operand(2);
    Dims shape = values.dims(form.operand(1));
    Shapes.requireEqual("scatter", values.dims(form.operand(0)), shape);
    long length = base.dims().length();
    if (shape.length() > length / 2) {
      return;
    }
    values.evaluate(Graphs.join(readers, form.operands().subList(0, 2)));
    Storage updates = values.storageOf(form.operand(0));
    Storage indices = values.storageOf(form.operand(1));
    Storage target = values.storageOf(base);
    if (writable.remove(base)) {
      Storage before = Storage.allocate(node.type(), indices.length());
      for (long i = 0; i < indices.length(); i++) {
        long index = indices.get(i);
        before.set(i, index >= 0 && index < length ? target.get(index) : 0);
      }
      base.become(new Scatter(), Nodes.stored(before, shape, true), form.operand(1), node);
    } else {
      Storage shared = target;
      target = Storage.allocate(node.type(), length);
      shared.copyTo(0, target, 0, length);
    }
    for (long i = 0; i < indices.length(); i++) {
      long index = indices.get(i);
      if (index >= 0 && index < length) {
        target.set(index, updates.get(i));
      }
    }
    node.become(new Stored(target, Dims.of(length), false));
    writable.add(node);
  }
}
