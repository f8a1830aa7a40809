package dev.tvec.compatibility;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The example plug-in stands for those that users wrote, and which nobody can update. */
final class PluginSources {
  private PluginSources() {}

  /** A hash of each main source, whatever line ends the checkout has. */
  static Map<String, String> digests(Path root) throws IOException {
    Path sources = root.resolve("plugin-example/src/main");
    Map<String, String> digests = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(sources)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        digests.put(
            sources.relativize(file).toString().replace(File.separatorChar, '/'),
            Text.hash(Files.readString(file).replace("\r\n", "\n")));
      }
    }
    return digests;
  }
}
