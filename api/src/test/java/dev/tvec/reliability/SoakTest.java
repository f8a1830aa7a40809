package dev.tvec.reliability;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SoakTest {
  @ParameterizedTest
  @CsvSource({"concurrency, virtual threads", "bounded, closed engines", "large, mapped file"})
  void theQuickFormRunsToItsEnd(String scenario, String lastPart)
      throws IOException, InterruptedException {
    String output = Soak.run(scenario, "quick");
    assertTrue(output.contains(lastPart), output);
  }
}
