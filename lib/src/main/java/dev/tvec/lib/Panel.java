package dev.tvec.lib;

import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Integral;
import dev.tvec.Num;
import dev.tvec.TVec;

/**
 * The axes of the small matrices that a loop works on, a row at a time. Many tiny ones have their
 * batch last, so that each has a lane; others have it first. Every value keeps all three axes.
 */
record Panel(int rows, int columns) {
  /** The rows of a panel, which should stay in cache. */
  static final int WIDTH = 16;

  static final Panel PLAIN = new Panel(1, 2);
  private static final int FEWEST_IN_LANES = 16;

  static Panel suiting(TVec<?> matrices) {
    long[] dims = matrices.dims();
    return dims[0] >= FEWEST_IN_LANES && dims[2] < 2 * WIDTH ? new Panel(0, 1) : PLAIN;
  }

  <V extends TVec<V>> V enter(V matrices) {
    return rows == 0 ? matrices.transpose(1, 2, 0) : matrices;
  }

  <V extends TVec<V>> V leave(V panel) {
    return rows == 0 ? panel.transpose(2, 0, 1) : panel;
  }

  <V extends TVec<V>> V row(V panel, I64 number) {
    return panel.sliceAt(rows, number, 1);
  }

  <V extends TVec<V>> V column(V panel, I64 number) {
    return panel.sliceAt(columns, number, 1);
  }

  /** A column of each matrix's own. */
  <V extends TVec<V>> V columns(V panel, I32 numbers) {
    long[] dims = panel.dims();
    Integral<?> positions =
        panel.length() > Integer.MAX_VALUE
            ? positions(I64.index(panel.length()).reshape(dims), numbers.toI64())
            : positions(I32.index(panel.length()).reshape(dims), numbers);
    return panel.flatten().gather(positions);
  }

  private <I extends Integral<I>> I positions(I all, I numbers) {
    return all.slice(columns, 0, 1).add(numbers.mul(rows == 0 ? all.dims()[2] : 1));
  }

  <V extends TVec<V>> V withRow(V panel, I64 number, V row) {
    return panel.put(rows, number.reshape(1), row);
  }

  /** A row as a column, or a column as a row. */
  <V extends TVec<V>> V turned(V line) {
    long[] dims = line.dims();
    long height = dims[rows];
    dims[rows] = dims[columns];
    dims[columns] = height;
    return line.reshape(dims);
  }

  /** The sum of the rows. */
  <V extends Num<V>> V sumDown(V panel) {
    return panel.addReduce(rows).expand(rows);
  }

  /** The sum of the columns. */
  <V extends Num<V>> V sumAcross(V panel) {
    return panel.addReduce(columns).expand(columns);
  }

  /** The numbers of the positions along one axis. */
  static I32 numbers(TVec<?> panel, int axis) {
    long[] dims = {1, 1, 1};
    dims[axis] = panel.dims()[axis];
    return I32.index(dims[axis]).reshape(dims);
  }
}
