package dev.tvec.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** The rules of the wait, on invented times. */
class PlateauTest {
  @Test
  void startsAgainAtEachGainButNotAtNoise() {
    Plateau plateau = new Plateau(round(0, 9, "vector"));
    plateau.add(round(1, 5, "vector"));
    assertFalse(plateau.isLevel());
    plateau.add(round(2, 8, "vector"));
    plateau.add(round(3, 4.9, "vector"));
    assertTrue(plateau.isLevel());
    assertEquals(500, plateau.start());
    assertEquals(5, plateau.median());
  }

  @Test
  void startsAgainAtEachChangeOfTier() {
    Plateau plateau = new Plateau(round(0, 5, "interpreter"));
    plateau.add(round(1, 5, "interpreter"));
    assertTrue(plateau.isLevel() && plateau.isInterpreted());
    plateau.add(round(2, 5, "vector"));
    assertFalse(plateau.isLevel() || plateau.isInterpreted());
    assertEquals("vector", plateau.tiers().describe());
  }

  @Test
  void aKernelCountsAsGeneratedOnlyAfterTheRoundOfItsPromotion() {
    String cold = profile(100, "interpreter", 1);
    String promoted = profile(200, "vector", 2);
    assertEquals("interpreter", TierTimes.between(cold, promoted).describe());
    assertEquals(
        "vector 80% + interpreter 20%",
        TierTimes.between(promoted, profile(280, "vector", 22)).describe());
    assertEquals("none", TierTimes.between(promoted, promoted).describe());
  }

  private static Attempt round(int index, double call, String tier) {
    return new Attempt(
        500 * index, 500 * (index + 1), call, call, new TierTimes(Map.of(tier, 500.0)));
  }

  /** Two kernels of one name, of which the second stays on the interpreter. */
  private static String profile(int first, String tier, int second) {
    return """
           calls           ms  tier         kernel
             264      %s.000  %s  map mul
             292      %s.000  interpreter  map mul

    thread                 blocks      busy ms   waiting ms
    callers                    50      223.027        9.495
    """
        .formatted(first, tier, second);
  }
}
