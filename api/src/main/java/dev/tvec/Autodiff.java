package dev.tvec;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.slope.Differentiation;
import dev.tvec.frontend.trace.Tracing;
import dev.tvec.ir.Node;
import dev.tvec.ir.Shapes;
import dev.tvec.ir.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Derivatives of functions on vectors. Each type parameter but {@code V} stands for a vector or a
 * record of them, as in {@link TVecs}.
 *
 * <p>Each call traces its function, and runs nothing. The calls nest, and work inside any other
 * traced function. Draws, the number of a loop's rounds and what the function captured are
 * constants. A part of an argument or a result that is not real gets zeros. Where a slope or what
 * it multiplies is 0, so is their product, even if the other is infinite or NaN; only matrix
 * products are exempt.
 */
public final class Autodiff {
  private Autodiff() {}

  /**
   * The derivatives of a function that knows them better than its operators do. They should be
   * equal from call to call, as a constant is.
   */
  public interface Rules<A, R> {
    /**
     * The change of the result along {@code tangent}; {@code value} is the result at {@code at}.
     */
    R forward(A at, R value, A tangent);

    /** The gradient of the sum of the result times {@code weights}. */
    A backward(A at, R value, R weights);
  }

  /**
   * The gradient of a function whose result has rank 0. It is shaped and nested like {@code at}.
   */
  public static <A, V extends Real<V>> Derivative<V, A> grad(Function<A, V> f, A at) {
    Call<A, V> call = new Call<>("grad", f, at);
    TVec<?> result = call.result.vectors.getFirst();
    if (result.rank() > 0) {
      throw new IllegalArgumentException(
          "grad: the function must return rank 0, not "
              + result
              + "; reduce it, or use vjp or jacobian");
    }
    return call.backward(List.of(Algebra.number(result.node.type(), 1)));
  }

  /** The change of the result along {@code tangent}, which is shaped like {@code at}. */
  public static <A, R> Derivative<R, R> jvp(Function<A, R> f, A at, A tangent) {
    Call<A, R> call = new Call<>("jvp", f, at);
    List<Node> tangents = new ArrayList<>();
    for (TVec<?> given : call.argument.alike("jvp", "the tangent", tangent).vectors) {
      TVec<?> own = call.argument.vectors.get(tangents.size());
      tangents.add(
          new Agreement("jvp", own, given).guarded(Algebra.matching("jvp", given.node, own.node)));
    }
    int count = call.result.vectors.size();
    List<Node> nodes = call.traced.forward(tangents, count);
    List<Node> changes = new ArrayList<>(nodes.subList(nodes.size() - count, nodes.size()));
    changes.addAll(nodes.subList(count, nodes.size() - count));
    return new Derivative<>(call.resultOn(nodes), call.resultOn(changes));
  }

  /**
   * The gradient of the sum of the result times {@code weights}, which are shaped like the result
   * or have rank 0.
   */
  public static <A, R> Derivative<R, A> vjp(Function<A, R> f, A at, R weights) {
    Call<A, R> call = new Call<>("vjp", f, at);
    List<Node> given = call.result.alike("vjp", "the weights", weights).elements();
    for (int i = 0; i < given.size(); i++) {
      if (given.get(i).dims().rank() > 0) {
        Shapes.requireEqual("vjp", call.result.vectors.get(i).node.dims(), given.get(i).dims());
      }
    }
    return call.backward(given);
  }

  /**
   * The slope of each element of the result by each of the argument. It is dense, with the result's
   * axes and then the argument's.
   */
  public static <V extends Real<V>> Derivative<V, V> jacobian(Function<V, V> f, V at) {
    Call<V, V> call = new Call<>("jacobian", f, at);
    List<Node> nodes = call.traced.jacobian();
    TVec<V> value = call.resultOn(nodes);
    return new Derivative<>(value.cast(value), value.make(nodes.getLast(), null, value.tolerance));
  }

  /**
   * A function that computes {@code f}, and is differentiated by {@code rules}. Its arguments and
   * results are dense.
   */
  public static <A, R> Function<A, R> withRules(Function<A, R> f, Rules<A, R> rules) {
    Require.present("withRules", "the function", f);
    Require.present("withRules", "the rules", rules);
    return at -> Tracing.keepsRules() ? RuledCall.apply(f, rules, at) : f.apply(at);
  }

  /**
   * For a function that has no derivative, such as one that leaves tvec for plain Java.
   *
   * @throws UnsupportedOperationException with that name, if the vector is being differentiated
   */
  public static void requireConstant(String name, TVec<?> vector) {
    if (Require.present(name, "the vector", vector).node.traces().stream()
        .anyMatch(Trace::isDifferentiated)) {
      throw new UnsupportedOperationException(name + " has no derivative");
    }
  }

  private static final class Call<A, R> {
    final Bundle<A> argument;
    final Bundle<R> result;
    final Differentiation traced;

    Call(String name, Function<A, R> f, A at) {
      Require.present(name, "the function", f);
      Bundle<A> given = new Bundle<>(name, "the argument", at);
      List<Bundle<R>> returned = new ArrayList<>();
      argument = given;
      traced =
          new Differentiation(
              name,
              given.elements(),
              parameters -> {
                returned.add(
                    new Bundle<>(name, "the result", f.apply(given.withElements(parameters))));
                return returned.getFirst().nodes();
              });
      result = returned.getFirst();
    }

    R resultOn(List<Node> nodes) {
      return result.with(result.onNodes(nodes, result.places()));
    }

    Derivative<R, A> backward(List<Node> weights) {
      List<Node> nodes = traced.backward(weights);
      return new Derivative<>(
          resultOn(nodes),
          argument.withElements(
              nodes.subList(nodes.size() - argument.vectors.size(), nodes.size())));
    }
  }
}
