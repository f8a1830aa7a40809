package dev.tvec.vip.random;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.ir.Distribution;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.interpreter.InterpreterBackend;
import dev.tvec.vip.math.Formula;
import java.lang.reflect.Array;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RandomKernelsTest {
  private static final long SEED = 0x8123_4567_F9AB_CDEFL;
  private static final long DRAW = 0x5_0000_0007L;
  private static final long ROUND = -3;

  @ParameterizedTest
  @EnumSource
  void followsTheDocumentedStream(Distribution distribution) {
    int length = RandomKernels.blockLength(distribution);
    // These blocks cross the carry into the counter's second word.
    long firstBlock = (1L << 26) - 2;
    int blocks = 5;

    Object output = distribution.type().newArray(blocks * length);
    run(RandomKernels.of(distribution), output, null, SEED, DRAW, ROUND, firstBlock, blocks);
    for (int p = 0; p < blocks * length; p++) {
      int[] words = threefry((firstBlock + p / length) * 64 + p % 64);
      assertValue(distribution, words, p % length / 64, Array.get(output, p));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "BITS_I32, -1624222462",
    "BITS_I64, 1297037522",
    "UNIFORM_F32, 58930347",
    "UNIFORM_F64, -479742276",
    "NORMAL_F32, -1441867940",
    "NORMAL_F64, -1776742230"
  })
  void streamsArePinned(Distribution distribution, int hash) {
    Object output = draw(distribution, 4);
    assertEquals(
        hash,
        IntStream.range(0, Array.getLength(output))
            .mapToObj(i -> Array.get(output, i))
            .toList()
            .hashCode());
  }

  @ParameterizedTest
  @EnumSource
  void extremeWordsGiveTheDocumentedValues(Distribution distribution) {
    int[] extremes = {0, 1, -1, -2, Integer.MIN_VALUE, Integer.MAX_VALUE};
    int count = RandomKernels.blockLength(distribution) / 64;
    KernelBuilder builder = new KernelBuilder();
    int target = builder.buffer(LaneType.valueOf(distribution.type().name()));
    int source = builder.buffer(LaneType.I32);
    builder.lanes(
        builder.integer(1),
        true,
        () -> {
          Formula[] words =
              IntStream.range(0, 4)
                  .mapToObj(i -> new Formula(builder, builder.load(source, builder.integer(i))))
                  .toArray(Formula[]::new);
          Formula[] values = Variates.of(distribution, words);
          for (int i = 0; i < count; i++) {
            Value position = builder.integer(i);
            builder.store(target, position, values[i].value());
          }
        });
    Kernel kernel = builder.build("variates");
    for (int first : extremes) {
      for (int second : extremes) {
        int[] words = {first, second, second, first};
        Object output = distribution.type().newArray(count);
        run(kernel, output, words);
        for (int i = 0; i < count; i++) {
          assertValue(distribution, words, i, Array.get(output, i));
        }
      }
    }
  }

  @Test
  void normalDrawsHaveTheRightMomentsAndTails() {
    float[] draws = (float[]) draw(Distribution.NORMAL_F32, 4096);
    int count = draws.length;
    double[] moments = new double[5];
    double paired = 0;
    int beyondThree = 0;
    for (int i = 0; i < count; i++) {
      double power = 1;
      for (int k = 1; k < moments.length; k++) {
        power *= draws[i];
        moments[k] += power / count;
      }
      paired += (double) draws[i] * draws[i ^ 64] / count;
      beyondThree += Math.abs(draws[i]) > 3 ? 1 : 0;
    }
    double fourErrors = 4 / Math.sqrt(count);
    assertArrayEquals(
        new double[4],
        new double[] {
          moments[1],
          (moments[2] - 1) / Math.sqrt(2),
          moments[3] / Math.sqrt(15),
          (moments[4] - 3) / Math.sqrt(96)
        },
        fourErrors);
    assertEquals(0, paired, fourErrors * Math.sqrt(2));
    assertEquals(0.0026998, (double) beyondThree / count, fourErrors * Math.sqrt(0.0027));
  }

  private static void assertValue(
      Distribution distribution, int[] words, int index, Object actual) {
    long[] wide = {join(words[0], words[1]), join(words[2], words[3])};
    switch (distribution) {
      case BITS_I32 -> assertEquals(words[index], (int) actual);
      case BITS_I64 -> assertEquals(wide[index], (long) actual);
      case UNIFORM_F32 -> assertEquals((words[index] >>> 8) * 0x1p-24f, (float) actual);
      case UNIFORM_F64 -> assertEquals((wide[index] >>> 11) * 0x1p-53, (double) actual);
      case NORMAL_F32 -> {
        int radial = words[index & 2];
        float area = Math.fma(radial, 0x1p-32f, radial < 0 ? 1 : 0x1p-33f);
        assertNormal(
            area, (long) words[index | 1] << 32, words[index | 1], index, (float) actual, 4e-7);
      }
      case NORMAL_F64 -> {
        double area =
            Integer.toUnsignedLong(words[1]) * 0x1p-32
                + (Integer.toUnsignedLong(words[0]) + 0.5) * 0x1p-64;
        assertNormal(area, wide[1], words[2], index, (double) actual, 1e-15);
      }
    }
  }

  private static void assertNormal(
      double area, long turn, int sign, int index, double actual, double tolerance) {
    double radius = Math.sqrt(-2 * StrictMath.log(area)) * (sign % 2 == 0 ? 1 : -1);
    double angle = Math.PI * 0x1p-64 * (double) turn;
    assertTrue(Double.isFinite(actual));
    assertEquals(
        radius * (index % 2 == 0 ? StrictMath.cos(angle) : StrictMath.sin(angle)),
        actual,
        tolerance * Math.abs(radius));
  }

  /**
   * Threefry4x32-20 of Random123 (D. E. Shaw Research), in the form that swaps two words after each
   * round.
   */
  private static int[] threefry(long counter) {
    int[][] rotations = {
      {10, 26}, {11, 21}, {13, 27}, {23, 5}, {6, 20}, {17, 11}, {25, 10}, {18, 20}
    };
    int[] key = {(int) SEED, (int) (SEED >> 32), (int) DRAW, (int) (DRAW >> 32), 0x1BD11BDA};
    key[4] ^= key[0] ^ key[1] ^ key[2] ^ key[3];
    int[] x = {(int) counter, (int) (counter >> 32), (int) ROUND, (int) (ROUND >> 32)};
    for (int round = 0; ; round++) {
      if (round % 4 == 0) {
        for (int i = 0; i < 4; i++) {
          x[i] += key[(round / 4 + i) % 5];
        }
        x[3] += round / 4;
      }
      if (round == 20) {
        return x;
      }
      int left = x[0] + x[1];
      int right = x[2] + x[3];
      int[] by = rotations[round % 8];
      x =
          new int[] {
            left,
            Integer.rotateLeft(x[3], by[1]) ^ right,
            right,
            Integer.rotateLeft(x[1], by[0]) ^ left
          };
    }
  }

  private static long join(int low, int high) {
    return ((long) high << 32) | Integer.toUnsignedLong(low);
  }

  private static Object draw(Distribution distribution, int blocks) {
    Object output = distribution.type().newArray(blocks * RandomKernels.blockLength(distribution));
    run(RandomKernels.of(distribution), output, null, 42, 0, 0, 0, blocks);
    return output;
  }

  private static void run(Kernel kernel, Object output, int[] input, long... scalars) {
    new InterpreterBackend()
        .compile(kernel, (stage, listing) -> {})
        .orElseThrow()
        .run(new Object[] {output, input}, scalars);
  }
}
