package dev.tvec.usage;

import static dev.tvec.usage.Expect.faults;
import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.holdsEach;
import static dev.tvec.usage.Expect.numbers;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.tvec.Bool;
import dev.tvec.Border;
import dev.tvec.I32;
import dev.tvec.I64;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;

class PermutationTest {
  private final I32 v = I32.of(10, 11, 12, 13);
  private final I32 matrix = I32.index(6).reshape(2, 3);

  /** The position that a border reads for {@code at}, or -1 for a zero. */
  static int source(Border border, long at, int length) {
    int period = Math.max(1, 2 * length - 2);
    return switch (border) {
      case ZERO -> at >= 0 && at < length ? (int) at : -1;
      case CLAMP -> Math.clamp(at, 0, length - 1);
      case WRAP -> Math.floorMod(at, length);
      case MIRROR -> Math.min(Math.floorMod(at, period), Math.floorMod(-at, period));
    };
  }

  @ParameterizedTest
  @FieldSource("dev.tvec.usage.Expect#LENGTHS")
  void flatPermutationsMatchLoops(int n) {
    int[] a = numbers(n, -99, 99);
    int[] at = numbers(n, 0, Math.max(n, 1));
    I32 x = I32.wrap(a);
    holdsEach(x.gather(I32.wrap(at)), n, i -> a[at[i]]);
    holdsEach(
        x.gather(I32.wrap(at).toI64().mul(2).sub(9), x.neg()),
        n,
        i -> at[i] * 2 >= 9 && at[i] * 2 - 9 < n ? a[at[i] * 2 - 9] : -a[i]);
    holdsEach(x.reverse(), n, i -> a[n - 1 - i]);
    holdsEach(x.concat(x.neg()), 2 * n, i -> i < n ? a[i] : -a[i - n]);
    int[] scattered = a.clone();
    IntStream.range(0, n).forEach(i -> scattered[at[i]] = i);
    assertArrayEquals(scattered, I32.index(n).scatter(I32.wrap(at), x).copyOut());
    I32 packed = x.pack(x.gt(0));
    assertArrayEquals(Arrays.stream(a).filter(e -> e > 0).toArray(), packed.copyOut());
    holdsEach(packed.unpack(x.gt(0), x.scalar(-1)), n, i -> a[i] > 0 ? a[i] : -1);
  }

  @ParameterizedTest
  @EnumSource
  void shiftsOfAnySize(Border border) {
    for (int columns : new int[] {1, 2, 37}) {
      for (long offset : new long[] {-(1L << 40), -38, -1, 0, 3, 75}) {
        I32 grid = I32.index(3L * columns).add(1).reshape(3, columns);
        holdsEach(
            grid.shiftPermute(border, 1, offset),
            3 * columns,
            i -> {
              int row = source(border, i / columns + 1L, 3);
              int column = source(border, i % columns + offset, columns);
              return row < 0 || column < 0 ? 0 : row * columns + column + 1;
            });
      }
    }
    holds(I32.of().shiftPermute(border, 1));
  }

  @Test
  void aGatherByARunOfIndicesIsStillAGather() {
    for (int count : new int[] {0, 2, 4, 6}) {
      for (int start = -5; start <= 5; start++) {
        int first = start;
        I32 run = I32.index(count).add(start + 7).sub(7);
        for (int fallback : new int[] {0, -1}) {
          holdsEach(
              v.gather(run, v.scalar(fallback)),
              count,
              i -> i + first >= 0 && i + first < 4 ? 10 + i + first : fallback);
        }
        if (count == 0 || (start >= 0 && start + count <= 4)) {
          holdsEach(v.gather(run), count, i -> 10 + i + first);
        } else {
          faults(IndexOutOfBoundsException.class, v.gather(run), "gather");
        }
      }
    }
    holds(
        v.gather(I32.index(2).add(Integer.MIN_VALUE).add(Integer.MIN_VALUE), v.scalar(0)), 10, 11);
    holds(v.gather(I32.index(2).rsub(3)), 13, 12);
    assertFalse(v.gather(I32.index(4).sub(1), v.scalar(0)).explain().contains("gather"));
  }

  @Test
  void indicesHaveAnyTypeAndShape() {
    holds(v.gather(I32.of(3, 0).toI8()), 13, 10);
    holds(v.gather(I64.constant(2)), 12);
    assertArrayEquals(new long[] {2, 3}, v.gather(matrix.and(3)).dims());
    holds(v.gather(I64.of(1L << 32, 1), v.scalar(-1)), -1, 11);
    holds(I32.of().gather(I32.of(0), v.scalar(5)), 5);
    holds(v.scalar(0).scatter(I32.of(1, 3).toI16(), v), 10, 0, 12, 0);
    holds(matrix.scatter(matrix.shr(1), v), 1, 3, 5, 13);
  }

  @Test
  void takeChoosesPlanes() {
    I32 cube = I32.index(24).reshape(2, 3, 4);
    holdsEach(cube.take(0, I32.of(1)), 12, i -> 12 + i);
    holdsEach(cube.take(1, I64.of(2, 0)), 16, i -> i / 8 * 12 + (i / 4 % 2 == 0 ? 8 : 0) + i % 4);
    holds(cube.take(2, I32.of(3)), 3, 7, 11, 15, 19, 23);
    holds(v.take(0, I32.of(2, 2)), 12, 12);
    assertArrayEquals(new long[] {2, 0, 4}, cube.take(1, I32.of()).dims());
    assertArrayEquals(new long[] {2, 1, 0}, cube.slice(2, 0, 0).take(1, I32.of(1)).dims());
    holds(matrix.gatherWithin(I32.of(2, 0).expand(1)), 2, 3);
  }

  @Test
  void aBadIndexIsNeverClamped() {
    Class<IndexOutOfBoundsException> type = IndexOutOfBoundsException.class;
    faults(type, v.gather(I32.of(0, -1, 9)), "gather", "-1", "position 1", "PermutationTest.java");
    faults(type, v.gather(I64.of(1L << 32)), "4294967296");
    faults(type, matrix.take(1, I32.of(0, 3)), "take", "index 3", "position 1");
    faults(type, matrix.take(0, I64.of(1L << 32)), "take", "4294967296");
    faults(type, matrix.gatherWithin(I32.of(3, 0).expand(1)), "gatherWithin", "index 3");
    faults(
        type,
        v.scatter(I32.of(0, 1, 4, 2), v),
        "scatter",
        "index 4",
        "position 2",
        "PermutationTest.java");
  }

  @Test
  void unpackNeedsOneFlagForEachValue() {
    I32 two = I32.of(1, 2);
    Class<IllegalArgumentException> type = IllegalArgumentException.class;
    faults(type, two.unpack(Bool.of(true, true, true, false), v), "unpack", "3", "position 2");
    faults(type, two.unpack(Bool.of(true, false, false, false), v), "unpack", "2 values");
    refuses(() -> two.unpack(Bool.of(true), v.scalar(0)), "unpack", "[2]", "[1]");
  }

  @Test
  void views() {
    assertArrayEquals(new long[] {3, 2, 1}, matrix.reshape(3, -1, 1).dims());
    assertArrayEquals(new long[] {2, 1, 3}, matrix.expand(1).dims());
    holds(matrix.transpose(), 0, 3, 1, 4, 2, 5);
    holdsEach(I32.index(24).reshape(2, 3, 4).transpose(2, 0, 1), 24, i -> i % 6 * 4 + i / 6);
    holds(I32.of(1, 2).expand(1).broadcastTo(2, 2, 2), 1, 1, 2, 2, 1, 1, 2, 2);
    holds(matrix.reverse(0), 3, 4, 5, 0, 1, 2);
    holds(matrix.slice(1, 2), 3, 4, 5);
    holds(matrix.slice(1, 0, 3, 2), 0, 2, 3, 5);
    holds(matrix.slice(1, 1, 3, Long.MAX_VALUE), 1, 4);
    holds(v.slice(4, 4));
    holds(matrix.replace(1, 0, 3, 2, I32.of(8, 9)), 8, 1, 9, 8, 4, 9);
    holds(matrix.replace(0, 1, 1, 1, v.scalar(9)), 0, 1, 2, 3, 4, 5);
    holds(matrix.concat(1, matrix.slice(1, 0, 1)), 0, 1, 2, 0, 3, 4, 5, 3);
  }

  @Test
  void wrongShapesAreRefusedAtTheCall() {
    refuses(() -> matrix.reshape(4, -1), "reshape", "[2, 3]", "[4, -1]");
    refuses(() -> matrix.reshape(-1, -1), "reshape", "one length");
    refuses(() -> I32.of().reshape(0, -1), "reshape", "any length");
    refuses(() -> matrix.expand(3), "expand", "3");
    refuses(() -> I32.constant(0, new long[8]).expand(0), "expand", "rank 9");
    refuses(() -> matrix.transpose(0, 0), "transpose", "[0, 0]");
    refuses(() -> matrix.transpose(0), "transpose", "[0]");
    refuses(() -> matrix.broadcastTo(3), "broadcastTo", "[2, 3]", "[3]");
    refuses(() -> v.slice(1, 5), "slice", "5", "out of range", "[4]");
    refuses(() -> v.slice(3, 2), "slice", "out of order");
    refuses(() -> v.slice(0, 0, 4, 0), "slice", "step");
    refuses(() -> v.replace(0, 0, 2, 1, v), "replace", "[4]", "[2]");
    refuses(() -> matrix.concat(v), "concat", "[2, 3]", "[4]");
    refuses(() -> matrix.shiftPermute(1), "shiftPermute", "[2, 3]");
    refuses(() -> matrix.gather(v), "gather", "flat");
    refuses(() -> v.gather(v, matrix), "gather", "[2, 3]", "[4]");
    refuses(() -> v.scatter(v, matrix), "scatter", "flat");
    refuses(() -> v.scatter(I32.of(0), v), "scatter", "[4]", "[1]");
    refuses(() -> matrix.take(0, matrix), "take", "flat");
    refuses(() -> matrix.gatherWithin(matrix.transpose()), "gatherWithin", "[3, 2]");
    refuses(() -> v.pack(Bool.of(true)), "pack", "[4]", "[1]");
  }
}
