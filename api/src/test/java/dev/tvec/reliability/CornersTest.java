package dev.tvec.reliability;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Nesting;
import dev.tvec.Rng;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Programs that meet the compiler's internal limits, which generated ones seldom reach. */
class CornersTest {
  private static F64 sumOf(int terms, IntFunction<F64> term) {
    return IntStream.range(0, terms).mapToObj(term).reduce(F64::add).orElseThrow();
  }

  @Test
  void longRealSumsAreTheSameHoweverThreadsShareThem() {
    F32 values = new Rng(1).normalF32(1_000_003).eval();
    Nesting keys = Nesting.byKey(I32.index(values.length()).rem(7), 7);
    Supplier<float[]> sums =
        () -> {
          F32 all =
              values
                  .applyNesting(keys)
                  .addReduce()
                  .concat(values.addScan().slice(1_000_000, 1_000_003));
          for (int length = 200_000; length <= 1_000_000; length += 200_000) {
            all = all.concat(values.slice(0, length).addReduce().expand(0));
          }
          return all.copyOut();
        };
    try (Engine alone = Engine.builder().threads(1).build()) {
      float[] expected = alone.call(sums);
      for (int threads : List.of(2, 3, 8)) {
        try (Engine engine = Engine.builder().threads(threads).build()) {
          assertArrayEquals(expected, engine.call(sums));
        }
      }
    }
  }

  @Test
  void manyArraysBesideManyEvaluatedScalars() {
    IntFunction<F64> one = _ -> F64.of(1).reshape();
    for (int arrays = 1; arrays < 45; arrays++) {
      F64 sum = sumOf(arrays, _ -> F64.of(1, 2)).fma(sumOf(16, one), sumOf(15, one));
      assertArrayEquals(new double[] {16 * arrays + 15, 32 * arrays + 15}, sum.copyOut());
    }
  }
}
