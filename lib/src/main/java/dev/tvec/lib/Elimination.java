package dev.tvec.lib;
import dev.tvec.Bool;
import dev.tvec.I64;
import dev.tvec.TVecs;
import dev.tvec.Real;
import dev.tvec.TVec;
import dev.tvec.I32;
import static dev.tvec.lib.Matrices.transposed;
import static dev.tvec.lib.Matrices.block;
import static dev.tvec.lib.Matrices.columns;
import static dev.tvec.lib.Matrices.rows;

/**
 * LU with partial pivoting, by Toledo's recursion on halves of the columns. A column without a pivot stays zero.
 *
 * @param packed the upper factor, with the lower one's multipliers below it
 * @param order for each of its rows, which row of the matrix it came from; a column for each matrix
 * @param sign that of the permutation, with one row and one column
 */
record Elimination<V extends Real<V>>(V packed, I32 order, V sign) {
  private static final int WIDTH = 16;

  /** A panel's rows stay where they are, and only their places are exchanged. */
  private record State<V extends Real<V>>(V columns, I32 places, V sign) {}

  /** Of matrices that are at least as tall as wide. */
  static <V extends Real<V>> Elimination<V> of(V a) {
    long m = rows(a);
    long n = columns(a);
    if (n <= WIDTH) { return ofPanel(a); }
    long middle = Matrices.half(n, WIDTH);
    Elimination<V> left = of(a.slice(2, 0, middle));
    V right = permuted(a, left.order).slice(2, middle, n);
    V upper = Substitution.solve(left.packed.slice(1, 0, middle), right.slice(1, 0, middle), true, true);
    Elimination<V> rest = of(right.slice(1, middle, m).sub(left.packed.slice(1, middle, m).matmul(upper)));
    I32 order = I32.index(middle).reshape(middle, 1).broadcastTo(a.dims()[0], middle, 1).concat(1, rest.order.add(middle));
    V packed = permuted(left.packed, order).concat(2, upper.concat(1, rest.packed));
    return new Elimination<>(packed, permuted(left.order, order), left.sign.mul(rest.sign));
  }

  /** The rows of each matrix in that order. */
  static <W extends TVec<W>> W permuted(W matrices, I32 order) {
    return matrices.reshape(order.length(), columns(matrices)).take(0, flat(order)).reshape(matrices.dims());
  }

  /** The inverse permutation. */
  static I32 inverse(I32 order) {
    I32 numbers = Panel.numbers(order, 1).broadcastTo(order.dims()).flatten();
    return numbers.scatter(flat(order), I32.constant(0, order.length())).reshape(order.dims());
  }

  private static I32 flat(I32 order) { return order.add(Panel.numbers(order, 0).mul(rows(order))).flatten(); }

  private static <V extends Real<V>> Elimination<V> ofPanel(V a) {
    Panel panel = Panel.suiting(transposed(a));
    V given = panel.enter(transposed(a));
    long count = a.dims()[0];
    I32 places = panel.enter(I32.index(rows(a)).broadcastTo(count, 1, rows(a)));
    State<V> start = new State<>(given, places, panel.enter(a.scalar(1).broadcastTo(count, 1, 1)));
    State<V> end = TVecs.loop(columns(a), start, (j, state) -> eliminate(panel, j, state));
    I32 order = inverse(transposed(panel.leave(end.places)));
    return new Elimination<>(permuted(transposed(panel.leave(end.columns)), order), order, panel.leave(end.sign));
  }

  private static <V extends Real<V>> State<V> eliminate(Panel panel, I64 round, State<V> state) {
    int across = panel.columns();
    I32 j = round.toI32();
    I32 numbers = Panel.numbers(state.columns, across);
    V column = panel.row(state.columns, round);
    Bool free = state.places.ge(j);
    V size = free.select(column.abs(), -1);
    // Beside a NaN no size is less than the greatest, and any free row will do.
    Bool passed = size.lt(size.maxReduce(across).expand(across)).or(free.not());
    I32 chosen = passed.select(Integer.MAX_VALUE, numbers).minReduce(across).expand(across);

    I32 former = panel.columns(state.places, chosen);
    I32 places = numbers.eq(chosen).select(j, state.places.eq(j).select(former, state.places));
    V pivot = panel.columns(column, chosen);
    V multipliers = column.div(pivot.eq(0).select(1, pivot));
    I32 steps = Panel.numbers(state.columns, panel.rows());
    V updated = steps.gt(j).select(state.columns.sub(panel.columns(state.columns, chosen).mul(multipliers)), steps.eq(j).select(multipliers, state.columns));
    return new State<>(places.gt(j).select(updated, state.columns), places, former.eq(j).select(state.sign, state.sign.neg()));
  }

  V solve(V b) { return Substitution.solve(packed, Substitution.solve(packed, permuted(b, order), true, true), false, false); }

  V solveTransposed(V b) {
    V turned = transposed(packed);
    return permuted(Substitution.solve(turned, Substitution.solve(turned, b, true, false), false, true), inverse(order));
  }
}
