package dev.tvec.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Engine;
import dev.tvec.F32;
import org.junit.jupiter.api.Test;

/** This JVM may load no native library. */
class WithoutLibraryTest {
  private static final String CAUSE = "the JVM needs --enable-native-access to call OpenCL";

  @Test
  void theDefaultAsksForNone() {
    F32 roots = F32.of(4, 9).sqrt();
    assertFalse(roots.explain().contains("on the processor"));
    assertArrayEquals(new float[] {2, 3}, roots.copyOut());
  }

  @Test
  void autoUsesTheProcessorAndSaysWhy() {
    try (Engine engine = Engine.builder().device("auto").build()) {
      assertTrue(engine.call(() -> F32.of(4, 9).sqrt().explain()).contains(CAUSE));
      assertArrayEquals(new float[] {2, 3}, engine.call(() -> F32.of(4, 9).sqrt().copyOut()));
    }
  }

  @Test
  void aNamedDeviceIsMissing() {
    assertEquals(
        "tvec.device: there is no device '0'; there are no devices; " + CAUSE,
        assertThrows(IllegalArgumentException.class, Engine.builder().device("0")::build)
            .getMessage());
  }
}
