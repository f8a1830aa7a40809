package dev.tvec.differential;

import dev.tvec.differential.Draw.Freedom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A generated function. Terms older than its parameters are captured; the others are its own. */
record Body(List<Term> parameters, List<Term> results) {
  /**
   * Draws a few steps on parameters like {@code samples}, and then its results.
   *
   * @param capturable the vectors around it that it may use
   */
  static Body draw(
      Draw d,
      List<Value> samples,
      Freedom freedom,
      Predicate<Term> capturable,
      UnaryOperator<List<Term>> finish) {
    Draw.require(d.depth < 2 && !d.tolerant);
    List<Term> outerPool = d.pool;
    Freedom outerFreedom = d.freedom;
    int outerDepth = d.depth;
    try {
      List<Term> parameters =
          samples.stream()
              .map(
                  sample ->
                      d.term(
                          "",
                          List.of(),
                          _ -> sample.reshaped(sample.shape).inherit(sample),
                          (_, _) -> {
                            throw new AssertionError("a parameter outside its function");
                          }))
              .toList();
      d.pool = new ArrayList<>(outerPool.stream().filter(capturable).toList());
      d.pool.addAll(parameters);
      d.freedom = Collections.min(List.of(freedom, outerFreedom));
      d.depth++;
      d.steps(d.between(1, 4));
      return new Body(parameters, finish.apply(parameters));
    } finally {
      d.pool = outerPool;
      d.freedom = outerFreedom;
      d.depth = outerDepth;
    }
  }

  private boolean isCaptured(Term term) {
    return term.id < parameters.getFirst().id;
  }

  private List<Term> terms() {
    return Term.beneath(results, this::isCaptured);
  }

  List<Term> captured() {
    return terms().stream().filter(this::isCaptured).toList();
  }

  /** The operands of a step that applies it: {@code arguments}, then what it captured. */
  List<Term> operands(List<Term> arguments) {
    List<Term> all = new ArrayList<>(arguments);
    all.addAll(captured());
    return all;
  }

  /** Whether its text says all about it: it captures nothing and holds no data. */
  boolean isClosed() {
    return captured().isEmpty() && !toString().matches("(?s).*\\.(of|wrap|nested)[ (].*");
  }

  List<Value> evaluate(Value[] operands, List<Value> arguments) {
    return apply(
        operands, arguments, (term, values) -> term.evaluate(values.toArray(Value[]::new)));
  }

  List<Object> build(Memory memory, Object[] operands, List<Object> arguments) {
    return apply(operands, arguments, (term, built) -> term.builder.build(memory, built.toArray()));
  }

  private <T> List<T> apply(T[] operands, List<T> arguments, BiFunction<Term, List<T>, T> step) {
    Map<Term, T> known = new HashMap<>();
    List<Term> captured = captured();
    for (int i = 0; i < captured.size(); i++) {
      known.put(captured.get(i), operands[operands.length - captured.size() + i]);
    }
    for (int i = 0; i < parameters.size(); i++) {
      known.put(parameters.get(i), arguments.get(i));
    }
    return results.stream().map(result -> result.fold(known, step)).toList();
  }

  @Override
  public String toString() {
    String lines =
        terms().stream()
            .filter(term -> !isCaptured(term) && !parameters.contains(term))
            .map(Term::line)
            .collect(Collectors.joining());
    return parameters + " -> {\n" + (lines + "return " + results + ";").indent(2) + "}";
  }
}
