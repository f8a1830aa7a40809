package dev.tvec.lib;

import static dev.tvec.lib.Matrices.block;
import static dev.tvec.lib.Matrices.columns;
import static dev.tvec.lib.Matrices.rows;
import static dev.tvec.lib.Matrices.transposed;

import dev.tvec.Border;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Real;
import dev.tvec.TVecs;

/**
 * Left-looking Cholesky. A matrix that is not positive definite gets NaN on its diagonal, from the
 * first bad pivot on.
 */
final class Cholesky {
  /** The columns of a block, each of which reads all the factor before it. */
  private static final int BLOCK = 4 * Panel.WIDTH;

  private Cholesky() {}

  static <V extends Real<V>> V factor(V a) {
    if (Tiny.suits(a)) {
      return Tiny.cholesky(a);
    }
    long n = rows(a);
    V lower = a.scalar(0).broadcastTo(a.dims());
    for (long left = 0; left < n; left += BLOCK) {
      long right = Math.min(n, left + BLOCK);
      V columns = block(a, left, n, left, right);
      if (left > 0) {
        columns =
            columns.sub(
                block(lower, left, n, 0, left)
                    .matmul(transposed(block(lower, left, right, 0, left))));
      }
      lower =
          lower.replace(
              2,
              left,
              right,
              1,
              transposed(factorBlock(transposed(columns))).pad(1, left, 0, Border.ZERO));
    }
    return lower;
  }

  /** Each row is a column of the matrix. */
  private static <V extends Real<V>> V factorBlock(V columns) {
    V done = columns;
    for (long top = 0; top < rows(columns); top += Panel.WIDTH) {
      long bottom = Math.min(rows(columns), top + Panel.WIDTH);
      V rest = done.slice(1, top, bottom);
      if (top > 0) {
        rest = rest.sub(transposed(block(done, 0, top, top, bottom)).matmul(done.slice(1, 0, top)));
      }
      done = done.replace(1, top, bottom, 1, factorPanel(rest, top));
    }
    return done;
  }

  /** Its diagonal starts at column {@code first}. */
  private static <V extends Real<V>> V factorPanel(V columns, long first) {
    Panel panel = Panel.suiting(columns);
    V given = panel.enter(columns);
    I32 places = Panel.numbers(given, panel.columns());
    return panel.leave(
        TVecs.loop(
            rows(columns),
            given.scalar(0).broadcastTo(given.dims()),
            (j, done) -> {
              I64 pivot = j.add(first);
              V rest = panel.row(given, j).sub(panel.sumDown(panel.column(done, pivot).mul(done)));
              return panel.withRow(
                  done,
                  j,
                  places.ge(pivot.toI32()).select(rest.div(panel.column(rest, pivot).sqrt()), 0));
            }));
  }
}
