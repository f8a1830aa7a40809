package dev.tvec.differential;

import dev.tvec.Engine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One way to run a program. Its engine lives on, so that programs meet each other's plans. */
record Configuration(String backend, int threads, boolean optimised, String device) {
  static final Configuration PLAINEST = new Configuration("interpreter", 1, false);

  private static final String OPTIMISE = "tvec.optimize";
  private static final Map<Configuration, Engine> ENGINES = new HashMap<>();

  Configuration(String backend, int threads, boolean optimised) {
    this(backend, threads, optimised, "none");
  }

  /** The backends that generate code, as far as this JVM has them. */
  static List<String> generating() {
    return ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent()
        ? List.of("scalar", "vector128", "vector256", "vector512", "auto")
        : List.of("scalar", "auto");
  }

  Engine engine() {
    return ENGINES.computeIfAbsent(this, Configuration::build);
  }

  private Engine build() {
    System.setProperty(OPTIMISE, Boolean.toString(optimised));
    try {
      return Engine.builder().backend(backend).threads(threads).device(device).build();
    } finally {
      System.clearProperty(OPTIMISE);
    }
  }

  /** The stages that devices have run for the engines that are open. */
  static long offloaded() {
    return ENGINES.values().stream().mapToLong(engine -> engine.stats().kernelsOffloaded()).sum();
  }

  static void closeAll() {
    ENGINES.values().forEach(Engine::close);
    ENGINES.clear();
  }
}
