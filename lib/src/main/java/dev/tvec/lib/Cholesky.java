package dev.tvec.lib;
import dev.tvec.TVecs;
import dev.tvec.Real;
import dev.tvec.I32;
import dev.tvec.Border;
import static dev.tvec.lib.Matrices.transposed;
import static dev.tvec.lib.Matrices.block;
import static dev.tvec.lib.Matrices.columns;
import static dev.tvec.lib.Matrices.rows;

/** Left-looking Cholesky. A matrix that is not positive definite gets NaN on its diagonal, from the first bad pivot on. */
final class Cholesky {
  private Cholesky() {}

  static <V extends Real<V>> V factor(V a) {
    long n = rows(a);
    V lower = a.scalar(0).broadcastTo(a.dims());
    for (long left = 0; left < n; left += Panel.WIDTH) {
      long right = Math.min(n, left + Panel.WIDTH);
      V columns = block(a, left, n, left, right);
      if (left > 0) {
        columns = columns.sub(block(lower, left, n, 0, left).matmul(transposed(block(lower, left, right, 0, left))));
      }
      lower = lower.replace(2, left, right, 1, transposed(factorPanel(transposed(columns))).pad(1, left, 0, Border.ZERO));
    }
    return lower;
  }

  /** Each row is a column of the matrix. */
  private static <V extends Real<V>> V factorPanel(V columns) {
    Panel panel = Panel.suiting(columns);
    V given = panel.enter(columns);
    I32 places = Panel.numbers(given, panel.columns());
    return panel.leave(TVecs.loop(rows(columns), given.scalar(0).broadcastTo(given.dims()), (j, done) -> {
      V rest = panel.row(given, j).sub(panel.sumDown(panel.column(done, j).mul(done)));
      return panel.withRow(done, j, places.ge(j.toI32()).select(rest.div(panel.column(rest, j).sqrt()), 0));
    }));
  }
}
