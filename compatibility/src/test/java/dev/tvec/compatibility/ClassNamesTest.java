package dev.tvec.compatibility;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A name in a stack trace, a profile or a search should lead to one file. */
class ClassNamesTest {
  @Test
  void noTwoTopLevelClassesShareASimpleName() throws IOException {
    Map<String, List<Path>> files = new TreeMap<>();
    try (Stream<Path> modules = Files.list(Release.ROOT)) {
      for (Path sources : modules.map(each -> each.resolve("src")).toList()) {
        for (Path file : Files.isDirectory(sources) ? classesIn(sources) : List.<Path>of()) {
          files.computeIfAbsent(file.getFileName().toString(), _ -> new ArrayList<>()).add(file);
        }
      }
    }
    assertTrue(files.keySet().containsAll(List.of("F32.java", "ClassNamesTest.java")));
    files.values().removeIf(namesakes -> namesakes.size() == 1);
    assertEquals(Map.of(), files);
  }

  private static List<Path> classesIn(Path sources) throws IOException {
    try (Stream<Path> files = Files.walk(sources)) {
      return files.filter(file -> file.getFileName().toString().matches("\\w+\\.java")).toList();
    }
  }
}
