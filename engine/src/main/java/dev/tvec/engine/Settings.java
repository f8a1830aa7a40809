package dev.tvec.engine;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Dump;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What an engine is built with.
 *
 * @param cacheSize about how many plans to keep
 * @param memoryLimit the most bytes of temporaries and new results that one evaluation may hold
 */
public record Settings(
    int threads,
    String backend,
    String device,
    int cacheSize,
    long memoryLimit,
    @Nullable Executor executor,
    Dump dump) {
  /** More plans than most programs have expressions, yet a bound on generated code. */
  private static final int CACHE_SIZE = 1024;

  public Settings {
    requireNonNull(backend, "the backend is null");
    if (device.isBlank()) {
      throw new IllegalArgumentException(
          "tvec.device is empty; use none, auto, or a device's number or name");
    }
    requirePositive("the number of threads", threads);
    requirePositive("the cache size", cacheSize);
    requirePositive("the memory limit", memoryLimit);
  }

  /** The system properties, and defaults for the rest. */
  public static Settings fromProperties() {
    return new Settings(
        threadsProperty(),
        System.getProperty("tvec.backend", "auto").strip(),
        System.getProperty("tvec.device", "none").strip(),
        CACHE_SIZE,
        Runtime.getRuntime().maxMemory(),
        null,
        Dump.of(System.getProperty("tvec.dump", ""), System.getProperty("tvec.dump.dir")));
  }

  private static int threadsProperty() {
    String text = System.getProperty("tvec.threads");
    if (text == null) {
      return Runtime.getRuntime().availableProcessors();
    }
    if (!text.strip().matches("[1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException(
          "tvec.threads: '" + text + "' is not a whole number of at least 1");
    }
    return Integer.parseInt(text.strip());
  }

  private static void requirePositive(String what, long value) {
    if (value < 1) {
      throw new IllegalArgumentException(what + " must be at least 1, not " + value);
    }
  }
}
