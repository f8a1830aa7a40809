package dev.tvec.examples;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A {@code java} block of the manual, as the body of a method that may throw.
 *
 * <p>Its {@code import} lines move to the top. A declaration that starts in the first column with
 * {@code static} or {@code public} moves beside the method. A block that is fenced as {@code java
 * fragment} is left out: it is an excerpt, or needs a module that the examples lack.
 */
record Snippet(String page, int firstLine, List<String> lines) {
  private static final List<String> PACKAGES =
      List.of(
          "dev.tvec",
          "dev.tvec.lib",
          "java.util",
          "java.util.function",
          "java.lang.foreign",
          "java.nio.file",
          "java.nio.channels");

  static List<Snippet> of(String page, List<String> lines) {
    List<Snippet> snippets = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).strip().equals("```java")) {
        int indent = lines.get(i).indexOf('`');
        List<String> block =
            lines.stream()
                .skip(i + 1)
                .takeWhile(line -> !line.strip().equals("```"))
                .map(line -> line.substring(Math.min(indent, line.length())))
                .toList();
        snippets.add(new Snippet(page, i + 2, block));
      }
    }
    return snippets;
  }

  String className() {
    return "Page_" + page.replaceAll("\\W", "_") + "_" + firstLine;
  }

  /** Statements keep their line numbers, so errors and stack traces point into the page. */
  String source() {
    StringBuilder imports = new StringBuilder();
    PACKAGES.forEach(name -> imports.append("import ").append(name).append(".*; "));
    StringBuilder body = new StringBuilder("\n".repeat(firstLine - 1));
    StringBuilder members = new StringBuilder();
    boolean inMember = false;
    for (String line : lines) {
      if (line.startsWith("import ")) {
        imports.append(line, 0, line.indexOf(';') + 1);
      } else if (inMember || line.startsWith("static ") || line.startsWith("public ")) {
        members.append(line).append('\n');
        inMember = !line.matches("(\\S.*)?[;}]\\s*(//.*)?");
      } else {
        body.append(line);
      }
      body.append('\n');
    }
    return "%s public class %s { public static void snippet() throws Throwable {%s}\n%s}"
        .formatted(imports, className(), body, members);
  }

  /** Runs compiled snippets, and leaves a file for each: empty, or with what it threw. */
  public static void main(String[] classNames) throws IOException {
    for (String name : classNames) {
      StringWriter failure = new StringWriter();
      try {
        Class.forName(name).getMethod("snippet").invoke(null);
      } catch (ReflectiveOperationException e) {
        Objects.requireNonNullElse(e.getCause(), e).printStackTrace(new PrintWriter(failure));
      }
      Files.writeString(Path.of(name + ".result"), failure.toString());
    }
  }
}
