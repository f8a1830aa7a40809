package dev.tvec.reliability;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.Rng;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs one program in JVMs that tiering finds awkward. */
class HostileJvmTest {
  private static final String VECTORS = "--add-modules=jdk.incubator.vector";

  /** Names a kernel with lanes: the vector backend also writes plain loops, which cannot box. */
  private static final Pattern VECTORISED = Pattern.compile("vector +map exp");

  @TempDir Path directory;

  @Test
  void withoutC2VectorCodeIsNeverChosen() throws Exception {
    // Level 3 does not show in java.vm.info, so there only the trial keeps boxed code out.
    List<Child> children =
        List.of(
            start(false, VECTORS, "-Xint"),
            start(false, VECTORS, "-XX:TieredStopAtLevel=1"),
            start(false, VECTORS, "-XX:TieredStopAtLevel=3"));
    for (Child child : children) {
      String printed = child.finish();
      assertFalse(VECTORISED.matcher(printed).find(), printed);
    }
  }

  @Test
  void otherCollectorsAndOneProcessorReachVectorCode() throws Exception {
    List<Child> children =
        List.of(
            start(true, VECTORS, "-XX:ActiveProcessorCount=1", "-XX:+UseSerialGC"),
            start(true, VECTORS, "-XX:+UseZGC"));
    for (Child child : children) {
      String printed = child.finish();
      assertTrue(VECTORISED.matcher(printed).find(), printed);
    }
  }

  @Test
  void withoutTheVectorApiOneWarningNamesTheFlag() throws Exception {
    String printed = start(false).finish();
    assertEquals(1, printed.lines().filter(line -> line.contains(VECTORS)).count(), printed);

    Child named = start(false, "-Dtvec.backend=vector");
    assertEquals(1, named.process.waitFor());
    printed = Files.readString(named.output);
    assertTrue(printed.contains("'vector' cannot run") && printed.contains(VECTORS), printed);
  }

  @Test
  void withoutAFusedMultiplyAddOrTheFlightRecorderTheBitsAreTheSame() throws Exception {
    Child plain = start(false, "--limit-modules=java.se");
    String printed = start(false, VECTORS, "-XX:-UseFMA").finish();
    assertEquals(
        1, printed.lines().filter(line -> line.contains("fused multiply-add")).count(), printed);
    plain.finish();
  }

  /** In a fat jar, one module's list of services may have replaced the other's. */
  @Test
  void theBuiltInBackendsNeedNoListOfServices() throws Exception {
    List<URL> places = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      places.add(Path.of(entry).toUri().toURL());
    }
    try (URLClassLoader merged =
        new URLClassLoader(places.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
          @Override
          public Enumeration<URL> findResources(String name) {
            return Collections.emptyEnumeration();
          }
        }) {
      Thread thread = Thread.currentThread();
      ClassLoader usual = thread.getContextClassLoader();
      thread.setContextClassLoader(merged);
      try {
        Object builder = merged.loadClass(Engine.class.getName()).getMethod("builder").invoke(null);
        for (String backend : List.of("interpreter", "scalar", "vector")) {
          builder.getClass().getMethod("backend", String.class).invoke(builder, backend);
          try (AutoCloseable engine =
              (AutoCloseable) builder.getClass().getMethod("build").invoke(builder)) {
            assertEquals(backend, engine.getClass().getMethod("backend").invoke(engine));
          }
        }
      } finally {
        thread.setContextClassLoader(usual);
      }
    }
  }

  private Child start(boolean awaitsVectors, String... flags) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(flags));
    command.addAll(List.of("-Xmx128m", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Program.class.getName(), String.valueOf(awaitsVectors)));
    Path output = Files.createTempFile(directory, "child", ".txt");
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    return new Child(builder.redirectOutput(output.toFile()).start(), output);
  }

  private record Child(Process process, Path output) {
    /** What it printed, which includes the bits that this JVM computes. */
    String finish() throws IOException, InterruptedException {
      boolean ended = process.waitFor(150, TimeUnit.SECONDS);
      process.destroyForcibly();
      String printed = Files.readString(output);
      assertTrue(ended && process.exitValue() == 0, printed);
      assertTrue(printed.contains("bits " + Program.bits()), printed);
      return printed;
    }
  }

  /** Repeats its work until the costliest kernel runs as vector code, or else for two seconds. */
  static final class Program {
    private Program() {}

    public static void main(String[] arguments) {
      boolean awaitsVectors = Boolean.parseBoolean(arguments[0]);
      List<Integer> first = bits();
      long start = System.nanoTime();
      boolean done = false;
      while (!done) {
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
        done =
            awaitsVectors
                ? seconds >= 120 || VECTORISED.matcher(Engine.current().profile()).find()
                : seconds >= 2;
        if (!first.equals(bits())) {
          throw new AssertionError("the bits changed\n" + Engine.current().profile());
        }
      }
      System.out.println("bits " + first + "\n" + Engine.current().profile());
    }

    static List<Integer> bits() {
      F32 x = new Rng(7).uniformF32(10_007).sub(0.25).mul(20).eval();
      F32 y = x.exp().add(x.sin()).div(x.abs().add(1).log().add(1)).eval();
      return Stream.of(y, y.addReduce(), y.addScan(), y.pack(x.gt(1)))
          .map(result -> Arrays.hashCode(result.copyOut()))
          .toList();
    }
  }
}
