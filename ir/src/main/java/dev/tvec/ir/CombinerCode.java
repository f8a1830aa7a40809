package dev.tvec.ir;

import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The associative operator of a reduction or scan, over tuples. Its values are numbered: the left
 * tuple, the right tuple, the captured values, then one for each step.
 *
 * @param captured the types of the rank-0 values that it uses besides its arguments
 * @param commutes whether elements may be combined out of order
 */
public record CombinerCode(
    List<ElementType> types,
    List<ElementType> captured,
    List<Step> steps,
    List<Integer> results,
    boolean commutes) {

  /** Immutable, so threads may race to store one. */
  private static final @Nullable CombinerCode[][] BUILT_IN =
      new CombinerCode[Operator.values().length][ElementType.values().length];

  public record Step(Operation.Apply apply, ElementType type, List<Integer> operands) {}

  /** A combiner with the nodes that it captured, which become operands of the collective. */
  public record Closure(CombinerCode combiner, List<Node> captured) {}

  /** A built-in binary operator. */
  public static CombinerCode of(Operator operator, ElementType type) {
    CombinerCode known = BUILT_IN[operator.ordinal()][type.ordinal()];
    if (known == null) {
      Step step = new Step(new Operation.Apply(operator, Accuracy.STANDARD), type, List.of(0, 1));
      known = new CombinerCode(List.of(type), List.of(), List.of(step), List.of(2), true);
      BUILT_IN[operator.ordinal()][type.ordinal()] = known;
    }
    return known;
  }

  /** Whether it is the very one that {@link #of} gives, so that its operator and type say all. */
  @SuppressWarnings("ReferenceEquality")
  boolean isShared() {
    return steps.size() == 1 && BUILT_IN[operator().ordinal()][types.getFirst().ordinal()] == this;
  }

  /**
   * The combiner that computes {@code results} from {@code left} and {@code right}, which are
   * rank-0 parameters of {@code trace}.
   *
   * @throws IllegalArgumentException unless it is all element-wise operators that cannot fault
   */
  public static Closure traced(
      Trace trace, List<Node> left, List<Node> right, List<Node> results, boolean commutes) {
    List<Node> body = Walk.of(results, node -> node.traces().contains(trace)).nodes();
    List<Node> numbered = new ArrayList<>(left);
    numbered.addAll(right);
    body.removeAll(numbered);
    List<Node> used = new ArrayList<>(results);
    for (Node node : body) {
      if (!(node.form().operation() instanceof Operation.Apply) || node.dims().rank() > 0) {
        throw refusal(trace);
      }
      used.addAll(node.form().operands());
    }
    List<Node> captured =
        used.stream().filter(node -> !node.traces().contains(trace)).distinct().toList();
    if (captured.stream().anyMatch(node -> node.dims().rank() > 0)) {
      throw refusal(trace);
    }
    numbered.addAll(captured);
    numbered.addAll(body);
    Map<Node, Integer> numbers = new HashMap<>();
    numbered.forEach(node -> numbers.put(node, numbers.size()));
    List<Step> steps = new ArrayList<>();
    for (Node node : body) {
      List<Integer> operands = node.form().operands().stream().map(numbers::get).toList();
      steps.add(new Step((Operation.Apply) node.form().operation(), node.type(), operands));
    }
    CombinerCode combiner =
        new CombinerCode(
            left.stream().map(Node::type).toList(),
            captured.stream().map(Node::type).toList(),
            List.copyOf(steps),
            results.stream().map(numbers::get).toList(),
            commutes);
    return new Closure(combiner, captured);
  }

  /** Several combiners side by side, as one over all their components. */
  public static CombinerCode product(List<CombinerCode> parts) {
    List<ElementType> types = new ArrayList<>();
    List<ElementType> captured = new ArrayList<>();
    for (CombinerCode part : parts) {
      types.addAll(part.types);
      captured.addAll(part.captured);
    }
    List<Step> steps = new ArrayList<>();
    List<Integer> results = new ArrayList<>();
    int nextCaptured = 2 * types.size();
    for (CombinerCode part : parts) {
      List<Integer> numbers = new ArrayList<>();
      for (int i = 0; i < 2 * part.width(); i++) {
        numbers.add(i / part.width() * types.size() + results.size() + i % part.width());
      }
      for (int i = 0; i < part.captured.size(); i++) {
        numbers.add(nextCaptured++);
      }
      for (Step step : part.steps) {
        numbers.add(2 * types.size() + captured.size() + steps.size());
        steps.add(
            new Step(step.apply, step.type, step.operands.stream().map(numbers::get).toList()));
      }
      part.results.forEach(result -> results.add(numbers.get(result)));
    }
    return new CombinerCode(types, captured, steps, results, false);
  }

  /** Its results on nodes of any shapes that broadcast together. */
  public List<Node> apply(List<Node> left, List<Node> right, List<Node> captures) {
    List<Node> values = new ArrayList<>(left);
    values.addAll(right);
    values.addAll(captures);
    for (Step step : steps) {
      values.add(
          Node.of(
              step.apply(),
              step.type(),
              step.operands().stream().map(values::get).toArray(Node[]::new)));
    }
    return results.stream().map(values::get).toList();
  }

  public int width() {
    return types.size();
  }

  /** Whether it is what {@link #of} makes. */
  public boolean isBuiltIn() {
    return steps.size() == 1 && commutes;
  }

  /** The operator of a built-in one. */
  public Operator operator() {
    return steps.getFirst().apply().operator();
  }

  /** Its name in dumps. */
  public String label() {
    return isBuiltIn() ? operator().label() : "custom(" + steps.size() + " operators)";
  }

  private static IllegalArgumentException refusal(Trace trace) {
    return new IllegalArgumentException(
        trace.name()
            + ": the operator must be element-wise arithmetic on its arguments and on rank-0 values;"
            + " it cannot gather, loop, draw, or divide integers by a variable");
  }
}
