package dev.tvec.differential;

import dev.tvec.Engine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One way to run a program. Its engine lives on, so that programs meet each other's plans. */
record Configuration(String backend, int threads, boolean optimised) {
  static final Configuration PLAINEST = new Configuration("interpreter", 1, false);

  private static final String OPTIMISE = "tvec.optimize";
  private static final Map<Configuration, Engine> ENGINES = new HashMap<>();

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
      return Engine.builder().backend(backend).threads(threads).build();
    } finally {
      System.clearProperty(OPTIMISE);
    }
  }

  static void closeAll() {
    ENGINES.values().forEach(Engine::close);
    ENGINES.clear();
  }
}
