package dev.tvec.engine.trace;

import dev.tvec.engine.Evaluator;
import dev.tvec.engine.Routine;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation.Deferred;
import dev.tvec.ir.Operation.Expansion;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operation.Scatter;
import dev.tvec.ir.Trace;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Drives a loop that does not fit one kernel, when its value is asked for.
 *
 * @param round from the counter and the state to the next state
 * @param conditional whether the last of the state is a rank-0 boolean that says to go on
 */
record Rounds(ShapeRules rules, long times, Template round, boolean conditional) {
  List<Node> from(List<Node> initial) {
    return from(initial, true);
  }

  /** Unless the loop is {@code steady}, its lengths are known only when it has run. */
  List<Node> from(List<Node> initial, boolean steady) {
    int width = initial.size();
    List<Promise> promises = new ArrayList<>();
    for (Node node : initial) {
      promises.add(new Promise(node.type(), steady ? node.dims() : Graphs.anyLengths(node.dims())));
    }
    Expansion expansion =
        operands ->
            new Rounds(rules, times, round.capturing(operands, width), conditional)
                .run(Evaluator.current(), operands.subList(0, width), steady);
    return Nodes.deferred(
        new Deferred(rules.name(), true, promises, expansion),
        Graphs.join(initial, round.captured()));
  }

  private List<Node> run(Evaluator evaluator, List<Node> initial, boolean steady) {
    Invariants.evaluate(evaluator, round.captured());
    if (steady) {
      Trace trace = new Trace(rules.name());
      List<Node> inputs = Graphs.parametersLike(trace, Graphs.join(Graphs.number(0), initial));
      List<Node> next = round.apply(inputs);
      Routine plan = evaluator.prepare(inputs, next);
      if (plan != null) {
        return alternate(evaluator, plan, initial, inputs, next);
      }
    }
    return new ChangingRounds(evaluator, this).run(initial);
  }

  /** Runs one plan from one set of buffers to the other and back. */
  private List<Node> alternate(
      Evaluator evaluator, Routine plan, List<Node> initial, List<Node> inputs, List<Node> next) {
    int width = initial.size();
    double bytes = 0;
    for (int i = 0; i < width; i++) {
      int copies = scattersInto(next.get(i), inputs.get(1 + i)) ? 1 : 2;
      bytes += (double) copies * initial.get(i).dims().length() * initial.get(i).type().bytes();
    }
    evaluator.requireMemory(bytes);
    Storage[] results = new Storage[width];
    Storage[] spare = new Storage[width];
    List<Storage> borrowed = new ArrayList<>();
    try {
      for (int i = 0; i < width; i++) {
        Node node = initial.get(i);
        rules.requireAllowed(i, node.dims(), next.get(i).dims());
        results[i] = Storage.allocate(node.type(), node.dims().length());
        spare[i] = results[i];
        if (!scattersInto(next.get(i), inputs.get(1 + i))) {
          spare[i] = evaluator.pool().take(node.type(), node.dims().length());
          borrowed.add(spare[i]);
        }
      }
      // A counted loop starts on the side that makes it end in the results.
      Storage[] from = !conditional && times % 2 == 1 ? spare : results;
      Storage[] to = from == spare ? results : spare;
      Objects.requireNonNull(evaluator.prepare(List.of(), initial)).run(new Storage[0], from);
      Storage[] arguments = new Storage[1 + width];
      arguments[0] = Storage.allocate(ElementType.I64, 1);
      for (long count = 0;
          count < times && (!conditional || from[width - 1].get(0) != 0);
          count++) {
        Workers.poll();
        arguments[0].set(0, count);
        System.arraycopy(from, 0, arguments, 1, width);
        plan.run(arguments, to);
        Storage[] filled = to;
        to = from;
        from = filled;
      }
      List<Node> end = new ArrayList<>();
      for (int i = 0; i < width; i++) {
        if (!from[i].equals(results[i])) {
          from[i].copyTo(0, results[i], 0, from[i].length());
        }
        end.add(Nodes.stored(results[i], initial.get(i).dims(), true));
      }
      return end;
    } finally {
      borrowed.forEach(evaluator.pool()::give);
    }
  }

  private static boolean scattersInto(Node next, Node state) {
    Node base = next;
    while (base.form().operation() instanceof Scatter) {
      base = base.form().operand(2);
    }
    return base.equals(state) && !next.equals(state);
  }
}
