package dev.tvec.spark;

import dev.tvec.Engine;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.TaskContext;

/** An executor's engines. They live as long as it does, so later tasks find their kernels hot. */
final class Engines {
  private static final Map<Integer, Engine> BY_THREADS = new ConcurrentHashMap<>();

  private Engines() {}

  /** The engine with a thread for each whole core that Spark gave the current task. */
  static Engine forThisTask() {
    return BY_THREADS.computeIfAbsent(
        Math.max(1, TaskContext.get().cpuAmount().intValue()),
        threads -> Engine.builder().threads(threads).build());
  }
}
