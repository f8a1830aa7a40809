package dev.tvec.examples;

import dev.tvec.Bool;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.lib.MatrixMarket;
import dev.tvec.lib.SparseMatrix;
import dev.tvec.lib.SparseMatrix.Form;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** Multiplies a sparse matrix by (1, 2, 3, ...), in each form that can hold the matrix. */
final class Spmv {
  private Spmv() {}

  /** The five-point Laplacian of a square grid. */
  private static SparseMatrix<F64> laplacian(int side) {
    long cells = (long) side * side;
    I32 cell = I32.index(cells).expand(1).broadcastTo(cells, 5);
    I32 y = cell.div(side).add(I32.of(-1, 0, 0, 0, 1)).flatten();
    I32 x = cell.rem(side).add(I32.of(0, -1, 0, 1, 0)).flatten();
    F64 weight = F64.of(-1, -1, 4, -1, -1).broadcastTo(cells, 5).flatten();
    Bool inside = x.min(y).ge(0).and(x.max(y).lt(side));
    return SparseMatrix.ofTriplets(
        cells,
        cells,
        cell.flatten().pack(inside),
        y.mul(side).add(x).pack(inside),
        weight.pack(inside));
  }

  static void run(Arguments arguments) throws IOException {
    Optional<Path> file = arguments.input(0);
    SparseMatrix<F64> matrix = file.isPresent() ? MatrixMarket.read(file.get()) : laplacian(700);
    F64 x = I32.index(matrix.columns()).add(1).toF64().eval();
    System.out.println("A is a " + matrix);

    int[] offsets = matrix.offsets().toI32().copyOut();
    int[] columns = matrix.columnIndex().copyOut();
    double[] values = matrix.values().copyOut();
    double[] plainX = x.copyOut();
    double[] expected = Timed.plain(() -> plainMultiply(offsets, columns, values, plainX)).result();
    // The forms add in different orders.
    double tolerance = 1e-12 * matrix.values().abs().maxReduce().max(0).item() * matrix.columns();

    for (Form form : Form.values()) {
      SparseMatrix<F64> stored;
      try {
        stored = matrix.to(form);
      } catch (IllegalArgumentException notSymmetric) {
        System.out.printf("%-14s does not apply, as A is not symmetric%n", form);
        continue;
      }
      double[] product = Timed.tvec(form.name(), () -> stored.multiply(x).copyOut()).result();
      CrossCheck.close(form + " product", product, expected, tolerance);
    }
    F64 product = matrix.multiply(x).slice(0, Math.min(matrix.rows(), 4));
    System.out.println("A x starts with " + Arrays.toString(product.copyOut()));
  }

  private static double[] plainMultiply(int[] offsets, int[] columns, double[] values, double[] x) {
    double[] product = new double[offsets.length - 1];
    for (int row = 0; row < product.length; row++) {
      double sum = 0;
      for (int entry = offsets[row]; entry < offsets[row + 1]; entry++) {
        sum += values[entry] * x[columns[entry]];
      }
      product[row] = sum;
    }
    return product;
  }
}
