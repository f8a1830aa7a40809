package dev.tvec;

import dev.tvec.frontend.trace.TracedRecurrences;
import dev.tvec.ir.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Carries a user's state and inputs through a recurrence, which sees only nodes.
 *
 * @param <S> the class of the state
 * @param <A> that of the inputs
 */
final class RecurrenceState<S, A> {
  private static final String NAME = "recur";

  private final Bundle<S> initial;
  private final Bundle<A> inputs;
  private final BiFunction<S, A, S> step;

  /** What the step returned, for its tolerances. */
  private Bundle<S> returned;

  RecurrenceState(S initial, A inputs, BiFunction<S, A, S> step) {
    this.initial = new Bundle<>(NAME, "the initial state", initial);
    this.inputs = new Bundle<>(NAME, "the inputs", inputs);
    this.step = Require.present(NAME, "the step", step);
    this.returned = this.initial;
  }

  S overElements() {
    Agreement agreement = new Agreement(NAME, inputs.vectors.toArray(new TVec<?>[0]));
    List<Node> lines = new ArrayList<>();
    for (TVec<?> input : inputs.vectors) {
      if (input.rank() != 1) {
        throw new IllegalArgumentException(
            NAME + ": the inputs must be flat, nested or keyed, not " + input + "; name the axis");
      }
      lines.add(agreement.guarded(input.node));
    }
    Nesting nesting = agreement.nesting();
    return returned(
        TracedRecurrences.flat(
            initial.elements(), lines, nesting == null ? null : nesting.innermost(), this::advance),
        nesting);
  }

  S along(int axis) {
    initial.vectors.forEach(vector -> Require.dense(NAME, "the initial state", vector));
    inputs.vectors.forEach(vector -> Require.axis(NAME, vector, axis));
    return returned(
        TracedRecurrences.along(axis, initial.elements(), inputs.elements(), this::advance), null);
  }

  private S returned(List<Node> states, @Nullable Nesting nesting) {
    return returned.withElements(states, nesting);
  }

  private List<Node> advance(List<Node> state, List<Node> slices) {
    returned =
        initial.alike(
            NAME,
            "the step's result",
            step.apply(initial.withElements(state, null), inputs.withElements(slices, null)));
    returned.vectors.forEach(vector -> Require.dense(NAME, "the step's result", vector));
    return returned.elements();
  }
}
