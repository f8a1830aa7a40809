package dev.tvec.engine.matmul;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.codecache.KernelCache;
import dev.tvec.ir.Dump;
import dev.tvec.llo.product.Blocking;
import dev.tvec.llo.product.Layout;
import dev.tvec.llo.product.Tile;
import dev.tvec.llo.product.TileKernel;
import dev.tvec.mm.BufferPool;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.spi.Kernel;
import dev.tvec.trt.Workers;
import dev.tvec.vip.KernelVerifier;
import dev.tvec.vip.interpreter.InterpreterBackend;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MatrixProductTest {
  private static final List<ElementType> REALS = List.of(ElementType.F32, ElementType.F64);

  private final Workers workers = new Workers(3, null);
  private final BufferPool pool = new BufferPool(1 << 24);
  private final SplittableRandom random = new SplittableRandom(7);

  @AfterEach
  void everyBufferIsBack() {
    workers.close();
    assertEquals(0, pool.outstanding());
  }

  @ParameterizedTest
  @CsvSource({
    "0, 5, 5",
    "5, 5, 0",
    "40, 0, 2000",
    "1, 1, 1",
    "3, 4, 5",
    "1, 3000, 1",
    "301, 70, 1",
    "1, 70, 301",
    "3, 21, 7000",
    "4, 1100, 3",
    "700, 1, 130",
    "13, 1100, 300",
    "600, 33, 50",
    "67, 40, 96",
    "7, 531, 1030",
    "8, 19, 200"
  })
  void eachElementIsOneChainOfFmas(int rows, int inner, int columns) {
    try (KernelCache kernels = new KernelCache("interpreter", 16, Dump.NONE)) {
      for (ElementType type : REALS) {
        check(kernels, type, rows, inner, columns, false);
        check(kernels, type, rows, inner, columns, true);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"scalar", "vector128", "vector256", "vector"})
  void everyBackendGivesTheSameBitsAroundTheEdgesOfTiles(String backend) {
    try (KernelCache kernels = new KernelCache(backend, 64, Dump.NONE)) {
      for (int round = 0; round < 12; round++) {
        check(
            kernels,
            REALS.get(round % 2),
            random.nextInt(1, 18),
            random.nextInt(1, 20),
            random.nextInt(1, 200),
            random.nextBoolean());
      }
    }
  }

  @Test
  void chainsStartFromPositiveZeroAndPaddingNeverShows() {
    int side = 9;
    double[] left = new double[side * side];
    double[] right = new double[side * side];
    Arrays.fill(left, -0.0);
    left[0] = Double.POSITIVE_INFINITY;
    double[] result = new double[side * side];
    Arrays.fill(result, Double.NaN);
    try (KernelCache kernels = new KernelCache("interpreter", 16, Dump.NONE)) {
      new MatrixProduct(workers, pool, kernels)
          .multiply(plain(doubles(left), doubles(right), doubles(result), side, side, side), false);
    }
    double[] expected = new double[side * side];
    Arrays.fill(expected, 0, side, Double.NaN);
    assertArrayEquals(expected, result);
  }

  @Test
  void everyTileHasItsOwnNumberAndAValidSampleCall() {
    for (int bits : new int[] {0, 128, 256, 512}) {
      Map<Integer, Tile> numbered = new HashMap<>();
      for (ElementType type : REALS) {
        for (int rows = 1; rows < 20; rows++) {
          for (int columns = 1; columns < 400; columns++) {
            Tile tile =
                Tile.choose(
                    type, bits, rows, Layout.plain(columns % 2 == 0 ? 1 : 1 << 20, columns));
            assertEquals(tile, numbered.computeIfAbsent(tile.number(), _ -> tile));
            assertTrue(tile.number() < Tile.KINDS && Blocking.WIDEST % tile.width() == 0);
          }
        }
      }
      for (Tile tile : numbered.values()) {
        Kernel kernel = TileKernel.of(tile);
        KernelVerifier.verify(kernel);
        new InterpreterBackend()
            .compile(kernel, (stage, listing) -> {})
            .orElseThrow()
            .run(
                kernel.buffers().stream()
                    .map(_ -> tile.type().newArray(Kernel.SAMPLE_LENGTH))
                    .toArray(),
                kernel.parameters().stream().mapToLong(Kernel.Parameter::greatest).toArray());
      }
    }
  }

  @Test
  void largeProductsOfAnyShapeGiveNearlyEveryThreadABlock() {
    long[] sizes = {1, 3, 100, 5000, 3_000_000_000L};
    for (long rows : sizes) {
      for (long columns : sizes) {
        Tile tile = Tile.choose(ElementType.F64, 512, rows, Layout.plain(2000, columns));
        Blocking blocking = Blocking.of(tile, rows, Layout.plain(2000, columns), 16);
        assertTrue(blocking.width() <= Blocking.WIDEST && blocking.width() % tile.width() == 0);
        boolean spread =
            (double) Math.ceilDiv(rows, blocking.height())
                    * (double) Math.ceilDiv(columns, blocking.width())
                >= 14;
        assertTrue(
            spread || Math.max(rows, columns) < 5000, rows + " by " + columns + ": " + blocking);
      }
    }
  }

  @Test
  void anInterruptStopsIt() {
    Storage square = doubles(new double[400]);
    Storage result = doubles(new double[400]);
    try (KernelCache kernels = new KernelCache("interpreter", 16, Dump.NONE)) {
      MatrixProduct product = new MatrixProduct(workers, pool, kernels);
      Thread.currentThread().interrupt();
      assertThrows(
          CancellationException.class,
          () -> product.multiply(plain(square, square, result, 20, 20, 20), true));
      assertTrue(Thread.interrupted());
    }
  }

  private static Product plain(
      Storage left, Storage right, Storage result, long rows, long inner, long columns) {
    return new Product(
        new Factor(left, Layout.plain(rows, inner)),
        new Factor(right, Layout.plain(inner, columns)),
        result,
        0);
  }

  private void check(
      KernelCache kernels, ElementType type, int rows, int inner, int columns, boolean segments) {
    double[] left = values(type, rows * inner);
    double[] right = values(type, inner * columns);
    long[] expected = new long[rows * columns];
    for (int at = 0; at < expected.length; at++) {
      double sum = 0;
      for (int k = 0; k < inner; k++) {
        double a = left[at / columns * inner + k];
        double b = right[k * columns + at % columns];
        sum =
            type == ElementType.F32
                ? Math.fma((float) a, (float) b, (float) sum)
                : Math.fma(a, b, sum);
      }
      expected[at] = type.bitsOfReal(sum);
    }
    Storage result = store(type, values(type, expected.length), segments);
    new MatrixProduct(workers, pool, kernels)
        .multiply(
            plain(
                store(type, left, segments),
                store(type, right, segments),
                result,
                rows,
                inner,
                columns),
            false);
    assertArrayEquals(
        expected,
        LongStream.range(0, expected.length).map(result::get).toArray(),
        type + " " + rows + "x" + inner + "x" + columns);
  }

  private double[] values(ElementType type, int count) {
    return random
        .doubles(count, -1, 1)
        .map(value -> type == ElementType.F32 ? (float) value : value)
        .toArray();
  }

  private static Storage store(ElementType type, double[] values, boolean segment) {
    Storage storage =
        segment
            ? Storage.ofSegment(type, Arena.ofAuto().allocate((long) values.length * type.bytes()))
            : Storage.allocate(type, values.length);
    for (int i = 0; i < values.length; i++) {
      storage.set(i, type.bitsOfReal(values[i]));
    }
    return storage;
  }

  private static Storage doubles(double[] values) {
    return Storage.ofArray(ElementType.F64, values);
  }
}
