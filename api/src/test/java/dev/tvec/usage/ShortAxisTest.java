package dev.tvec.usage;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many short rows, such as pixels or points, where strides and reductions take other paths. */
class ShortAxisTest {
  private static final int ROWS = 10_007;

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 8, 16, 17})
  void aRowAddsInSequenceHoweverManyRowsThereAre(int width) {
    double[] cells = new SplittableRandom(1).doubles((long) ROWS * width, -1, 1).toArray();
    double[] weights = new SplittableRandom(2).doubles(width).toArray();
    double[] expected = new double[ROWS];
    for (int i = 0; i < cells.length; i++) {
      expected[i / width] += cells[i] * weights[i % width];
    }
    for (int rows : new int[] {5, ROWS}) {
      F64 matrix = F64.wrap(Arrays.copyOf(cells, rows * width)).reshape(rows, width);
      assertArrayEquals(
          Arrays.copyOf(expected, rows), matrix.mul(F64.wrap(weights)).addReduce(1).copyOut());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 5, 8, 9})
  void channelsGoBackToTheirPlaces(int width) {
    int[] cells = Expect.numbers(ROWS * width, -99, 99);
    I32 pixels = I32.wrap(cells).reshape(ROWS, width);
    Expect.holdsEach(
        pixels.sub(pixels.maxReduce(1).expand(1)).mul(I32.index(width)),
        cells.length,
        i -> {
          int start = i / width * width;
          int greatest = Arrays.stream(cells, start, start + width).max().orElseThrow();
          return (cells[i] - greatest) * (i % width);
        });
  }

  /** A block of a scan may have only part of the short axis that its results interleave. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void aScanBeforeAShortAxisKeepsItsChannels(int steps) {
    int[] cells = Expect.numbers(1024 * steps * 3, -99, 99);
    int[] expected = cells.clone();
    for (int i = 0; i < cells.length; i++) {
      expected[i] += i / 3 % steps == 0 ? 0 : expected[i - 3];
    }
    assertArrayEquals(
        expected, I32.wrap(cells).toI16().reshape(1024, steps, 3).addScan(1).toI32().copyOut());
  }

  /** Both the strided input and the strided result go through scratch, at different depths. */
  @Test
  void aScanOfShiftedShortRowsKeepsItsScratchApart() {
    int[] cells = Expect.numbers(17 * 11 * 12, -99, 99);
    int[] expected = new int[cells.length];
    for (int i = 0; i < cells.length; i++) {
      int next = i % 12 == 11 || i / 12 % 11 == 0 ? 0 : cells[i + 1 - 12];
      expected[i] = cells[i] - next + (i % 12 == 0 ? 0 : expected[i - 1]);
    }
    I64 cube = I64.wrap(Arrays.stream(cells).asLongStream().toArray()).reshape(17, 11, 12);
    assertArrayEquals(
        Arrays.stream(expected).asLongStream().toArray(),
        cube.sub(cube.shiftPermute(0, -1, 1)).addScan(2).copyOut());
  }

  @Test
  void theNearestCentreTakesOnePass() {
    int[] points = Expect.numbers(ROWS * 2, 0, 9);
    int[] centres = Expect.numbers(8 * 2, 0, 9);
    I32 apart = I32.wrap(points).reshape(ROWS, 1, 2).sub(I32.wrap(centres).reshape(8, 2));
    var nearest = apart.mul(apart).addReduce(2).minIndex(1);
    assertTrue(nearest.explain().startsWith("1 kernel"), nearest::explain);
    assertFalse(nearest.explain().contains("reduce"), nearest::explain);
    Expect.holdsEach(
        nearest,
        ROWS,
        point -> {
          int[] distances = new int[8];
          for (int i = 0; i < centres.length; i++) {
            int difference = points[2 * point + i % 2] - centres[i];
            distances[i / 2] += difference * difference;
          }
          return IntStream.range(0, 8)
              .reduce((a, b) -> distances[b] < distances[a] ? b : a)
              .orElseThrow();
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 40})
  void anExtremesIndexFollowsMathMinAndMax(int width) {
    float[] special = {0, -0f, 1, -1, Float.NaN, -Float.NaN, 1 / 0f, -1 / 0f};
    int[] picks = Expect.numbers(ROWS * width, 0, special.length);
    float[] cells = new float[picks.length];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = special[picks[i] % (1 + i / width % special.length)];
    }
    F32 matrix = F32.wrap(cells).reshape(ROWS, width);
    long[] least = matrix.minIndex(1).copyOut();
    long[] greatest = matrix.maxIndex(1).copyOut();
    for (int row = 0; row < ROWS; row++) {
      int start = row * width;
      double[] line = IntStream.range(0, width).mapToDouble(i -> cells[start + i]).toArray();
      assertEquals(indexOf(line, Arrays.stream(line).min().orElseThrow()), least[row]);
      assertEquals(indexOf(line, Arrays.stream(line).max().orElseThrow()), greatest[row]);
    }
  }

  private static int indexOf(double[] line, double value) {
    return Arrays.stream(line).boxed().toList().indexOf(value);
  }
}
