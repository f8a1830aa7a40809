package dev.tvec.ir;

import dev.tvec.ir.Operation.Promise;
import dev.tvec.mm.ElementType;
import java.util.List;

/** An operation that only the engine can replace, when a value or its shape is asked for. */
public sealed interface AwaitsValues extends Operation.Pending {
  private static List<Promise> flat(ElementType type) {
    return List.of(new Promise(type, Dims.of(Dims.UNKNOWN)));
  }

  /** A {@link Pack} whose flags have not been counted. */
  record UncountedPack(ElementType type) implements AwaitsValues {
    @Override
    public String name() {
      return "pack";
    }

    @Override
    public List<Promise> results() {
      return flat(type);
    }
  }

  /**
   * Operand: a flat vector with no negative zero. Its distinct values, ascending; and as a second
   * result, if it has one, each element's {@code I32} position among them.
   */
  record Distinct(List<Promise> results) implements AwaitsValues {
    @Override
    public String name() {
      return results.size() == 1 ? "unique" : "byValue";
    }
  }

  /** Operand: valid {@code I64} offsets. The {@code I64} positions from 0 to their total. */
  record Extent() implements AwaitsValues {
    @Override
    public String name() {
      return "total";
    }

    @Override
    public List<Promise> results() {
      return flat(ElementType.I64);
    }
  }

  /** The elements that a channel yields. Nothing built on it may be evaluated unasked. */
  record Streamed(ElementType type, Feed feed) implements AwaitsValues {
    @Override
    public String name() {
      return "stream";
    }

    @Override
    public List<Promise> results() {
      return flat(type);
    }
  }

  /**
   * A loop that does not fit one kernel. Operands: the initial state, one for each result; then the
   * captures of the round.
   *
   * @param times the most rounds
   * @param round from the counter and the state to the next state
   * @param conditional whether the last of the state is a rank-0 boolean that says to go on
   * @param steady whether the state keeps its lengths
   */
  record Rounds(
      ShapeRules rules,
      long times,
      Subgraph round,
      boolean conditional,
      boolean steady,
      List<Promise> results)
      implements AwaitsValues {
    @Override
    public String name() {
      return rules.name();
    }
  }

  /**
   * Every state of {@code state = step(state, input)} along the middle axis of the shape {@code
   * [outer, length, inner]}. Operands: the initial state, one for each result, of one element or
   * one for each sequence; the inputs, shaped like the results; if it is {@code segmented}, offsets
   * at which the step itself starts afresh; the captures of the step.
   *
   * @param step on single values, with arithmetic, checks and gathers from its captures alone
   */
  record Recurrence(
      Subgraph step, long outer, long length, long inner, boolean segmented, List<Promise> results)
      implements AwaitsValues {
    @Override
    public String name() {
      return "recur";
    }
  }

  /**
   * A compiled function that runs as a plan of its own. Its operands, the arguments, have the same
   * shapes at every node that shares this operation.
   *
   * @param captured the function's captures; they depend on no trace, and a call need not visit
   *     them
   * @param loops whether it has loops of several kernels. If not, its arguments are stored or
   *     constant
   * @param plan where an engine keeps its plan for these shapes
   */
  record Call(
      Subgraph function, List<Node> captured, List<Promise> results, boolean loops, Memo plan)
      implements AwaitsValues {
    @Override
    public String name() {
      return "compile";
    }
  }
}
