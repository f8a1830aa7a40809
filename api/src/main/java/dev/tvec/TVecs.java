package dev.tvec;

import dev.tvec.engine.Evaluator;
import dev.tvec.frontend.derive.Einsum;
import dev.tvec.frontend.trace.Mapping;
import dev.tvec.frontend.trace.Preparation;
import dev.tvec.ir.Accuracy;
import dev.tvec.ir.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Operations on several vectors, and on the user's functions.
 *
 * <p>Each type parameter here stands for a vector, or for a record of any visibility whose
 * components are vectors or such records. A named module must open the record's package.
 *
 * <p>A function given here is <i>traced</i>: its Java runs once, on stand-ins, and what it builds
 * is what runs later. Asking a stand-in for its value, or keeping one for use after the function
 * has returned, is an {@link IllegalStateException}.
 */
public final class TVecs {
  private TVecs() {}

  /** A function of three arguments. */
  @FunctionalInterface
  public interface TriFunction<A, B, C, R> {
    R apply(A a, B b, C c);
  }

  /** {@link TVec#eval} for all of them together, so that the work they share is done once. */
  public static void evalAll(TVec<?>... vectors) {
    Transfers.evaluate(Transfers.nodes("evalAll", vectors));
  }

  /**
   * Traces {@code f} on rank-0 values, and applies it to each element. The vectors of the arguments
   * broadcast together, and each vector of the result has that shape.
   */
  public static <A, R> R map(Function<A, R> f, A a) {
    Require.present("map", "the function", f);
    Bundle<A> first = new Bundle<>("map", "the argument", a);
    return mapAll(List.of(first), all -> f.apply(first.withElements(all.get(0), null)));
  }

  /** As {@link #map(Function, Object)}, for two arguments. */
  public static <A, B, R> R map(BiFunction<A, B, R> f, A a, B b) {
    Require.present("map", "the function", f);
    Bundle<A> first = new Bundle<>("map", "the first argument", a);
    Bundle<B> second = new Bundle<>("map", "the second argument", b);
    return mapAll(
        List.of(first, second),
        all ->
            f.apply(first.withElements(all.get(0), null), second.withElements(all.get(1), null)));
  }

  /** As {@link #map(Function, Object)}, for three arguments. */
  public static <A, B, C, R> R map(TriFunction<A, B, C, R> f, A a, B b, C c) {
    Require.present("map", "the function", f);
    Bundle<A> first = new Bundle<>("map", "the first argument", a);
    Bundle<B> second = new Bundle<>("map", "the second argument", b);
    Bundle<C> third = new Bundle<>("map", "the third argument", c);
    return mapAll(
        List.of(first, second, third),
        all ->
            f.apply(
                first.withElements(all.get(0), null),
                second.withElements(all.get(1), null),
                third.withElements(all.get(2), null)));
  }

  private static <R> R mapAll(List<Bundle<?>> arguments, Function<List<List<Node>>, R> f) {
    List<TVec<?>> vectors = new ArrayList<>();
    List<Node> nodes = new ArrayList<>();
    for (Bundle<?> argument : arguments) {
      vectors.addAll(argument.vectors);
      nodes.addAll(argument.elements());
    }
    Agreement agreement = new Agreement("map", vectors.toArray(new TVec<?>[0]));
    List<Bundle<R>> returned = new ArrayList<>();
    List<Node> mapped =
        Mapping.map(
            nodes,
            elements -> {
              List<List<Node>> dealt = new ArrayList<>();
              int from = 0;
              for (Bundle<?> argument : arguments) {
                dealt.add(elements.subList(from, from + argument.vectors.size()));
                from += argument.vectors.size();
              }
              returned.add(new Bundle<>("map", "the result", f.apply(dealt)));
              return returned.getFirst().elements();
            });
    List<Node> results = new ArrayList<>(mapped);
    results.replaceAll(agreement::guarded);
    return returned.getFirst().withElements(results, agreement.nesting());
  }

  /** A function that replays {@code f} without running its Java again. */
  public static <A, R> Compiled<A, R> compile(Function<A, R> f) {
    return new Compiled<>(Require.present("compile", "the function", f));
  }

  /**
   * The state after {@code times} rounds. The state keeps its shapes. An element-wise body runs
   * inside one kernel; any other is planned once.
   *
   * @param body traced once; its first argument has rank 0, and counts rounds from 0
   */
  public static <S> S loop(long times, S initial, BiFunction<I64, S, S> body) {
    if (times < 0) {
      throw new IllegalArgumentException("loop: the number of rounds, " + times + ", is negative");
    }
    return new LoopState<>("loop", initial)
        .counted(times, Require.present("loop", "the body", body));
  }

  /**
   * The state once {@code condition} is false, which is tested before each round.
   *
   * <p>A rank-0 condition stops the whole loop, and the state's lengths may change from round to
   * round. A condition shaped like the state stops each element by itself, and a stopped element
   * neither changes nor faults. Both functions are traced once.
   */
  public static <S> S loopWhile(S initial, Function<S, Bool> condition, UnaryOperator<S> body) {
    return new LoopState<>("loopWhile", initial)
        .conditional(
            Require.present("loopWhile", "the condition", condition),
            Require.present("loopWhile", "the body", body));
  }

  /**
   * Every new state of {@code state = step(state, input)}, for each element in order. The result is
   * shaped and nested like the inputs, and has the bits of a sequential loop.
   *
   * @param initial of rank 0, or with one value for each segment or key; each of those starts from
   *     it anew
   * @param inputs flat, nested or keyed, and all alike
   * @param step traced once, on rank-0 values. It need not be associative
   */
  public static <S, A> S recur(S initial, A inputs, BiFunction<S, A, S> step) {
    return new RecurrenceState<>(initial, inputs, step).overElements();
  }

  /**
   * The same over the slices of dense inputs along {@code axis}. The states are stacked on a new
   * axis there.
   *
   * @param initial each part broadcasts to the shape that {@code step} gives it, which may take
   *     another trace
   */
  public static <S, A> S recur(int axis, S initial, A inputs, BiFunction<S, A, S> step) {
    return new RecurrenceState<>(initial, inputs, step).along(axis);
  }

  /**
   * Traces {@code call} once, and runs nothing. Each {@code copyOut(into)} in it is recorded, and
   * asking for a value in any other way is an {@link IllegalStateException}. Memory that it wraps
   * is read in each run; a vector from outside it is a constant.
   */
  public static Prepared prepare(Runnable call) {
    Require.present("prepare", "the call", call);
    Engine.offerDefault();
    return new Prepared(Evaluator.current().prepare(Preparation.trace(call)));
  }

  /** {@link TVec#reduce} for a record of vectors of one shape, in one pass. */
  public static <S> S reduce(S values, S identity, BinaryOperator<S> op) {
    return collect(false, values, identity, op);
  }

  /** {@link TVec#scan} for a record of vectors of one shape, in one pass. */
  public static <S> S scan(S values, S identity, BinaryOperator<S> op) {
    return collect(true, values, identity, op);
  }

  private static <S> S collect(boolean scan, S values, S identity, BinaryOperator<S> op) {
    String name = scan ? "scan" : "reduce";
    Require.present(name, "the operator", op);
    Bundle<S> all = new Bundle<>(name, "the values", values);
    return all.with(
        Collectives.custom(
            scan,
            all.vectors,
            null,
            all.alike(name, "the identity", identity).vectors,
            (left, right) ->
                all.alike(name, "the operator's result", op.apply(all.with(left), all.with(right)))
                    .vectors));
  }

  /** Dense vectors of one shape, side by side along a new axis, which becomes axis {@code axis}. */
  public static <V extends TVec<V>> V stack(int axis, List<V> vectors) {
    return Orderings.joined("stack", axis, vectors, true);
  }

  /** Dense vectors one after another, whose shapes may differ only along {@code axis}. */
  public static <V extends TVec<V>> V concat(int axis, List<V> vectors) {
    return Orderings.joined("concat", axis, vectors, false);
  }

  /**
   * Sums of products in NumPy's notation, such as {@code "bij,bjk->bik"}. The arrow is required. A
   * label that repeats within an operand takes its diagonal, and {@code ...} stands for further
   * axes, which broadcast. The order of the products follows from the shapes.
   */
  public static <V extends Real<V>> V einsum(String specification, List<V> operands) {
    if (Require.present("einsum", "the operands", operands).isEmpty()) {
      throw new IllegalArgumentException("einsum: there must be at least one operand");
    }
    List<Node> nodes = new ArrayList<>();
    Accuracy tolerance = null;
    for (TVec<V> operand : operands) {
      nodes.add(Require.dense("einsum", "each operand", operand));
      tolerance = Agreement.tighter(tolerance, operand.tolerance);
    }
    TVec<V> first = operands.getFirst();
    return first.make(
        Einsum.of(Require.present("einsum", "the specification", specification), nodes),
        null,
        tolerance);
  }
}
