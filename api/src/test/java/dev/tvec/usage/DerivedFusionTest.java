package dev.tvec.usage;

import static dev.tvec.usage.Expect.kernels;
import static dev.tvec.usage.Expect.numbers;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Nesting;
import dev.tvec.TVec;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Operators that are graphs of primitives cost no more passes than their meaning needs. */
class DerivedFusionTest {
  private static final int LENGTH = 6000;

  private final F64 x = I32.wrap(numbers(LENGTH, 0, 99)).toF64().eval();
  private final I32 index = I32.wrap(numbers(LENGTH, 0, 60));
  private final F64 matrix = x.reshape(100, 60);

  private static void runsInAtMost(int most, TVec<?> vector) {
    long ran = kernels(vector::eval);
    assertTrue(ran >= 1 && ran <= most, () -> ran + " kernels");
  }

  @Test
  void denseOperators() {
    runsInAtMost(1, x.gather(index.sub(3), x.scalar(1)).exp());
    runsInAtMost(1, x.polynomial(1, 2, 3).add(x.reverse()));
    runsInAtMost(1, matrix.add(F64.identity(100).slice(1, 0, 60)));
    runsInAtMost(1, matrix.matmul(x.slice(0, 60)));
    runsInAtMost(1, matrix.gatherWithin(index.reshape(100, 60)).sqrt());
    runsInAtMost(2, matrix.take(1, index).sqrt());
    runsInAtMost(2, x.sqrt().dot(x));
    runsInAtMost(2, x.sqrt().pack(x.gt(50)));
    runsInAtMost(2, x.sqrt().minIndex());
    runsInAtMost(2, matrix.sqrt().minIndex(1));
  }

  @Test
  void aReusedNestingIsNotCheckedAgain() {
    Nesting rows = Nesting.ofLengths(I32.constant(60, 100));
    Supplier<F64> product = () -> x.mul(x.gather(index)).applyNesting(rows).addReduce();
    Supplier<F64> spread = () -> x.applyNesting(rows).mul(x.slice(0, 100).eval().distribute(rows));
    for (int round = 0; round < 2; round++) {
      product.get().copyOut();
      spread.get().copyOut();
    }
    runsInAtMost(1, product.get());
    runsInAtMost(1, spread.get());
  }

  @Test
  void aLargeNestingFromAGeneratorIsNotCheckedAgain() {
    Nesting pairs = Nesting.ofLengths(I32.constant(2, 50_000));
    Supplier<I32> sums = () -> I32.index(100_000).applyNesting(pairs).addReduce();
    sums.get().copyOut();
    Expect.holdsEach(sums.get(), 50_000, i -> 4 * i + 1);
    runsInAtMost(1, sums.get());
  }

  @Test
  void aMultiReduceChecksItsKeysInTheSamePass() {
    runsInAtMost(1, x.sqrt().applyNesting(Nesting.byKey(index, 60)).addReduce());
  }

  @Test
  void theBlocksOfAMatrixGoStraightToTheirPlaces() {
    I32 block = I32.index(600).reshape(20, 30).eval();
    I32 top = block.concat(1, block.slice(1, 0, 10).neg());
    I32 bottom =
        block
            .slice(0, 0, 5)
            .slice(1, 0, 20)
            .concat(1, block.slice(0, 0, 5).slice(1, 10, 30).add(1));
    I32 matrix = top.concat(0, bottom);
    String plan = matrix.explain();
    assertTrue(
        plan.lines()
            .filter(line -> line.contains("stores"))
            .allMatch(line -> line.endsWith("it is a result")),
        plan);
    int[] expected = new int[25 * 40];
    Arrays.setAll(
        expected,
        i -> {
          int row = i / 40;
          int column = i % 40;
          return row < 20
              ? (column < 30 ? 30 * row + column : -(30 * row + column - 30))
              : 30 * (row - 20) + (column < 20 ? column : column - 9);
        });
    assertArrayEquals(expected, matrix.copyOut());
  }

  @Test
  void aCheapTermOverACostlyBroadcastOneIsComputedTwiceAndNotStored() {
    F64 points = I32.index(60).toF64().reshape(20, 1, 3).eval();
    F64 logScales = F64.constant(0, 4, 3).eval();
    F64 scaled = points.mul(logScales.exp());
    F64 total = scaled.mul(scaled.addReduce(2).expand(2)).addReduce(0);
    assertFalse(total.explain().contains("costs more to repeat"), total.explain());
    double expected = IntStream.range(0, 20).map(i -> 3 * i * (9 * i + 3)).sum();
    assertEquals(expected, total.copyOut()[0]);
  }
}
