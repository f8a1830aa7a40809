package dev.tvec.frontend.trace;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.ir.AwaitsShapes;
import dev.tvec.ir.AwaitsValues.Rounds;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Apply;
import dev.tvec.ir.Operation.Broadcast;
import dev.tvec.ir.Operation.Copy;
import dev.tvec.ir.Operation.Counter;
import dev.tvec.ir.Operation.Loop;
import dev.tvec.ir.Operation.Parameter;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Operation.Reshape;
import dev.tvec.ir.Operation.Result;
import dev.tvec.ir.Operation.State;
import dev.tvec.ir.Operation.Tuple;
import dev.tvec.ir.Operator;
import dev.tvec.ir.ShapeRules;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Walk;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Small ways to read and build graphs. */
public final class Graphs {
  static final Template.NodeMaker PLAINLY = Graphs::rebuild;

  private Graphs() {}

  /** What depends on {@code trace} above {@code leaves}, with the whole of each inner loop. */
  public static Walk body(Trace trace, List<Node> leaves, List<Node> roots) {
    Set<Node> stops = new HashSet<>(leaves);
    List<Trace> inside = new ArrayList<>(List.of(trace));
    return Walk.of(
        roots,
        node -> {
          if (!dependsOnAny(node, inside) || stops.contains(node)) {
            return false;
          }
          if (node.form().operation() instanceof Loop loop) {
            inside.add(loop.trace());
          }
          return true;
        });
  }

  private static boolean dependsOnAny(Node node, List<Trace> traces) {
    for (Trace trace : node.traces()) {
      if (traces.contains(trace)) {
        return true;
      }
    }
    return false;
  }

  /** The operation on other operands; if it waited for their shapes, perhaps its expansion. */
  public static Node rebuild(Operation operation, ElementType type, Node[] operands) {
    if (operation instanceof Apply apply) {
      if (apply.operator() == Operator.HOLD && operands[0].traces().isEmpty()) {
        return operands[0];
      }
      return apply.operator() == Operator.SCALE
          ? Algebra.scale(operands[0], operands[1])
          : Node.of(operation, type, operands);
    } else if (operation instanceof AwaitsShapes waiting
        && Nodes.areShaped(List.of(operands))
        && !(waiting instanceof AwaitsShapes.Ruled && Tracing.keepsRules())) {
      List<Node> results = Expander.expand(waiting, List.of(operands));
      return results.size() == 1
          ? results.getFirst()
          : Node.of(new Tuple(), type, results.toArray(new Node[0]));
    } else if (operation instanceof Result result) {
      Form tuple = operands[0].form();
      if (tuple.operation() instanceof Tuple) {
        return tuple.operand(result.index());
      }
    } else if (operation instanceof Copy
        || (operation instanceof Reshape reshape
            && reshape.dims().isKnown()
            && reshape.dims().equals(operands[0].dims()))) {
      return operands[0];
    }
    return Node.of(operation, type, operands);
  }

  /** Gives the copy of a loop a trace of its own, so that two copies never share a variable. */
  static Operation renamed(Operation operation, Map<Trace, Trace> names) {
    if (operation instanceof Counter counter) {
      return new Counter(renamed(counter.trace(), names));
    } else if (operation instanceof State state) {
      return new State(renamed(state.trace(), names));
    } else if (operation instanceof Loop loop) {
      return new Loop(renamed(loop.trace(), names), loop.width());
    }
    return operation;
  }

  private static Trace renamed(Trace trace, Map<Trace, Trace> names) {
    return names.computeIfAbsent(trace, old -> new Trace(old.name()));
  }

  public static Node parameter(Trace trace, ElementType type, Dims dims) {
    return Node.of(new Parameter(trace, dims), type);
  }

  public static List<Node> parametersLike(Trace trace, List<Node> nodes) {
    List<Node> parameters = new ArrayList<>();
    for (Node node : nodes) {
      parameters.add(parameter(trace, node.type(), node.dims()));
    }
    return parameters;
  }

  /** The same rank, with every length unknown. */
  public static Dims anyLengths(Dims dims) {
    long[] lengths = new long[dims.rank()];
    Arrays.fill(lengths, Dims.UNKNOWN);
    return Dims.of(lengths);
  }

  public static Node number(long value) {
    return Nodes.constant(ElementType.I64, value);
  }

  public static Node broadcast(Node node, Dims dims) {
    return node.dims().equals(dims) ? node : Nodes.view(new Broadcast(dims), node);
  }

  /** What is known beforehand of a loop's results: their lengths too, if it is steady. */
  public static List<Promise> promises(List<Node> initial, boolean steady) {
    List<Promise> promises = new ArrayList<>();
    for (Node node : initial) {
      promises.add(new Promise(node.type(), steady ? node.dims() : anyLengths(node.dims())));
    }
    return promises;
  }

  /** The results of a {@link Rounds} node. */
  static List<Node> rounds(
      ShapeRules rules,
      long times,
      Template round,
      boolean conditional,
      boolean steady,
      List<Node> initial) {
    Rounds rounds =
        new Rounds(rules, times, round.subgraph(), conditional, steady, promises(initial, steady));
    return Nodes.pending(rounds, join(initial, round.captured()));
  }

  /** The same, for a loop that runs all its rounds and keeps its shapes. */
  static List<Node> rounds(ShapeRules rules, long times, Template round, List<Node> initial) {
    return rounds(rules, times, round, false, true, initial);
  }

  public static List<ElementType> types(List<Node> nodes) {
    List<ElementType> types = new ArrayList<>();
    for (Node node : nodes) {
      types.add(node.type());
    }
    return types;
  }

  public static List<Node> join(List<Node> first, List<Node> second) {
    List<Node> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  public static List<Node> join(Node first, List<Node> rest) {
    return join(List.of(first), rest);
  }
}
