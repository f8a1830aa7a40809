package dev.tvec.codecache;

import dev.tvec.ir.Dump;
import dev.tvec.spi.Backend;
import java.util.ArrayList;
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

  /** Those of the current turn: none yet, one, or one and its understudy. */
  private final List<Trial> trials = new ArrayList<>();

  private int turn;

  Review(TieredKernel subject, Backends backends) {
    this.subject = subject;
    this.backends = backends;

    hasLanes = Loops.anyOverLanes(subject.kernel.body());
    weight = Loops.anyOverElements(subject.kernel.body()) ? SCALAR_LOOP_WEIGHT : 1;
  }

  /** The nanoseconds until its next step is wanted; negative if that is overdue. */
  long delay(long now) {
    return trials.isEmpty() ? 0 : nextTrial(now).delay(now);
  }

  boolean precedes(Review other, long now) {
    long difference = delay(now) - other.delay(now);
    return difference == 0 ? heat() > other.heat() : difference < 0;
  }

  /** Works for a few milliseconds, and returns whether there is more to do. */
  boolean step() {
    if (trials.isEmpty()) {
      return beginTurn();
    }
    Trial trial = nextTrial(System.nanoTime());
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
      case STALLED -> addUnderstudy();
      case LOST -> {
        // Vector code may have lost by how HotSpot happened to compile it, so a later review starts
        // afresh.
        generated.values().removeIf(tier -> tier != null && tier.mayBox);
        trials.clear();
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

  private Trial nextTrial(long now) {
    return trials.getFirst().delay(now) <= trials.getLast().delay(now)
        ? trials.getFirst()
        : trials.getLast();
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
      trials.add(new Trial(subject.kernel, challenger));
    }
    return true;
  }

  /**
   * Lets a fresh copy compete with code that stays boxed. HotSpot never moves a method on from
   * unprofiled C1 code if the profiled form is too large for C1, and a copy made while the queues
   * are short skips that stage. The first copy stays, since it may only be waiting for C2.
   */
  private void addUnderstudy() {
    if (trials.size() == 1) {
      Tier copy = backends.generate(backends.generators().get(turn), subject.kernel, Dump.NONE);
      if (copy != null) {
        trials.add(new Trial(subject.kernel, copy));
      }
    }
  }

  private boolean finish(boolean again) {
    trials.clear();
    turn = 0;
    if (again) {
      subject.reviewLater();
    }
    return false;
  }
}
