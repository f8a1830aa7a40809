package dev.tvec.compatibility;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Engine;
import dev.tvec.TVec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A failure here is a broken promise: mend the product, and leave the record as it is. */
@ParameterizedClass
@MethodSource("dev.tvec.compatibility.Release#all")
class ReleasesTest {
  private final Release release;

  ReleasesTest(Release release) {
    this.release = release;
  }

  @Test
  void everyNameAndSignatureStays() throws IOException {
    List<String> released = Files.readAllLines(release.surface());
    assertFalse(released.isEmpty());
    assertEquals("", String.join("\n", Surface.of(Release.ROOT).breaches(released)));
  }

  @Test
  void thePluginIsUnchanged() throws IOException {
    assertEquals(Release.readTable(release.pluginSources()), PluginSources.digests(Release.ROOT));
  }

  @Test
  void everyFileReadsBack() throws IOException {
    checkEach(release.contents(), name -> StoredFiles.read(release.files().resolve(name)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"interpreter", "scalar", "vector"})
  void everyRandomStreamStays(String backend) throws IOException {
    Map<String, Supplier<TVec<?>>> programs = PinnedStreams.all();
    try (Engine engine = Engine.builder().backend(backend).threads(2).build()) {
      checkEach(
          release.streams(),
          name -> {
            assertTrue(programs.containsKey(name), "no program is called " + name);
            return engine.call(() -> Text.digest(programs.get(name).get()));
          });
    }
  }

  private interface Today {
    String of(String name) throws IOException;
  }

  private static void checkEach(Path table, Today today) throws IOException {
    assertAll(
        Release.readTable(table).entrySet().stream()
            .<Executable>map(
                row -> () -> assertEquals(row.getValue(), today.of(row.getKey()), row.getKey())));
  }
}
