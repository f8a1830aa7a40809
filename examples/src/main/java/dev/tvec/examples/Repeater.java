package dev.tvec.examples;

import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/** Calls some work once, and then in rounds until its time is level. Times are milliseconds. */
final class Repeater<T> {
  /** The engine times a few calls in each millisecond, so a round has hundreds of samples. */
  private static final double ROUND_MILLIS = 100;

  private final Supplier<T> work;
  private final Supplier<String> profile;
  private final long origin = System.nanoTime();
  private final double first;
  private T result;

  /** Makes the first call, before {@code profile} can load any of the engine's classes. */
  Repeater(Supplier<T> work, Supplier<String> profile) {
    this.work = work;
    this.profile = profile;
    result = work.get();
    first = now();
  }

  double first() {
    return first;
  }

  /** The last call's result. */
  T result() {
    return result;
  }

  /** Makes at least one more call, and stops after the call that passes {@code bound}. */
  Plateau repeat(Predicate<Plateau> isDone, double bound) {
    double deadline = first + bound;
    Plateau plateau = new Plateau(round(deadline));
    while (!isDone.test(plateau) && plateau.end() < deadline) {
      plateau.add(round(deadline));
    }
    return plateau;
  }

  private Attempt round(double deadline) {
    String before = profile.get();
    DoubleStream.Builder calls = DoubleStream.builder();
    double start = now();
    double end;
    do {
      double called = now();
      result = work.get();
      end = now();
      calls.add(end - called);
    } while (end < Math.min(start + ROUND_MILLIS, deadline));
    double[] sorted = calls.build().sorted().toArray();
    TierTimes tiers = TierTimes.between(before, profile.get());
    return new Attempt(start, end, sorted[0], Plateau.median(sorted), tiers);
  }

  private double now() {
    return (System.nanoTime() - origin) / 1e6;
  }
}
