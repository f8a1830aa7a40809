package dev.tvec.codecache;

import dev.tvec.ir.Dump;
import dev.tvec.spi.Backend;
import dev.tvec.spi.Instruction;
import dev.tvec.vip.Instructions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a faster tier for one kernel. The generators take turns, the most promising first and
 * the interpreter last, until one beats the tier in use. Generated code is kept for later reviews.
 */
final class Review {
  /** How much more a kernel gains by leaving the interpreter if it loops over single elements. */
  private static final int SCALAR_LOOP_WEIGHT = 8;

  final TieredKernel subject;
  private final Backends backends;

  private final boolean hasLanes;
  private final int weight;

  /** By backend; null where it declined or failed. */
  private final Map<String, @Nullable Tier> generated = new HashMap<>();

  /** That of the current turn, once it has begun. */
  private @Nullable Trial trial;

  private int turn;

  Review(TieredKernel subject, Backends backends) {
    this.subject = subject;
    this.backends = backends;

    hasLanes = Instructions.hasLanes(subject.kernel.body());
    weight = loopsOverElements(subject.kernel.body()) ? SCALAR_LOOP_WEIGHT : 1;
  }

  /** The nanoseconds until its next step is wanted; negative if that is overdue. */
  long delay(long now) {
    return trial == null ? 0 : trial.delay(now);
  }

  boolean precedes(Review other, long now) {
    long difference = delay(now) - other.delay(now);
    return difference == 0 ? heat() > other.heat() : difference < 0;
  }

  /** Works for a few milliseconds, and returns whether there is more to do. */
  boolean step() {
    Trial trial = this.trial;
    if (trial == null) {
      return beginTurn();
    }
    Tier challenger = trial.challenger;
    Trial.Verdict verdict;
    try {
      verdict = trial.step(subject.current());
    } catch (RuntimeException | LinkageError e) {
      backends.blame(challenger.name(), subject.kernel, e);
      generated.put(challenger.name(), null);
      verdict = Trial.Verdict.LOST;
    }
    switch (verdict) {
      case OPEN -> {}

      case LOST -> {
        // Vector code may have lost by how HotSpot happened to compile it, so a later review starts
        // afresh.
        generated.values().removeIf(tier -> tier != null && tier.mayBox);
        this.trial = null;
        turn++;
      }
      case WON -> {
        generated.put(challenger.name(), challenger);
        subject.promote(challenger, trial.speedUp());
        // Between plain code and the interpreter's loops, the lead changes as HotSpot goes on.
        return finish(hasLanes && !challenger.mayBox);
      }
    }
    return true;
  }

  private long heat() {
    return weight * subject.usage.nanos();
  }

  private boolean beginTurn() {
    List<Backend> generators = backends.generators();
    if (turn > generators.size()) {
      return finish(true);
    }
    Tier challenger = subject.first;
    if (turn < generators.size()) {
      Backend backend = generators.get(turn);
      if (!generated.containsKey(backend.name())) {
        generated.put(backend.name(), backends.generate(backend, subject.kernel, Dump.NONE));
      }
      challenger = generated.get(backend.name());
    }
    if (challenger == null || challenger.name().equals(subject.tier())) {
      turn++;
    } else {
      trial = new Trial(subject.kernel, challenger);
    }
    return true;
  }

  private boolean finish(boolean again) {
    trial = null;
    turn = 0;
    if (again) {
      subject.reviewLater();
    }
    return false;
  }

  /** Whether some loop has only uniform instructions, which the interpreter takes one by one. */
  private static boolean loopsOverElements(List<Instruction> body) {
    for (Instruction instruction : body) {
      if ((instruction instanceof Instruction.Repeat repeat
              && (!Instructions.hasLanes(repeat.body()) || loopsOverElements(repeat.body())))
          || (instruction instanceof Instruction.When when && loopsOverElements(when.body()))) {
        return true;
      }
    }
    return false;
  }
}
