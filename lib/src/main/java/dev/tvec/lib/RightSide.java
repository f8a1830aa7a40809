package dev.tvec.lib;

import dev.tvec.F32;
import dev.tvec.Real;
import dev.tvec.TVec;
import java.util.Arrays;

/**
 * The right-hand side of some systems, and how its batch broadcasts with that of their matrices.
 */
final class RightSide<V extends Real<V>> {
  private final Matrices matrices;
  private final Matrices sides;
  private final boolean isVector;
  private final V columns;

  RightSide(String operator, V a, Matrices matrices, V b) {
    long[] dims = Operands.denseDims(operator, b);
    String shapes =
        operator + ": the shapes " + Arrays.toString(a.dims()) + " and " + Arrays.toString(dims);
    this.matrices = matrices;
    this.isVector = dims.length == 1 || dims.length == a.rank() - 1;
    V all = isVector ? b.expand(dims.length) : b;
    Matrices own = dims.length == 0 ? null : Matrices.of(operator, all);
    if (own == null || own.rows() != matrices.rows()) {
      throw new IllegalArgumentException(shapes + " differ in their numbers of rows");
    }
    try {
      sides =
          new Matrices(
              F32.constant(0, matrices.batch()).add(F32.constant(0, own.batch())).dims(),
              own.rows(),
              own.columns());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(shapes + " have batches that do not broadcast", e);
    }
    this.columns = sides.flattened(all.broadcastTo(sides.with(own.rows(), own.columns())));
  }

  /** Whether there is nothing to solve. */
  boolean isEmpty() {
    return sides.isEmpty() || matrices.isEmpty();
  }

  /**
   * With one batch axis. If there is a single matrix, all the sides are its columns, so that it is
   * read once.
   */
  V columns() {
    return matrices.count() == 1 && sides.count() > 1
        ? columns.transpose(1, 0, 2).reshape(1, sides.rows(), -1)
        : columns;
  }

  /** Something of each matrix, once for each of its {@link #columns}. */
  <W extends TVec<W>> W forEach(W flattened) {
    if (matrices.count() == 1) {
      return flattened;
    }
    Matrices wide =
        new Matrices(sides.batch(), Matrices.rows(flattened), Matrices.columns(flattened));
    return wide.flattened(
        matrices.restored(flattened).broadcastTo(wide.with(wide.rows(), wide.columns())));
  }

  V zeros() {
    return columns.scalar(0).broadcastTo(resultDims());
  }

  /** The solution of {@link #columns}, in the caller's shape. */
  V restored(V x) {
    return (matrices.count() == 1 && sides.count() > 1
            ? x.reshape(matrices.columns(), sides.count(), -1).transpose(1, 0, 2)
            : x)
        .reshape(resultDims());
  }

  private long[] resultDims() {
    return isVector
        ? sides.with(matrices.columns())
        : sides.with(matrices.columns(), sides.columns());
  }
}
