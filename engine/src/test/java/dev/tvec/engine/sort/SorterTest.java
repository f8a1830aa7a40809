package dev.tvec.engine.sort;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.mm.BufferPool;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Workers;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SorterTest {
  private final Workers workers = new Workers(3, null);
  private final BufferPool pool = new BufferPool(1 << 26);
  private final Sorter sorter = new Sorter(workers, pool);
  private final SplittableRandom random = new SplittableRandom(1);

  @AfterEach
  void everyTemporaryIsBack() {
    workers.close();
    assertEquals(0, pool.outstanding());
  }

  @ParameterizedTest
  @EnumSource(names = "BOOL", mode = EnumSource.Mode.EXCLUDE)
  void sortsOneLongRangeOfArbitraryBits(ElementType type) {
    check(filled(type, 70_001, _ -> random.nextLong()), false, 0, 70_001);
  }

  @ParameterizedTest
  @EnumSource(names = "BOOL", mode = EnumSource.Mode.EXCLUDE)
  void sortsSkewedRangesInSegments(ElementType type) {
    long[] offsets = new long[5_000];
    for (int i = 1; i < offsets.length; i++) {
      offsets[i] = offsets[i - 1] + (i == 77 ? 40_000 : random.nextInt(i % 50 == 0 ? 300 : 6));
    }
    long length = offsets[offsets.length - 1];
    Storage values = segment(type, length);
    filled(type, length, _ -> random.nextLong(-50, 50)).copyTo(0, values, 0, length);
    check(values, false, offsets);
  }

  @Test
  void keysThatDifferOnlyInTheirLowBitsAreOrdered() {
    LongUnaryOperator clustered =
        i -> i % 9 == 0 ? Long.MIN_VALUE + random.nextInt(3) : Long.MAX_VALUE - random.nextInt(999);
    check(filled(ElementType.I64, 180_000, clustered), false, 0, 3, 180_000);
  }

  @ParameterizedTest
  @EnumSource(names = {"I32", "I64"})
  void sortsKeysOfEveryMagnitude(ElementType type) {
    LongUnaryOperator bits = _ -> random.nextLong() >> random.nextInt(Long.SIZE);
    check(filled(type, 120_000, bits), false, 0, 65, 200, 1200, 20_000, 120_000);
  }

  @ParameterizedTest
  @EnumSource(names = {"I32", "I64"})
  void sortsSpansThatStartBetweenDigits(ElementType type) {
    for (int span : new int[] {32, 1 << 11, 1 << 16, 1 << 22}) {
      for (int least : new int[] {-span / 3, 12_345, Integer.MAX_VALUE - span}) {
        LongUnaryOperator bits =
            i -> least + (i % 99 == 0 ? i % 2 * (span - 1) : random.nextInt(span));
        check(filled(type, 72_000, bits), false, 0, 200, 3_000, 72_000);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"F32", "F64"})
  void splitsLongBucketsAgain(ElementType type) {
    // One cluster is short enough for a single thread, and the other takes all of them.
    LongUnaryOperator clustered =
        i ->
            type.bitsOfReal(
                switch ((int) (i % 14)) {
                  case 0 -> -1000 - random.nextDouble();
                  case 1 -> i % 1000 == 1 ? Double.NaN : random.nextGaussian();
                  default -> 1 + random.nextInt(200) * 1e-5;
                });
    check(filled(type, 980_000, clustered), false, 0, 980_000);
  }

  @Test
  void sortsPatterns() {
    LongUnaryOperator[] patterns = {i -> i, i -> -i, _ -> 7, i -> i % 2, i -> Math.abs(i - 25_000)};
    for (LongUnaryOperator pattern : patterns) {
      check(filled(ElementType.I32, 80_000, pattern), false, 0, 80_000);
    }
  }

  @Test
  void specialRealsKeepTheirBitsAndNaNsTheirOrder() {
    double[] specials = {
      Double.longBitsToDouble(-1L),
      0.0,
      Double.POSITIVE_INFINITY,
      -0.0,
      Double.NaN,
      Double.NEGATIVE_INFINITY,
      Double.MIN_VALUE,
      -Double.MAX_VALUE,
      Double.longBitsToDouble(Long.MAX_VALUE)
    };
    for (ElementType type : new ElementType[] {ElementType.F32, ElementType.F64}) {
      check(filled(type, 27, i -> type.bitsOfReal(specials[(int) i % 9])), true, 0, 1, 9, 9, 27);
    }
  }

  @Test
  void sortsRowsAndLeavesTheRestOfTheArrayAlone() {
    int[] result = {9, 9, 9, 9, 9, 9, 9};
    Storage values = Storage.ofArray(ElementType.I32, new int[] {3, 1, 2, 0, -1, 0, -5}, 6);
    sorter.sort(values, Storage.ofArray(ElementType.I32, result, 6), Ranges.even(2, 3), false);
    assertArrayEquals(new int[] {1, 2, 3, -1, 0, 0, 9}, result);
    sorter.sort(values, Storage.ofArray(ElementType.I32, result), Ranges.even(1L << 40, 0), false);
    assertArrayEquals(new int[] {1, 2, 3, -1, 0, 0, 9}, result);
  }

  @Test
  void confinedMemoryIsSortedOnTheCaller() {
    try (Arena arena = Arena.ofConfined()) {
      Storage values = Storage.ofSegment(ElementType.I32, arena.allocate(4 * 100_000));
      filled(ElementType.I32, 100_000, _ -> random.nextLong()).copyTo(0, values, 0, 100_000);
      check(values, true, 0, 100_000);
    }
  }

  @Test
  void anInterruptCancels() {
    Storage values = filled(ElementType.F64, 100_000, _ -> random.nextLong());
    Storage result = Storage.allocate(ElementType.F64, 100_000);
    Thread.currentThread().interrupt();
    try {
      assertThrows(
          CancellationException.class,
          () -> sorter.sort(values, result, Ranges.even(1, 100_000), false));
    } finally {
      assertTrue(Thread.interrupted());
    }
  }

  @Test
  void refusesARangeLongerThanAnArray(@TempDir Path folder) throws IOException {
    long length = 3L << 30;
    try (Arena arena = Arena.ofConfined();
        FileChannel file =
            FileChannel.open(folder.resolve("sparse"), CREATE_NEW, SPARSE, READ, WRITE)) {
      Storage huge =
          Storage.ofSegment(
              ElementType.I8, file.map(FileChannel.MapMode.READ_WRITE, 0, length, arena));
      Ranges ranges = Ranges.ofOffsets(Storage.ofArray(ElementType.I64, new long[] {0, 5, length}));
      assertEquals(
          "cannot sort 3221225467 elements together: a vector, row or segment to sort may have at most 2147483639",
          assertThrows(IllegalArgumentException.class, () -> sorter.sort(huge, huge, ranges, true))
              .getMessage());
    }
  }

  private void check(Storage values, boolean onCallerOnly, long... offsets) {
    ElementType type = values.type();
    long length = values.length();
    long[] bits = contents(values);
    long[] expectedPositions = new long[bits.length];
    long[] expectedBits = new long[bits.length];
    for (int range = 0; range + 1 < offsets.length; range++) {
      int start = (int) offsets[range];
      Integer[] order = new Integer[(int) offsets[range + 1] - start];
      Arrays.setAll(order, i -> i);
      Arrays.sort(order, Comparator.comparing(i -> bits[start + i], orderOf(type)));
      for (int i = 0; i < order.length; i++) {
        expectedPositions[start + i] = order[i];
        expectedBits[start + i] = bits[start + order[i]];
      }
    }
    boolean inArrays = values.array() != null;
    Storage sorted = inArrays ? Storage.allocate(type, length) : segment(type, length);
    Storage positions =
        inArrays ? Storage.allocate(ElementType.I64, length) : segment(ElementType.I64, length);
    Ranges ranges = Ranges.ofOffsets(Storage.ofArray(ElementType.I64, offsets));
    sorter.sort(values, sorted, ranges, onCallerOnly);
    sorter.sortIndex(values, positions, ranges, onCallerOnly);
    assertArrayEquals(expectedBits, contents(sorted));
    assertArrayEquals(expectedPositions, contents(positions));
    assertArrayEquals(bits, contents(values));
  }

  private static Comparator<Long> orderOf(ElementType type) {
    return switch (type) {
      case BOOL, I8, I16, I32, I64 -> Comparator.naturalOrder();
      case F32 -> Comparator.comparingDouble(bits -> Float.intBitsToFloat(bits.intValue()));
      case F64 -> Comparator.comparingDouble(Double::longBitsToDouble);
    };
  }

  private static Storage filled(ElementType type, long length, LongUnaryOperator bits) {
    Storage storage = Storage.allocate(type, length);
    for (long i = 0; i < length; i++) {
      storage.set(i, bits.applyAsLong(i));
    }
    return storage;
  }

  private static Storage segment(ElementType type, long length) {
    return Storage.ofSegment(type, Arena.ofAuto().allocate(length * type.bytes()));
  }

  private static long[] contents(Storage storage) {
    return LongStream.range(0, storage.length()).map(storage::get).toArray();
  }
}
