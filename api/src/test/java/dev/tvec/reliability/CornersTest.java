package dev.tvec.reliability;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tvec.F64;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Programs that meet the compiler's internal limits, which generated ones seldom reach. */
class CornersTest {
  private static F64 sumOf(int terms, IntFunction<F64> term) {
    return IntStream.range(0, terms).mapToObj(term).reduce(F64::add).orElseThrow();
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
