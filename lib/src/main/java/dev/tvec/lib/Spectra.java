package dev.tvec.lib;

import dev.tvec.Autodiff;
import dev.tvec.F64;
import dev.tvec.Real;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.SingularOps_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;
import org.ejml.interfaces.decomposition.SingularValueDecomposition_F64;

/**
 * Eigenvalues and singular values by EJML, in doubles. A matrix that is not finite gives NaN
 * throughout.
 */
final class Spectra {
  private Spectra() {}

  static <V extends Real<V>> Linear.Eigen<V> eigen(V a) {
    Matrices shape = Matrices.square("eigenSymmetric", a);
    int n = Math.toIntExact(shape.rows());
    V flat = shape.flattened(a);
    V whole =
        Panel.numbers(flat, 1).ge(Panel.numbers(flat, 2)).select(flat, Matrices.transposed(flat));
    List<V> parts =
        each(
            "eigenSymmetric",
            whole,
            shape,
            List.of(new long[] {n}, new long[] {n, n}),
            matrix -> {
              EigenDecomposition_F64<DMatrixRMaj> eigen =
                  DecompositionFactory_DDRM.eig(n, true, true);
              if (!eigen.decompose(matrix)) {
                return List.of();
              }
              int[] order =
                  IntStream.range(0, n)
                      .boxed()
                      .sorted(Comparator.comparingDouble(i -> eigen.getEigenvalue(i).real))
                      .mapToInt(i -> i)
                      .toArray();
              double[] vectors = new double[n * n];
              Arrays.setAll(vectors, at -> eigen.getEigenVector(order[at % n]).get(at / n));
              return List.of(
                  Arrays.stream(order).mapToDouble(i -> eigen.getEigenvalue(i).real).toArray(),
                  vectors);
            });
    return new Linear.Eigen<>(parts.get(0), parts.get(1));
  }

  static <V extends Real<V>> Linear.Svd<V> svd(V a) {
    Matrices shape = Matrices.of("svd", a);
    long m = shape.rows();
    long n = shape.columns();
    long k = Math.min(m, n);
    List<V> parts =
        each(
            "svd",
            a,
            shape,
            List.of(new long[] {k}, new long[] {m, k}, new long[] {k, n}),
            matrix -> {
              SingularValueDecomposition_F64<DMatrixRMaj> svd =
                  DecompositionFactory_DDRM.svd(matrix.numRows, matrix.numCols, true, true, true);
              if (!svd.decompose(matrix)) {
                return List.of();
              }
              DMatrixRMaj u = svd.getU(null, false);
              DMatrixRMaj v = svd.getV(null, true);
              double[] values = svd.getSingularValues();
              SingularOps_DDRM.descendingOrder(u, false, values, (int) k, v, true);
              return List.of(values, u.data, v.data);
            });
    return new Linear.Svd<>(parts.get(1), parts.get(0), parts.get(2));
  }

  /**
   * {@code decompose} gives an array for each of the shapes, the first of which scales with the
   * matrix; or none if it does not converge.
   */
  private static <V extends Real<V>> List<V> each(
      String operator,
      V a,
      Matrices shape,
      List<long[]> shapes,
      Function<DMatrixRMaj, List<double[]>> decompose) {
    Autodiff.requireConstant(operator, a);
    double[] all = a.toF64().copyOut();
    int count = Math.toIntExact(shape.count());
    int size = Math.toIntExact(shape.rows() * shape.columns());
    List<double[]> results =
        shapes.stream()
            .map(
                dims ->
                    new double
                        [Math.toIntExact(Arrays.stream(dims).reduce(count, Math::multiplyExact))])
            .toList();
    results.forEach(result -> Arrays.fill(result, Double.NaN));
    for (int item = 0; item < count && size > 0; item++) {
      double peak =
          Arrays.stream(all, item * size, (item + 1) * size).map(Math::abs).max().orElse(0);
      if (!Double.isFinite(peak)) {
        continue;
      }
      // An exact scaling keeps the squares in range.
      int shift = Math.getExponent(peak);
      double[] scaled =
          Arrays.stream(all, item * size, (item + 1) * size)
              .map(x -> Math.scalb(x, -shift))
              .toArray();
      List<double[]> parts =
          decompose.apply(DMatrixRMaj.wrap((int) shape.rows(), (int) shape.columns(), scaled));
      if (parts.isEmpty()) {
        throw new ArithmeticException(
            operator + ": the iteration for matrix " + item + " does not converge");
      }
      Arrays.setAll(parts.getFirst(), i -> Math.scalb(parts.getFirst()[i], shift));
      for (int i = 0; i < parts.size(); i++) {
        int length = results.get(i).length / count;
        System.arraycopy(parts.get(i), 0, results.get(i), item * length, length);
      }
    }
    return IntStream.range(0, shapes.size())
        .mapToObj(
            i -> Operands.like(a, F64.wrap(results.get(i))).reshape(shape.with(shapes.get(i))))
        .toList();
  }
}
