package dev.tvec.examples;

import dev.tvec.Engine;
import java.util.function.Supplier;

/** Times work and prints a line. Holds its result, and the milliseconds of its calls. */
record Timed<T>(T result, double first, double steady) {
  static <T> Timed<T> plain(Supplier<T> work) {
    Repeater<T> calls = new Repeater<>(work, () -> "");
    Plateau plateau = calls.repeat(Plateau::isLevel, boundSeconds() * 1e3);
    System.out.println(
        line("plain Java", calls.first(), waited(plateau, plateau.isLevel()), plateau));
    return new Timed<>(calls.result(), calls.first(), plateau.median());
  }

  static <T> Timed<T> tvec(Supplier<T> work) {
    return tvec("tvec", work);
  }

  /** Waits for generated code as well as for a level time. */
  static <T> Timed<T> tvec(String label, Supplier<T> work) {
    Repeater<T> calls = new Repeater<>(work, () -> Engine.current().profile());
    Engine engine = Engine.current();
    // A named backend's tier is the same before HotSpot has compiled its code and after.
    boolean tiered = engine.backend().equals("auto");
    Plateau plateau = calls.repeat(each -> tiered && isFullSpeed(each), boundSeconds() * 1e3);

    TierTimes tiers = plateau.tiers();
    String waited = tiered ? waited(plateau, isFullSpeed(plateau)) : "full speed unknown";
    System.out.println(line(label, calls.first(), waited, plateau) + ", tier " + tiers.describe());
    if (!tiered) {
      note("tvec.backend names " + engine.backend() + ", so no change of tier marks full speed");
    } else if (engine.vectorBits() == 0) {
      note("there is no vector tier, which needs --add-modules=jdk.incubator.vector and C2");
    } else if (!isFullSpeed(plateau)) {
      note(
          (plateau.isInterpreted()
                  ? "some kernels are still interpreted"
                  : "the time has not settled")
              + "; JAVA_FLAGS=-Dexamples.seconds=N waits longer");
    }
    if (tiers.total() < (plateau.end() - plateau.start()) / 2) {
      note("the profile's kernels account for less than half of this time");
    }
    return new Timed<>(calls.result(), calls.first(), plateau.median());
  }

  private static boolean isFullSpeed(Plateau plateau) {
    return plateau.isLevel() && !plateau.isInterpreted();
  }

  private static long boundSeconds() {
    return Long.getLong("examples.seconds", 20);
  }

  private static String waited(Plateau plateau, boolean fullSpeed) {
    return fullSpeed
        ? "full speed after %4.1f s".formatted(plateau.start() / 1e3)
        : "full speed not seen in %d s".formatted(boundSeconds());
  }

  private static String line(String label, double first, String waited, Plateau plateau) {
    return "%-14s first call %8.2f ms, %s, %s %8.2f ms"
        .formatted(label, first, waited, plateau.isLevel() ? "steady" : "latest", plateau.median());
  }

  private static void note(String text) {
    System.out.printf("%-14s (%s)%n", "", text);
  }
}
