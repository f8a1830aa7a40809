package dev.tvec.lib;

import dev.tvec.I32;
import dev.tvec.Real;
import dev.tvec.TVec;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * The shape of some matrices. The algorithms see them with one batch axis, as {@code [count, rows,
 * columns]}.
 */
record Matrices(long[] batch, long rows, long columns) {
  static Matrices of(String operator, TVec<?> vector) {
    long[] dims = Operands.denseDims(operator, vector);
    if (dims.length < 2) {
      throw new IllegalArgumentException(
          operator + ": the shape " + Arrays.toString(dims) + " needs at least two axes");
    }
    return new Matrices(
        Arrays.copyOf(dims, dims.length - 2), dims[dims.length - 2], dims[dims.length - 1]);
  }

  static Matrices square(String operator, TVec<?> vector) {
    Matrices shape = of(operator, vector);
    if (shape.rows != shape.columns) {
      throw new IllegalArgumentException(
          operator + ": the last two axes of " + Arrays.toString(vector.dims()) + " must be equal");
    }
    return shape;
  }

  long count() {
    return Arrays.stream(batch).reduce(1, Math::multiplyExact);
  }

  boolean isEmpty() {
    return count() == 0 || rows == 0 || columns == 0;
  }

  /** The batch's axes, and then these. */
  long[] with(long... last) {
    return LongStream.concat(Arrays.stream(batch), Arrays.stream(last)).toArray();
  }

  <V extends TVec<V>> V flattened(V vector) {
    return vector.reshape(count(), rows, columns);
  }

  /** Gives a result its batch axes back. */
  <V extends TVec<V>> V restored(V result) {
    long[] dims = result.dims();
    return result.reshape(with(Arrays.copyOfRange(dims, 1, dims.length)));
  }

  static long rows(TVec<?> flattened) {
    return flattened.dims()[1];
  }

  static long columns(TVec<?> flattened) {
    return flattened.dims()[2];
  }

  static <V extends TVec<V>> V transposed(V flattened) {
    return flattened.transpose(0, 2, 1);
  }

  static <V extends TVec<V>> V block(V flattened, long top, long bottom, long left, long right) {
    return flattened.slice(1, top, bottom).slice(2, left, right);
  }

  /** Unit matrices, as many as there are of {@code like}. */
  static <V extends Real<V>> V identity(V like, long rows, long columns) {
    V zeros = like.scalar(0).broadcastTo(like.dims()[0], rows, columns);
    return I32.index(rows).expand(1).eq(I32.index(columns)).select(like.scalar(1), zeros);
  }

  /** A multiple of {@code unit} near half of {@code length}, which is more than that unit. */
  static long half(long length, long unit) {
    return Math.ceilDiv(length, 2 * unit) * unit;
  }
}
