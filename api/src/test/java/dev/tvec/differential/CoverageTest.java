package dev.tvec.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.Bool;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I16;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.I8;
import dev.tvec.Nesting;
import dev.tvec.Rng;
import dev.tvec.Summary;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An operator that the fuzzer cannot draw is an operator that nothing compares across backends. */
class CoverageTest {
  private static final List<Class<?>> FACADE =
      List.of(
          Bool.class,
          I8.class,
          I16.class,
          I32.class,
          I64.class,
          F32.class,
          F64.class,
          Nesting.class,
          Summary.class,
          Rng.class,
          TVecs.class);

  /** They build nothing. {@link Playback} calls most of them itself. */
  private static final Set<String> NO_OPERATORS =
      Set.of(
          "toString",
          "preview",
          "explain",
          "dims",
          "rank",
          "length",
          "evalAsync",
          "evalAll",
          "prepare");

  /** Generators call these directly, so only a program's text shows them. */
  private static final Set<String> TRACING = Set.of("compile", "loop", "loopWhile", "recur");

  private static String nameOf(String signature) {
    return signature.substring(0, signature.indexOf('['));
  }

  /** Overloads count apart, but for the type of their elements and the spelling of a scalar. */
  private static String signature(Method method) {
    return method.getName()
        + Arrays.stream(method.getParameterTypes()).map(CoverageTest::kind).toList();
  }

  private static String kind(Class<?> type) {
    return type.isArray()
        ? kind(type.componentType()) + "[]"
        : type.isPrimitive()
            ? "scalar"
            : TVec.class.isAssignableFrom(type) ? "vector" : type.getSimpleName();
  }

  @Test
  void everyPublicOperatorHasAGenerator() {
    Set<String> missing =
        FACADE.stream()
            .flatMap(type -> Stream.of(type.getMethods()))
            .filter(
                method ->
                    method.getDeclaringClass() != Object.class
                        && !NO_OPERATORS.contains(method.getName()))
            .map(CoverageTest::signature)
            .collect(Collectors.toCollection(TreeSet::new));
    for (long seed = 0; seed < 5000 && !missing.isEmpty(); seed++) {
      Script program = Script.draw(seed, List.of(5, 4, 3, 2), 0);
      assertEquals(Optional.empty(), Playback.of(program, Configuration.PLAINEST), "seed " + seed);
      String text = program.toString();
      missing.removeIf(
          each -> TRACING.contains(nameOf(each)) && text.contains("TVecs." + nameOf(each) + "("));
      if (seed % 50 == 49) {
        Api.called().stream().map(CoverageTest::signature).forEach(missing::remove);
      }
    }
    Configuration.closeAll();
    assertEquals(Set.of(), missing);
  }
}
