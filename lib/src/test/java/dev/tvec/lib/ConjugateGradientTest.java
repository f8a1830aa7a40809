package dev.tvec.lib;

import static dev.tvec.lib.Rejections.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Real;
import dev.tvec.lib.SparseMatrix.Form;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConjugateGradientTest {
  private static <V extends Real<V>> V secondDifference(V x) {
    return x.mul(2).sub(x.shiftPermute(1)).sub(x.shiftPermute(-1));
  }

  @ParameterizedTest
  @EnumSource
  void solvesWithEachForm(Form form) {
    SparseMatrix<F64> a =
        SparseMatrix.of(
            Form.SYMMETRIC_CSR,
            3,
            3,
            I32.of(0, 2, 4, 5),
            I32.of(0, 1, 1, 2, 2),
            F64.of(4, 1, 3, -1, 2));
    var solution = ConjugateGradient.solve(a.to(form)::multiply, F64.of(6, 4, 4), 1e-12, 10);
    assertTrue(solution.converged());
    assertEquals(3, solution.iterations());
    assertArrayEquals(new double[] {1, 2, 3}, solution.x().copyOut(), 1e-12);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 1e-250, 1e250})
  void solvesAStencilAtAnyScale(double scale) {
    double[] parabola = new double[100];
    Arrays.setAll(parabola, i -> (i + 1) * (100 - i) / 2.0);
    var solution =
        ConjugateGradient.solve(
            ConjugateGradientTest::secondDifference, F64.constant(scale, 100), 1e-10, 200);
    assertTrue(solution.converged() && solution.residual() <= 1e-10);
    assertArrayEquals(parabola, solution.x().div(scale).copyOut(), 1e-7);
  }

  @Test
  void admitsWhenItHasNotConverged() {
    F32 b = I32.index(60).toF32().sin().add(1);
    var early = ConjugateGradient.solve(ConjugateGradientTest::secondDifference, b, 1e-3, 5);
    assertEquals(5, early.iterations());
    assertFalse(early.converged());
    for (double beyondFloats : new double[] {1e-12, 0}) {
      var solution =
          ConjugateGradient.solve(ConjugateGradientTest::secondDifference, b, beyondFloats, 1000);
      assertFalse(solution.converged());
      assertTrue(solution.residual() > 1e-12 && solution.residual() < 1e-3, solution.toString());
    }
  }

  @Test
  void zeroNeedsNoRounds() {
    var solution = ConjugateGradient.solve(x -> x, F64.constant(0, 2, 2), 0, 10);
    assertTrue(solution.converged());
    assertArrayEquals(new double[4], solution.x().copyOut());
  }

  @Test
  void refusesWhatItCannotSolve() {
    Class<IllegalArgumentException> illegal = IllegalArgumentException.class;
    assertRefused(
        illegal,
        () -> ConjugateGradient.solve(F64::neg, F64.of(1, 2), 1e-9, 9),
        "not positive definite");
    assertRefused(
        illegal, () -> ConjugateGradient.solve(x -> x, F64.of(Double.NaN), 1e-9, 9), "b holds NaN");
    assertRefused(illegal, () -> ConjugateGradient.solve(x -> x, F64.of(1), -1, 9), "tolerance");
    assertRefused(
        illegal,
        () -> ConjugateGradient.solve(x -> x.slice(0, 1), F64.of(1, 2), 1e-9, 9),
        "[2]",
        "[1]");
  }
}
