package dev.tvec.engine.resolve;

import dev.tvec.engine.plan.ReusablePlan;
import dev.tvec.engine.run.Resources;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.frontend.trace.Template;
import dev.tvec.ir.AwaitsValues.Call;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation.Constant;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Trace;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Runs a compiled function on stored arguments, by a plan that it keeps between calls. */
final class Calls {
  private Calls() {}

  /** A plan serves only the engine that has these resources. */
  private record Planned(Resources resources, ReusablePlan plan) {}

  static List<Node> run(Values values, Call call, List<Node> inputs) {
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
    Storage[] outputs = new Storage[call.results().size()];
    List<Node> stored = new ArrayList<>(outputs.length);
    for (int i = 0; i < outputs.length; i++) {
      Promise result = call.results().get(i);
      outputs[i] = Storage.allocate(result.type(), result.dims().length());
      stored.add(Nodes.stored(outputs[i], result.dims(), true));
    }
    try {
      planFor(values, call, inputs).run(arguments, outputs);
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

  private static List<Node> replay(Call call, List<Node> arguments) {
    return new Template(call.function(), call.captured()).apply(arguments);
  }
}
