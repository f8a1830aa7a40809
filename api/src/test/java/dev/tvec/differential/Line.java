package dev.tvec.differential;

import dev.tvec.TVec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** One step of a program: its text, its meaning in plain Java, and how to build it with tvec. */
final class Line {
  /** The naive evaluation of a step, from its operands' values. */
  interface Meaning {
    Expected of(Expected[] operands);
  }

  /** The calls of the API that make a step, from its operands' vectors, nestings or records. */
  interface Builder {
    Object build(Memory memory, Object[] operands);
  }

  final int id;
  final String text;
  final List<Line> operands;
  final Builder builder;
  final Expected value;
  private final Meaning meaning;

  Line(int id, String text, List<Line> operands, Meaning meaning, Builder builder) {
    this.id = id;
    this.text = text;
    this.operands = operands;
    this.meaning = meaning;
    this.builder = builder;
    this.value = evaluate(operands.stream().map(operand -> operand.value).toArray(Expected[]::new));
  }

  Type type() {
    return value.type;
  }

  Shape shape() {
    return value.shape;
  }

  Expected evaluate(Expected[] arguments) {
    Expected result = meaning.of(arguments);
    Arrays.stream(arguments).forEach(result::inherit);
    if (result.slack.length > 0) {
      settle(result, arguments);
    }
    return result;
  }

  /**
   * Where the contract gives a bound and not the bits, this step alone runs on the plainest engine.
   * Its answer must keep the bound, and then every configuration must give exactly that answer,
   * whatever it fuses the step with.
   */
  private void settle(Expected result, Expected[] arguments) {
    long[] bits =
        Configuration.PLAINEST
            .engine()
            .call(
                () -> {
                  Object[] stored = Arrays.stream(arguments).map(Expected::toOperand).toArray();
                  TVec<?> vector = (TVec<?>) builder.build(new Memory(), stored);
                  return result.type.fromArray(Api.call(vector, "copyOut"));
                });
    for (int i = 0; i < bits.length; i++) {
      double expected = Type.real(result.elements[i]);
      double actual = Type.real(bits[i]);
      double slack = result.slack[i];
      boolean overflows = bits[i] == result.type.ofReal(expected + Math.copySign(slack, expected));
      if (!(slack == Double.POSITIVE_INFINITY
          || overflows
          || Math.abs(actual - expected) <= slack)) {
        throw new AssertionError(
            "%s of %s %s: element %d is %s, not within %s of %s"
                .formatted(
                    text, result.shape, Arrays.toString(arguments), i, actual, slack, expected));
      }
      result.elements[i] = bits[i];
    }
  }

  /** Computes this term bottom-up, stopping at those that are already {@code known}. */
  <T> T fold(Map<Line, T> known, BiFunction<Line, List<T>, T> step) {
    if (!known.containsKey(this)) {
      List<T> arguments = new ArrayList<>();
      operands.forEach(operand -> arguments.add(operand.fold(known, step)));
      known.put(this, step.apply(this, arguments));
    }
    return known.get(this);
  }

  /** The roots and all that they need, in order, short of what lies beneath a {@code leaf}. */
  static List<Line> beneath(Collection<Line> roots, Predicate<Line> leaf) {
    Set<Line> seen = new TreeSet<>(Comparator.comparingInt(term -> term.id));
    for (ArrayDeque<Line> open = new ArrayDeque<>(roots); !open.isEmpty(); ) {
      Line term = open.pop();
      if (seen.add(term) && !leaf.test(term)) {
        open.addAll(term.operands);
      }
    }
    return List.copyOf(seen);
  }

  String line() {
    return line(text);
  }

  String line(String expression) {
    return "var "
        + this
        + " = "
        + expression
        + ";"
        + (value.elements.length == shape().count() ? " // " + type() + shape() : "")
        + "\n";
  }

  @Override
  public String toString() {
    return "v" + id;
  }
}
