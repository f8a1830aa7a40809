package dev.tvec.lib;

import dev.tvec.F32;
import dev.tvec.I64;
import dev.tvec.Real;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Solves {@code A x = b} for a symmetric positive definite {@code A}. */
public final class ConjugateGradient {
  /**
   * Where the solver stopped.
   *
   * @param x the last iterate
   * @param iterations the rounds that it took
   * @param residual {@code |b - A x| / |b|}, computed afresh from {@code x}
   * @param converged whether {@code residual} is within the tolerance
   */
  public record Solution<V extends Real<V>>(
      V x, long iterations, double residual, boolean converged) {}

  private record State<V extends Real<V>>(
      V x, V residual, V direction, V square, V curvature, I64 round) {}

  private ConjugateGradient() {}

  /**
   * Iterates from zero until the relative residual is within {@code tolerance}, or for {@code
   * maxIterations} rounds. Check {@link Solution#converged}.
   *
   * @param a multiplies by {@code A}, as {@code matrix::multiply} or a stencil does; it is traced
   * @param b dense, of any rank
   * @throws IllegalArgumentException if {@code b} is not finite, or {@code A} turns out not to be
   *     positive definite
   */
  public static <V extends Real<V>> Solution<V> solve(
      UnaryOperator<V> a, V b, double tolerance, long maxIterations) {
    if (!(tolerance >= 0) || maxIterations < 0) {
      throw new IllegalArgumentException(
          "ConjugateGradient.solve: the tolerance, %s, and maxIterations, %d, must be at least 0"
              .formatted(tolerance, maxIterations));
    }
    V zero = b.scalar(0).broadcastTo(Operands.denseDims("ConjugateGradient.solve", b));
    double largest = b.abs().maxReduce().max(0).toF64().item();
    if (!Double.isFinite(largest)) {
      throw new IllegalArgumentException("ConjugateGradient.solve: b holds " + largest);
    }
    if (largest == 0) {
      return new Solution<>(zero, 0, 0, true);
    }
    // Squares of a very large or small b would overflow or vanish. A power of two scales exactly.
    double scale = Math.scalb(1.0, Math.getExponent(largest));
    V scaled = b.div(scale).eval();
    long[] mapped = a.apply(scaled).dims();
    if (!Arrays.equals(mapped, b.dims())) {
      throw new IllegalArgumentException(
          "ConjugateGradient.solve: A must be square, but it turns shape %s into %s"
              .formatted(Arrays.toString(b.dims()), Arrays.toString(mapped)));
    }
    V initialSquare = inner(scaled, scaled).eval();
    // Far below the type's precision the products would underflow, and look like a bad matrix.
    double reachable = Math.max(tolerance, b instanceof F32 ? 0x1p-30 : 0x1p-60);
    V goal = initialSquare.mul(reachable * reachable).eval();

    State<V> state = new State<>(zero, scaled, scaled, initialSquare, b.scalar(1), I64.constant(0));
    while (true) {
      long before = state.round().item();
      state =
          TVecs.loopWhile(
              state,
              s -> s.square().gt(goal).and(s.curvature().gt(0)).and(s.round().lt(maxIterations)),
              s -> step(a, s));
      // The updated residual drifts from the true one, so judge by the true one and restart from
      // it.
      V residual = scaled.sub(a.apply(state.x()));
      V square = inner(residual, residual);
      TVecs.evalAll(state.x(), state.curvature(), state.round(), residual, square);
      long rounds = state.round().item();
      double curvature = state.curvature().toF64().item();
      if (!(curvature > 0)) {
        throw new IllegalArgumentException(
            "ConjugateGradient.solve: A is not positive definite: p.Ap is %s in round %d"
                .formatted(curvature, rounds));
      }
      double relative = Math.sqrt(square.toF64().item() / initialSquare.toF64().item());
      if (relative <= tolerance || rounds == maxIterations || rounds == before) {
        return new Solution<>(state.x().mul(scale).eval(), rounds, relative, relative <= tolerance);
      }
      state = new State<>(state.x(), residual, residual, square, state.curvature(), state.round());
    }
  }

  private static <V extends Real<V>> State<V> step(UnaryOperator<V> a, State<V> s) {
    V product = a.apply(s.direction());
    V curvature = inner(s.direction(), product);
    V length = s.square().div(curvature);
    V residual = s.residual().sub(product.mul(length));
    V square = inner(residual, residual);
    V direction = residual.add(s.direction().mul(square.div(s.square())));
    return new State<>(
        s.x().add(s.direction().mul(length)),
        residual,
        direction,
        square,
        curvature,
        s.round().add(1));
  }

  private static <V extends Real<V>> V inner(V u, V v) {
    return u.mul(v).addReduce();
  }
}
