package dev.tvec.frontend.trace;

import dev.tvec.ir.AwaitsValues.Call;
import dev.tvec.ir.Memo;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Constant;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.ir.Trace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Calls a function on small stored vectors by one {@link Call} node. There, building the graph and
 * finding its plan cost more than the work. The engine still replays the function where it gains
 * more by fusing with its neighbours.
 */
final class Shortcuts {

  /** Above this, building the graph is a small part of a call. */
  private static final int MOST_ELEMENTS = 4096;

  /** The sets of shapes to remember; few, since every call searches them. */
  private static final int SHAPES = 8;

  private final Template template;

  // Racy on purpose: a shortcut has only final fields, and a lost one is made again.
  private final @Nullable Shortcut[] known = new Shortcut[SHAPES];
  private int oldest;
  private int lastMissed;

  Shortcuts(Template template) {
    this.template = template;
  }

  /** The template's results, or null if it should be replayed. */
  @Nullable List<Node> call(List<Node> inputs) {
    if (Tracing.innermost() != null) {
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

  private final class Shortcut {
    private final List<Node> parameters;

    /** Null if these shapes are better replayed. */
    private final @Nullable Call call;

    Shortcut(List<Node> inputs) {
      Trace trace = new Trace("compile");
      parameters = Graphs.parametersLike(trace, inputs);
      List<Node> results = template.apply(parameters);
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
      call =
          usable ? new Call(template.subgraph(), template.captured(), promises, new Memo()) : null;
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
      return call == null ? null : Nodes.pending(call, inputs);
    }
  }
}
