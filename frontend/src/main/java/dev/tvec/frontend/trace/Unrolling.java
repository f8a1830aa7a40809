package dev.tvec.frontend.trace;

import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Collective;
import dev.tvec.ir.Operation.Scatter;
import dev.tvec.ir.Operation.Shift;
import dev.tvec.ir.Operation.Slice;
import dev.tvec.ir.Operator;
import dev.tvec.ir.ShapeRules;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Walk;
import java.util.List;

/**
 * Puts several rounds of a large stencil in one plan. The engine then runs them block by block, and
 * the state crosses the memory bus once for them all.
 */
final class Unrolling {
  /** A smaller state stays in cache from round to round as it is. */
  private static final long FEWEST_BYTES = 1 << 20;

  /** Bounds the time that planning a batch takes. */
  private static final int MOST_OPERATORS = 512;

  /** Each further round widens the halo that a block computes again. */
  private static final int MOST_ROUNDS = 32;

  private Unrolling() {}

  /** How many rounds of {@code body} to plan together. */
  static int batch(Walk body, List<Node> state) {
    long bytes = 0;
    for (Node node : state) {
      bytes = Math.max(bytes, node.dims().length() * node.type().bytes());
    }
    boolean shifts = false;
    for (int i = 0; i < body.size(); i++) {
      Form form = body.form(i);
      Operation operation = form.operation();
      if (!form.isSettled() || operation instanceof Scatter || operation instanceof Collective) {
        return 1;
      }
      shifts |= operation instanceof Shift || operation instanceof Slice;
    }
    return shifts && bytes >= FEWEST_BYTES
        ? Math.clamp(MOST_OPERATORS / body.size(), 1, MOST_ROUNDS)
        : 1;
  }

  /** The last batch stays in the lazy graph, so that it writes straight to where it is wanted. */
  static List<Node> run(
      ShapeRules rules, long times, int batch, Template round, List<Node> initial) {
    long batches = (times - 1) / batch;
    List<Node> state = initial;
    if (batches > 0) {
      Trace trace = new Trace(rules.name());
      List<Node> parameters = Graphs.parametersLike(trace, Graphs.join(Graphs.number(0), initial));
      Node first = Nodes.apply(Operator.MUL, parameters.getFirst(), Graphs.number(batch));
      List<Node> next = repeat(round, first, batch, parameters.subList(1, parameters.size()));
      state = Graphs.rounds(rules, batches, Template.of(trace, parameters, next), initial);
    }
    return repeat(round, Graphs.number(batches * batch), times - batches * batch, state);
  }

  private static List<Node> repeat(Template round, Node first, long count, List<Node> initial) {
    List<Node> state = initial;
    for (long i = 0; i < count; i++) {
      state = round.apply(Graphs.join(Nodes.apply(Operator.ADD, first, Graphs.number(i)), state));
    }
    return state;
  }
}
