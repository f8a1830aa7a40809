package dev.tvec.usage;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.Border;
import dev.tvec.Engine;
import dev.tvec.I32;
import dev.tvec.TVecs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stencils of stencils, with room for no temporary of the field's size. */
class StencilChainTest {
  private static final int ROUNDS = 3;

  @ParameterizedTest
  @CsvSource({
    "ZERO, 1, 701, 301",
    "CLAMP, 1, 701, 301",
    "MIRROR, 1, 701, 301",
    "WRAP, 1, 701, 301",
    "WRAP, 1, 1, 200003",
    "CLAMP, 150, 31, 45",
    "WRAP, 301, 31, 25",
    "CLAMP, 1, 300, 4500"
  })
  void aChainNeedsNoFullSizeTemporary(Border border, int planes, int rows, int columns) {
    int[] lengths = {planes, rows, columns};
    int[] start = Expect.numbers(planes * rows * columns, -99, 99);
    int[] expected = start;
    I32 field = I32.wrap(start).reshape(planes, rows, columns);
    for (int round = 0; round < ROUNDS; round++) {
      field = differences(field, border);
      expected = differences(expected, lengths, border);
    }
    I32 last = field;
    int[] actual = new int[start.length];
    try (Engine engine = Engine.builder().threads(2).memoryLimit(start.length).build()) {
      engine.run(() -> last.copyOut(actual));
      assertEquals(1, engine.stats().kernelsRun());
    }
    assertArrayEquals(expected, actual);
  }

  /** Along each axis with room for it, adds the next element and takes away the previous one. */
  private static I32 differences(I32 field, Border border) {
    I32 result = field;
    for (int axis = 0; axis < 3; axis++) {
      long[] forth = new long[3];
      long[] back = new long[3];
      forth[axis] = 1;
      back[axis] = -1;
      if (field.dims()[axis] > 1) {
        result =
            result.add(field.shiftPermute(border, forth)).sub(field.shiftPermute(border, back));
      }
    }
    return result;
  }

  private static int[] differences(int[] field, int[] lengths, Border border) {
    int[] result = field.clone();
    for (int axis = 2, stride = 1; axis >= 0; stride *= lengths[axis--]) {
      for (int i = 0; i < field.length && lengths[axis] > 1; i++) {
        int at = i / stride % lengths[axis];
        // A mirror shows the neighbour on the other side, and a wrap the far end.
        int inward =
            border == Border.MIRROR
                ? stride
                : border == Border.WRAP ? (lengths[axis] - 1) * stride : 0;
        boolean zero = border == Border.ZERO;
        result[i] += at + 1 < lengths[axis] ? field[i + stride] : zero ? 0 : field[i - inward];
        result[i] -= at > 0 ? field[i - stride] : zero ? 0 : field[i + inward];
      }
    }
    return result;
  }

  /**
   * A wrap makes the stages before it cyclic, whatever their own borders, even those that are kept.
   */
  @ParameterizedTest
  @CsvSource({"1, 640", "2, 641", "2, 645", "3, 703"})
  void wrapsAndClampsMixInOneChain(int threads, int rows) {
    int[] lengths = {1, rows, 90};
    int[] start = Expect.numbers(rows * 90, -99, 99);
    List<int[]> expected = new ArrayList<>(List.of(start));
    List<I32> fields = new ArrayList<>(List.of(I32.wrap(start).reshape(1, rows, 90)));
    for (Border border :
        List.of(Border.ZERO, Border.CLAMP, Border.WRAP, Border.WRAP, Border.MIRROR)) {
      fields.add(differences(fields.getLast(), border));
      expected.add(differences(expected.getLast(), lengths, border));
    }
    try (Engine engine = Engine.builder().threads(threads).build()) {
      engine.run(() -> TVecs.evalAll(fields.get(3), fields.getLast()));
      assertEquals(1, engine.stats().kernelsRun());
    }
    assertArrayEquals(expected.get(3), fields.get(3).copyOut());
    assertArrayEquals(expected.getLast(), fields.getLast().copyOut());
  }

  @Test
  @Timeout(60)
  void aScanMayBeALittleLongerThanItsReader() {
    int[] cells = Expect.numbers((1 << 16) + 1, -99, 99);
    int[] expected = Arrays.copyOf(cells, 1 << 16);
    Arrays.parallelPrefix(expected, Integer::sum);
    Arrays.setAll(expected, i -> 2 * expected[i]);
    assertArrayEquals(expected, I32.wrap(cells).addScan().slice(0, 1 << 16).mul(2).copyOut());
  }

  /** Two threads then write the rows of a halo into one array, and must not disturb each other. */
  @Test
  void aScanThatIsKeptMayHaveAHalo() {
    int side = 512;
    int[] cells = Expect.numbers(side * side, -99, 99);
    int[] sums = cells.clone();
    Arrays.setAll(sums, i -> sums[i] + (i % side == 0 ? 0 : sums[i - 1]));
    int[] expected = differences(sums, new int[] {1, side, side}, Border.CLAMP);
    try (Engine engine = Engine.builder().threads(8).build()) {
      for (int run = 0; run < 40; run++) {
        I32 scanned = I32.wrap(cells).reshape(1, side, side).addScan(2);
        I32 field = differences(scanned, Border.CLAMP);
        engine.run(() -> TVecs.evalAll(scanned, field));
        assertArrayEquals(sums, scanned.copyOut());
        assertArrayEquals(expected, field.copyOut());
      }
    }
  }

  /** The lanes run along the first axis, of which the wrapped halo is only a part. */
  @Test
  void aWrapMayGoAroundAShortAxis() {
    int[] cells = Expect.numbers(20 * 2000 * 12, -99, 99);
    int[] totals = new int[12 * 2000];
    for (int i = 0; i < cells.length; i++) {
      totals[i % 12 * 2000 + i / 12 % 2000] += cells[i];
    }
    int[] expected = new int[totals.length];
    Arrays.setAll(expected, i -> totals[i] + totals[Math.floorMod(i - 2000, totals.length)]);
    I32 sums = I32.wrap(cells).reshape(20, 2000, 12).transpose().addReduce(2);
    try (Engine engine = Engine.builder().threads(1).build()) {
      assertArrayEquals(
          expected, engine.call(() -> sums.add(sums.shiftPermute(Border.WRAP, -1, 0)).copyOut()));
    }
  }

  /** As in horizontal diffusion, each stage is smaller than the one before it. */
  @Test
  void aChainOfSlicesNeedsNoneEither() {
    int side = 600;
    int[] cells = Expect.numbers(side * side, -99, 99);
    int[] expected = cells;
    I32 field = I32.wrap(cells).reshape(side, side);
    for (int width = side; width > side - ROUNDS; width--) {
      I32 upper = field.slice(0, 0, width - 1, 1);
      I32 lower = field.slice(0, 1, width, 1);
      field =
          upper
              .slice(1, 0, width - 1, 1)
              .mul(lower.slice(1, 1, width, 1))
              .sub(upper.slice(1, 1, width, 1).max(lower.slice(1, 0, width - 1, 1)));
      int[] old = expected;
      expected = new int[(width - 1) * (width - 1)];
      for (int i = 0; i < expected.length; i++) {
        int at = i + i / (width - 1);
        expected[i] = old[at] * old[at + width + 1] - Math.max(old[at + 1], old[at + width]);
      }
    }
    I32 last = field;
    int[] actual = new int[expected.length];
    try (Engine engine = Engine.builder().threads(2).memoryLimit(cells.length).build()) {
      engine.run(() -> last.copyOut(actual));
    }
    assertArrayEquals(expected, actual);
  }
}
