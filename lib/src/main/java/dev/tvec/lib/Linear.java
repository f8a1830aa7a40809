package dev.tvec.lib;

import dev.tvec.Real;
import java.util.Arrays;
import java.util.function.Function;

/**
 * Dense linear algebra. Matrices are the last two axes, and the axes before them are a batch, which
 * broadcasts. A right-hand side is a vector if it is flat or has one axis fewer than the matrices,
 * and otherwise a matrix of columns.
 *
 * <p>All but {@link #eigenSymmetric} and {@link #svd} are lazy, and have derivatives. A bad pivot
 * is an {@link ArithmeticException} at evaluation. It names the lowest such matrix in row-major
 * order, and its pivot, both from 0. No threshold makes a small matrix singular.
 */
public final class Linear {
  private Linear() {}

  /** {@code q} has orthonormal columns, and {@code r} is upper triangular. */
  public record Qr<V extends Real<V>>(V q, V r) {}

  /** The values ascend, and the vectors are columns. */
  public record Eigen<V extends Real<V>>(V values, V vectors) {}

  /** The values descend. */
  public record Svd<V extends Real<V>>(V u, V values, V vTransposed) {}

  /** The lower factor of a positive definite matrix. It reads only the lower triangle. */
  public static <V extends Real<V>> V cholesky(V a) {
    Matrices shape = Matrices.square("cholesky", a);
    if (shape.isEmpty()) {
      return a;
    }
    V lower = Solvers.of(a).cholesky.apply(shape.flattened(a));
    return shape.restored(
        lower.require(
            lower.diagonal().gt(0), "cholesky: matrix {0} is not positive definite at pivot {1}"));
  }

  /** The x of {@code l x = b}. It reads only the lower triangle. */
  public static <V extends Real<V>> V solveLower(V l, V b) {
    return substitute("solveLower", l, b, true);
  }

  /** The x of {@code u x = b}. It reads only the upper triangle. */
  public static <V extends Real<V>> V solveUpper(V u, V b) {
    return substitute("solveUpper", u, b, false);
  }

  private static <V extends Real<V>> V substitute(String operator, V t, V b, boolean lower) {
    Matrices shape = Matrices.square(operator, t);
    RightSide<V> side = new RightSide<>(operator, t, shape, b);
    V flat = shape.flattened(t);
    return checked(
        operator,
        side.isEmpty()
            ? side.zeros()
            : side.restored(substitute(side.forEach(flat), side.columns(), lower)),
        flat);
  }

  private static <V extends Real<V>> V substitute(V t, V b, boolean lower) {
    Solvers<V> solvers = Solvers.of(t);
    return (lower ? solvers.lower : solvers.upper)
        .solve(lower ? t.lowerTriangle() : t.upperTriangle(), t.stopGradient(), b, false);
  }

  private static <V extends Real<V>> V checked(String operator, V result, V triangle) {
    return result.require(
        triangle.diagonal().ne(0), operator + ": matrix {0} is singular: its pivot {1} is zero");
  }

  /** The x of {@code a x = b}, by LU with partial pivoting. */
  public static <V extends Real<V>> V solve(V a, V b) {
    return solve("solve", a, b);
  }

  private static <V extends Real<V>> V solve(String operator, V a, V b) {
    Matrices shape = Matrices.square(operator, a);
    RightSide<V> side = new RightSide<>(operator, a, shape, b);
    if (side.isEmpty()) {
      return side.zeros();
    }
    Solvers<V> solvers = Solvers.of(a);
    Solvers.Factored<V> factored = solvers.factored(shape.flattened(a));
    Elimination<V> lu = factored.factors();
    Elimination<V> each = new Elimination<>(side.forEach(lu.packed()), side.forEach(lu.order()));
    return checked(
        operator,
        side.restored(
            solvers.general.solve(side.forEach(factored.a()), each, side.columns(), false)),
        lu.packed());
  }

  /** The inverse. A {@link #solve} is faster and more accurate than a product with it. */
  public static <V extends Real<V>> V inverse(V a) {
    Matrices shape = Matrices.square("inverse", a);
    return solve(
        "inverse",
        a,
        shape.restored(Matrices.identity(shape.flattened(a), shape.rows(), shape.rows())));
  }

  /** The determinant: 0 for a singular matrix, and 1 for an empty one. */
  public static <V extends Real<V>> V determinant(V a) {
    return ofEach("determinant", a, Solvers.of(a).determinant, 1);
  }

  /** The logarithm of the determinant's magnitude, which does not overflow. */
  public static <V extends Real<V>> V logAbsDeterminant(V a) {
    return ofEach("logAbsDeterminant", a, Solvers.of(a).logAbsDeterminant, 0);
  }

  private static <V extends Real<V>> V ofEach(
      String operator, V a, Function<Solvers.Factored<V>, V> function, long ofNothing) {
    Matrices shape = Matrices.square(operator, a);
    return shape.isEmpty()
        ? a.scalar(ofNothing).broadcastTo(shape.batch())
        : shape.restored(function.apply(Solvers.of(a).factored(shape.flattened(a))));
  }

  /**
   * The thin factors, by Householder reflections, of any shape and rank. The signs on the diagonal
   * are open.
   */
  public static <V extends Real<V>> Qr<V> qr(V a) {
    Matrices shape = Matrices.of("qr", a);
    if (shape.isEmpty()) {
      long inner = Math.min(shape.rows(), shape.columns());
      return new Qr<>(
          a.scalar(0).broadcastTo(shape.with(shape.rows(), inner)),
          a.scalar(0).broadcastTo(shape.with(inner, shape.columns())));
    }
    Solvers<V> solvers = Solvers.of(a);
    Householder<V> factors = solvers.qr.apply(shape.flattened(a));
    return new Qr<>(shape.restored(solvers.q.apply(factors)), shape.restored(factors.r()));
  }

  /**
   * The x that makes {@code a x - b} shortest, by QR. The matrix must have full rank, and be at
   * least as tall as it is wide.
   */
  public static <V extends Real<V>> V leastSquares(V a, V b) {
    Matrices shape = Matrices.of("leastSquares", a);
    long n = shape.columns();
    if (shape.rows() < n) {
      throw new IllegalArgumentException(
          "leastSquares: the shape "
              + Arrays.toString(a.dims())
              + " has more columns than rows, so no one solution is best");
    }
    RightSide<V> side = new RightSide<>("leastSquares", a, shape, b);
    if (side.isEmpty()) {
      return side.zeros();
    }
    V reduced = Solvers.of(a).reduced(side.forEach(shape.flattened(a)), side.columns());
    V r = reduced.slice(2, 0, n);
    return checked(
        "leastSquares",
        side.restored(substitute(r, reduced.slice(2, n, Matrices.columns(reduced)), false)),
        r);
  }

  /**
   * The eigenvalues and eigenvectors of a symmetric matrix, from its lower triangle. It evaluates
   * at the call. The vectors' signs are open.
   */
  public static <V extends Real<V>> Eigen<V> eigenSymmetric(V a) {
    return Spectra.eigen(a);
  }

  /**
   * The thin singular value decomposition, of any shape. It evaluates at the call. The vectors'
   * signs are open.
   */
  public static <V extends Real<V>> Svd<V> svd(V a) {
    return Spectra.svd(a);
  }
}
