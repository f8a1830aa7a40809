package dev.tvec.lib;

import static dev.tvec.lib.Matrices.columns;
import static dev.tvec.lib.Matrices.rows;
import static dev.tvec.lib.Matrices.transposed;

import dev.tvec.Bool;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Real;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.util.ArrayList;
import java.util.List;

/**
 * LU of a few columns, by panels. It works on transposes, so that a column is a row. The matrix's
 * rows stay where they are until the end, and each is only marked with the step that made it a
 * pivot.
 */
final class Pivoting {
  /** A batch of no more elements stays in cache. */
  private static final long CACHED = 1 << 18;

  /** The mark of a row that is no pivot yet. */
  private static final int FREE = Integer.MAX_VALUE;

  private record State<V extends Real<V>>(V columns, I32 marks) {}

  private Pivoting() {}

  /**
   * The columns that it should take. Its panels pass over all rows, so a large batch gets just one.
   */
  static long widthFor(TVec<?> a) {
    return a.dims()[0] > 1 && a.length() > CACHED ? Panel.WIDTH : 8 * Panel.WIDTH;
  }

  static <V extends Real<V>> Elimination<V> factor(V a) {
    long n = columns(a);
    I32 marks = I32.constant(FREE, a.dims()[0], 1, rows(a));
    List<V> panels = new ArrayList<>();
    V rest = transposed(a);
    for (long first = 0; first < n; first += Panel.WIDTH) {
      long size = Math.min(Panel.WIDTH, n - first);
      State<V> done = factorPanel(rest.slice(1, 0, size), marks, first);
      panels.add(done.columns);
      marks = done.marks;
      rest = size < rows(rest) ? updated(rest, done, first) : rest;
    }
    Bool free = marks.eq(FREE);
    I32 places = n == rows(a) ? marks : free.select(free.toI32().addScan(2).add(n - 1), marks);
    I32 order = Elimination.inverse(transposed(places));
    return new Elimination<>(
        Elimination.permuted(transposed(TVecs.concat(1, panels)), order), order);
  }

  /**
   * One product serves all rows: for the panel's own pivots it gives their part of the upper
   * factor.
   */
  private static <V extends Real<V>> V updated(V rest, State<V> panel, long first) {
    long size = rows(panel.columns);
    I32 steps = Panel.numbers(panel.columns, 1).add(first);
    I32 pivots =
        transposed(panel.marks.eq(steps).select(Panel.numbers(rest, 2), 0).maxReduce(2).expand(2));
    V upper =
        Substitution.solve(
            transposed(Panel.PLAIN.columns(panel.columns, pivots)),
            transposed(Panel.PLAIN.columns(rest, pivots).slice(1, size, rows(rest))),
            true,
            true);
    return rest.slice(1, size, rows(rest))
        .sub(transposed(upper).matmul(panel.marks.gt(steps).select(panel.columns, 0)));
  }

  private static <V extends Real<V>> State<V> factorPanel(V columns, I32 marks, long first) {
    Panel panel = Panel.suiting(columns);
    State<V> start = new State<>(panel.enter(columns), panel.enter(marks));
    State<V> end =
        TVecs.loop(
            rows(columns), start, (j, state) -> eliminate(panel, j, j.toI32().add(first), state));
    return new State<>(panel.leave(end.columns), panel.leave(end.marks));
  }

  private static <V extends Real<V>> State<V> eliminate(
      Panel panel, I64 round, I32 step, State<V> state) {
    int across = panel.columns();
    I32 j = round.toI32();
    I32 numbers = Panel.numbers(state.columns, across);
    V column = panel.row(state.columns, round);
    Bool free = state.marks.eq(FREE);
    V size = free.select(column.abs(), -1);
    // Beside a NaN no size is less than the greatest, and any free row will do.
    Bool passed = size.lt(size.maxReduce(across).expand(across)).or(free.not());
    I32 chosen = passed.select(Integer.MAX_VALUE, numbers).minReduce(across).expand(across);
    I32 marks = numbers.eq(chosen).select(step, state.marks);
    V pivot = panel.columns(column, chosen);
    V multipliers = column.div(pivot.eq(0).select(1, pivot));
    I32 steps = Panel.numbers(state.columns, panel.rows());
    V updated =
        steps
            .gt(j)
            .select(
                state.columns.sub(panel.columns(state.columns, chosen).mul(multipliers)),
                steps.eq(j).select(multipliers, state.columns));
    return new State<>(marks.eq(FREE).select(updated, state.columns), marks);
  }
}
