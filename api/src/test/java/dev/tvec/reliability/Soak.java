package dev.tvec.reliability;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs the full form of each named scenario, or of all, in a JVM with its memory limits. */
public final class Soak {
  private static final Map<String, List<String>> SCENARIOS =
      Map.of(
          "concurrency", List.of(Crowd.class.getName()),
          "bounded", List.of("-Xmx256m", "-XX:MaxMetaspaceSize=128m", Bounded.class.getName()),
          "large", List.of("-Xmx64m", "-XX:MaxDirectMemorySize=16g", Large.class.getName()));

  private Soak() {}

  public static void main(String[] names) throws IOException, InterruptedException {
    for (String name :
        names.length > 0 ? List.of(names) : List.of("concurrency", "bounded", "large")) {
      System.out.print(run(name, "full"));
    }
  }

  /** What the scenario printed. It fails unless its JVM exits normally. */
  static String run(String name, String form) throws IOException, InterruptedException {
    assertTrue(SCENARIOS.containsKey(name), () -> name + " is none of " + SCENARIOS.keySet());
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "--add-modules=jdk.incubator.vector", "-cp", System.getProperty("java.class.path")));
    command.addAll(SCENARIOS.get(name));
    command.add(form);
    Path log = Files.createTempFile("tvec-" + name, ".log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean ended = process.waitFor(form.equals("full") ? 60 : 4, TimeUnit.MINUTES);
      String output = Files.readString(log);
      assertTrue(ended, () -> name + " did not end:\n" + output);
      assertEquals(0, process.exitValue(), output);
      return output;
    } finally {
      process.destroyForcibly();
      Files.delete(log);
    }
  }
}
