package dev.tvec.usage;

import static dev.tvec.usage.Expect.faults;
import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.kernels;
import static dev.tvec.usage.Expect.lazily;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Border;
import dev.tvec.Compiled;
import dev.tvec.Engine;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.I8;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EinsumTest {
  private static F64 counting(long... dims) {
    return I32.index(Arrays.stream(dims).reduce(1, (a, b) -> a * b))
        .rem(7)
        .toF64()
        .reshape(dims)
        .eval();
  }

  private static F64 einsum(String specification, F64... operands) {
    return TVecs.einsum(specification, List.of(operands));
  }

  @Test
  void takesDiagonalsSumsAndEllipses() {
    F64 square = F64.of(1, 2, 3, 4).reshape(2, 2);
    holds(einsum("ii->", square), 5);
    holds(einsum("ij->ji", square), 1, 3, 2, 4);
    holds(einsum("...j, j -> ...", square, F64.of(10, 1)), 12, 34);
    holds(einsum("ij,j->i", square, F64.of(10)), 30, 70);
    holds(einsum("i,j->ij", lazily(F64.of(1, 2)), F64.of(3, 5)), 3, 5, 6, 10);
  }

  @Test
  void namesWhatIsWrong() {
    F64 wide = counting(2, 3);
    refuses(() -> einsum("ij", wide), "einsum", "->");
    refuses(() -> einsum("ij,jk->ik", wide, wide), "gives j the lengths 3 and 2");
    refuses(() -> einsum("ii->i", wide), "gives i the lengths 2 and 3");
    refuses(() -> einsum("i->i", wide), "a label for each axis");
    refuses(() -> einsum("i1->i", wide), "only letters");
    refuses(() -> einsum("ij->i,j", wide), "only letters");
    refuses(() -> einsum("...j->j", wide), "in its result too");
    refuses(() -> einsum("ij->k", wide), "k in its result alone");
  }

  @Test
  void aConvolutionOfChannelsStoresNoPatches() {
    F64 image = counting(4, 200, 200);
    F64 filters = counting(5, 4, 3, 3);
    F64 result = einsum("cyxij,ocij->oyx", image.windows(1, 3, 1).windows(2, 3, 1), filters);
    assertTrue(result.explain().startsWith("1 kernel"), result::explain);
    double[] pixels = image.copyOut();
    double[] weights = filters.copyOut();
    double[] expected = new double[5 * 198 * 198];
    Arrays.setAll(
        expected,
        at ->
            IntStream.range(0, 36)
                .mapToDouble(
                    k ->
                        weights[at / (198 * 198) * 36 + k]
                            * pixels[
                                (k / 9 * 200 + at / 198 % 198 + k / 3 % 3) * 200
                                    + at % 198
                                    + k % 3])
                .sum());
    holds(result, expected);
  }

  @Test
  void aProductReadsTransposesAndSlicesWhereTheyLie() {
    F64 left = counting(3, 50, 40).slice(1, 2, 50, 2).transpose(0, 2, 1);
    F64 right = counting(3, 30, 60).reverse(1).slice(1, 0, 24);
    F64 product = left.matmul(right);
    assertTrue(product.explain().startsWith("1 kernel"), product::explain);
    holds(product, left.expand(3).mul(right.expand(1)).addReduce(2).copyOut());
  }

  @Test
  void aProductReadsWhatIsThenUpdatedInPlace() {
    F64 start = counting(12, 12);
    BiFunction<I64, F64, F64> round =
        (_, m) ->
            m.replace(0, 0, 2, 1, m.scalar(1))
                .add(0)
                .replace(0, 2, 4, 1, m.slice(0, 2).matmul(m.transpose()).rem(5));
    holds(
        TVecs.loop(2, start, round), round.apply(null, round.apply(null, start).eval()).copyOut());
  }

  @Test
  void picksTheCheapOrder() {
    F64 tall = F64.constant(1, 1_000_000, 2);
    assertEquals(4e12, einsum("ij,kl,jk->il", tall, tall, tall.transpose()).addReduce().item());
  }

  @Test
  void sumsOfBytesWrapIn32Bits() {
    for (int inner : new int[] {5, 1024, 1025, 140_000}) {
      holds(
          I8.constant((byte) -128, 2, inner).matmul(I8.constant((byte) -128, inner, 1)),
          16_384 * inner,
          16_384 * inner);
    }
  }

  @Test
  void aLazyCheckNamesItsFirstFailure() {
    F64 values = counting(3, 4);
    faults(
        ArithmeticException.class,
        values.addReduce().require(values.ne(6), "row {0} has a six in column {1}"),
        "row 1 has a six in column 2",
        "EinsumTest.java");
    holds(F64.of(2).require(values.lt(7), "never"), 2);
  }

  @Test
  void thePartsOfAStackShareTheirWork() {
    F64 angle = F64.wrap(new double[100_000]).exp();
    assertEquals(1, kernels(() -> TVecs.stack(0, List.of(angle.add(1), angle.sub(1))).copyOut()));
  }

  @Test
  void aCompiledFunctionPlansItsLoopsOnce() {
    Compiled<F64, F64> smooth =
        TVecs.compile(x -> TVecs.loop(3, x, (_, u) -> u.shiftPermute(Border.WRAP, 1).add(u)));
    try (Engine engine = Engine.builder().build()) {
      engine.run(() -> holds(smooth.apply(F64.of(1, 0, 0, 0)), 1, 1, 3, 3));
      long before = engine.stats().cacheHits();
      engine.run(() -> holds(smooth.apply(F64.of(0, 0, 0, 2)), 2, 6, 6, 2));
      assertEquals(before, engine.stats().cacheHits());
    }
  }
}
