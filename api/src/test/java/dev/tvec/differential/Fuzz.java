package dev.tvec.differential;

import static java.util.Map.entry;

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
 * arguments are {@code name=value}, with the names of {@link #DEFAULTS}. With {@code device=NAME}
 * the programs run on that device alone.
 */
public final class Fuzz {
  private static final Map<String, Long> DEFAULTS =
      Map.ofEntries(
          entry("seed", 0L),
          // It stops at the first of these three limits.
          entry("programs", 200_000L),
          entry("seconds", Long.MAX_VALUE),
          entry("failures", 5L),
          // If positive: stop once each generating backend has run so many programs, or else fail.
          entry("each", 0L),
          // One seed in so many runs on every backend.
          entry("sample", 20L),
          // For how many milliseconds each of those repeats, so that C2 compiles it.
          entry("hot", 0L),
          // With 1, lengths are in the thousands or more.
          entry("large", 0L),
          // With 1, programs come from Generator.NESTS, and with 2 from Generator.RAGGED.
          entry("nests", 0L),
          // With 1, the only generating backend is "vector".
          entry("widest", 0L),
          // With 1, it checks the derivatives of the programs that have some.
          entry("derivatives", 0L));

  private static final List<Integer> THREADS = List.of(1, 2, 3, 8);

  private final Map<String, Long> options = new TreeMap<>(DEFAULTS);
  private final Map<String, Long> programsByBackend = new TreeMap<>();
  private final Consumer<String> report;
  private final long start = System.nanoTime();
  private long programs;
  private long failures;
  private String device = "none";
  private long offloaded;

  Fuzz(Consumer<String> report, String... arguments) {
    this.report = report;

    for (String argument : arguments) {
      String[] parts = argument.split("=", 2);
      if (parts.length == 2 && parts[0].equals("device")) {
        device = parts[1];
      } else if (parts.length == 2 && options.containsKey(parts[0])) {
        options.put(parts[0], Long.parseLong(parts[1]));
      } else {
        throw new IllegalArgumentException(argument + " is none of device and " + options);
      }
    }
    generating().forEach(backend -> programsByBackend.put(backend, 0L));
  }

  private List<String> generating() {
    return !device.equals("none")
        ? List.of()
        : option("widest") > 0 ? List.of("vector") : Configuration.generating();
  }

  public static void main(String[] arguments) {
    Fuzz fuzz = new Fuzz(System.out::println, arguments);
    boolean passed = fuzz.run();
    System.out.println(fuzz);
    System.exit(passed ? 0 : 1);
  }

  /** Returns whether nothing failed, and each backend ran the programs that were asked for. */
  boolean run() {
    for (long seed = option("seed");
        programs < option("programs")
            && seconds() < option("seconds")
            && failures < option("failures")
            && (option("each") == 0 || fallsShort());
        seed++) {
      Optional<DerivativeCheck> derivatives =
          option("derivatives") > 0 ? DerivativeCheck.of(draw(seed, 0, 0)) : Optional.empty();
      if (option("derivatives") > 0 && derivatives.isEmpty()) {
        continue;
      }
      programs++;
      // Plans are cached, so other lengths, or other offsets and data, meet the first run's.
      if (derivatives.isPresent()
          ? !passes(seed, derivatives.get())
          : !passes(seed, 0, 0)
              || (seed % 5 == 0 && !passes(seed, 1, 0))
              || (seed % 5 == 1 && !passes(seed, 0, 1))) {
        failures++;
      } else {
        configurations(seed).stream()
            .map(Configuration::backend)
            .distinct()
            .forEach(backend -> programsByBackend.merge(backend, 1L, Long::sum));
      }
      offloaded = Configuration.offloaded();
      if (programs % 5000 == 0) {
        System.out.println(this);
      }
    }
    Configuration.closeAll();
    if (fallsShort()) {
      report.accept(
          "// fewer than "
              + option("each")
              + " programs passed on each backend: "
              + programsByBackend);
    }
    return failures == 0 && !fallsShort() && (device.equals("none") || offloaded > 0);
  }

  /** How many programs have passed on each backend. A seed's second run is not counted. */
  Map<String, Long> programsByBackend() {
    return Map.copyOf(programsByBackend);
  }

  private boolean fallsShort() {
    return programsByBackend.values().stream().anyMatch(count -> count < option("each"));
  }

  private long option(String name) {
    return options.get(name);
  }

  private long seconds() {
    return (System.nanoTime() - start) / 1_000_000_000;
  }

  private List<Configuration> configurations(long seed) {
    if (!device.equals("none")) {
      return List.of(new Configuration("interpreter", 2, true, device));
    }
    SplittableRandom random = new SplittableRandom(seed);
    List<Configuration> chosen = new ArrayList<>();
    chosen.add(new Configuration("interpreter", THREADS.get(random.nextInt(4)), true));
    if (random.nextLong(option("sample")) == 0) {
      chosen.add(new Configuration("interpreter", THREADS.get(random.nextInt(4)), false));
      for (String backend : generating()) {
        chosen.add(
            new Configuration(backend, THREADS.get(random.nextInt(3)), random.nextInt(8) > 0));
      }
    }
    return chosen;
  }

  private Script draw(long seed, int variant, int twist) {
    Generator generator = Generator.values()[(int) option("nests")];
    return generator.draw(seed, generator.lengths(seed, variant, option("large") > 0), twist);
  }

  private boolean passes(long seed, DerivativeCheck derivatives) {
    try {
      derivatives.check(configurations(seed));
      return true;
    } catch (RuntimeException | AssertionError failure) {
      report.accept("// seed " + seed + "\n" + derivatives + describe(failure));
      return false;
    }
  }

  private boolean passes(long seed, int variant, int twist) {
    Script program;
    try {
      program = draw(seed, variant, twist);
    } catch (RuntimeException | AssertionError failure) {
      report.accept("// seed " + seed + ": one step alone failed\n" + describe(failure));
      return false;
    }
    for (Configuration configuration : configurations(seed)) {
      long hotUntil =
          System.nanoTime()
              + (configuration.backend().equals("interpreter") ? 0 : option("hot") * 1_000_000);
      Optional<Throwable> failure;
      do {
        failure = Playback.of(program, configuration);
      } while (failure.isEmpty() && System.nanoTime() < hotUntil);
      if (failure.isPresent()) {
        long found = seconds();
        Class<?> kind = failure.get().getClass();
        Script small =
            Shrinker.shrink(
                program,
                candidate ->
                    Playback.of(candidate, configuration).filter(kind::isInstance).isPresent());
        report.accept(
            small
                + "// "
                + configuration
                + ", program "
                + programs
                + " after "
                + found
                + " s\n"
                + describe(Playback.of(small, configuration).orElse(failure.get())));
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
    return programs
        + " programs, "
        + failures
        + " failures, "
        + seconds()
        + " s; "
        + (device.equals("none")
            ? "passed on " + programsByBackend
            : offloaded + " stages ran on " + device);
  }
}
