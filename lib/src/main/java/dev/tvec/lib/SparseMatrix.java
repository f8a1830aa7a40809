package dev.tvec.lib;

import dev.tvec.Bool;
import dev.tvec.Border;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Integral;
import dev.tvec.Nesting;
import dev.tvec.Real;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.util.Arrays;

/**
 * An immutable sparse matrix, safe to share between threads, with up to two billion rows and
 * columns. The factories check their arguments at once and keep no wrapped memory.
 *
 * <p>Entries are stored line by line, where a line is a row in the CSR forms and a column in the
 * CSC forms. Entries at one place add.
 *
 * @param <V> the type of the values
 */
public final class SparseMatrix<V extends Real<V>> {
  /** How the entries are stored. */
  public enum Form {
    /** Compressed sparse rows. */
    CSR,
    /** Compressed sparse columns. */
    CSC,
    /** One triangle of a symmetric matrix, with the diagonal, by rows. */
    SYMMETRIC_CSR,
    /** One triangle of a symmetric matrix, with the diagonal, by columns. */
    SYMMETRIC_CSC;

    boolean isSymmetric() {
      return this == SYMMETRIC_CSR || this == SYMMETRIC_CSC;
    }

    boolean isByRows() {
      return this == CSR || this == SYMMETRIC_CSR;
    }
  }

  static final int LONGEST_SIDE = 2_000_000_000;

  private final Form form;
  private final long rows;
  private final long columns;

  /** Lazy until the first product, so a matrix takes memory only for its entries until then. */
  private final I64 offsets;

  private final I32 indices;
  private final V values;

  /** The entries as one segment for each line, and as keyed by their places within the lines. */
  private final Nesting lines;

  private final Nesting places;

  private SparseMatrix(Form form, long rows, long columns, I64 offsets, I32 indices, V values) {
    TVecs.evalAll(indices, values);
    this.form = form;
    this.rows = rows;
    this.columns = columns;
    this.offsets = offsets;
    this.indices = indices;
    this.values = values;
    this.lines = Nesting.ofOffsets(offsets);
    this.places = Nesting.byKey(indices, form.isByRows() ? columns : rows);
  }

  /** A CSR matrix from entries in any order. Those at one place are added, and become one. */
  public static <V extends Real<V>> SparseMatrix<V> ofTriplets(
      long rows, long columns, Integral<?> rowIndex, Integral<?> columnIndex, V values) {
    String operator = "SparseMatrix.ofTriplets";
    requireSizes(operator, rows, columns);
    long count = Operands.flatLength(operator, "values", values);
    Operands.requireIndices(operator, "rowIndex", rowIndex, count, rows);
    Operands.requireIndices(operator, "columnIndex", columnIndex, count, columns);
    return compress(Form.CSR, rows, columns, rowIndex.toI32(), columnIndex.toI32(), values);
  }

  /**
   * A matrix from CSR or CSC arrays, which SciPy calls {@code indptr}, {@code indices} and {@code
   * data}. For a symmetric form they hold either triangle, but not both.
   *
   * @param offsets where each line starts, and last the number of entries
   * @param indices each entry's place within its line, in any order
   */
  public static <V extends Real<V>> SparseMatrix<V> of(
      Form form, long rows, long columns, Integral<?> offsets, Integral<?> indices, V values) {
    String operator = "SparseMatrix.of";
    requireSizes(operator, rows, columns);
    if (form.isSymmetric()) {
      requireSquare(operator, rows, columns);
    }
    long count = Operands.flatLength(operator, "values", values);
    Operands.requireOffsets(operator, offsets, form.isByRows() ? rows : columns, count);
    Operands.requireIndices(operator, "indices", indices, count, form.isByRows() ? columns : rows);
    SparseMatrix<V> matrix =
        new SparseMatrix<>(form, rows, columns, offsets.toI64().eval(), indices.toI32(), values);
    if (form.isSymmetric()) {
      long above = Operands.first(matrix.rowIndex().lt(matrix.columnIndex()));
      long below = Operands.first(matrix.rowIndex().gt(matrix.columnIndex()));
      if (above >= 0 && below >= 0) {
        throw new IllegalArgumentException(
            "%s: %s holds one triangle, but entry %d is above the diagonal and entry %d below it"
                .formatted(operator, form, above, below));
      }
    }
    return matrix;
  }

  /**
   * The lazy product with a flat vector of {@link #columns} elements, or with a dense matrix of as
   * many rows. It may be traced.
   */
  public V multiply(V x) {
    long[] dims = Operands.denseDims("SparseMatrix.multiply", x);
    if (dims.length < 1 || dims.length > 2 || dims[0] != columns) {
      throw new IllegalArgumentException(
          "SparseMatrix.multiply: shapes [%d, %d] and %s do not match"
              .formatted(rows, columns, Arrays.toString(dims)));
    }
    offsets.eval();
    return switch (form) {
      case CSR -> timesPlace(x).addReduce(0, lines);
      case CSC -> timesLine(x).addReduce(0, places);
      case SYMMETRIC_CSR ->
          timesPlace(x).addReduce(0, lines).add(offDiagonal(timesLine(x)).addReduce(0, places));
      case SYMMETRIC_CSC ->
          timesLine(x).addReduce(0, places).add(offDiagonal(timesPlace(x)).addReduce(0, lines));
    };
  }

  private V timesPlace(V x) {
    return forEachColumn(values, x).mul(x.take(0, indices));
  }

  private V timesLine(V x) {
    return forEachColumn(values, x)
        .mul(x.rank() == 1 ? x.distribute(lines).flatten() : x.take(0, lineIndex()));
  }

  /** The diagonal is its own mirror image, and must count only once. */
  private V offDiagonal(V terms) {
    return forEachColumn(indices.ne(lineIndex()), terms).select(terms, terms.scalar(0));
  }

  /**
   * One value for each entry, in a shape that broadcasts along the columns of {@code like} if it
   * has any.
   */
  private static <T extends TVec<T>> T forEachColumn(T entries, TVec<?> like) {
    return like.rank() == 1 ? entries : entries.expand(1);
  }

  /** The transpose, which shares this matrix's memory: CSR becomes CSC, and CSC becomes CSR. */
  public SparseMatrix<V> transpose() {
    return switch (form) {
      case CSR ->
          new SparseMatrix<>(
              Form.CSC, /* rows= */ columns, /* columns= */ rows, offsets, indices, values);
      case CSC ->
          new SparseMatrix<>(
              Form.CSR, /* rows= */ columns, /* columns= */ rows, offsets, indices, values);
      case SYMMETRIC_CSR, SYMMETRIC_CSC -> this;
    };
  }

  /**
   * The same matrix in another form, sorted within each line. A symmetric form keeps the lower
   * triangle.
   *
   * @throws IllegalArgumentException if the form is symmetric and the matrix is not exactly so
   */
  public SparseMatrix<V> to(Form target) {
    I32 row = rowIndex();
    I32 column = columnIndex();
    if (target.isSymmetric() && form.isSymmetric()) {
      return compress(target, rows, columns, row.max(column), row.min(column), values);
    }
    if (target.isSymmetric()) {
      to(Form.CSR).requireSymmetric();
      Bool lower = row.ge(column);
      return compress(
          target, rows, columns, row.pack(lower), column.pack(lower), values.pack(lower));
    }
    if (form.isSymmetric()) {
      Bool off = row.ne(column);
      return compress(
          target,
          rows,
          columns,
          row.concat(column.pack(off)),
          column.concat(row.pack(off)),
          values.concat(values.pack(off)));
    }
    return compress(target, rows, columns, row, column, values);
  }

  /** The matrix as a lazy vector of rank 2. */
  public V toDense() {
    SparseMatrix<V> whole = to(Form.CSR);
    I64 position = whole.rowIndex().toI64().mul(columns).add(whole.columnIndex().toI64());
    return whole
        .values
        .scatter(position, values.scalar(0).broadcastTo(rows * columns))
        .reshape(rows, columns);
  }

  /** How the entries are stored. */
  public Form form() {
    return form;
  }

  /** The number of rows. */
  public long rows() {
    return rows;
  }

  /** The number of columns. */
  public long columns() {
    return columns;
  }

  /** Where each line starts in {@link #values}, and last the number of stored entries. */
  public I64 offsets() {
    return offsets;
  }

  /** Each stored entry's row. */
  public I32 rowIndex() {
    return form.isByRows() ? lineIndex() : indices;
  }

  /** Each stored entry's column. */
  public I32 columnIndex() {
    return form.isByRows() ? indices : lineIndex();
  }

  /** The stored entries, line by line. */
  public V values() {
    return values;
  }

  @Override
  public String toString() {
    return rows
        + " x "
        + columns
        + " "
        + form
        + " matrix with "
        + values.length()
        + " stored entries";
  }

  private I32 lineIndex() {
    return I32.index(form.isByRows() ? rows : columns).distribute(lines).flatten();
  }

  /** Sorts entries by line and place, and adds those that coincide. */
  private static <V extends Real<V>> SparseMatrix<V> compress(
      Form form, long rows, long columns, I32 row, I32 column, V values) {
    I64 line = (form.isByRows() ? row : column).toI64();
    I64 place = (form.isByRows() ? column : row).toI64();
    I64 key = line.shl(Integer.SIZE).or(place);
    if (key.gt(key.shiftPermute(Border.CLAMP, 1)).any().item()) {
      I64 order = key.sortIndex().eval();
      key = key.gather(order);
      values = values.gather(order);
    }
    Bool starts = key.ne(key.shiftPermute(-1)).or(key.indexAlong(0).eq(0));
    I64 distinct = key.pack(starts).eval();
    V sums = values.applyNesting(Nesting.ofFlags(starts)).addReduce();
    I64 nextLine = distinct.shr(Integer.SIZE).add(1);
    Nesting byEnd = Nesting.byKey(nextLine, (form.isByRows() ? rows : columns) + 1);
    I64 offsets = I64.constant(1, distinct.length()).applyNesting(byEnd).addReduce().addScan();
    return new SparseMatrix<>(form, rows, columns, offsets, distinct.toI32(), sums);
  }

  /**
   * Needs one entry at each place. Sets each beside its mirror image's, where a missing one is 0.
   */
  private void requireSymmetric() {
    requireSquare("SparseMatrix.to", rows, columns);
    I32 row = rowIndex().concat(columnIndex());
    I32 column = columnIndex().concat(rowIndex());
    V zeros = values.scalar(0).broadcastTo(values.length());
    SparseMatrix<V> own = compress(form, rows, columns, row, column, values.concat(zeros));
    V mirrored = compress(form, rows, columns, row, column, zeros.concat(values)).values;
    long bad =
        Operands.first(own.values.ne(mirrored).and(own.values.isNaN().and(mirrored.isNaN()).not()));
    if (bad >= 0) {
      long i = Operands.at(own.rowIndex(), bad);
      long j = Operands.at(own.columnIndex(), bad);
      throw new IllegalArgumentException(
          "SparseMatrix.to: the matrix is not symmetric: (%d, %d) holds %s and (%d, %d) holds %s"
              .formatted(
                  i,
                  j,
                  own.values.slice(bad, bad + 1).toF64().item(),
                  j,
                  i,
                  mirrored.slice(bad, bad + 1).toF64().item()));
    }
  }

  private static void requireSizes(String operator, long rows, long columns) {
    if (Math.min(rows, columns) < 0 || Math.max(rows, columns) > LONGEST_SIDE) {
      throw new IllegalArgumentException(
          "%s: shape [%d, %d] is outside 0 to %d".formatted(operator, rows, columns, LONGEST_SIDE));
    }
  }

  private static void requireSquare(String operator, long rows, long columns) {
    if (rows != columns) {
      throw new IllegalArgumentException(
          "%s: a symmetric matrix is square, not [%d, %d]".formatted(operator, rows, columns));
    }
  }
}
