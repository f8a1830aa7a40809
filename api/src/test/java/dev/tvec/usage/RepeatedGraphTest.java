package dev.tvec.usage;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.Engine;
import dev.tvec.F64;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** A graph that repeats is recognised by its precedent, which its near misses must not follow. */
class RepeatedGraphTest {
  @Test
  void nearMissesInTurnEachGetTheirOwnValues() {
    SplittableRandom random = new SplittableRandom(1);
    for (int call = 0; call < 20_000; call++) {
      int length = random.nextInt(5, 7);
      int offset = random.nextInt(1, 3);
      double factor = random.nextInt(1, 4);
      double[] x = random.doubles(length).toArray();
      double[] y = random.nextBoolean() ? x : random.doubles(length).toArray();
      double[] expected = new double[length];
      Arrays.setAll(expected, i -> (i + offset < length ? x[i + offset] : 0) * factor - y[i]);
      F64 one = F64.wrap(x);
      F64 other = x == y ? one : F64.wrap(y);
      double[] into = random.nextBoolean() ? x : new double[length];
      one.shiftPermute(offset).mul(factor).sub(other).copyOut(into);
      assertArrayEquals(expected, into);
    }
  }

  @Test
  void everyRepeatCountsAsAHit() {
    try (Engine engine = Engine.builder().build()) {
      engine.run(
          () -> {
            for (int call = 2; call < 2002; call++) {
              assertEquals(3.0 * call, F64.of(1, 2).mul(call).addReduce().item());
            }
          });
      assertEquals(1, engine.stats().cacheMisses());
      assertEquals(1999, engine.stats().cacheHits());
    }
  }
}
