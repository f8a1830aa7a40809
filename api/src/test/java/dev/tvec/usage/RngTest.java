package dev.tvec.usage;

import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.holdsEach;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.Compiled;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Rng;
import dev.tvec.TVecs;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RngTest {
  private static final long SPACING = 0x9E37_79B9_7F4A_7C15L;

  private record Walk(F32 spot, F32 sum) {}

  /** The manual's definition: the 64 bits at a position of a draw. */
  private static long bits(long seed, long draw, long round, long position) {
    int[] words = words(seed, draw, round, position / 128 * 64 + position % 64);
    int pair = (int) (position % 128 / 64) * 2;
    return (long) words[pair + 1] << 32 | Integer.toUnsignedLong(words[pair]);
  }

  private static int[] words(long seed, long draw, long round, long counter) {
    int[] key = {(int) seed, (int) (seed >>> 32), (int) draw, (int) (draw >>> 32), 0};
    key[4] = 0x1BD11BDA ^ key[0] ^ key[1] ^ key[2] ^ key[3];
    int[] x = {(int) counter, (int) (counter >>> 32), (int) round, (int) (round >>> 32)};
    int[] turns = {10, 26, 11, 21, 13, 27, 23, 5, 6, 20, 17, 11, 25, 10, 18, 20};
    for (int r = 0; ; r++) {
      for (int i = 0; r % 4 == 0 && i < 4; i++) {
        x[i] += key[(r / 4 + i) % 5] + (i == 3 ? r / 4 : 0);
      }
      if (r == 20) {
        return x;
      }
      for (int half = 0; half < 2; half++) {
        int other = (r + half) % 2 == 0 ? 1 : 3;
        x[2 * half] += x[other];
        x[other] = Integer.rotateLeft(x[other], turns[r % 8 * 2 + half]) ^ x[2 * half];
      }
    }
  }

  private static double[] uniform(long seed, long draw, long round, int length) {
    return IntStream.range(0, length)
        .mapToDouble(i -> (bits(seed, draw, round, i) >>> 11) * 0x1p-53)
        .toArray();
  }

  @Test
  void theStreamIsPinned() {
    long seed = -0x1234_5678_9ABCL;
    Rng rng = new Rng(seed);
    F64 first = rng.uniformF64(5000);
    float[] second = rng.uniformF32(50, 100).copyOut();
    holds(first, uniform(seed, 0, 0, 5000));
    for (int i = 0; i < second.length; i++) {
      int word = words(seed, 1, 0, i / 256 * 64 + i % 64)[i % 256 / 64];
      assertEquals((word >>> 8) * 0x1p-24f, second[i]);
    }
    holds(rng.uniformF64(), uniform(seed, 2, 0, 1));
  }

  @Test
  void integersScaleTheirBitsToTheRange() {
    long[][] ranges = {
      {0, 1},
      {1, 7},
      {Integer.MIN_VALUE, Integer.MAX_VALUE},
      {-5, 1L << 40},
      {Long.MIN_VALUE, Long.MAX_VALUE}
    };
    for (long[] range : ranges) {
      BigInteger width = BigInteger.valueOf(range[1]).subtract(BigInteger.valueOf(range[0]));
      long[] wide = new Rng(8).uniformI64(range[0], range[1], 300).copyOut();
      for (int i = 0; i < wide.length; i++) {
        BigInteger fraction =
            unsigned(bits(8, 0, 0, i)).shiftLeft(64).or(unsigned(bits(8, 1, 0, i)));
        assertEquals(range[0] + fraction.multiply(width).shiftRight(128).longValue(), wide[i]);
      }
      if (range[1] <= Integer.MAX_VALUE) {
        holdsEach(
            new Rng(8).uniformI32((int) range[0], (int) range[1], 300),
            300,
            i -> (int) (range[0] + Math.unsignedMultiplyHigh(bits(8, 0, 0, i), width.longValue())));
      }
    }
    refuses(() -> new Rng(1).uniformI32(3, 3, 1), "bound");
    refuses(() -> new Rng(I64.of(1, 2)), "rank 0");
  }

  private static BigInteger unsigned(long value) {
    return new BigInteger(Long.toUnsignedString(value));
  }

  @Test
  void normalDrawsHaveTheirMomentsAndTails() {
    int count = 2_000_000;
    for (F64 z : List.of(new Rng(2).normalF64(count), new Rng(2).normalF32(count).toF64())) {
      double[] values = z.copyOut();
      assertEquals(0, Arrays.stream(values).sum() / count, 0.003);
      assertEquals(1, Arrays.stream(values).map(x -> x * x).sum() / count, 0.004);
      assertEquals(
          count * 6.334e-5,
          (double) Arrays.stream(values).filter(x -> Math.abs(x) > 4).count(),
          45);
    }
  }

  @Test
  void theRoundIsTheLoopsCountersHoweverTheyRun() {
    for (UnaryOperator<F64> mix :
        List.<UnaryOperator<F64>>of(x -> x.mul(0), x -> x.reverse().mul(0))) {
      Rng rng = new Rng(3);
      F64 zeros = F64.constant(0, 300);
      holds(
          TVecs.loop(5, zeros, (_, x) -> mix.apply(x).add(rng.uniformF64(300))),
          uniform(3, 0, 4, 300));
      holds(
          TVecs.loop(
              3,
              zeros,
              (_, x) -> TVecs.loop(2, x, (_, y) -> mix.apply(y).add(rng.uniformF64(300)))),
          uniform(3, 1, (SPACING << 1) + 1, 300));
    }
  }

  @Test
  void eachElementOfAMapHasItsOwnPosition() {
    Rng rng = new Rng(6);
    F64 zeros = F64.constant(0, 20, 15);
    holds(TVecs.map((F64 _) -> rng.uniformF64(), zeros), uniform(6, 0, 0, 300));
    holds(
        TVecs.map((F64 x) -> TVecs.loop(4, x, (_, _) -> rng.uniformF64()), zeros),
        uniform(6, 1, 3, 300));
    holds(
        TVecs.loop(2, zeros, (_, x) -> TVecs.map((F64 _) -> rng.uniformF64(), x)),
        uniform(6, 2, 1, 300));
    holds(
        TVecs.map((I64 seed) -> new Rng(seed).uniformF64(), I64.of(8, 9)),
        uniform(8, 0, 0, 1)[0],
        uniform(9, 0, 1, 1)[0]);
  }

  @Test
  void aReplayDrawsWhatTheJavaWouldHave() {
    Rng rng = new Rng(9);
    Compiled<F64, F64> inner = TVecs.compile(_ -> rng.uniformF64(4));
    Compiled<F64, F64> outer = TVecs.compile(x -> inner.apply(rng.uniformF64(4).add(x)));
    for (int call = 0; call < 4; call++) {
      holds(outer.apply(F64.of(0)), uniform(9, 2 * call + 1, 0, 4));
    }
    holds(rng.uniformF64(4), uniform(9, 8, 0, 4));
    Compiled<I64, F64> seeded = TVecs.compile(seed -> new Rng(seed).uniformF64(4));
    for (long seed : new long[] {5, 6, 5, 5}) {
      holds(seeded.apply(I64.constant(seed)), uniform(seed, 0, 0, 4));
    }
    holds(
        TVecs.loop(3, F64.constant(0, 4), (_, _) -> seeded.apply(I64.constant(5))),
        uniform(5, 0, 2, 4));
  }

  @Test
  void aConditionThatDrawsStopsAnElementForGood() {
    for (UnaryOperator<I32> mix :
        List.<UnaryOperator<I32>>of(x -> x, x -> x.add(x.minReduce().min(0)))) {
      Rng rng = new Rng(1);
      I32 heads =
          TVecs.loopWhile(
              I32.constant(0, 200), _ -> rng.uniformF64(200).lt(0.5), x -> mix.apply(x).add(1));
      holdsEach(
          heads,
          200,
          i -> IntStream.range(0, 99).filter(k -> bits(1, 0, k, i) < 0).findFirst().orElseThrow());
    }
  }

  @Test
  void aHundredMillionPathsFitASmallHeap() throws Exception {
    assertEquals(
        Math.exp(0.01) + Math.exp(0.005), Double.parseDouble(SmallHeap.run(Paths.class)), 1e-4);
  }

  static final class Paths {
    public static void main(String[] args) {
      long paths = 100_000_000;
      Rng rng = new Rng(1);
      Walk end =
          TVecs.loop(
              2,
              new Walk(F32.constant(1, paths), F32.constant(0, paths)),
              (_, walk) -> {
                F32 spot = walk.spot().mul(rng.normalF32(paths).mul(0.1).exp());
                return new Walk(spot, walk.sum().add(spot));
              });
      System.out.println(end.sum().addReduce().item() / paths);
    }
  }
}
