package dev.tvec.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.spi.Backend;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.KernelVerifier;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConformanceTest {
  @ParameterizedTest
  @ValueSource(strings = {"scalar", "vector", "vector128", "vector256", "vector512"})
  void ourBackendsTakeEveryKernelAndGiveTheInterpretersBits(String name) {
    Report report = Conformance.check(Conformance.find(name));
    assertEquals(List.of(), report.failures());
    assertEquals(List.of(), report.declined());
    assertTrue(report.conforms());
  }

  @Test
  void everyKernelIsWellFormedAndHasItsOwnName() {
    List<Kernel> kernels = Conformance.kernels();
    kernels.forEach(KernelVerifier::verify);
    assertEquals(kernels.size(), kernels.stream().map(Kernel::name).distinct().count());
  }

  @Test
  void catchesABackendThatDropsTails() {
    Backend reference = Conformance.find("interpreter");
    Report report =
        check(
            kernel ->
                reference
                    .compile(kernel, (_, _) -> {})
                    .map(
                        code ->
                            (buffers, scalars) -> {
                              long[] rounded = scalars.clone();
                              rounded[0] &= ~7L;
                              code.run(buffers, rounded);
                            }));
    assertFalse(report.conforms());
    assertTrue(report.failures().getFirst().startsWith("ADD F32: b2[696] is "), report::toString);
  }

  @Test
  void reportsAnExceptionWithItsKernel() {
    Report report = check(_ -> Optional.of((_, scalars) -> scalars[9] = 1));
    assertTrue(
        report.toString().contains("ADD F32: java.lang.ArrayIndexOutOfBounds"), report::toString);
  }

  @Test
  void decliningEverythingDoesNotConform() {
    Report report = check(_ -> Optional.empty());
    assertEquals("0 passed, 1 declined, 0 failed", report.toString());
    assertFalse(report.conforms());
  }

  @Test
  void anUnknownNameListsTheKnownOnes() {
    String message =
        assertThrows(IllegalArgumentException.class, () -> Conformance.find("gpu")).toString();
    assertTrue(message.contains("gpu") && message.contains("interpreter"), message);
  }

  private static Report check(Function<Kernel, Optional<Code>> compiler) {
    Backend backend =
        new Backend() {
          @Override
          public String name() {
            return "faulty";
          }

          @Override
          public Optional<Code> compile(Kernel kernel, BiConsumer<String, Object> listings) {
            return compiler.apply(kernel);
          }
        };
    return Conformance.check(
        backend,
        Conformance.kernels().stream().filter(kernel -> kernel.name().equals("ADD F32")).toList());
  }
}
