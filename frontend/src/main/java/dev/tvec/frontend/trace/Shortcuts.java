package dev.tvec.frontend.trace;

import dev.tvec.ir.AwaitsShapes;
import dev.tvec.ir.AwaitsValues;
import dev.tvec.ir.AwaitsValues.Call;
import dev.tvec.ir.Memo;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Constant;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operation.Stored;
import dev.tvec.ir.Outline;
import dev.tvec.ir.Subgraph;
import dev.tvec.ir.Trace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Calls a function by one {@link Call} node, where building the graph and finding its plans would
 * cost much of a call. That is so on small stored vectors, and for a function with loops of several
 * kernels. The engine still replays a small function where it gains more by fusing with its
 * neighbours.
 */
public final class Shortcuts {

  /** Above this, building the graph is a small part of a call. */
  private static final int MOST_ELEMENTS = 4096;

  /** The sets of shapes to remember; few, since every call searches them. */
  private static final int SHAPES = 8;

  private final Template template;
  private final boolean mayLoop;

  // Racy on purpose: a shortcut has only final fields, and a lost one is made again.
  private final @Nullable Shortcut[] known = new Shortcut[SHAPES];
  private int oldest;
  private int lastMissed;

  public Shortcuts(Template template) {
    this.template = template;
    boolean found = false;
    for (Subgraph.Definition definition : template.subgraph().definitions()) {
      found |=
          isLoop(definition.operation()) || definition.operation() instanceof AwaitsShapes.Repeat;
    }
    this.mayLoop = found;
  }

  /** The template's results. */
  public List<Node> apply(List<Node> inputs) {
    List<Node> called = call(inputs);
    return called != null ? called : template.apply(inputs);
  }

  /** Null if it should be replayed. */
  private @Nullable List<Node> call(List<Node> inputs) {
    if (Tracing.innermost() != null) {
      return null;
    }
    int shapes = 1;
    for (Node input : inputs) {
      Operation operation = input.form().operation();
      boolean stored = operation instanceof Stored || operation instanceof Constant;
      if (mayLoop ? !isFitToStore(input) : !stored || !isSmall(input)) {
        return null;
      }
      shapes = 31 * shapes + input.dims().hashCode();
    }
    for (Shortcut shortcut : known) {
      if (shortcut != null && shortcut.fits(inputs)) {
        return shortcut.call(inputs);
      }
    }
    // Shapes that do not come twice running would not repay the planning, unless loops need it
    // anyway.
    Shortcut made = shapes == lastMissed || mayLoop ? new Shortcut(inputs) : null;
    lastMissed = shapes;
    if (made == null) {
      return null;
    }
    int slot = oldest;
    known[slot] = made;
    oldest = (slot + 1) % SHAPES;
    return mayLoop ? made.call(inputs) : null;
  }

  private static boolean isLoop(Operation operation) {
    return operation instanceof AwaitsValues.Rounds || operation instanceof AwaitsValues.Recurrence;
  }

  private static boolean isFitToStore(Node node) {
    return node.dims().isKnown()
        && !Outline.isHuge(node.dims())
        && !node.footprint().pinned()
        && node.traces().isEmpty();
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
      boolean small = true;
      boolean loops = false;
      List<Promise> promises = new ArrayList<>();
      for (Node result : results) {
        usable &= result.dims().isKnown() && !Outline.isHuge(result.dims());
        small &= isSmall(result);
        promises.add(new Promise(result.type(), result.dims()));
      }
      for (Node captured : template.captured()) {
        usable &= captured.traces().isEmpty() && !captured.footprint().pinned();
      }
      for (Node node : Graphs.body(trace, parameters, results).nodes()) {
        Operation operation = node.form().operation();
        // A loop that only an unwanted result needs must not keep the call from ending.
        boolean ends =
            !(operation instanceof AwaitsValues.Rounds loop)
                || (loop.steady() && (!loop.conditional() || results.size() == 1));
        loops |= isLoop(operation);
        usable &= node.form().isSettled() || (isLoop(operation) && ends);
      }
      call =
          usable && (mayLoop ? loops : small)
              ? new Call(template.subgraph(), template.captured(), promises, loops, new Memo())
              : null;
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
