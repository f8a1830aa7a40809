package dev.tvec.engine.resolve;

import dev.tvec.engine.device.Offload;
import dev.tvec.engine.device.Residence;
import dev.tvec.ir.AwaitsValues.Rounds;
import dev.tvec.llo.schedule.Bound;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.vip.Launcher;
import dev.tvec.vip.device.DeviceFailure;
import java.util.List;

/**
 * A loop whose rounds are planned once. Its inputs are the initial state, and then the captures
 * that change.
 */
final class SteadyRounds implements Routine {
  private final Rounds loop;
  private final Routine round;
  private final Spares spares;
  private final boolean[] spent;
  private final Storage[] arguments;

  SteadyRounds(Rounds loop, Routine round, Spares spares, boolean[] spent) {
    this.loop = loop;
    this.round = round;
    this.spares = spares;
    this.spent = spent;
    this.arguments = new Storage[1 + spent.length];
    arguments[0] = Storage.allocate(ElementType.I64, 1);
  }

  /** How a loop's description starts. */
  static String heading(Rounds loop) {
    return loop.name()
        + (loop.conditional()
            ? ", while its condition holds,"
            : loop.times() == 1 ? ", once," : ", " + loop.times() + " times,");
  }

  @Override
  public void run(Storage[] inputs, Storage[] state) {
    Offload offload = spares.resources.offload();
    if (offload == null || !opensResidence()) {
      runRounds(inputs, state);
      return;
    }
    // A device that fails takes the state with it, so the processor must be able to start again.
    Storage[] saved = inputs.clone();
    for (int i = 0; i < saved.length; i++) {
      if (spent[i]) {
        saved[i] = Storage.allocate(inputs[i].type(), inputs[i].length());
        inputs[i].copyTo(0, saved[i], 0, saved[i].length());
      }
    }
    try {
      resident(likelyRounds(), () -> runRounds(inputs, state));
    } catch (DeviceFailure failure) {
      offload.survive(failure);
      resident(0, () -> runRounds(saved, state));
    }
  }

  private boolean opensResidence() {
    return spares.residence == null && round.isPlans() && round.mayOffload();
  }

  private long likelyRounds() {
    return Math.clamp(loop.times(), 1, loop.conditional() ? Bound.ROUNDS : Long.MAX_VALUE);
  }

  private void resident(long rounds, Runnable work) {
    try (Residence residence = new Residence(rounds)) {
      spares.residence = residence;
      work.run();
      residence.fetchAll();
    } finally {
      spares.residence = null;
    }
  }

  private void runRounds(Storage[] inputs, Storage[] state) {
    System.arraycopy(inputs, 0, arguments, 1, inputs.length);
    for (int i = 0; i < state.length; i++) {
      state[i] = spent[i] ? inputs[i] : spares.copyOf(inputs[i]);
    }
    for (long count = 0;
        count < loop.times()
            && (!loop.conditional() || spares.fetched(state[state.length - 1]).get(0) != 0);
        count++) {
      spares.resources.workers().poll();
      arguments[0].set(0, count);
      spares.changed(arguments[0]);
      System.arraycopy(state, 0, arguments, 1, state.length);
      round.run(arguments, state);
    }
    spares.give(inputs, spent, state.length);
  }

  @Override
  public String explain() {
    StringBuilder text = new StringBuilder(heading(loop)).append(" runs:\n");
    if (opensResidence()) {
      resident(likelyRounds(), () -> text.append(round.explain().indent(2)));
    } else {
      text.append(round.explain().indent(2));
    }
    if (spares.residence == null && round.mayOffload() && !round.isPlans()) {
      text.append(
          "  slower: what a device computes comes back in each round, since the processor runs a recurrence or a scalar loop in it\n");
    }
    return text.toString();
  }

  @Override
  public boolean isPlans() {
    return round.isPlans();
  }

  @Override
  public boolean mayOffload() {
    return round.mayOffload();
  }

  @Override
  public void close() {
    round.close();
  }

  @Override
  public List<Launcher> kernels() {
    return round.kernels();
  }
}
