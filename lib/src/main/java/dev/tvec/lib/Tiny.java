package dev.tvec.lib;

import static dev.tvec.lib.Matrices.columns;
import static dev.tvec.lib.Matrices.rows;

import dev.tvec.Bool;
import dev.tvec.I32;
import dev.tvec.Real;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Tiny matrices, with every step written out on single entries. An entry is a vector over the
 * batch, so all the steps fuse, with one matrix to a lane.
 */
final class Tiny {
  private static final int LONGEST = 8;

  private Tiny() {}

  static boolean suits(TVec<?> matrices) {
    return rows(matrices) <= LONGEST && columns(matrices) <= LONGEST;
  }

  /** Each row in turn changes places with the pivot's if its entry is larger. */
  static <V extends Real<V>> Elimination<V> lu(V matrices) {
    List<List<V>> a = entries(matrices);
    int n = a.size();
    List<List<I32>> order = new ArrayList<>();
    for (int i = 0; i < n; i++) {
      order.add(new ArrayList<>(List.of(I32.constant(i, matrices.dims()[0], 1, 1))));
    }
    for (int j = 0; j < n; j++) {
      List<V> top = a.get(j);
      for (int i = j + 1; i < n; i++) {
        Bool larger = a.get(i).get(j).abs().gt(top.get(j).abs());
        exchange(larger, top, a.get(i));
        exchange(larger, order.get(j), order.get(i));
      }
      V pivot = top.get(j).eq(0).select(1, top.get(j));
      for (List<V> row : a.subList(j + 1, n)) {
        row.set(j, row.get(j).div(pivot));
        subtract(row.subList(j + 1, n), row.get(j), top.subList(j + 1, n));
      }
    }
    return new Elimination<>(joined(a), joined(order));
  }

  static <V extends Real<V>> V substitute(V triangles, V b, boolean lower, boolean unit) {
    List<List<V>> t = entries(triangles);
    List<List<V>> x = entries(b);
    int n = t.size();
    for (int step = 0; step < n; step++) {
      int i = lower ? step : n - 1 - step;
      for (int known = lower ? 0 : i + 1; known < (lower ? i : n); known++) {
        subtract(x.get(i), t.get(i).get(known), x.get(known));
      }
      x.get(i).replaceAll(rest -> unit ? rest : rest.div(t.get(i).get(i)));
    }
    return joined(x);
  }

  static <V extends Real<V>> V cholesky(V matrices) {
    List<List<V>> a = entries(matrices);
    V zeros = matrices.scalar(0).broadcastTo(matrices.dims()[0], 1, 1);
    for (int i = 0; i < a.size(); i++) {
      List<V> row = a.get(i);
      for (int j = 0; j <= i; j++) {
        V rest = row.get(j);
        for (int k = 0; k < j; k++) {
          rest = rest.sub(row.get(k).mul(a.get(j).get(k)));
        }
        // A pivot of zero or infinity gives NaN too.
        row.set(j, rest.div(j == i ? rest.sqrt() : a.get(j).get(j)));
      }
      Collections.fill(row.subList(i + 1, a.size()), zeros);
    }
    return joined(a);
  }

  private static <V extends Real<V>> void subtract(List<V> row, V times, List<V> other) {
    for (int k = 0; k < row.size(); k++) {
      row.set(k, row.get(k).sub(times.mul(other.get(k))));
    }
  }

  private static <V extends TVec<V>> void exchange(Bool where, List<V> one, List<V> other) {
    for (int k = 0; k < one.size(); k++) {
      V before = one.set(k, where.select(other.get(k), one.get(k)));
      other.set(k, where.select(before, other.get(k)));
    }
  }

  private static <V extends TVec<V>> List<List<V>> entries(V matrices) {
    List<List<V>> rows = new ArrayList<>();
    for (long i = 0; i < rows(matrices); i++) {
      rows.add(new ArrayList<>());
      for (long j = 0; j < columns(matrices); j++) {
        rows.getLast().add(Matrices.block(matrices, i, i + 1, j, j + 1));
      }
    }
    return rows;
  }

  private static <V extends TVec<V>> V joined(List<List<V>> rows) {
    return TVecs.concat(2, rows.stream().flatMap(List::stream).toList())
        .reshape(-1, rows.size(), rows.getFirst().size());
  }
}
