package dev.tvec.engine.run;

import dev.tvec.engine.run.Schedule.Entry;
import dev.tvec.ir.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A reduction and the arithmetic on single values that ends a plan, which is no pass over data. */
final class Finish implements Task {
  private final Task reduction;
  private final Task arithmetic;

  private Finish(Task reduction, Task arithmetic) {
    this.reduction = reduction;
    this.arithmetic = arithmetic;
  }

  /** The entries, with the last two as one if they are such a pair and neither is in a wave. */
  static Entry[] attached(Entry[] entries, int[] waves) {
    int before = entries.length - 2;
    if (before < 0) {
      return entries;
    }
    Entry first = entries[before];
    Entry last = entries[before + 1];
    boolean fits =
        first.phases().getLast().phase.stage().kind() == Kind.REDUCE
            && last.task() instanceof MapTask
            && last.phases().getFirst().domain.length() == 1;
    for (int i = 0; fits && i <= before; i++) {
      fits = waves[i] == 1 || i + waves[i] <= before;
    }
    if (!fits) {
      return entries;
    }
    Entry[] fewer = Arrays.copyOf(entries, before + 1);
    fewer[before] =
        new Entry(
            new Finish(first.task(), last.task()),
            both(first.phases(), last.phases()),
            both(first.takes(), last.takes()),
            both(first.gives(), last.gives()));
    return fewer;
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    List<T> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  @Override
  public void run(Run run) {
    reduction.run(run);
    if (!run.hasFaulted()) {
      arithmetic.run(run);
    }
  }
}
