package dev.tvec.engine.resolve;

import static java.util.Objects.requireNonNull;

import dev.tvec.engine.plan.Runner;
import dev.tvec.engine.run.Resources;
import dev.tvec.ir.AwaitsValues.Rounds;
import dev.tvec.ir.Fault;
import dev.tvec.ir.Node;
import dev.tvec.llo.step.ScalarLoop;
import dev.tvec.mm.Storage;
import dev.tvec.vip.Launcher;
import java.util.List;

/**
 * A loop that runs many rounds in each call of one scalar kernel. It takes what {@link
 * SteadyRounds} does.
 */
final class ScalarRounds implements Routine {
  /** The operators between two looks for a cancellation. */
  private static final long WORK_PER_CALL = 1 << 18;

  private final Resources resources;
  private final Spares spares;
  private final Rounds loop;
  private final long roundsPerCall;
  private final StepCalls calls;
  private final List<Node> given;
  private final boolean[] spent;

  /** {@code given} are the parameters for the captures that change. */
  ScalarRounds(
      Resources resources,
      Spares spares,
      Rounds loop,
      ScalarLoop kernel,
      List<Node> given,
      boolean[] spent) {
    this.resources = resources;
    this.spares = spares;
    this.loop = loop;
    this.roundsPerCall = Math.ceilDiv(WORK_PER_CALL, kernel.work());
    this.calls = new StepCalls(kernel.step(), resources.kernels().apply(kernel.step().kernel()));
    this.given = given;
    this.spent = spent;
  }

  @Override
  public void run(Storage[] inputs, Storage[] state) {
    resources.kernelsRun().increment();
    for (int i = 0; i < state.length; i++) {
      state[i] = spent[i] ? inputs[i] : spares.copyOf(inputs[i]);
      calls.buffers[1 + i] = requireNonNull(state[i].array());
    }
    calls.bind(
        node ->
            given.contains(node)
                ? inputs[state.length + given.indexOf(node)]
                : Runner.storageOf(node));
    for (long first = 0;
        first < loop.times() && (!loop.conditional() || state[state.length - 1].get(0) != 0);
        first += roundsPerCall) {
      resources.workers().poll();
      calls.scalars[0] = first;
      calls.scalars[1] = Math.min(roundsPerCall, loop.times() - first);
      StepCalls.Found fault = calls.run(calls.scalars[1]);
      if (fault != null) {
        throw Fault.of(fault.form(), 0, fault.value());
      }
    }
    spares.give(inputs, spent, state.length);
  }

  @Override
  public String explain() {
    return SteadyRounds.heading(loop)
        + " runs in 1 kernel, with its single values in registers and its arrays in place\n";
  }

  @Override
  public List<Launcher> kernels() {
    return List.of(calls.launcher);
  }
}
