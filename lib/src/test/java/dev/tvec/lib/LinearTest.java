package dev.tvec.lib;

import static dev.tvec.lib.Matrices.transposed;
import static dev.tvec.lib.PlainAlgebra.assertDifferentiates;
import static dev.tvec.lib.PlainAlgebra.assertSlopes;
import static dev.tvec.lib.PlainAlgebra.largest;
import static dev.tvec.lib.PlainAlgebra.noise;
import static dev.tvec.lib.PlainAlgebra.times;
import static dev.tvec.lib.Rejections.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Autodiff;
import dev.tvec.Compiled;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Real;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinearTest {
  /** The threshold of LAPACK's tests, on an error in units of its natural size. */
  private static void assertRounding(TVec<?> type, TVec<?> actual, F64 expected, double size) {
    assertArrayEquals(expected.dims(), actual.dims());
    assertEquals(
        0,
        largest(actual.toF64().sub(expected)),
        30 * size * (type instanceof F32 ? 0x1p-24 : 0x1p-53));
  }

  private static void assertOrthonormal(TVec<?> q) {
    long columns = q.dims()[2];
    assertRounding(
        q,
        times(transposed(q.toF64()), q),
        F64.identity(columns).broadcastTo(q.dims()[0], columns, columns),
        (double) q.dims()[1]);
  }

  private static <V extends Real<V>> void assertSolves(V a, V b, V x) {
    assertRounding(a, times(a, x), b.toF64(), largest(a) * largest(x) * a.dims()[1]);
  }

  private static <V extends Real<V>> void factorsAndSolves(V a) {
    long n = a.dims()[1];
    V b = Operands.like(a, noise(2, a.dims()[0], n, n > 100 ? 40 : 3));
    assertSolves(a, b, Linear.solve(a, b));
    V definite = Operands.like(a, times(a, transposed(a)).add(F64.identity(n).mul(1e-3 * n)));
    V lower = Linear.cholesky(definite.lowerTriangle()).eval();
    assertRounding(a, times(lower, transposed(lower)), definite.toF64(), largest(definite) * n);
    assertSolves(lower, b, Linear.solveLower(lower, b));
    assertSolves(transposed(lower), b, Linear.solveUpper(transposed(lower), b));
    decomposes(a);
  }

  private static <V extends Real<V>> void decomposes(V a) {
    double size = largest(a) * Math.max(a.dims()[1], a.dims()[2]);
    Linear.Qr<V> qr = Linear.qr(a);
    assertRounding(a, times(qr.q(), qr.r()), a.toF64(), size);
    assertOrthonormal(qr.q());
    assertArrayEquals(qr.r().upperTriangle().toF64().copyOut(), qr.r().toF64().copyOut());
    Linear.Svd<V> svd = Linear.svd(a);
    assertRounding(
        a, times(svd.u().mul(svd.values().expand(1)), svd.vTransposed()), a.toF64(), size);
    assertOrthonormal(svd.u());
    assertOrthonormal(transposed(svd.vTransposed()));
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1", "1, 2", "2, 3", "40, 4", "1, 5", "17, 8", "17, 9", "1, 16", "1, 17", "3, 33", "16, 20",
    "1, 66", "1, 150", "1, 270"
  })
  void residualsAreRoundingErrors(int count, int n) {
    factorsAndSolves(noise(1, count, n, n));
    if (n % 2 == 1) {
      factorsAndSolves(noise(1, count, n, n).toF32().eval());
    }
  }

  @Test
  void illConditionedMatricesStillHaveSmallResiduals() {
    F64 hilbert =
        I32.index(11).expand(1).add(I32.index(11)).add(1).toF64().rdiv(1).expand(0).eval();
    F64 lower = Linear.cholesky(hilbert);
    assertRounding(hilbert, times(lower, transposed(lower)), hilbert, 11);
    assertSolves(hilbert, noise(2, 1, 11, 1), Linear.solve(hilbert, noise(2, 1, 11, 1)));
    F64 triangle = noise(1, 1, 90, 90).lowerTriangle().eval();
    assertSolves(triangle, noise(2, 1, 90, 60), Linear.solveLower(triangle, noise(2, 1, 90, 60)));
  }

  @Test
  void anyShapeRankAndScaleDecomposes() {
    F64 deficient = times(noise(1, 2, 30, 2), noise(2, 2, 2, 27));
    for (F64 a :
        List.of(
            deficient,
            transposed(deficient),
            deficient.mul(0),
            deficient.mul(1e200),
            deficient.mul(1e-200))) {
      decomposes(a.eval());
    }
  }

  @Test
  void leastSquaresLeavesWhatIsOrthogonal() {
    F64 a = noise(1, 1, 4200, 19);
    F64 b = noise(2, 1, 4200, 2);
    assertRounding(
        a,
        times(transposed(a), times(a, Linear.leastSquares(a, b))),
        times(transposed(a), b),
        4200);
  }

  @Test
  void eigenvaluesAscendAndReadOneTriangle() {
    Linear.Eigen<F32> eigen = Linear.eigenSymmetric(F32.of(2, Float.NaN, 1, 2).reshape(2, 2));
    assertArrayEquals(new float[] {1, 3}, eigen.values().copyOut(), 1e-6f);
    assertArrayEquals(new float[] {-0.5f, 0.5f}, eigen.vectors().mulReduce(0).copyOut(), 1e-6f);
  }

  @Test
  void batchesBroadcastOnEitherSide() {
    F64 twice = F64.identity(2).mul(2);
    assertArrayEquals(
        new double[] {1, 2, 3, 4},
        Linear.solve(twice, F64.of(2, 4, 6, 8).reshape(2, 2, 1)).copyOut());
    assertArrayEquals(
        new double[] {2, 4, 1, 2},
        Linear.solve(TVecs.stack(0, List.of(twice, twice.mul(2))), F64.of(4, 8)).copyOut());
    assertArrayEquals(
        new long[] {3, 4, 2},
        Linear.solveLower(twice.broadcastTo(3, 1, 2, 2), F64.constant(1, 1, 4, 2)).dims());
  }

  @Test
  void determinantsHaveTheirSignsAndZeros() {
    F64 exchange = F64.identity(18).reverse(0);
    assertEquals(-1, Linear.determinant(exchange).item());
    // A rotation of n rows by one is n - 1 exchanges.
    for (int n : new int[] {2, 3, 17, 130}) {
      F64 unit = F64.identity(n);
      assertEquals(
          n % 2 == 0 ? -1 : 1,
          Linear.determinant(unit.slice(0, 1, n).concat(0, unit.slice(0, 0, 1))).item());
    }
    assertEquals(0.0, Linear.determinant(exchange.replace(0, 3, 4, 1, F64.constant(0))).item());
    assertEquals(18 * Math.log(1e100), Linear.logAbsDeterminant(exchange.mul(1e100)).item(), 1e-10);
  }

  @Test
  void badPivotsAndShapesAreNamed() {
    F64 batch = F64.of(1, 0, 0, 1, 1, 2, 2, 4).reshape(2, 2, 2);
    assertRefused(
        ArithmeticException.class,
        Linear.cholesky(batch)::copyOut,
        "cholesky: matrix 1",
        "pivot 1",
        "called at");
    assertRefused(
        ArithmeticException.class, Linear.inverse(batch)::copyOut, "inverse: matrix 1", "pivot 1");
    assertRefused(
        IllegalArgumentException.class,
        () -> Linear.solve(batch, F64.constant(1, 3, 2)),
        "solve",
        "do not broadcast");
    assertRefused(IllegalArgumentException.class, () -> Linear.qr(F64.of(1)), "qr", "two axes");
    assertRefused(
        UnsupportedOperationException.class,
        () -> Autodiff.grad(x -> Linear.svd(x).values().addReduce(), batch),
        "svd");
  }

  @Test
  @Timeout(60)
  void aNanSpreadsOrIsRefused() {
    F64 a = F64.of(1, 2, Double.NaN, 4).reshape(2, 2);
    for (F64 result :
        List.of(
            Linear.inverse(a),
            Linear.determinant(a),
            Linear.qr(a).q(),
            Linear.svd(a).values(),
            Linear.eigenSymmetric(a).values())) {
      assertTrue(result.isNaN().any().item());
    }
    assertRefused(ArithmeticException.class, Linear.cholesky(a)::copyOut, "pivot 1");
  }

  @Test
  void anInfinitePivotIsRefusedAtAnySize() {
    for (int n : new int[] {2, 9}) {
      F64 a =
          F64.identity(n)
              .put(
                  0,
                  I64.constant(1),
                  F64.identity(n)
                      .take(0, I64.constant(1))
                      .gt(0)
                      .select(F64.constant(Double.POSITIVE_INFINITY), 0));
      assertRefused(ArithmeticException.class, Linear.cholesky(a)::copyOut, "pivot 1");
    }
  }

  @Test
  void aNanInTheLastColumnStaysThereInQr() {
    F64 a = noise(1, 20, 20);
    F64 spoilt = a.replace(1, 19, 20, 1, F64.constant(Double.NaN));
    assertArrayEquals(
        Linear.qr(a).r().slice(1, 0, 19).copyOut(),
        Linear.qr(spoilt).r().slice(1, 0, 19).copyOut());
  }

  @Test
  void aBatchMayHaveMoreElementsThanAnIntCounts() {
    assertEquals(140_000, Linear.logAbsDeterminant(F32.constant(1, 140_000, 128, 128)).length());
  }

  @Test
  void worksInsideTracedFunctions() {
    F64 a = F64.of(2, 1, 1, 3).reshape(2, 2);
    Compiled<F64, F64> twice = TVecs.compile(b -> TVecs.loop(2, b, (_, x) -> Linear.solve(a, x)));
    assertArrayEquals(new double[] {1, 1}, twice.apply(F64.of(10, 15)).copyOut(), 1e-14);
    double[] b = {3, 4};
    TVecs.prepare(() -> Linear.solve(a, F64.wrap(b)).copyOut(b)).run();
    assertArrayEquals(new double[] {1, 1}, b, 1e-14);
  }

  @Test
  void hasDerivatives() {
    F64 at = noise(1, 2, 3, 3).add(F64.identity(3).mul(2)).eval();
    assertDifferentiates(a -> Linear.solve(a.reverse(1), a.addReduce(2).sin()), at);
    assertDifferentiates(a -> Linear.solveUpper(a, Linear.solveLower(a, a)), at);
    assertDifferentiates(
        a -> Linear.determinant(a).add(Linear.logAbsDeterminant(a.reverse(2))), at);
    assertDifferentiates(Linear::cholesky, at);
    assertSlopes(a -> Linear.leastSquares(a.slice(2, 0, 2), a.addReduce(2).sin()), at);
    assertSlopes(Linear::determinant, F64.of(0, 2, 3, 0, 5, 7, 0, 1, 9).reshape(3, 3));
  }
}
