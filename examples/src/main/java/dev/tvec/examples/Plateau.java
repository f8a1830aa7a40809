package dev.tvec.examples;

import java.util.ArrayList;
import java.util.List;

/** The latest rounds, back to the last change of tier or clear gain in speed. Never empty. */
final class Plateau {
  /** A round this many times slower than a later one was not yet at full speed. */
  private static final double GAIN = 1.1;

  /** Long enough for HotSpot to finish a method that it is compiling. */
  private static final double LEVEL_MILLIS = 1000;

  private final List<Attempt> rounds = new ArrayList<>();

  Plateau(Attempt first) {
    rounds.add(first);
  }

  void add(Attempt round) {
    if (round.isInterpreted() != isInterpreted()) {
      rounds.clear();
    }
    rounds.add(round);
    while (rounds.getFirst().fastest() > GAIN * round.fastest()) {
      rounds.removeFirst();
    }
  }

  double start() {
    return rounds.getFirst().start();
  }

  double end() {
    return rounds.getLast().end();
  }

  boolean isLevel() {
    return rounds.size() > 1 && end() - start() >= LEVEL_MILLIS;
  }

  boolean isInterpreted() {
    return rounds.getLast().isInterpreted();
  }

  /** The time of a typical call. */
  double median() {
    return median(rounds.stream().mapToDouble(Attempt::median).sorted().toArray());
  }

  /** The lower of two in the middle, because noise only ever adds time. */
  static double median(double[] sorted) {
    return sorted[(sorted.length - 1) / 2];
  }

  TierTimes tiers() {
    return rounds.stream().map(Attempt::tiers).reduce(TierTimes.NONE, TierTimes::plus);
  }
}
