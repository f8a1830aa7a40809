package dev.tvec.plugin;

import static org.junit.jupiter.api.Assertions.assertTrue;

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
