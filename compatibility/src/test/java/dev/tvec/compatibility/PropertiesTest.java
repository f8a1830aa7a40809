package dev.tvec.compatibility;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Engine;
import dev.tvec.F32;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The released properties still take their released values, which no signature shows. */
class PropertiesTest {
  private static Engine engineWith(Map<String, String> properties) {
    properties.forEach(System::setProperty);
    try {
      return Engine.builder().build();
    } finally {
      properties.keySet().forEach(System::clearProperty);
    }
  }

  @Test
  void threadsAndBackendAreRead() {
    try (Engine engine = engineWith(Map.of("tvec.threads", "5", "tvec.backend", "scalar"))) {
      assertEquals(5, engine.threads());
      assertEquals("scalar", engine.backend());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ir", "hlo", "dot", "llo", "vip", "source", "bytecode", "all"})
  void everyStageIsDumped(String stage, @TempDir Path folder) throws IOException {
    String backend = stage.equals("source") ? "scalar" : "vector";
    try (Engine engine =
        engineWith(
            Map.of(
                "tvec.dump", stage, "tvec.dump.dir", folder.toString(), "tvec.backend", backend))) {
      assertArrayEquals(new float[] {3, 6}, engine.call(() -> F32.of(1, 2).mul(3).copyOut()));
    }
    try (Stream<Path> files = Files.list(folder)) {
      assertTrue(files.findAny().isPresent());
    }
  }
}
