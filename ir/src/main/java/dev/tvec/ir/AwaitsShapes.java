package dev.tvec.ir;

import dev.tvec.ir.Operation.Promise;
import dev.tvec.mm.ElementType;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An operation that becomes other nodes once its operands' shapes are known, with no evaluation.
 */
public sealed interface AwaitsShapes extends Operation.Pending {
  /**
   * A derived operator. {@code build} only makes nodes, and reaches no nodes but through its
   * argument, which is the operands. It gives several results as a {@link Tuple}.
   */
  record Derived(String name, List<Promise> results, Function<List<Node>, Node> build)
      implements AwaitsShapes {}

  /** The length of an axis of its operand, as a rank-0 {@code I64}. */
  record Size(int axis) implements AwaitsShapes {
    @Override
    public String name() {
      return "size";
    }

    @Override
    public List<Promise> results() {
      return List.of(new Promise(ElementType.I64, Dims.SCALAR));
    }
  }

  /** The coordinate on an axis of each element of its operand. */
  record IndexAlong(int axis, List<Promise> results) implements AwaitsShapes {
    @Override
    public String name() {
      return "indexAlong";
    }
  }

  /** The first of two operands, whose shapes must prove equal. */
  record Matching(String name, List<Promise> results) implements AwaitsShapes {}

  /**
   * A function of rank-0 values, applied to each element. Operands: the caller's round and the
   * arguments, which are the function's parameters and broadcast together; then its captures.
   */
  record Mapped(Subgraph function, List<Promise> results) implements AwaitsShapes {
    @Override
    public String name() {
      return "map";
    }
  }

  /**
   * A recurrence as the user wrote it. Operands: the initial state, one for each result; the
   * inputs; the offsets or keys, if its scope has them; the captures of the step, which takes a
   * counter, the state and the inputs.
   *
   * @param states the shapes of the state that the step was traced on
   */
  record Recur(Scope scope, Subgraph step, List<Dims> states, List<Promise> results)
      implements AwaitsShapes {
    @Override
    public String name() {
      return "recur";
    }
  }

  /**
   * A loop as the user wrote it. Its shapes decide whether it becomes a {@link Loop} or {@link
   * AwaitsValues.Rounds}. Operands: the initial state, one for each result; the captures of the
   * body; those of the condition. Both subgraphs take the counter and then the state.
   *
   * @param times the most rounds
   * @param asked the parts of the state whose lengths the Java has seen
   */
  record Repeat(
      String name,
      long times,
      Subgraph body,
      @Nullable Subgraph condition,
      Set<Integer> asked,
      List<Promise> results)
      implements AwaitsShapes {}

  /**
   * A function with derivatives of its own. It stays whole while it may yet be differentiated.
   * Operands: the caller's round and the arguments, which are the function's parameters; then its
   * captures.
   */
  record Ruled(Subgraph function, OwnRules rules, List<Promise> results) implements AwaitsShapes {
    @Override
    public String name() {
      return "withRules";
    }
  }

  /**
   * How a {@link Ruled} function is differentiated. Each list has a node for every argument, or for
   * every result.
   */
  interface OwnRules {
    List<Node> forward(List<Node> at, List<Node> values, List<Node> tangents);

    List<Node> backward(List<Node> at, List<Node> values, List<Node> weights);
  }
}
