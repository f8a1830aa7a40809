package dev.tvec.codecache;

import dev.tvec.ir.Dump;
import dev.tvec.spi.Backend;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a faster tier for one kernel. The generators take turns, the most promising first and
 * the interpreter last, until one beats the tier in use. Code is generated once and kept.
 */
final class Review {
  final TieredKernel subject;
  private final Backends backends;

  /** The tiers generated so far. */
  private final List<Tier> tiers = new ArrayList<>();

  private int generatorsAsked;
  private int turn;
  private @Nullable Trial trial;

  Review(TieredKernel subject, Backends backends) {
    this.subject = subject;
    this.backends = backends;
  }

  /** The nanoseconds until its next step is wanted; negative if that is overdue. */
  long delay(long now) {
    return trial == null ? 0 : trial.delay(now);
  }

  boolean precedes(Review other, long now) {
    long difference = delay(now) - other.delay(now);
    return difference == 0 ? subject.usage.nanos() > other.subject.usage.nanos() : difference < 0;
  }

  /** Works for a few milliseconds, and returns whether there is more to do. */
  boolean step() {
    if (trial == null) {
      return beginTrial();
    }
    Tier challenger = trial.challenger;
    Trial.Verdict verdict;
    try {
      verdict = trial.step(subject.current());
    } catch (RuntimeException | LinkageError e) {
      backends.blame(challenger.name(), subject.kernel, e);
      trial = null;
      return turn < tiers.size() ? tiers.remove(turn) != null : finish(false);
    }
    if (verdict == Trial.Verdict.WON) {
      subject.promote(challenger, trial.speedUp());
      // Vector code only wins once compiled. Other verdicts may change as HotSpot goes on.
      return finish(turn != 0 || !trial.vectorised);
    }
    if (verdict == Trial.Verdict.LOST) {
      trial = null;
      turn++;
    }
    return true;
  }

  private boolean beginTrial() {
    List<Backend> generators = backends.generators();
    if (turn == tiers.size() && generatorsAsked < generators.size()) {
      Tier tier = backends.generate(generators.get(generatorsAsked++), subject.kernel, Dump.NONE);
      if (tier != null) {
        tiers.add(tier);
      }
      return true;
    }
    if (turn > tiers.size()) {
      return finish(!tiers.isEmpty());
    }
    Tier challenger = turn < tiers.size() ? tiers.get(turn) : subject.first;
    if (challenger.name().equals(subject.tier())) {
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
}
