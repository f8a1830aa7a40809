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
  /** {@code joins} is the transpose of {@code T}. */
  private record State<V extends Real<V>>(V columns, V joins) {}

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
      V v = withUnitDiagonal(block.columns);
      V others = rest.slice(1, size, rows(rest));
      others = others.sub(others.matmul(transposed(v)).matmul(transposed(block.joins)).matmul(v));
      r.add(
          transposed(
                  block
                      .columns
                      .slice(2, 0, size)
                      .lowerTriangle()
                      .concat(1, others.slice(2, 0, size)))
              .pad(2, first, 0, Border.ZERO));
      reflectors.add(v.pad(2, first, 0, Border.ZERO));
      triangles.add(transposed(block.joins).pad(2, 0, width - size, Border.ZERO));
      rest = others.slice(2, size, columns(others));
    }
    return new Householder<>(
        TVecs.concat(1, r), TVecs.concat(1, reflectors), TVecs.concat(1, triangles));
  }

  private static <V extends Real<V>> V withUnitDiagonal(V columns) {
    I32 down = Panel.numbers(columns, 1);
    I32 across = Panel.numbers(columns, 2);
    return across.gt(down).select(columns, across.eq(down).select(columns.scalar(1), 0));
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
    State<V> start =
        new State<>(
            panel.enter(columns),
            panel.enter(columns.scalar(0).broadcastTo(columns.dims()[0], size, size)));
    State<V> end = TVecs.loop(size, start, (j, state) -> reflect(panel, j, state));
    return new State<>(panel.leave(end.columns), panel.leave(end.joins));
  }

  private static <V extends Real<V>> State<V> reflect(Panel panel, I64 round, State<V> state) {
    int across = panel.columns();
    I32 j = round.toI32();
    I32 places = Panel.numbers(state.columns, across);
    V column = panel.row(state.columns, round);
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
    I32 steps = Panel.numbers(state.columns, panel.rows());
    V own = places.lt(j).select(column, places.eq(j).select(target.mul(unit), v));
    V columns =
        steps
            .gt(j)
            .select(state.columns.sub(products.mul(v)), steps.eq(j).select(own, state.columns));
    V joins =
        Panel.numbers(state.joins, across)
            .eq(j)
            .select(tau, panel.sumDown(state.joins.mul(products)).neg());
    return new State<>(columns, panel.withRow(state.joins, round, joins));
  }
}
