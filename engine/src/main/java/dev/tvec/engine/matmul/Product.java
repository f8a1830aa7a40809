package dev.tvec.engine.matmul;

import dev.tvec.mm.Storage;

/**
 * {@code result = left × right}, all row-major. The left has {@code inner} columns. It and the
 * result start at those positions.
 */
public record Product(
    Storage left,
    long leftAt,
    Storage right,
    Storage result,
    long resultAt,
    long rows,
    long inner,
    long columns) {
  public Product {
    if (!result.type().isReal()
        || !holds(left, result, rows, inner)
        || !holds(right, result, inner, columns)
        || !holds(result, result, rows, columns)) {
      throw new IllegalArgumentException(
          "matmul cannot multiply "
              + left
              + " as ["
              + rows
              + ", "
              + inner
              + "] by "
              + right
              + " as ["
              + inner
              + ", "
              + columns
              + "] into "
              + result);
    }
  }

  double multiplications() {
    return (double) rows * (double) inner * (double) columns;
  }

  private static boolean holds(Storage matrix, Storage like, long rows, long columns) {
    return matrix.type() == like.type()
        && rows >= 0
        && columns >= 0
        && (rows == 0 || columns <= matrix.length() / rows);
  }
}
