package dev.tvec.engine.trace;

import dev.tvec.engine.Evaluator;
import dev.tvec.engine.Routine;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Constant;
import dev.tvec.ir.Operation.Deferred;
import dev.tvec.ir.Operation.Expansion;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.ir.Trace;
import dev.tvec.mm.Storage;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Calls a long function on small stored vectors through a prepared plan. There, building the graph
 * and finding its plan cost more than the work. Elsewhere a replay is better, since it fuses with
 * its neighbours and writes straight to its destination.
 */
final class Shortcuts {
  private static final int FEWEST_OPERATORS = 24;
  private static final int MOST_ELEMENTS = 4096;
  private static final int SHAPES = 8;

  private final Template template;

  // Racy on purpose: a shortcut has only final and volatile fields, and a lost one is made again.
  private final @Nullable Shortcut[] known = new Shortcut[SHAPES];
  private int oldest;
  private int lastMissed;

  Shortcuts(Template template) {
    this.template = template;
  }

  /** The template's results, or null if it should be replayed. */
  @Nullable List<Node> call(List<Node> inputs) {
    if (template.size() < FEWEST_OPERATORS || Tracing.innermost() != null) {
      return null;
    }
    int shapes = 1;
    for (Node input : inputs) {
      Operation operation = input.form().operation();
      if (!(operation instanceof Stored || operation instanceof Constant) || !isSmall(input)) {
        return null;
      }
      shapes = 31 * shapes + input.dims().hashCode();
    }
    for (Shortcut shortcut : known) {
      if (shortcut != null && shortcut.fits(inputs)) {
        return shortcut.call(inputs);
      }
    }
    // Shapes that do not come twice running would not repay the planning.
    if (shapes == lastMissed) {
      int slot = oldest;
      known[slot] = new Shortcut(inputs);
      oldest = (slot + 1) % SHAPES;
    }
    lastMissed = shapes;
    return null;
  }

  private static boolean isSmall(Node node) {
    return node.dims().isKnown() && node.dims().length() <= MOST_ELEMENTS;
  }

  private record Plan(Evaluator evaluator, Routine prepared) {}

  private final class Shortcut implements Expansion {
    private final List<Node> parameters;
    private final List<Node> results;
    private final @Nullable Deferred deferred;

    /** Weak, so that a function does not keep a closed engine's code. */
    private volatile @Nullable WeakReference<Plan> latest;

    Shortcut(List<Node> inputs) {
      Trace trace = new Trace("compile");
      parameters = Graphs.parametersLike(trace, inputs);
      results = template.apply(parameters);
      boolean usable = true;
      List<Promise> promises = new ArrayList<>();
      for (Node result : results) {
        usable &= isSmall(result);
        promises.add(new Promise(result.type(), result.dims()));
      }
      for (Node captured : template.captured()) {
        usable &= captured.traces().isEmpty() && !captured.footprint().pinned();
      }
      for (Node node : Graphs.body(trace, parameters, results).nodes()) {
        usable &= node.form().isSettled();
      }
      deferred = usable ? new Deferred("compile", true, promises, this) : null;
    }

    boolean fits(List<Node> inputs) {
      for (int i = 0; i < inputs.size(); i++) {
        if (!inputs.get(i).dims().equals(parameters.get(i).dims())) {
          return false;
        }
      }
      return true;
    }

    @Nullable List<Node> call(List<Node> inputs) {
      return deferred == null ? null : Nodes.deferred(deferred, inputs);
    }

    @Override
    public List<Node> expand(List<Node> inputs) {
      Evaluator evaluator = Evaluator.current();
      Storage[] arguments = new Storage[inputs.size()];
      for (int i = 0; i < arguments.length; i++) {
        Node input = inputs.get(i);
        if (input.form().operation() instanceof Constant constant) {
          arguments[i] = Storage.allocate(input.type(), 1);
          arguments[i].set(0, constant.bits());
        } else {
          arguments[i] = evaluator.storageOf(input);
        }
      }
      Storage[] outputs = new Storage[results.size()];
      List<Node> stored = new ArrayList<>(outputs.length);
      for (int i = 0; i < outputs.length; i++) {
        Node result = results.get(i);
        outputs[i] = Storage.allocate(result.type(), result.dims().length());
        stored.add(Nodes.stored(outputs[i], result.dims(), true));
      }
      try {
        prepared(evaluator).run(arguments, outputs);
        return stored;
      } catch (IndexOutOfBoundsException | ArithmeticException | IllegalArgumentException _) {
        // The fault belongs only to the results that depend on it.
        return template.apply(inputs);
      }
    }

    private Routine prepared(Evaluator evaluator) {
      WeakReference<Plan> reference = latest;
      Plan plan = reference == null ? null : reference.get();
      if (plan == null || !plan.evaluator().equals(evaluator)) {
        Invariants.evaluate(evaluator, template.captured());
        plan = new Plan(evaluator, Objects.requireNonNull(evaluator.prepare(parameters, results)));
        latest = new WeakReference<>(plan);
      }
      return plan.prepared();
    }
  }
}
