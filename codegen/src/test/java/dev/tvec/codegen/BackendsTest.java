package dev.tvec.codegen;

import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.LaneType.I16;
import static dev.tvec.spi.LaneType.I32;
import static dev.tvec.spi.Opcode.ADD;
import static dev.tvec.spi.Opcode.MUL;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.codegen.scalar.ScalarBackend;
import dev.tvec.codegen.vector.Vector128Backend;
import dev.tvec.codegen.vector.WidestVectorBackend;
import dev.tvec.spi.Backend;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import java.lang.ref.WeakReference;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the backends promise apart from their bits, which the conformance suite checks. */
class BackendsTest {
  private static final List<Backend> BACKENDS =
      List.of(new ScalarBackend(), new WidestVectorBackend());

  private static String listing(Backend backend, Kernel kernel, String stage) {
    Map<String, Object> listings = new HashMap<>();
    assertTrue(backend.compile(kernel, listings::put).isPresent());
    return String.valueOf(listings.get(stage));
  }

  @Test
  void scalarListsSourceWithTheNumbersOfVip() {
    Kernel kernel = Kernels.opcode(MUL, F32);
    String source = listing(new ScalarBackend(), kernel, "source");
    assertTrue(source.contains("float v4 = v2 * v3;"), source);
    assertTrue(listing(new ScalarBackend(), kernel, "bytecode").contains("fmul"));
  }

  @Test
  void aNarrowTypeTakesTheSpeciesWithAsManyLanes() {
    String bytecode = listing(new Vector128Backend(), Kernels.convert(I16, F32), "bytecode");
    assertTrue(bytecode.contains("ShortVector.SPECIES_64"), bytecode);
    assertTrue(bytecode.contains("FloatVector.SPECIES_128"), bytecode);
  }

  @Test
  void onlyPublicTypesOfTheVectorApiAreNamed() throws ClassNotFoundException {
    String bytecode = listing(new WidestVectorBackend(), Kernels.fibonacci(F32), "bytecode");
    Matcher names = Pattern.compile("jdk[./]incubator[./]vector[./]([\\w$]+)").matcher(bytecode);
    Set<String> found = names.results().map(match -> match.group(1)).collect(Collectors.toSet());
    assertTrue(found.contains("VectorMask"), found::toString);
    for (String name : found) {
      assertTrue(
          Modifier.isPublic(Class.forName("jdk.incubator.vector." + name).getModifiers()), name);
    }
  }

  @Test
  void aKernelThatHotSpotWouldNeverCompileIsDeclined() {
    for (int length : new int[] {1_500, 20_000}) {
      Kernel kernel =
          Kernels.map(
              "long",
              List.of(F64),
              (builder, in) ->
                  Stream.iterate(in.getFirst(), sum -> builder.add(sum, in.getFirst()))
                      .skip(length)
                      .findFirst()
                      .orElseThrow());
      for (Backend backend : BACKENDS) {
        assertEquals(Optional.empty(), backend.compile(kernel, (_, _) -> {}), backend.name());
      }
    }
  }

  @Test
  void classesUnloadWithTheirCode() {
    for (Backend backend : BACKENDS) {
      WeakReference<Class<?>> type = runOnce(backend);
      for (int attempt = 0; attempt < 20 && !type.refersTo(null); attempt++) {
        System.gc();
      }
      assertNull(type.get(), backend.name());
    }
  }

  private static WeakReference<Class<?>> runOnce(Backend backend) {
    Kernel kernel = Kernels.opcode(ADD, I32);
    Code code = backend.compile(kernel, (_, _) -> {}).orElseThrow();
    code.run(Kernels.buffers(kernel), new long[] {100});
    return new WeakReference<>(code.getClass());
  }
}
