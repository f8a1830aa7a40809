package dev.tvec.plugin;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.conformance.Conformance;
import dev.tvec.conformance.Report;
import dev.tvec.spi.Backend;
import dev.tvec.spi.Kernel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class Vector1024BackendTest {
  private final Backend backend = Conformance.find("vector1024");

  @Test
  void conformsOnWhatItTakesAndDeclinesTheRest() {
    Report report = Conformance.check(backend);
    assertTrue(report.conforms(), report::toString);
    assertTrue(
        report
            .passed()
            .containsAll(
                List.of("ADD F32", "FMA F64", "MAX I64", "AND I32", "update in place F32")),
        report.passed()::toString);
    assertTrue(report.declined().containsAll(List.of("ADD I8", "DIV I32", "patch F32")));
  }

  @Test
  void theEngineChoosesItByNameAndRunsWhatItDeclinesElsewhere() {
    float[] values = new float[1000];
    float[] expected = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = i;
      expected[i] = i * 3f + i;
    }
    try (Engine engine = Engine.builder().backend("vector1024").build()) {
      engine.run(
          () -> {
            F32 x = F32.of(values);
            assertArrayEquals(expected, x.mul(3f).add(x).copyOut());
            assertEquals(499_500f, x.addReduce().item());
          });
      String profile = engine.profile();
      assertTrue(
          profile.lines().anyMatch(line -> line.contains("map") && line.contains("vector1024")),
          profile);
      assertTrue(profile.contains("scalar"), profile);
    }
  }

  @Test
  void aVectorSpansSeveralRegisters() {
    Kernel kernel =
        Conformance.kernels().stream()
            .filter(each -> each.name().equals("SQRT F32"))
            .findFirst()
            .orElseThrow();
    List<String> listing = new ArrayList<>();
    backend.compile(kernel, (_, text) -> listing.addAll(text.toString().lines().toList()));
    long roots =
        listing.stream()
            .filter(line -> line.contains("INVOKEVIRTUAL") && line.contains("sqrt"))
            .count();
    String species =
        listing.stream().filter(line -> line.contains("GETSTATIC")).findFirst().orElseThrow();
    assertTrue(species.contains("SPECIES_" + backend.vectorBits() / roots), species);
  }
}
