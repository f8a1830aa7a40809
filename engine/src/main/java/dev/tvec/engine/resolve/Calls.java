package dev.tvec.engine.resolve;

import dev.tvec.engine.plan.ReusablePlan;
import dev.tvec.engine.run.Resources;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.frontend.trace.Template;
import dev.tvec.ir.AwaitsValues.Call;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Constant;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Trace;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Runs a compiled function on stored arguments, by a plan that it keeps between calls. */
public final class Calls {
  /**
   * A plan of its own costs about as much as building this many operators, and one more for each
   * {@link #ELEMENTS}.
   */
  private static final int OWN_PLAN = 12;

  private static final int ELEMENTS = 256;

  private Calls() {}

  /** A plan serves only the engine that has these resources. */
  private record Planned(Resources resources, ReusablePlan plan) {}

  /** If a node is just a call, writes it straight to its destination and returns true. */
  public static boolean runInto(Values values, Node node, Storage into) {
    Form form = node.form();
    if (!(form.operation() instanceof Call call) || call.loops()) {
      return false;
    }
    List<Node> inputs = form.operands();
    planFor(values, call, inputs).run(arguments(values, inputs), new Storage[] {into});
    return true;
  }

  /**
   * Evaluates a node that is just a call, or a result of one. There is nothing for it to fuse with.
   */
  public static void storeIfWhole(Values values, Node node) {
    Node whole =
        node.form().operation() instanceof Operation.Result ? node.form().operand(0) : node;
    Form form = whole.form();
    if (form.operation() instanceof Call call && !call.loops()) {
      List<Node> results = run(values, call, form.operands());
      whole.becomeIfStill(
          form,
          results.size() == 1 ? new Operation.Copy() : new Operation.Tuple(),
          results.toArray(new Node[0]));
    }
  }

  /**
   * The results of a call among other operators: its own, which fuse with those, or stored ones if
   * that is cheaper.
   */
  static List<Node> expand(Values values, Call call, List<Node> inputs) {
    long elements = 0;
    for (Promise result : call.results()) {
      elements += result.dims().length();
    }
    return call.function().size() > OWN_PLAN + elements / ELEMENTS
        ? run(values, call, inputs)
        : replay(call, inputs);
  }

  static Storage[] arguments(Values values, List<Node> inputs) {
    Storage[] arguments = new Storage[inputs.size()];
    for (int i = 0; i < arguments.length; i++) {
      Node input = inputs.get(i);
      if (input.form().operation() instanceof Constant constant) {
        arguments[i] = Storage.allocate(input.type(), 1);
        arguments[i].set(0, constant.bits());
      } else {
        arguments[i] = values.storageOf(input);
      }
    }
    return arguments;
  }

  private static List<Node> run(Values values, Call call, List<Node> inputs) {
    Storage[] outputs = new Storage[call.results().size()];
    List<Node> stored = new ArrayList<>(outputs.length);
    for (int i = 0; i < outputs.length; i++) {
      Promise result = call.results().get(i);
      outputs[i] = Storage.allocate(result.type(), result.dims().length());
      stored.add(Nodes.stored(outputs[i], result.dims(), true));
    }
    try {
      planFor(values, call, inputs).run(arguments(values, inputs), outputs);
      return stored;
    } catch (IndexOutOfBoundsException | ArithmeticException | IllegalArgumentException _) {
      // The fault belongs only to the results that depend on it.
      return replay(call, inputs);
    }
  }

  private static ReusablePlan planFor(Values values, Call call, List<Node> inputs) {
    Planned planned = call.plan().recall(Planned.class);
    if (planned == null || planned.resources() != values.resources()) {
      Invariants.evaluate(values, call.captured());
      List<Node> parameters = Graphs.parametersLike(new Trace(call.name()), inputs);
      ReusablePlan plan = values.prepare(parameters, replay(call, parameters));
      planned = new Planned(values.resources(), Objects.requireNonNull(plan));
      call.plan().remember(planned);
    }
    return planned.plan();
  }

  static List<Node> replay(Call call, List<Node> arguments) {
    return new Template(call.function(), call.captured()).apply(arguments);
  }
}
