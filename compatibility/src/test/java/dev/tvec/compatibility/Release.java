package dev.tvec.compatibility;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The folder in which one release is recorded. */
record Release(Path folder) {
  /** The checkout, as seen from a test. */
  static final Path ROOT = Path.of("..");

  private static final String SEPARATOR = " = ";

  static Release named(Path root, String name) {
    return new Release(folderOfAll(root).resolve(name));
  }

  static List<Release> all() throws IOException {
    try (Stream<Path> entries = Files.list(folderOfAll(ROOT))) {
      return entries.filter(Files::isDirectory).sorted().map(Release::new).toList();
    }
  }

  private static Path folderOfAll(Path root) {
    return root.resolve("compatibility/releases");
  }

  Path surface() {
    return folder.resolve("surface.txt");
  }

  Path streams() {
    return folder.resolve("streams.txt");
  }

  Path pluginSources() {
    return folder.resolve("plugin-sources.txt");
  }

  Path files() {
    return folder.resolve("files");
  }

  /** What the release was asked to write into each of its {@link #files}. */
  Path contents() {
    return folder.resolve("contents.txt");
  }

  static Map<String, String> readTable(Path file) throws IOException {
    Map<String, String> table = new LinkedHashMap<>();
    for (String line : Files.readAllLines(file)) {
      String[] parts = line.split(SEPARATOR, 2);
      table.put(parts[0], parts[1]);
    }
    if (table.isEmpty()) {
      throw new IOException(file + " records nothing");
    }
    return table;
  }

  static void writeTable(Path file, Map<String, String> table) throws IOException {
    Files.write(
        file, table.keySet().stream().map(key -> key + SEPARATOR + table.get(key)).toList());
  }

  @Override
  public String toString() {
    return folder.getFileName().toString();
  }
}
