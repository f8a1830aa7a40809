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
record Lambda(List<Line> parameters, List<Line> results) {
  /**
   * Draws a few steps on parameters like {@code samples}, and then its results.
   *
   * @param capturable the vectors around it that it may use
   */
  static Lambda draw(
      Draw d,
      List<Expected> samples,
      Freedom freedom,
      Predicate<Line> capturable,
      UnaryOperator<List<Line>> finish) {
    Draw.require(d.depth < 2 && !d.tolerant);
    List<Line> outerPool = d.pool;
    Freedom outerFreedom = d.freedom;
    int outerDepth = d.depth;
    try {
      List<Line> parameters =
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
      return new Lambda(parameters, finish.apply(parameters));
    } finally {
      d.pool = outerPool;
      d.freedom = outerFreedom;
      d.depth = outerDepth;
    }
  }

  private boolean isCaptured(Line term) {
    return term.id < parameters.getFirst().id;
  }

  private List<Line> terms() {
    return Line.beneath(results, this::isCaptured);
  }

  List<Line> captured() {
    return terms().stream().filter(this::isCaptured).toList();
  }

  /** The operands of a step that applies it: {@code arguments}, then what it captured. */
  List<Line> operands(List<Line> arguments) {
    List<Line> all = new ArrayList<>(arguments);
    all.addAll(captured());
    return all;
  }

  /** Whether its text says all about it: it captures nothing and holds no data. */
  boolean isClosed() {
    return captured().isEmpty() && !toString().matches("(?s).*\\.(of|wrap|nested)[ (].*");
  }

  List<Expected> evaluate(Expected[] operands, List<Expected> arguments) {
    return apply(
        operands, arguments, (term, values) -> term.evaluate(values.toArray(Expected[]::new)));
  }

  List<Object> build(Memory memory, Object[] operands, List<Object> arguments) {
    return apply(operands, arguments, (term, built) -> term.builder.build(memory, built.toArray()));
  }

  private <T> List<T> apply(T[] operands, List<T> arguments, BiFunction<Line, List<T>, T> step) {
    Map<Line, T> known = new HashMap<>();
    List<Line> captured = captured();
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
            .map(Line::line)
            .collect(Collectors.joining());
    return parameters + " -> {\n" + (lines + "return " + results + ";").indent(2) + "}";
  }
}
