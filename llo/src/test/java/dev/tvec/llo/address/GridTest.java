package dev.tvec.llo.address;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Operation.Edge;
import org.junit.jupiter.api.Test;

class GridTest {
  private static Access strided(long[] lengths, long... strides) {
    return Access.affine(lengths, strides);
  }

  private static Access dense(long... lengths) {
    return strided(lengths, Grid.rowMajor(lengths, Grid.NO_AXIS));
  }

  private static Access shifted(long[] lengths, int axis, long offset) {
    Polyline[] axes = dense(lengths).axes();
    axes[axis] =
        Polyline.shift(Edge.CLAMP, lengths[axis], offset, lengths[axis])
            .times(Grid.rowMajor(lengths, Grid.NO_AXIS)[axis]);
    return new Access(0, axes);
  }

  private static long addressAt(Access access, long[] lengths, long position) {
    long address = access.base();
    long rest = position;
    for (int axis = lengths.length - 1; axis >= 0; axis--) {
      address += access.axes()[axis].at(rest % lengths[axis]);
      rest /= lengths[axis];
    }
    return address;
  }

  /** Also asserts that no stream's address has moved, at any position. */
  private static Grid grid(long[] lengths, int apart, Access... accesses) {
    Dims domain = Dims.of(lengths);
    Grid grid = new Grid(domain, accesses, apart);
    assertEquals(domain.length(), Dims.of(grid.lengths).length());
    for (int stream = 0; stream < accesses.length; stream++) {
      for (long position = 0; position < domain.length(); position++) {
        assertEquals(
            addressAt(accesses[stream], lengths, position),
            addressAt(grid.accesses[stream], grid.lengths, position));
      }
    }
    return grid;
  }

  private static void assertLengths(Grid grid, long... expected) {
    assertArrayEquals(expected, grid.lengths);
  }

  @Test
  void adjacentRowsMergeAndUnitAxesGo() {
    long[] lengths = {3, 1, 4, 5, 1};
    Grid grid = grid(lengths, Grid.NO_AXIS, dense(lengths), strided(lengths, 0, 0, 0, 0, 0));
    assertLengths(grid, 60);
    assertTrue(grid.accesses[0].isIdentity());
    assertEquals(Grid.NO_AXIS, grid.pinned);
  }

  @Test
  void aScalarHasOneAxis() {
    assertLengths(grid(new long[0], Grid.NO_AXIS, new Access(7, new Polyline[0])), 1);
  }

  @Test
  void oneStreamThatJumpsKeepsTwoAxesApart() {
    long[] lengths = {3, 4, 5};
    assertLengths(grid(lengths, Grid.NO_AXIS, dense(lengths), strided(lengths, 0, 0, 1)), 12, 5);
    assertLengths(grid(lengths, Grid.NO_AXIS, dense(lengths), strided(lengths, 1, 0, 0)), 3, 20);
    assertLengths(grid(lengths, Grid.NO_AXIS, strided(lengths, 1, 3, 12)), 3, 4, 5);
  }

  @Test
  void aReversalOfEveryAxisMerges() {
    long[] lengths = {4, 5};
    Polyline[] axes = {Polyline.affine(4, 15, -5), Polyline.affine(5, 4, -1)};
    Grid grid = grid(lengths, Grid.NO_AXIS, new Access(100, axes));
    assertLengths(grid, 20);
    assertEquals(-1, grid.accesses[0].stride(0));
  }

  @Test
  void aFoldedAxisMergesWithNeitherNeighbour() {
    long[] lengths = {2, 1, 3, 4, 5, 6};
    Grid grid = grid(lengths, 3, dense(lengths));
    assertLengths(grid, 6, 4, 30);
    assertEquals(1, grid.pinned);
  }

  @Test
  void aShortFoldedAxisGetsAnotherForTheLanes() {
    assertLengths(grid(new long[] {3}, 0, dense(3)), 3, 1);
    assertLengths(grid(new long[] {1000}, 0, dense(1000)), 1000);
  }

  @Test
  void aBorderInEachRowKeepsTheRowsApart() {
    long[] lengths = {6, 7};
    assertLengths(grid(lengths, Grid.NO_AXIS, shifted(lengths, 1, 1)), 6, 7);
  }

  /** The channels of an image's pixels are too few to be the lanes. */
  @Test
  void shortRowsMergeAcrossABorderAndLongOnesDoNot() {
    long[] pixels = {50, 3};
    assertLengths(grid(pixels, Grid.NO_AXIS, shifted(pixels, 0, -1)), 150);
    long[] rows = {5, 1000};
    assertLengths(grid(rows, Grid.NO_AXIS, shifted(rows, 0, -1)), 5, 1000);
  }
}
