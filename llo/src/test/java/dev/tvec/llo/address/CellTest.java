package dev.tvec.llo.address;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.ir.Operation.Edge;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CellTest {
  private static final long[] LENGTHS = {300, 400};
  private static final int ALL_AXES = -1;

  private static Access shifted(Edge edge, long down, long right) {
    Polyline rows = Polyline.shift(edge, LENGTHS[0], down, LENGTHS[0]).times(LENGTHS[1]);
    return new Access(
        0, new Polyline[] {rows, Polyline.shift(edge, LENGTHS[1], right, LENGTHS[1])});
  }

  /** Also asserts that they hold each position once, with the right address off their borders. */
  private static List<Cell> cells(int bordered, Access... accesses) {
    List<Cell> cells = Cell.of(LENGTHS, List.of(accesses), bordered);
    int[] visits = new int[(int) (LENGTHS[0] * LENGTHS[1])];
    for (Cell cell : cells) {
      for (long row = cell.low()[0]; row < cell.high()[0]; row++) {
        for (long column = cell.low()[1]; column < cell.high()[1]; column++) {
          visits[(int) (row * LENGTHS[1] + column)]++;
        }
      }
      for (Access access : accesses) {
        assertAffineInside(cell, access);
      }
    }
    assertTrue(Arrays.stream(visits).allMatch(count -> count == 1));
    return cells;
  }

  private static void assertAffineInside(Cell cell, Access access) {
    long[] strides = cell.strides(access);
    long base = cell.base(access, strides);
    long left = cell.low()[1] + cell.head()[1];
    for (long row = cell.low()[0] + cell.head()[0]; row < cell.high()[0] - cell.tail()[0]; row++) {
      for (long column = left; column < cell.high()[1] - cell.tail()[1]; column++) {
        assertEquals(
            access.axes()[0].at(row) + access.axes()[1].at(column),
            base + row * strides[0] + column * strides[1]);
      }
    }
  }

  @Test
  void withoutBreaksTheGridIsOneCell() {
    List<Cell> cells = cells(ALL_AXES, shifted(Edge.CLAMP, 0, 0));
    assertEquals(1, cells.size());
    assertNull(cells.getFirst().box());
    assertFalse(cells.getFirst().hasBorder(0) || cells.getFirst().hasBorder(1));
  }

  @ParameterizedTest
  @EnumSource
  void aThinBorderStaysInTheCellAndIsAsWideAsTheFarthestShift(Edge edge) {
    List<Cell> cells =
        cells(ALL_AXES, shifted(edge, -1, 0), shifted(edge, -2, 3), shifted(edge, 0, -1));
    assertEquals(1, cells.size());
    assertArrayEquals(new int[] {2, 1}, cells.getFirst().head());
    assertArrayEquals(new int[] {0, 3}, cells.getFirst().tail());
  }

  @ParameterizedTest
  @EnumSource
  void aWideBorderIsACellOfItsOwn(Edge edge) {
    List<Cell> cells = cells(ALL_AXES, shifted(edge, 1, 150));
    assertEquals(List.of(250L, 400L), cells.stream().map(cell -> cell.box().high[1]).toList());
    assertTrue(cells.stream().allMatch(cell -> cell.hasBorder(0) && !cell.hasBorder(1)));
  }

  @Test
  void anAxisThatMayHaveNoBorderIsCutAtEachBreak() {
    Access[] diagonal = {shifted(Edge.WRAP, -1, -1), shifted(Edge.WRAP, 1, 1)};
    assertEquals(9, cells(0, diagonal).size());
    List<Cell> bands = cells(1 << 1, diagonal);
    assertEquals(List.of(0L, 1L, 299L), bands.stream().map(cell -> cell.low()[0]).toList());
    assertTrue(bands.stream().allMatch(cell -> cell.spans(1) && cell.hasBorder(1)));
  }

  @Test
  void aBorderWhoseCorrectionWouldNotFitAnIntIsCutOff() {
    long[] lengths = {1L << 33};
    Access ring =
        new Access(0, new Polyline[] {Polyline.shift(Edge.WRAP, lengths[0], 1, lengths[0])});
    List<Cell> cells = Cell.of(lengths, List.of(ring), ALL_AXES);
    assertEquals(List.of(0L, lengths[0] - 1), cells.stream().map(cell -> cell.low()[0]).toList());
  }
}
