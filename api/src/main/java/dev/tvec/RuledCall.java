package dev.tvec;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.slope.Differentiation;
import dev.tvec.ir.AwaitsShapes;
import dev.tvec.ir.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One call of a function that has {@link Autodiff.Rules}. It holds only the classes of its vectors,
 * since a cached derivative may hold it.
 */
final class RuledCall<A, R> implements AwaitsShapes.OwnRules {
  private static final String NAME = "withRules";

  private final Autodiff.Rules<A, R> rules;
  private final Bundle<A> argument;
  private final Bundle<R> result;

  private RuledCall(Autodiff.Rules<A, R> rules, Bundle<A> argument, Bundle<R> result) {
    this.rules = rules;
    this.argument = argument;
    this.result = result;
  }

  static <A, R> R apply(Function<A, R> f, Autodiff.Rules<A, R> rules, A at) {
    Bundle<A> given = new Bundle<>(NAME, "the argument", at);
    List<RuledCall<A, R>> call = new ArrayList<>();
    List<Node> values =
        Differentiation.ruled(
            dense(given),
            parameters -> {
              Bundle<R> returned =
                  new Bundle<>(NAME, "the result", f.apply(given.withElements(parameters)));
              call.add(new RuledCall<>(rules, blank(given), blank(returned)));
              return dense(returned);
            },
            call::getFirst);
    return call.getFirst().result.withElements(values);
  }

  private static List<Node> dense(Bundle<?> bundle) {
    return bundle.vectors.stream()
        .map(vector -> Require.dense(NAME, "each vector", vector))
        .toList();
  }

  private static <T> Bundle<T> blank(Bundle<T> bundle) {
    return new Bundle<>(
        NAME,
        "the value",
        bundle.withElements(
            bundle.elements().stream().map(node -> Algebra.number(node.type(), 0)).toList()));
  }

  @Override
  public List<Node> forward(List<Node> at, List<Node> values, List<Node> tangents) {
    R changes =
        rules.forward(
            argument.withElements(at),
            result.withElements(values),
            argument.withElements(tangents));
    return shapedLike(result.alike(NAME, "the forward rule's result", changes), values);
  }

  @Override
  public List<Node> backward(List<Node> at, List<Node> values, List<Node> weights) {
    A shares =
        rules.backward(
            argument.withElements(at), result.withElements(values), result.withElements(weights));
    return shapedLike(argument.alike(NAME, "the backward rule's result", shares), at);
  }

  private static List<Node> shapedLike(Bundle<?> given, List<Node> values) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> Views.conformed(NAME, given.vectors.get(i).node, values.get(i)))
        .toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RuledCall<?, ?> call
        && rules.equals(call.rules)
        && argument.classes.equals(call.argument.classes)
        && result.classes.equals(call.result.classes);
  }

  @Override
  public int hashCode() {
    return rules.hashCode();
  }
}
