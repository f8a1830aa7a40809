package dev.tvec.lib;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.Autodiff;
import dev.tvec.F64;
import dev.tvec.Rng;
import dev.tvec.TVec;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Matrices in plain Java, and derivatives by differences. */
final class PlainAlgebra {
  private PlainAlgebra() {}

  static F64 noise(long seed, long... dims) {
    return new Rng(seed).uniformF64(dims).sub(0.5).eval();
  }

  /** Both have one batch axis. */
  static F64 times(TVec<?> left, TVec<?> right) {
    double[] a = left.toF64().copyOut();
    double[] b = right.toF64().copyOut();
    int rows = (int) left.dims()[1];
    int inner = (int) left.dims()[2];
    int columns = (int) right.dims()[2];
    double[] product = new double[(int) left.dims()[0] * rows * columns];
    for (int at = 0; at < product.length; at++) {
      for (int k = 0; k < inner; k++) {
        product[at] +=
            a[at / columns * inner + k]
                * b[(at / columns / rows * inner + k) * columns + at % columns];
      }
    }
    return F64.wrap(product).reshape(left.dims()[0], rows, columns);
  }

  static double largest(TVec<?> values) {
    return Arrays.stream(values.toF64().copyOut()).map(Math::abs).max().orElse(0);
  }

  /** Both modes, and the second derivative too. */
  static void assertDifferentiates(UnaryOperator<F64> f, F64 at) {
    assertSlopes(f, at);
    assertSlopes(x -> Autodiff.grad(y -> f.apply(y).sin().addReduce(), x).derivative(), at);
  }

  static void assertSlopes(UnaryOperator<F64> f, F64 at) {
    F64 tangent = noise(8, at.dims());
    F64 change =
        f.apply(at.add(tangent.mul(1e-6))).sub(f.apply(at.sub(tangent.mul(1e-6)))).div(2e-6).eval();
    F64 weights = noise(9, change.dims());
    double tolerance = 1e-6 * (1 + largest(change));
    assertArrayEquals(
        change.copyOut(), Autodiff.jvp(f, at, tangent).derivative().copyOut(), tolerance);
    assertEquals(
        change.mul(weights).addReduce().item(),
        Autodiff.vjp(f, at, weights).derivative().mul(tangent).addReduce().item(),
        tolerance * change.length());
  }
}
