package dev.tvec.engine.resolve;

import dev.tvec.engine.plan.ReusablePlan;
import dev.tvec.engine.run.Resources;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.mm.Storage;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates any graph without streams. What drives a loop or a stream needs this, since each round
 * or piece is a graph in its turn. A method throws the graph's faults, and refuses a traced node.
 */
public interface Values {
  /** A node's known dims. It evaluates only what they depend on. */
  Dims dims(Node node);

  /** Evaluates nodes together. Each then owns its elements. */
  void evaluate(List<Node> roots);

  /** A node's elements, to read. They may be wrapped memory. */
  Storage storageOf(Node node);

  /**
   * Plans {@code results} for many runs. Each input is a parameter with known dims.
   *
   * @param spent the inputs that nothing needs after a run
   * @return null if pending work needs the value of an input
   */
  @Nullable ReusablePlan prepare(List<Node> inputs, List<Node> results, Collection<Node> spent);

  /** The same, with all inputs left as they are. */
  default @Nullable ReusablePlan prepare(List<Node> inputs, List<Node> results) {
    return prepare(inputs, results, List.of());
  }

  Resources resources();
}
