package dev.tvec.differential;

import static dev.tvec.differential.Draw.Freedom.ELEMENT_WISE;
import static dev.tvec.differential.Draw.Freedom.FIXED_SHAPES;
import static dev.tvec.differential.Shape.NO_AXIS;

import dev.tvec.TVecs;
import dev.tvec.differential.Draw.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Recurrences with generated steps. */
final class RecurrenceSteps {
  static final List<Rule> RULES = List.of(new Rule(1, FIXED_SHAPES, RecurrenceSteps::recur));

  /** The naive evaluator takes long for each step. */
  private static final int MOST_STEPS = 300;

  private RecurrenceSteps() {}

  private static Line recur(Draw d) {
    Draw.require(!d.faulty && d.depth == 0);
    Line x = d.pick(shape -> shape.rank() > 0 && shape.count() > 0 && shape.count() <= MOST_STEPS);
    int axis = CollectiveSteps.axis(d, x);
    Shape slice = axis == NO_AXIS ? Shape.SCALAR : x.shape().reduced(axis);
    Shape each =
        x.shape().isNested()
            ? Shape.dense(x.shape().reduced(NO_AXIS).count())
            : x.shape().reduced(axis);
    List<Line> given = new ArrayList<>();
    for (int parts = d.between(1, 2); parts > 0; parts--) {
      given.add(d.exactly(d.type(), d.chance(50) && x.shape().levels.size() < 2 ? each : slice));
    }
    int width = given.size();
    given.add(x);
    Lambda step =
        Lambda.draw(
            d,
            given.stream().map(term -> term.value.at(slice, new int[slice.count()])).toList(),
            axis == NO_AXIS ? ELEMENT_WISE : d.oneOf(ELEMENT_WISE, FIXED_SHAPES),
            term -> axis != NO_AXIS || term.shape().rank() == 0,
            parameters ->
                parameters.subList(0, width).stream()
                    .map(state -> Functions.next(d, state))
                    .toList());
    Line.Builder builder =
        (memory, v) -> {
          Object initial = TwoVectors.of(List.of(v).subList(0, width));
          BiFunction<Object, Object, Object> body =
              (state, input) -> {
                List<Object> arguments = new ArrayList<>(TwoVectors.vectors(state));
                arguments.add(input);
                return TwoVectors.of(step.build(memory, v, arguments));
              };
          return axis == NO_AXIS
              ? TVecs.recur(initial, v[width], body)
              : TVecs.recur(axis, initial, v[width], body);
        };
    String text = "TVecs.recur(" + (axis == NO_AXIS ? "" : axis + ", ") + given + ", " + step + ")";
    return Functions.components(
        d, d.term(text, step.operands(given), v -> states(v, width, axis, slice, step), builder));
  }

  private static Expected states(
      Expected[] operands, int width, int axis, Shape slice, Lambda step) {
    Expected x = operands[width];
    List<Expected> initial = List.of(operands).subList(0, width);
    List<Expected> results =
        initial.stream().map(start -> Expected.of(start.type, x.shape, _ -> 0)).toList();
    int[][] sequences =
        axis == NO_AXIS
            ? x.shape.groups(NO_AXIS)
            : new int[][] {Shape.table(x.shape.dims[axis], i -> i)};
    for (int sequence = 0; sequence < sequences.length; sequence++) {
      int[] own = {sequence};
      List<Expected> state =
          initial.stream()
              .map(start -> start.shape.equals(slice) ? start : start.at(slice, own))
              .toList();
      for (int place : sequences[sequence]) {
        int[] positions = axis == NO_AXIS ? new int[] {place} : x.shape.along(axis, 1, _ -> place);
        List<Expected> arguments = new ArrayList<>(state);
        arguments.add(x.at(slice, positions));
        state = step.evaluate(operands, arguments);
        for (int part = 0; part < width; part++) {
          for (int i = 0; i < positions.length; i++) {
            results.get(part).elements[positions[i]] = state.get(part).elements[i];
          }
        }
      }
    }
    return Expected.record(results);
  }
}
