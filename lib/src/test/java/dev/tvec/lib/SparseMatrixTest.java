package dev.tvec.lib;

import static dev.tvec.lib.Rejections.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.TVecs;
import dev.tvec.lib.SparseMatrix.Form;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SparseMatrixTest {
  /** [[1, 0, 2], [0, 0, 3]] */
  private static SparseMatrix<F32> small() {
    return SparseMatrix.ofTriplets(
        2, 3, I32.of(1, 0, 0, 1), I64.of(2, 2, 0, 2), F32.of(1, 2, 1, 2));
  }

  /** Small integers make every order of summation exact. */
  @ParameterizedTest
  @CsvSource({"0, 0", "1, 0", "1, 3", "7, 5", "40, 900", "700, 9000"})
  void everyFormMultipliesLikePlainJava(int side, int pairs) {
    SplittableRandom random = new SplittableRandom(side);
    int[] rows = new int[2 * pairs];
    int[] columns = new int[2 * pairs];
    double[] values = new double[2 * pairs];
    for (int e = 0; e < 2 * pairs; e += 2) {
      rows[e] = columns[e + 1] = random.nextInt(side);
      rows[e + 1] = columns[e] = random.nextInt(random.nextInt(side) + 1);
      values[e] = values[e + 1] = random.nextInt(-9, 10);
    }
    double[] x = random.ints(side, -9, 10).asDoubleStream().toArray();
    double[] product = new double[side];
    double[] dense = new double[side * side];
    for (int e = 0; e < values.length; e++) {
      product[rows[e]] += values[e] * x[columns[e]];
      dense[rows[e] * side + columns[e]] += values[e];
    }
    SparseMatrix<F64> matrix =
        SparseMatrix.ofTriplets(side, side, I32.of(rows), I32.of(columns), F64.of(values));
    for (Form from : Form.values()) {
      for (Form form : Form.values()) {
        SparseMatrix<F64> stored = matrix.to(from).to(form);
        assertEquals(form, stored.form());
        assertArrayEquals(product, stored.multiply(F64.of(x)).copyOut(), 0, from + " to " + form);
        F64 scales = F64.of(1, -2, 3);
        assertArrayEquals(
            F64.of(product).expand(1).mul(scales).copyOut(),
            stored.multiply(F64.of(x).expand(1).mul(scales)).copyOut(),
            0);
      }
      assertArrayEquals(dense, matrix.to(from).toDense().copyOut(), 0);
    }
  }

  @Test
  void tripletsAreSortedAndMerged() {
    assertArrayEquals(new long[] {0, 2, 3}, small().offsets().copyOut());
    assertArrayEquals(new int[] {0, 0, 1}, small().rowIndex().copyOut());
    assertArrayEquals(new int[] {0, 2, 2}, small().columnIndex().copyOut());
    assertArrayEquals(new float[] {1, 2, 3}, small().values().copyOut());
  }

  @Test
  void rectanglesConvertAndTranspose() {
    for (Form form : List.of(Form.CSR, Form.CSC)) {
      SparseMatrix<F32> matrix = small().to(form);
      assertArrayEquals(new float[] {201, 300}, matrix.multiply(F32.of(1, 10, 100)).copyOut());
      assertArrayEquals(
          new float[] {1, 0, 32}, matrix.transpose().multiply(F32.of(1, 10)).copyOut());
    }
  }

  @Test
  void takesArraysInAnyOrderAndKeepsNoWrappedMemory() {
    long[] offsets = {0, 3, 4};
    int[] indices = {1, 0, 1, 1};
    double[] values = {1, 5, 2, 7};
    List<SparseMatrix<F64>> matrices = new ArrayList<>();
    for (Form form : Form.values()) {
      matrices.add(
          SparseMatrix.of(form, 2, 2, I64.wrap(offsets), I32.wrap(indices), F64.wrap(values)));
    }
    Arrays.fill(offsets, 0);
    Arrays.fill(indices, 0);
    Arrays.fill(values, 0);
    double[][] expected = {{35, 70}, {5, 73}, {35, 73}, {35, 73}};
    for (int i = 0; i < expected.length; i++) {
      assertArrayEquals(expected[i], matrices.get(i).multiply(F64.of(1, 10)).copyOut());
    }
  }

  @Test
  void anInfiniteDiagonalCountsOnce() {
    SparseMatrix<F64> matrix =
        SparseMatrix.of(Form.SYMMETRIC_CSR, 1, 1, I32.of(0, 1), I32.of(0), F64.of(2));
    assertEquals(
        Double.POSITIVE_INFINITY, matrix.multiply(F64.of(Double.POSITIVE_INFINITY)).item());
  }

  @ParameterizedTest
  @EnumSource(names = {"SYMMETRIC_CSR", "SYMMETRIC_CSC"})
  void aSymmetricProductReadsItsEntriesOnce(Form form) {
    int side = 100_000;
    I32 line = I32.index(2L * side).div(2);
    I32 before = line.sub(I32.index(2L * side).and(1)).max(0);
    SparseMatrix<F64> matrix =
        SparseMatrix.of(
            form, side, side, I32.index(side + 1).mul(2), before, F64.constant(1, 2L * side));
    F64 x = F64.constant(1, side).eval();
    double[] expected = new double[side];
    Arrays.setAll(expected, i -> i == side - 1 ? 2 : 3);
    assertArrayEquals(expected, matrix.multiply(x).copyOut());

    String plan = matrix.multiply(x).explain();

    // One for both halves, and one that adds them.
    assertTrue(plan.startsWith("2 kernels"), plan);
  }

  @Test
  void aProductCanBeCompiled() {
    Function<F32, F32> product = TVecs.compile(small()::multiply);
    assertArrayEquals(new float[] {3, 3}, product.apply(F32.of(1, 1, 1)).copyOut());
    assertArrayEquals(new float[] {7, 9}, product.apply(F32.of(1, 2, 3)).copyOut());
  }

  @Test
  void refusesBadArguments() {
    F64 two = F64.of(1, 2);
    I32 both = I32.of(0, 1);
    assertRefused(
        IndexOutOfBoundsException.class,
        () -> SparseMatrix.ofTriplets(2, 2, both, I64.of(0, 1L << 32), two),
        "columnIndex[1] is 4294967296");
    Class<IllegalArgumentException> illegal = IllegalArgumentException.class;
    assertRefused(
        illegal,
        () -> SparseMatrix.ofTriplets(2, 2, I32.of(0), both, two),
        "rowIndex has length 1");
    assertRefused(illegal, () -> SparseMatrix.ofTriplets(-1, 2, both, both, two), "[-1, 2]");
    assertRefused(
        illegal, () -> SparseMatrix.of(Form.CSR, 2, 2, both, both, two), "offsets has length 2");
    assertRefused(
        illegal,
        () -> SparseMatrix.of(Form.CSR, 2, 2, I32.of(1, 1, 2), both, two),
        "offsets[0] is 1");
    assertRefused(
        illegal,
        () -> SparseMatrix.of(Form.CSR, 2, 2, I32.of(0, -1, 2), both, two),
        "offsets[1] is -1");
    assertRefused(
        illegal,
        () -> SparseMatrix.of(Form.CSR, 2, 2, I32.of(0, 1, 3), both, two),
        "offsets[2] is 3");
    assertRefused(
        illegal,
        () -> SparseMatrix.of(Form.SYMMETRIC_CSR, 2, 2, I32.of(0, 1, 2), I32.of(1, 0), two),
        "one triangle");
    assertRefused(illegal, () -> small().multiply(F32.of(1, 2)), "[2, 3] and [2]");
    assertRefused(illegal, () -> small().to(Form.SYMMETRIC_CSR), "square");
    assertRefused(
        illegal,
        () -> SparseMatrix.ofTriplets(2, 2, both, I32.of(1, 1), two).to(Form.SYMMETRIC_CSC),
        "(0, 1) holds 1.0 and (1, 0) holds 0.0");
  }
}
