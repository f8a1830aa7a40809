package dev.tvec.mm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StorageTest {
  private final SplittableRandom random = new SplittableRandom(1);

  record Kind(ElementType type, boolean inSegment) {
    /** Arrays are longer than their storage, and segments are not aligned. */
    Storage create(int length) {
      long bytes = (long) length * type.bytes();
      return inSegment
          ? Storage.ofSegment(type, Arena.ofAuto().allocate(bytes + 1, 8).asSlice(1))
          : Storage.ofArray(type, type.newArray(length + 5), length);
    }
  }

  static Stream<Kind> kinds() {
    return Arrays.stream(ElementType.values())
        .flatMap(type -> Stream.of(new Kind(type, false), new Kind(type, true)));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void readsRectanglesWithAnyStrides(Kind kind) {
    Storage storage = kind.create(40_000);
    long[] model = fill(storage);
    int[] strides = {0, 1, -1, 3, -70, 100};
    for (int rowStride : strides) {
      for (int stride : strides) {
        for (int[] shape : new int[][] {{1, 9}, {20, 3}, {3, 100}, {70, 70}, {0, 4}}) {
          int rows = shape[0];
          int count = shape[1];
          int pitch = count + random.nextInt(2);
          Storage tile = Storage.allocate(kind.type(), 2 + rows * pitch);
          long[] expected = fill(tile);
          for (int r = 0; r < rows; r++) {
            for (int i = 0; i < count; i++) {
              expected[2 + r * pitch + i] = model[20_000 + r * rowStride + i * stride];
            }
          }
          storage.read(20_000, rowStride, stride, tile.array(), 2, pitch, rows, count);
          assertArrayEquals(expected, contents(tile), rowStride + ", " + stride);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void writesRectanglesAndNothingElse(Kind kind) {
    int[][] layouts = {{9, 1, 4, 9}, {5, 1, 20, 3}, {1, 70, 70, 70}, {-40, -2, 3, 15}};
    for (int[] layout : layouts) {
      int rows = layout[2];
      int count = layout[3];
      Storage storage = kind.create(5_500);
      long[] expected = fill(storage);
      Storage tile = Storage.allocate(kind.type(), 1 + rows * count);
      long[] written = fill(tile);
      for (int r = 0; r < rows; r++) {
        for (int i = 0; i < count; i++) {
          expected[200 + r * layout[0] + i * layout[1]] = written[1 + r * count + i];
        }
      }
      storage.write(200, layout[0], layout[1], tile.array(), 1, count, rows, count);
      assertArrayEquals(expected, contents(storage));
    }
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void neverReachesPastItsLength(Kind kind) {
    Storage storage = kind.create(10);
    long[] before = fill(storage);
    Object tile = kind.type().newArray(20);
    assertThrows(IndexOutOfBoundsException.class, () -> storage.get(10));
    assertThrows(IndexOutOfBoundsException.class, () -> storage.set(1L << 32, 0));
    assertThrows(IndexOutOfBoundsException.class, () -> storage.read(2, 0, -1, tile, 0, 0, 1, 4));
    assertThrows(IndexOutOfBoundsException.class, () -> storage.write(1, 5, 1, tile, 0, 5, 2, 5));
    assertThrows(IndexOutOfBoundsException.class, () -> storage.copyTo(0, storage, 1, 10));
    assertArrayEquals(before, contents(storage));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void gathersZeroForABadIndexAndReportsTheFirst(Kind kind) {
    Storage storage = kind.create(10);
    long[] model = fill(storage);
    Object[] indexArrays = {
      new int[] {-5, 9, 10, 0, -1, 4}, new long[] {-5, 9, 1L << 32, 0, -1, 4}
    };
    for (Object indices : indexArrays) {
      Storage tile = Storage.allocate(kind.type(), 5);
      fill(tile);
      assertEquals(1, storage.gather(indices, 1, tile.array(), 0, 5));
      assertArrayEquals(new long[] {model[9], 0, model[0], 0, model[4]}, contents(tile));
      assertEquals(-1, storage.gather(indices, 1, tile.array(), 0, 1));
    }
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void scattersWithinItsWindowAndTheLastWins(Kind kind) {
    Storage storage = kind.create(10);
    long[] expected = fill(storage);
    Storage tile = Storage.allocate(kind.type(), 7);
    long[] written = fill(tile);
    long[] indices = {3, 1, 9, 10, (1L << 32) + 4, Long.MIN_VALUE, 3};
    storage.scatter(indices, 0, tile.array(), 0, 7, 2, 99);
    expected[9] = written[2];
    expected[3] = written[6];
    assertArrayEquals(expected, contents(storage));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void scattersRunsOfIndicesThatOverlapOrLeaveItsWindow(Kind kind) {
    int[] indices =
        IntStream.of(100, -20, 120, 7, 680, 640, Integer.MAX_VALUE - 150, 0)
            .flatMap(first -> IntStream.range(0, first == 7 ? 3 : 300).map(i -> first + i))
            .toArray();
    for (Object given : List.of(indices, Arrays.stream(indices).asLongStream().toArray())) {
      Storage storage = kind.create(1000);
      long[] expected = fill(storage);
      Storage tile = Storage.allocate(kind.type(), indices.length);
      long[] written = fill(tile);
      storage.scatter(given, 0, tile.array(), 0, indices.length, 5, 950);
      for (int i = 0; i < indices.length; i++) {
        if (indices[i] >= 5 && indices[i] < 950) {
          expected[indices[i]] = written[i];
        }
      }
      assertArrayEquals(expected, contents(storage));
    }
  }

  @Test
  void aRunOfNarrowIndicesEndsWhereTheyWrapAround() {
    int[] indices = IntStream.range(0, 20).map(i -> Integer.MAX_VALUE - 9 + i).toArray();
    assertEquals(10, Moves.runLength(indices, 0, indices.length));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void copiesBetweenKindsAndOverItself(Kind kind) {
    Storage storage = kind.create(100);
    long[] expected = fill(storage);
    System.arraycopy(expected, 0, expected, 7, 90);
    storage.copyTo(0, storage, 7, 90);
    Storage other = new Kind(kind.type(), !kind.inSegment()).create(100);
    storage.copyTo(0, other, 0, 100);
    assertArrayEquals(expected, contents(other));
  }

  @Test
  void anyNonzeroByteIsTrueAndIsCopiedAsOne() {
    Storage flags =
        Storage.ofSegment(ElementType.BOOL, MemorySegment.ofArray(new byte[] {0, 2, -1}));
    byte[] copy = new byte[3];
    flags.copyTo(0, Storage.ofSegment(ElementType.BOOL, MemorySegment.ofArray(copy)), 0, 3);
    assertArrayEquals(new long[] {0, 1, 1}, contents(flags));
    assertArrayEquals(new byte[] {0, 1, 1}, copy);
  }

  @Test
  void seesOverlapThroughASegmentOfAnArray() {
    int[] array = new int[8];
    MemorySegment memory = MemorySegment.ofArray(array);
    Storage front = Storage.ofArray(ElementType.I32, array, 4);
    assertTrue(front.overlaps(Storage.ofSegment(ElementType.I8, memory.asSlice(15))));
    assertFalse(front.overlaps(Storage.ofSegment(ElementType.I8, memory.asSlice(16))));
    assertFalse(front.overlaps(Storage.allocate(ElementType.I32, 4)));
    assertTrue(front.sameMemory(Storage.ofSegment(ElementType.I32, memory.asSlice(0, 16))));
    assertFalse(front.sameMemory(Storage.ofSegment(ElementType.I32, memory.asSlice(4, 16))));
  }

  @Test
  void namesWhatIsWrongWithMemory() {
    Storage storage;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocate(ValueLayout.JAVA_INT, 3);
      storage = Storage.ofSegment(ElementType.I32, memory);
      assertTrue(storage.isConfined());
      CompletableFuture<Void> elsewhere =
          CompletableFuture.runAsync(storage::requireReadable, task -> new Thread(task).start());
      Throwable cause = assertThrows(CompletionException.class, elsewhere::join).getCause();
      assertMentions(
          "confined to another thread", assertInstanceOf(IllegalStateException.class, cause));
      Storage readOnly = Storage.ofSegment(ElementType.I32, memory.asReadOnly());
      assertMentions(
          "read-only", assertThrows(IllegalArgumentException.class, readOnly::requireWritable));
      assertMentions(
          "12 bytes",
          assertThrows(
              IllegalArgumentException.class, () -> Storage.ofSegment(ElementType.F64, memory)));
    }
    assertMentions(
        "already closed", assertThrows(IllegalStateException.class, storage::requireReadable));
    assertMentions(
        "int[] cannot hold F32",
        assertThrows(
            IllegalArgumentException.class, () -> Storage.ofArray(ElementType.F32, new int[1])));
    assertMentions(
        "cannot allocate",
        assertThrows(
            IllegalArgumentException.class, () -> Storage.allocate(ElementType.F64, 1L << 61)));
  }

  private static void assertMentions(String text, Exception thrown) {
    assertTrue(thrown.getMessage().contains(text), thrown.getMessage());
  }

  private long[] fill(Storage storage) {
    long[] bits = new long[(int) storage.length()];
    for (int i = 0; i < bits.length; i++) {
      long value = storage.type() == ElementType.BOOL ? random.nextInt(2) : random.nextLong();
      bits[i] = storage.type().bitsOf(value);
      storage.set(i, bits[i]);
    }
    return bits;
  }

  private static long[] contents(Storage storage) {
    return LongStream.range(0, storage.length()).map(storage::get).toArray();
  }
}
