package dev.tvec.differential;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The kernels that a device is given have the processor's bits, as the interpreter runs them. */
class DeviceFuzzTest {
  @Test
  void randomProgramsAgree() {
    List<String> failures = new ArrayList<>();
    boolean passed = new Fuzz(failures::add, "device=modelled", "programs=150").run();
    assertTrue(passed, String.join("\n", failures));
  }
}
