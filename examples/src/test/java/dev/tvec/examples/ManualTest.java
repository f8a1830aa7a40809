package dev.tvec.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the code in the README and under docs. {@link Snippet} has the rules. */
class ManualTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> everyBlockRuns() throws IOException, InterruptedException {
    List<Snippet> snippets = new ArrayList<>();
    for (Path page : pages()) {
      snippets.addAll(Snippet.of(page.getFileName().toString(), Files.readAllLines(page)));
    }
    assertFalse(snippets.isEmpty());
    compile(snippets);
    String output = run(snippets);
    return snippets.stream()
        .map(
            snippet ->
                dynamicTest(
                    snippet.page() + ":" + snippet.firstLine(),
                    () -> {
                      Path result = folder.resolve(snippet.className() + ".result");
                      assertTrue(
                          Files.exists(result), "it did not finish; the output was:\n" + output);
                      assertEquals("", Files.readString(result));
                    }));
  }

  @Test
  void declarationsMoveAndFragmentsAreLeftOut() {
    String page =
        """
        ```java fragment
        not Java
        ```
        ```java
        static int one() {
          return 1;
        }
        one();
        ```
        """;
    List<Snippet> snippets = Snippet.of("a.md", page.lines().toList());
    assertEquals(1, snippets.size());
    assertEquals(
        List.of("one();", "}", "static int one() {", "  return 1;", "}", "}"),
        snippets.getFirst().source().lines().skip(7).toList());
  }

  private static List<Path> pages() throws IOException {
    Path root = Path.of(Files.isDirectory(Path.of("docs")) ? "." : "..");
    try (Stream<Path> top = Files.list(root);
        Stream<Path> docs = Files.list(root.resolve("docs"))) {
      return Stream.concat(top.filter(file -> file.endsWith("README.md")), docs)
          .filter(file -> file.toString().endsWith(".md"))
          .sorted()
          .toList();
    }
  }

  private void compile(List<Snippet> snippets) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", CLASS_PATH));
    for (Snippet snippet : snippets) {
      Path source = folder.resolve(snippet.className() + ".java");
      arguments.add(Files.writeString(source, snippet.source()).toString());
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));
    assertEquals(0, status, errors.toString(UTF_8));
  }

  /** In a JVM of its own, because that is the only way to choose the working folder. */
  private String run(List<Snippet> snippets) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-ea", "--add-modules=jdk.incubator.vector", "-Dtvec.verify=true"));
    command.addAll(
        List.of("-cp", folder + File.pathSeparator + CLASS_PATH, Snippet.class.getName()));
    snippets.forEach(snippet -> command.add(snippet.className()));
    Path output = folder.resolve("output.txt");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    if (!process.waitFor(2, MINUTES)) {
      process.destroyForcibly().waitFor();
    }
    return Files.readString(output);
  }
}
