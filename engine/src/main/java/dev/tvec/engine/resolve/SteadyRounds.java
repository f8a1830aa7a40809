package dev.tvec.engine.resolve;

import dev.tvec.engine.plan.ReusablePlan;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.frontend.trace.Template;
import dev.tvec.ir.AwaitsValues.Rounds;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation.Scatter;
import dev.tvec.ir.Trace;
import dev.tvec.mm.BufferPool;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a loop whose rounds share one plan, from one set of buffers to the other and back. */
final class SteadyRounds {
  private final Values values;
  private final Rounds loop;
  private final ReusablePlan plan;

  /** Parameters for the counter and the state, and the next state in terms of them. */
  private final List<Node> inputs;

  private final List<Node> next;

  private SteadyRounds(
      Values values, Rounds loop, ReusablePlan plan, List<Node> inputs, List<Node> next) {
    this.values = values;
    this.loop = loop;
    this.plan = plan;
    this.inputs = inputs;
    this.next = next;
  }

  /** Null if lengths in a round change, or depend on data. */
  static @Nullable SteadyRounds plan(
      Values values, Rounds loop, Template round, List<Node> initial) {
    if (!loop.steady()) {
      return null;
    }
    Trace trace = new Trace(loop.name());
    List<Node> inputs = Graphs.parametersLike(trace, Graphs.join(Graphs.number(0), initial));
    List<Node> next = round.apply(inputs);
    ReusablePlan plan = values.prepare(inputs, next);
    return plan == null ? null : new SteadyRounds(values, loop, plan, inputs, next);
  }

  /** The kernels of one round. */
  String explain() {
    return plan.explain();
  }

  List<Node> run(List<Node> initial) {
    long times = loop.times();
    boolean conditional = loop.conditional();
    BufferPool pool = values.resources().pool();
    int width = initial.size();
    double bytes = 0;
    for (int i = 0; i < width; i++) {
      int copies = scattersInto(next.get(i), inputs.get(1 + i)) ? 1 : 2;
      bytes += (double) copies * initial.get(i).dims().length() * initial.get(i).type().bytes();
    }
    values.resources().requireMemory(bytes);
    Storage[] results = new Storage[width];
    Storage[] spare = new Storage[width];
    List<Storage> borrowed = new ArrayList<>();
    try {
      for (int i = 0; i < width; i++) {
        Node node = initial.get(i);
        loop.rules().requireAllowed(i, node.dims(), next.get(i).dims());
        results[i] = Storage.allocate(node.type(), node.dims().length());
        spare[i] = results[i];
        if (!scattersInto(next.get(i), inputs.get(1 + i))) {
          spare[i] = pool.take(node.type(), node.dims().length());
          borrowed.add(spare[i]);
        }
      }
      // A counted loop starts on the side that makes it end in the results.
      Storage[] from = !conditional && times % 2 == 1 ? spare : results;
      Storage[] to = from == spare ? results : spare;
      Objects.requireNonNull(values.prepare(List.of(), initial)).run(new Storage[0], from);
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
      borrowed.forEach(pool::give);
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
