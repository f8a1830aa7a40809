package dev.tvec.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DifferentialTest {
  private static final List<String> GENERATING =
      List.of("scalar", "vector128", "vector256", "vector512", "auto");

  @ParameterizedTest
  @CsvSource({
    "70, sample=8",
    "12, sample=1 large=1 seed=1000000",
    "90, sample=2 nests=1",
    "25, sample=1 nests=1 large=1 seed=1000000",
    "40, sample=2 nests=2",
    "12, sample=12 derivatives=1",
    "5, sample=1 nests=2 large=1 seed=1000000"
  })
  void generatedProgramsAgreeWithPlainJavaOnEveryBackend(long each, String arguments) {
    List<String> failures = new ArrayList<>();
    Fuzz fuzz = new Fuzz(failures::add, (arguments + " failures=3 each=" + each).split(" "));
    boolean passed = fuzz.run();
    assertTrue(passed, () -> arguments + "\n" + String.join("\n", failures));
    for (String backend : GENERATING) {
      assertEquals(each, fuzz.programsByBackend().get(backend), backend);
    }
  }

  @Test
  void aRunThatEndsShortOfItsProgramsFails() {
    List<String> failures = new ArrayList<>();
    assertFalse(new Fuzz(failures::add, "each=2", "programs=1", "sample=1").run());
    assertTrue(failures.getLast().contains("fewer than 2 programs"), failures::toString);
  }

  @Test
  void aFailureShrinksToTheStepThatCausesIt() {
    Predicate<Script> fails = program -> program.toString().contains(".addScan()");
    Script large =
        LongStream.range(0, 2000)
            .mapToObj(seed -> Script.draw(seed, List.of(100, 50, 9, 8), 0))
            .filter(program -> program.terms().size() > 15 && !program.toString().contains("->"))
            .filter(fails)
            .findFirst()
            .orElseThrow();
    Script small = Shrinker.shrink(large, fails);
    Configuration.closeAll();
    assertEquals(2, small.terms().size(), small::toString);
  }
}
