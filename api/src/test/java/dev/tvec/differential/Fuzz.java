package dev.tvec.differential;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Runs generated programs against the naive evaluator, and prints each failure, shrunk. The
 * arguments are {@code name=value}, with the names of {@link #DEFAULTS}.
 */
public final class Fuzz {
  /**
   * The first seed; limits on programs, seconds and failures; that one seed in {@code sample} runs
   * on every backend; and for how many milliseconds each of those repeats, so that C2 compiles it.
   * With {@code large=1}, all lengths are in the thousands or more.
   */
  private static final Map<String, Long> DEFAULTS =
      Map.of(
          "seed",
          0L,
          "programs",
          200_000L,
          "seconds",
          Long.MAX_VALUE,
          "failures",
          5L,
          "sample",
          20L,
          "hot",
          0L,
          "large",
          0L);

  private static final List<Integer> THREADS = List.of(1, 2, 3, 8);

  private final Map<String, Long> options = new TreeMap<>(DEFAULTS);
  private final Map<String, Long> runs = new TreeMap<>();
  private final Consumer<String> report;
  private final long start = System.nanoTime();
  private long programs;
  private long failures;

  Fuzz(Consumer<String> report, String... arguments) {
    this.report = report;
    for (String argument : arguments) {
      String[] parts = argument.split("=", 2);
      if (parts.length < 2 || !options.containsKey(parts[0])) {
        throw new IllegalArgumentException(argument + " is none of " + options);
      }
      options.put(parts[0], Long.parseLong(parts[1]));
    }
  }

  public static void main(String[] arguments) {
    Fuzz fuzz = new Fuzz(System.out::println, arguments);
    fuzz.run();
    System.out.println(fuzz);
    System.exit(fuzz.failures == 0 ? 0 : 1);
  }

  /** Returns how many programs ran. */
  long run() {
    for (long seed = option("seed");
        programs < option("programs")
            && seconds() < option("seconds")
            && failures < option("failures");
        seed++) {
      programs++;
      // Plans are cached, so other lengths, or other offsets and data, meet the first run's.
      if (!passes(seed, 0, 0)
          || (seed % 5 == 0 && !passes(seed, 1, 0))
          || (seed % 5 == 1 && !passes(seed, 0, 1))) {
        failures++;
      }
      if (programs % 5000 == 0) {
        System.out.println(this);
      }
    }
    Configuration.closeAll();
    return programs;
  }

  private long option(String name) {
    return options.get(name);
  }

  private long seconds() {
    return (System.nanoTime() - start) / 1_000_000_000;
  }

  private List<Configuration> configurations(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Configuration> chosen = new ArrayList<>();
    chosen.add(new Configuration("interpreter", THREADS.get(random.nextInt(4)), true));
    if (random.nextLong(option("sample")) == 0) {
      chosen.add(new Configuration("interpreter", THREADS.get(random.nextInt(4)), false));
      for (String backend : Configuration.generating()) {
        chosen.add(
            new Configuration(backend, THREADS.get(random.nextInt(3)), random.nextInt(8) > 0));
      }
    }
    return chosen;
  }

  private boolean passes(long seed, int variant, int twist) {
    List<Integer> lengths = Program.lengths(seed, variant, option("large") > 0);
    Program program;
    try {
      program = Program.draw(seed, lengths, twist);
    } catch (RuntimeException | AssertionError failure) {
      report.accept(
          "// seed "
              + seed
              + ", lengths "
              + lengths
              + ": one step alone failed\n"
              + describe(failure));
      return false;
    }
    for (Configuration configuration : configurations(seed)) {
      runs.merge(
          configuration.backend() + (configuration.optimised() ? "" : " unoptimised"),
          1L,
          Long::sum);
      long hotUntil =
          System.nanoTime()
              + (configuration.backend().equals("interpreter") ? 0 : option("hot") * 1_000_000);
      Optional<Throwable> failure;
      do {
        failure = Run.of(program, configuration);
      } while (failure.isEmpty() && System.nanoTime() < hotUntil);
      if (failure.isPresent()) {
        long found = seconds();
        Class<?> kind = failure.get().getClass();
        Program small =
            Shrinker.shrink(
                program,
                candidate -> Run.of(candidate, configuration).filter(kind::isInstance).isPresent());
        report.accept(
            small
                + "// "
                + configuration
                + ", program "
                + programs
                + " after "
                + found
                + " s\n"
                + describe(Run.of(small, configuration).orElse(failure.get())));
        return false;
      }
    }
    return true;
  }

  private static String describe(Throwable failure) {
    StringJoiner text = new StringJoiner("\n    at ", "", "\n").add(failure.toString());
    if (!failure.getClass().equals(AssertionError.class)
        || !failure.getStackTrace()[0].getClassName().contains(".differential.")) {
      Arrays.stream(failure.getStackTrace()).limit(8).forEach(frame -> text.add(frame.toString()));
    }
    return text + (failure.getCause() == null ? "" : "caused by " + describe(failure.getCause()));
  }

  @Override
  public String toString() {
    return programs + " programs, " + failures + " failures, " + seconds() + " s; runs " + runs;
  }
}
