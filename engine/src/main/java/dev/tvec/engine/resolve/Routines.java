package dev.tvec.engine.resolve;

import static java.util.Objects.requireNonNull;

import dev.tvec.frontend.trace.Graphs;
import dev.tvec.frontend.trace.Template;
import dev.tvec.ir.AwaitsValues.Recurrence;
import dev.tvec.ir.AwaitsValues.Rounds;
import dev.tvec.ir.Form;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operation.Promise;
import dev.tvec.ir.Subgraph;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Updates;
import dev.tvec.llo.step.ScalarLoop;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plans a loop or a recurrence, at the top level or inside a round. */
final class Routines {
  private Routines() {}

  /**
   * Null if lengths in a loop's round depend on data.
   *
   * @param spent for each of {@link Round#passedTo}
   */
  static @Nullable Routine plan(Values values, Spares spares, Form form, boolean[] spent) {
    Subgraph function = Round.functionOf(form);
    int own = form.arity() - function.captures();
    Trace trace = new Trace(((Operation.Pending) form.operation()).name());
    List<Node> captured = new ArrayList<>(form.operands().subList(own, form.arity()));
    Invariants.evaluate(values, new Template(function, captured));
    captured.replaceAll(
        node -> node.traces().isEmpty() ? node : Graphs.parameter(trace, node.type(), node.dims()));
    List<Node> given = captured.stream().filter(node -> !node.traces().isEmpty()).toList();
    Template template = new Template(function, captured);
    List<Node> operands = form.operands().subList(0, own);
    if (form.operation() instanceof Recurrence recurrence) {
      return new RecurrenceRoutine(
          values, spares, recurrence, trace, template, operands, given, spent);
    }
    Rounds loop = (Rounds) form.operation();
    List<Node> variables = Graphs.parametersLike(trace, Graphs.join(Graphs.number(0), operands));
    List<Node> next = template.apply(variables);
    for (int i = 0; i < own; i++) {
      if (next.get(i).dims().isKnown()) {
        loop.rules().requireAllowed(i, operands.get(i).dims(), next.get(i).dims());
      }
    }
    ScalarLoop scalar =
        ScalarLoop.of(
            variables.getFirst(), variables.subList(1, variables.size()), next, loop.conditional());
    if (scalar != null && StepCalls.suits(scalar.step(), operands, given)) {
      return new ScalarRounds(values.resources(), spares, loop, scalar, given, spent);
    }
    Round round =
        Round.plan(Routines::plan, values, spares, Graphs.join(variables, given), own, next);
    return round == null ? null : new SteadyRounds(loop, round, spares, spent);
  }

  /**
   * Runs one at the top level; null if it has no routine.
   *
   * @param observer is told of the routine before it runs
   * @param offered memory that it may use, for a result if that fits
   */
  static @Nullable List<Node> run(
      Values values, Form form, Consumer<Routine> observer, List<Storage> offered) {
    Spares spares = new Spares(values.resources());
    List<Node> passed = Round.passedTo(form);
    boolean changes = form.operation() instanceof Rounds;
    boolean[] spent = new boolean[passed.size()];
    Arrays.fill(spent, changes);
    try (Routine routine = plan(values, spares, form, spent)) {
      if (routine == null) {
        return null;
      }
      observer.accept(routine);
      Storage[] inputs = new Storage[passed.size()];
      List<Node> computed = new ArrayList<>();
      List<Storage> places = new ArrayList<>();
      for (int i = 0; i < inputs.length; i++) {
        Node node = Updates.elementsOf(passed.get(i));
        if (!changes && node.form().operation() instanceof Operation.Stored) {
          inputs[i] = values.storageOf(node);
        } else {
          inputs[i] = spares.take(node.type(), node.dims().length());
          computed.add(node);
          places.add(inputs[i]);
        }
      }
      if (!computed.isEmpty()) {
        requireNonNull(values.prepare(List.of(), computed))
            .run(new Storage[0], places.toArray(new Storage[0]));
      }
      List<Promise> promises = ((Operation.Pending) form.operation()).results();
      Storage[] outputs = new Storage[promises.size()];
      offered.forEach(spares::give);
      routine.run(inputs, outputs);
      return IntStream.range(0, outputs.length)
          .mapToObj(
              i ->
                  Nodes.stored(
                      outputs[i], changes ? passed.get(i).dims() : promises.get(i).dims(), true))
          .toList();
    }
  }
}
