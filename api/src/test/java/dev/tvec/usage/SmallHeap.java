package dev.tvec.usage;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;

/** Runs a program in a JVM of its own, with a heap of 64 MB. */
final class SmallHeap {
  private SmallHeap() {}

  /** What it printed. */
  static String run(Class<?> program) throws IOException, InterruptedException {
    String path =
        System.getProperty("java.class.path")
            + java.io.File.pathSeparator
            + System.getProperty("jdk.module.path", "");
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "--add-modules=jdk.incubator.vector",
                "-cp",
                path,
                program.getName())
            .start();
    try {
      String printed = child.inputReader().readAllAsString();
      assertEquals(0, child.waitFor(), child.errorReader().readAllAsString());
      return printed.strip();
    } finally {
      child.destroy();
    }
  }
}
