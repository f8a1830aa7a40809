package dev.tvec.compatibility;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Records the jars on the class path as a release. It never overwrites a record. */
public final class ReleaseRecorder {
  private ReleaseRecorder() {}

  /** Takes the checkout that the jars were built from, and the release's name. */
  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 2) {
      refuse("record takes one argument, the release's name");
    }
    Path root = Path.of(arguments[0]);
    Release release = Release.named(root, arguments[1]);
    if (Files.exists(release.folder())) {
      refuse(release + " is recorded already, in " + release.folder());
    }
    Files.createDirectories(release.files());
    Files.write(release.surface(), Surface.of(root).promised());
    Map<String, String> streams = new LinkedHashMap<>();
    PinnedStreams.all().forEach((name, program) -> streams.put(name, Text.digest(program.get())));
    Release.writeTable(release.streams(), streams);
    Release.writeTable(release.contents(), StoredFiles.write(release.files()));
    Release.writeTable(release.pluginSources(), PluginSources.digests(root));
    System.out.println("recorded " + release.folder());
  }

  private static void refuse(String reason) {
    System.err.println("tvec: " + reason);
    System.exit(2);
  }
}
