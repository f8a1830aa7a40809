package dev.tvec.engine.resolve;

import dev.tvec.ir.AwaitsValues.Rounds;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.vip.Launcher;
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
    System.arraycopy(inputs, 0, arguments, 1, inputs.length);
    for (int i = 0; i < state.length; i++) {
      state[i] = spent[i] ? inputs[i] : spares.copyOf(inputs[i]);
    }
    for (long count = 0;
        count < loop.times() && (!loop.conditional() || state[state.length - 1].get(0) != 0);
        count++) {
      spares.resources.workers().poll();
      arguments[0].set(0, count);
      System.arraycopy(state, 0, arguments, 1, state.length);
      round.run(arguments, state);
    }
    spares.give(inputs, spent, state.length);
  }

  @Override
  public String explain() {
    return heading(loop) + " runs:\n" + round.explain().indent(2);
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
