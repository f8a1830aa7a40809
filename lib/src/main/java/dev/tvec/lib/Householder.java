package dev.tvec.lib;

import static dev.tvec.lib.Matrices.block;
import static dev.tvec.lib.Matrices.columns;
import static dev.tvec.lib.Matrices.rows;
import static dev.tvec.lib.Matrices.transposed;

import dev.tvec.Bool;
import dev.tvec.Border;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Real;
import dev.tvec.TVecs;
import java.util.ArrayList;
import java.util.List;

/**
 * QR by blocks of reflectors, each in the compact form {@code I - Vᵀ T V}. It works on transposes,
 * so that a column is a row.
 *
 * @param r the first rows of the triangular factor
 * @param reflectors a row for each, which is 1 on the diagonal and 0 before it
 * @param triangles the {@code T} of each block, one below the other
 */
record Householder<V extends Real<V>>(V r, V reflectors, V triangles) {
  /**
   * A panel, whose columns are reflected only when their turn comes.
   *
   * @param columns the reflectors so far, and then the columns as they were given
   * @param joins a row for each reflector. Up to the diagonal it is the transpose of {@code T}, and
   *     beyond that the multiples of the reflector that the later columns lose
   * @param corner the transpose of the triangular factor
   */
  private record State<V extends Real<V>>(V columns, V joins, V corner) {}

  /** Longer columns make narrower panels, which stay nearer in cache. */
  private static long widthFor(long length, long count) {
    return Math.min(count, length > 4096 ? Panel.WIDTH / 2 : Panel.WIDTH * 3 / 2);
  }

  /** Reflects the first {@code count} columns, and applies that to all. */
  static <V extends Real<V>> Householder<V> of(V a, long count) {
    long width = widthFor(rows(a), count);
    List<V> r = new ArrayList<>();
    List<V> reflectors = new ArrayList<>();
    List<V> triangles = new ArrayList<>();
    V rest = transposed(a);
    for (long first = 0; first < count; first += width) {
      long size = Math.min(width, count - first);
      State<V> block = factorPanel(rest.slice(1, 0, size));
      V v = block.columns;
      V triangle = transposed(block.joins.lowerTriangle());
      V others = rest.slice(1, size, rows(rest));
      others = others.sub(others.matmul(transposed(v)).matmul(triangle).matmul(v));
      r.add(
          transposed(block.corner.concat(1, others.slice(2, 0, size)))
              .pad(2, first, 0, Border.ZERO));
      reflectors.add(v.pad(2, first, 0, Border.ZERO));
      triangles.add(triangle.pad(2, 0, width - size, Border.ZERO));
      rest = others.slice(2, size, columns(others));
    }
    return new Householder<>(
        TVecs.concat(1, r), TVecs.concat(1, reflectors), TVecs.concat(1, triangles));
  }

  /** The thin orthogonal factor. It grows from the last block to the first. */
  V q() {
    long count = rows(reflectors);
    long length = columns(reflectors);
    long width = columns(triangles);
    V turned = Matrices.identity(reflectors, 0, length - count);
    for (long first = (count - 1) / width * width; first >= 0; first -= width) {
      long size = Math.min(width, count - first);
      V v = block(reflectors, first, first + size, first, length);
      V grown =
          Matrices.identity(v, size, length - first).concat(1, turned.pad(2, size, 0, Border.ZERO));
      turned =
          grown.sub(
              grown
                  .matmul(transposed(v))
                  .matmul(transposed(block(triangles, first, first + size, 0, size)))
                  .matmul(v));
    }
    return transposed(turned);
  }

  private static <V extends Real<V>> State<V> factorPanel(V columns) {
    Panel panel = Panel.suiting(columns);
    long size = rows(columns);
    V zeros = panel.enter(columns.scalar(0).broadcastTo(columns.dims()[0], size, size));
    State<V> start = new State<>(panel.enter(columns), zeros, zeros);
    State<V> end = TVecs.loop(size, start, (j, state) -> reflect(panel, j, state));
    return new State<>(panel.leave(end.columns), panel.leave(end.joins), panel.leave(end.corner));
  }

  private static <V extends Real<V>> State<V> reflect(Panel panel, I64 round, State<V> state) {
    int across = panel.columns();
    I32 j = round.toI32();
    I32 places = Panel.numbers(state.columns, across);
    I32 steps = Panel.numbers(state.columns, panel.rows());
    // A factor of zero would not keep out a later column's NaN.
    Bool earlier = steps.lt(j);
    V column =
        panel
            .row(state.columns, round)
            .sub(
                panel.sumDown(
                    earlier.select(panel.column(state.joins, round).mul(state.columns), 0)));
    V head = panel.column(column, round);
    V lower = places.ge(j).select(column, 0);
    V peak = lower.abs().maxReduce(across).expand(across).stopGradient();
    Bool vanishes = peak.eq(0);
    // In units of the peak, no square overflows or vanishes.
    V unit = vanishes.select(1, peak);
    V scaled = lower.div(unit);
    V norm = panel.sumAcross(scaled.mul(scaled)).sqrt();
    V target = head.lt(0).select(norm, norm.neg());
    V gap = vanishes.select(1, head.div(unit).sub(target));
    V tau = vanishes.select(0, gap.neg().div(target));
    V v = places.eq(j).select(1, scaled.div(gap));

    // For the earlier rows these are the products of two reflectors, which is what T needs.
    V products = panel.sumAcross(state.columns.mul(v)).mul(tau);
    I32 others = Panel.numbers(state.joins, across);
    // One recurrence extends both parts of the joins. T is triangular, so its sums leave out the
    // other.
    Bool counts = earlier.and(others.gt(j).or(others.le(steps)));
    V joins =
        others
            .gt(j)
            .select(panel.turned(products), others.eq(j).select(tau, 0))
            .sub(panel.sumDown(counts.select(state.joins.mul(products), 0)));
    V own =
        others
            .lt(j)
            .select(
                column.slice(across, 0, others.length()), others.eq(j).select(target.mul(unit), 0));
    return new State<>(
        panel.withRow(state.columns, round, v),
        panel.withRow(state.joins, round, joins),
        panel.withRow(state.corner, round, own));
  }
}
