package dev.tvec.examples;

import java.util.function.Supplier;

/** A result, with the milliseconds of the first call and of the fastest later one. */
record Timed<T>(T result, double first, double warm) {
  /**
   * Repeats for two seconds, or {@code -Dexamples.seconds}, so that code has time to be compiled.
   */
  static <T> Timed<T> run(String label, Supplier<T> work) {
    long start = System.nanoTime();
    T result = work.get();
    long first = System.nanoTime() - start;
    long warm = Long.MAX_VALUE;
    long patience = Long.getLong("examples.seconds", 2) * 1_000_000_000;
    do {
      long before = System.nanoTime();
      result = work.get();
      warm = Math.min(warm, System.nanoTime() - before);
    } while (System.nanoTime() - start - first < patience);
    System.out.printf("%-14s first call %9.2f ms, warm %9.2f ms%n", label, first / 1e6, warm / 1e6);
    return new Timed<>(result, first / 1e6, warm / 1e6);
  }

  /** The last call's result. */
  static <T> T result(String label, Supplier<T> work) {
    return run(label, work).result();
  }
}
