package dev.tvec.codegen.vector;

import static dev.tvec.spi.LaneType.F32;
import static dev.tvec.spi.LaneType.F64;
import static dev.tvec.spi.LaneType.I64;
import static dev.tvec.spi.Opcode.DIV;
import static dev.tvec.spi.Opcode.LE;
import static dev.tvec.spi.Opcode.NEG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.codegen.GeneratedClass;
import dev.tvec.codegen.Kernels;
import dev.tvec.codegen.vector.Machine.Family;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The substitutes of every machine against Java's operators, whatever machine runs the test. */
class SubstitutesTest {
  private static final int COUNT = 20_000;

  private final SplittableRandom random = new SplittableRandom(1);

  private long anySize() {
    return random.nextLong() >> random.nextInt(Long.SIZE);
  }

  /** Runs a kernel, with enough cheap work beside it that the generator chooses vectors. */
  private static void run(
      Family family,
      int bits,
      List<LaneType> inputs,
      BiFunction<KernelBuilder, List<Value>, Value> body,
      Object... buffers) {
    Kernel kernel =
        Kernels.map(
            "substitute",
            inputs,
            (builder, in) -> {
              Value padding = in.getFirst();
              for (int i = 0; i < 40; i++) {
                padding = builder.compute(NEG, padding);
              }
              return body.apply(builder, in);
            });
    Machine.host();
    GeneratedClass generated =
        KernelEmitter.emit(kernel, new Machine(family, bits), bits).orElseThrow();
    assertTrue(generated.toString().contains("intoArray"), "vector code");
    generated.load(MethodHandles.lookup()).run(buffers, new long[] {COUNT});
  }

  @ParameterizedTest
  @EnumSource
  void longDivisionIsExactAroundMultiples(Family family) {
    long[] divisors = LongStream.generate(this::anySize).limit(COUNT).toArray();
    long[] dividends = new long[COUNT];
    long[] expected = new long[COUNT];
    for (int i = 0; i < COUNT; i++) {
      long near = i % 2 == 0 ? random.nextLong() : anySize();
      dividends[i] = divisors[i] == 0 ? near : near - near % divisors[i] + random.nextInt(-1, 2);
      expected[i] = divisors[i] == 0 ? 0 : dividends[i] / divisors[i];
    }
    long[] actual = new long[COUNT];
    run(
        family,
        256,
        List.of(I64, I64),
        (builder, in) -> builder.compute(DIV, in.get(0), in.get(1)),
        dividends,
        divisors,
        actual);
    assertArrayEquals(expected, actual);
  }

  @Test
  void castsBetweenLongAndRealRoundOnce() {
    long[] longs = new long[COUNT];
    double[] doubles = new double[COUNT];
    float[] floats = new float[COUNT];
    for (int i = 0; i < COUNT; i++) {
      // Every other one is within 1 of halfway between two floats.
      long halfway = (random.nextLong(-1 << 25, 1 << 25) | 1) << random.nextInt(39);
      longs[i] = i % 2 == 0 ? anySize() : halfway + random.nextInt(-1, 2);
      doubles[i] = (double) longs[i];
      floats[i] = (float) longs[i];
    }
    double[] actualDoubles = new double[COUNT];
    float[] actualFloats = new float[COUNT];
    run(
        Family.AVX2,
        256,
        List.of(I64),
        (builder, in) -> builder.convert(in.getFirst(), F64),
        longs,
        actualDoubles);
    run(
        Family.AVX2,
        256,
        List.of(I64),
        (builder, in) -> builder.convert(in.getFirst(), F32),
        longs,
        actualFloats);
    assertArrayEquals(doubles, actualDoubles);
    assertArrayEquals(floats, actualFloats);

    double[] reals = Arrays.stream(doubles).map(real -> real * random.nextDouble(3)).toArray();
    run(
        Family.AVX2,
        256,
        List.of(F64),
        (builder, in) -> builder.convert(in.getFirst(), I64),
        reals,
        longs);
    assertArrayEquals(Arrays.stream(reals).mapToLong(real -> (long) real).toArray(), longs);
  }

  @Test
  void twoLanesCompareNeighboursWithoutMasks() {
    double[] left =
        LongStream.generate(this::anySize)
            .limit(COUNT)
            .mapToDouble(Double::longBitsToDouble)
            .toArray();
    double[] right = new double[COUNT];
    double[] expected = new double[COUNT];
    for (int i = 0; i < COUNT; i++) {
      right[i] =
          Double.longBitsToDouble(Double.doubleToRawLongBits(left[i]) + random.nextInt(-1, 2));
      expected[i] = left[i] <= right[i] ? 1 : 0;
    }
    double[] actual = new double[COUNT];
    run(
        Family.AVX2,
        128,
        List.of(F64, F64),
        (builder, in) -> builder.convert(builder.compute(LE, in.get(0), in.get(1)), F64),
        left,
        right,
        actual);
    assertArrayEquals(expected, actual);
  }
}
