package dev.tvec.frontend.trace;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation.Parameter;
import dev.tvec.ir.Operation.Pending;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Walk;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A user's function while its Java runs. Those in progress on a thread form a stack, which tells a
 * random draw what it must vary with.
 */
public final class Tracing extends Trace {
  /** The most operators in one traced function; more is surely a Java loop that was unrolled. */
  private static final int MAXIMUM_OPERATORS = 100_000;

  /** 2^64 over the golden ratio: its multiples stay as far apart as any can. */
  private static final long ROUND_SPACING = 0x9E37_79B9_7F4A_7C15L;

  private static final ThreadLocal<@Nullable Tracing> INNERMOST = new ThreadLocal<>();

  public enum Purpose {
    /** The first parameter counts rounds. */
    LOOP,
    /** The first parameter is the round of the caller. */
    MAP,
    /** As for a map; and each replay takes new draws from the generators that it captured. */
    COMPILE,
    /** The same, and the memory that it wraps is its parameters. */
    PREPARE,
    /** As for a map; and what it builds is differentiated. */
    DERIVATIVE
  }

  private final Purpose purpose;
  private final @Nullable Tracing outer = INNERMOST.get();
  private final List<Node> parameters = new ArrayList<>();
  private final Map<Node, Node> arguments = new HashMap<>();
  private final Map<Node, Dims> askedLengths = new HashMap<>();
  private final Map<Draws, Reservation> reservations = new LinkedHashMap<>();
  private boolean running;

  /** Set if it is a counted loop. */
  long rounds;

  /** Set if it prepares a call. */
  @Nullable Preparation preparation;

  /** The draws that one replay takes from a generator; {@code first} is a parameter. */
  record Reservation(Draws draws, Node first, long count) {}

  public Tracing(String name, Purpose purpose) {
    super(name);
    this.purpose = purpose;
    parameters.add(Graphs.parameter(this, ElementType.I64, Dims.SCALAR));
  }

  /** A parameter that stands for {@code argument}, which supplies any length that is asked for. */
  public Node parameter(Node argument, Dims dims) {
    requireInScope(name(), argument);
    Node parameter = Graphs.parameter(this, argument.type(), dims);
    parameters.add(parameter);
    arguments.put(parameter, argument);
    return parameter;
  }

  /** The counter or the caller's round, then one for each argument, then for each reservation. */
  public List<Node> parameters() {
    return parameters;
  }

  /** The lengths that the Java saw of that parameter, if it asked. */
  @Nullable Dims askedLengths(Node parameter) {
    return askedLengths.get(parameter);
  }

  List<Reservation> reservations() {
    return List.copyOf(reservations.values());
  }

  /** Runs the user's code, which may be done more than once. */
  public Template record(Supplier<List<Node>> function) {
    INNERMOST.set(this);
    running = true;
    try {
      List<Node> results = function.get();
      for (Node result : results) {
        requireInScope(name(), result);
      }
      Template template = Template.of(this, parameters, results);
      int size = template.subgraph().size();
      if (size > MAXIMUM_OPERATORS) {
        throw new IllegalArgumentException(
            name()
                + ": the function has "
                + size
                + " operators, and the limit is "
                + MAXIMUM_OPERATORS
                + "; write what repeats with TVecs.loop");
      }
      return template;
    } finally {
      running = false;
      INNERMOST.set(outer);
    }
  }

  /** Refuses a value that has outlived the function that it was traced in. */
  static void requireInScope(String operator, Node node) {
    for (Trace trace : node.traces()) {
      if (trace instanceof Tracing tracing && !tracing.running) {
        throw new IllegalStateException(
            operator
                + ": a value escaped from the function given to "
                + trace.name()
                + ", where it only stood for an argument; return it from that function instead");
      }
    }
  }

  /** Runs a task outside any trace: the thread that waits for a task may be the one to run it. */
  public static <T extends @Nullable Object> T apart(Supplier<T> task) {
    Tracing suspended = INNERMOST.get();
    INNERMOST.remove();
    try {
      return task.get();
    } finally {
      INNERMOST.set(suspended);
    }
  }

  static @Nullable Tracing innermost() {
    return INNERMOST.get();
  }

  @Override
  public long roundsOf(Node node) {
    return node.equals(parameters.getFirst()) ? rounds : 0;
  }

  @Override
  public boolean isDifferentiated() {
    return purpose == Purpose.DERIVATIVE || (outer != null && outer.isDifferentiated());
  }

  /** Whether what this thread builds may be differentiated, now or in a replay. */
  public static boolean keepsRules() {
    Tracing function = INNERMOST.get();
    while (function != null
        && function.purpose != Purpose.DERIVATIVE
        && function.purpose != Purpose.COMPILE) {
      function = function.outer;
    }
    return function != null;
  }

  private boolean isReplayed() {
    return purpose == Purpose.COMPILE || purpose == Purpose.PREPARE;
  }

  /**
   * The call that this thread is preparing. A compiled function outlives it, and so is traced apart
   * from it.
   */
  static @Nullable Preparation preparing() {
    Tracing function = INNERMOST.get();
    while (function != null && !function.isReplayed()) {
      function = function.outer;
    }
    return function == null ? null : function.preparation;
  }

  /** The counters of all the loops being traced on this thread, as one rank-0 number. */
  public static Node round() {
    Tracing innermost = INNERMOST.get();
    return innermost == null ? Graphs.number(0) : innermost.ownRound();
  }

  private Node ownRound() {
    Node first = parameters.getFirst();
    return purpose == Purpose.LOOP && outer != null ? roundWithin(outer.ownRound(), first) : first;
  }

  static Node roundWithin(Node outerRound, Node counter) {
    Node spaced = Nodes.apply(Operator.MUL, outerRound, Graphs.number(ROUND_SPACING));
    return Nodes.apply(Operator.ADD, spaced, counter);
  }

  /**
   * The number of the first of {@code count} draws, in terms of the innermost compiled function
   * that captured the generator; null if none did.
   */
  static @Nullable Node reserve(Draws draws, @Nullable Tracing birthplace, long count) {
    Tracing function = INNERMOST.get();
    while (function != null && !function.isReplayed()) {
      function = function.outer;
    }
    for (Tracing around = birthplace; around != null; around = around.outer) {
      if (around.equals(function)) {
        return null;
      }
    }
    return function == null ? null : function.reserve(draws, count);
  }

  private Node reserve(Draws draws, long count) {
    Reservation before = reservations.get(draws);
    if (before == null) {
      before = new Reservation(draws, Graphs.parameter(this, ElementType.I64, Dims.SCALAR), 0);
      parameters.add(before.first());
    }
    reservations.put(draws, new Reservation(draws, before.first(), before.count() + count));
    return Nodes.apply(Operator.ADD, before.first(), Graphs.number(before.count()));
  }

  /**
   * The known dims of any node. Where they follow from the arguments of functions being traced,
   * those traces now hold only for these lengths.
   *
   * @param evaluator gives the dims of a node that depends on no trace, which may take evaluation
   */
  public static Dims dims(Node node, Function<Node, Dims> evaluator) {
    if (node.dims().isKnown()) {
      return node.dims();
    } else if (node.traces().isEmpty()) {
      return evaluator.apply(node);
    }
    requireInScope("dims", node);
    Walk walk = Walk.of(List.of(node), each -> !each.traces().isEmpty() && !isShaped(each));
    Node[] shaped = new Node[walk.size()];
    for (int i = 0; i < shaped.length; i++) {
      Form form = walk.form(i);
      Node[] operands = form.operands().toArray(new Node[0]);
      for (int k = 0; k < operands.length; k++) {
        int at = walk.indexOf(operands[k]);
        operands[k] = at >= 0 ? shaped[at] : withDims(operands[k], evaluator);
      }
      shaped[i] =
          form.operation() instanceof Parameter parameter
                  && parameter.trace() instanceof Tracing tracing
              ? tracing.specialise(walk.node(i), evaluator)
              : Graphs.rebuild(form.operation(), walk.node(i).type(), operands);
    }
    Dims dims = shaped[shaped.length - 1].dims();
    if (!dims.isKnown()) {
      throw new IllegalStateException(
          "inside "
              + node.traces().getFirst().name()
              + ", this length depends on values that do not exist yet; use size(axis), which is"
              + " a vector");
    }
    return dims;
  }

  private static boolean isShaped(Node node) {
    return node.dims().isKnown()
        && !(node.form().operation() instanceof Pending pending && pending.results().size() > 1);
  }

  private static Node withDims(Node node, Function<Node, Dims> evaluator) {
    return node.dims().isKnown()
        ? node
        : Graphs.parameter(new Trace("dims"), node.type(), dims(node, evaluator));
  }

  private Node specialise(Node parameter, Function<Node, Dims> evaluator) {
    Dims dims = dims(Objects.requireNonNull(arguments.get(parameter)), evaluator);
    askedLengths.put(parameter, dims);
    return Graphs.parameter(this, parameter.type(), dims);
  }
}
