package dev.tvec.codegen;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a JVM of its own can show. */
class HotSpotTest {
  @ParameterizedTest
  @ValueSource(strings = {"-XX:MaxVectorSize=64", "-XX:UseAVX=2", "-XX:MaxVectorSize=16"})
  void compiledKernelsAllocateNothingAndKeepTheirBits(String machine) throws Exception {
    assumeTrue(!machine.contains("AVX") || System.getProperty("os.arch").equals("amd64"));
    String output =
        Child.run(
            List.of(
                "--add-modules=jdk.incubator.vector",
                machine,
                // Kernels compile early, and while their caller waits.
                "-XX:CompileCommand=quiet",
                "-XX:CompileCommand=BackgroundCompilation,*Kernel_*::run,false",
                "-XX:CompileCommand=CompileThresholdScaling,*Kernel_*::run,0.02",
                "-XX:-UseOnStackReplacement"));
    assertEquals(
        Child.kernels().stream()
            .map(kernel -> kernel.name() + ": boxed false, agrees true")
            .toList(),
        output.lines().filter(line -> line.contains(": boxed ")).toList());
  }

  @Test
  void withoutTheModuleVectorBackendsExplainAndScalarRuns() throws Exception {
    String output = Child.run(List.of());
    assertTrue(output.contains("--add-modules=jdk.incubator.vector"), output);
    assertTrue(output.contains("vector compiles: false"), output);
    assertTrue(output.contains("scalar agrees: true"), output);
  }
}
