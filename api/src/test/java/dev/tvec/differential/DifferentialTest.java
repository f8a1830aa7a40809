package dev.tvec.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DifferentialTest {
  @Test
  void generatedProgramsAgreeWithPlainJavaOnEveryBackend() {
    List<String> failures = new ArrayList<>();
    long programs = new Fuzz(failures::add, "seconds=20", "failures=3").run();
    assertEquals("", String.join("\n", failures));
    assertTrue(programs > 0);
  }

  @Test
  void aFailureShrinksToTheStepThatCausesIt() {
    Predicate<Program> fails = program -> program.toString().contains(".addScan()");
    Program large =
        LongStream.range(0, 2000)
            .mapToObj(seed -> Program.draw(seed, List.of(100, 50, 9, 8), 0))
            .filter(program -> program.terms().size() > 15 && !program.toString().contains("->"))
            .filter(fails)
            .findFirst()
            .orElseThrow();
    Program small = Shrinker.shrink(large, fails);
    Configuration.closeAll();
    assertEquals(2, small.terms().size(), small::toString);
  }
}
