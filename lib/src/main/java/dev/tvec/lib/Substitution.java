package dev.tvec.lib;

import static dev.tvec.lib.Matrices.block;
import static dev.tvec.lib.Matrices.columns;
import static dev.tvec.lib.Matrices.rows;

import dev.tvec.Bool;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Real;
import dev.tvec.TVecs;

/**
 * Triangular solves. Halves are joined by a product, and the smallest are solved a row at a time.
 */
final class Substitution {
  /** Unknowns that stay in the first-level cache. */
  private static final long FEW = 4096;

  /** Each round reads a whole row, of which half is the other triangle on average. */
  private static final long LONGEST = 256;

  private Substitution() {}

  /** It reads one triangle of {@code t}, and takes the diagonal for ones if {@code unit}. */
  static <V extends Real<V>> V solve(V t, V b, boolean lower, boolean unit) {
    long n = rows(t);
    if (Tiny.suits(b)) {
      return Tiny.substitute(t, b, lower, unit);
    } else if (n <= Panel.WIDTH || (n * columns(b) <= FEW && n <= LONGEST)) {
      return byRows(t, b, lower, unit);
    }
    long middle = Matrices.half(n, Panel.WIDTH);
    V upperLeft = block(t, 0, middle, 0, middle);
    V lowerRight = block(t, middle, n, middle, n);
    V top = b.slice(1, 0, middle);
    V bottom = b.slice(1, middle, n);
    if (lower) {
      V first = solve(upperLeft, top, true, unit);
      return first.concat(
          1,
          solve(
              lowerRight, bottom.sub(product(block(t, middle, n, 0, middle), first)), true, unit));
    }
    V last = solve(lowerRight, bottom, false, unit);
    return solve(upperLeft, top.sub(product(block(t, 0, middle, middle, n), last)), false, unit)
        .concat(1, last);
  }

  private static <V extends Real<V>> V byRows(V t, V b, boolean lower, boolean unit) {
    long n = rows(t);
    Panel panel = n <= Panel.WIDTH ? Panel.suiting(b) : Panel.PLAIN;
    V triangle = panel.enter(t);
    V given = panel.enter(b);
    I32 places = Panel.numbers(given, panel.rows());
    return panel.leave(
        TVecs.loop(
            n,
            b.scalar(0).broadcastTo(given.dims()),
            (round, x) -> {
              I64 j = lower ? round : round.rsub(n - 1);
              V row = panel.row(triangle, j);
              Bool known = lower ? places.lt(j.toI32()) : places.gt(j.toI32());
              V rest =
                  panel.row(given, j).sub(panel.sumDown(known.select(panel.turned(row), 0).mul(x)));
              return panel.withRow(x, j, unit ? rest : rest.div(panel.column(row, j)));
            }));
  }

  /** A product would leave most lanes idle on one column. */
  private static <V extends Real<V>> V product(V a, V x) {
    return columns(x) == 1 ? Panel.PLAIN.sumAcross(a.mul(Matrices.transposed(x))) : a.matmul(x);
  }
}
