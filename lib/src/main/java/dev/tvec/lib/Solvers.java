package dev.tvec.lib;

import static dev.tvec.lib.Matrices.columns;
import static dev.tvec.lib.Matrices.rows;
import static dev.tvec.lib.Matrices.transposed;

import dev.tvec.Autodiff;
import dev.tvec.Bool;
import dev.tvec.Compiled;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.Real;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * The factorisations for one element type, compiled so that each shape is planned once, and with
 * their derivatives. They take matrices with one batch axis.
 */
final class Solvers<V extends Real<V>> {
  private static final Solvers<F32> SINGLE = new Solvers<>();
  private static final Solvers<F64> DOUBLE = new Solvers<>();

  /**
   * {@code a x = b}. It is solved by {@code factors} alone, which stand for {@code a} and are never
   * differentiated.
   */
  record Equations<V extends Real<V>, F>(V a, F factors, V b) {}

  /** A matrix with its factors, in the same way. */
  record Factored<V extends Real<V>>(V a, Elimination<V> factors) {}

  private record Given<V extends Real<V>, F>(F factors, V b) {}

  final Compiled<V, Elimination<V>> lu = TVecs.compile(a -> Elimination.of(shaped(a)));
  final Compiled<V, Householder<V>> qr =
      TVecs.compile(a -> Householder.of(shaped(a), Math.min(rows(a), columns(a))));
  final Compiled<Householder<V>, V> q =
      TVecs.compile(
          it -> new Householder<>(it.r(), shaped(it.reflectors()), shaped(it.triangles())).q());

  /** The first rows of the triangular factor of {@code factors}, with {@code b} beside it. */
  private final Compiled<Given<V, V>, V> reduce =
      TVecs.compile(
          it ->
              Householder.of(
                      transposed(
                          transposed(shaped(it.factors)).concat(1, transposed(shaped(it.b)))),
                      columns(it.factors))
                  .r());

  final Solver<V> lower =
      new Solver<>(
          (t, b) -> Substitution.solve(shaped(t), b, true, false),
          (t, b) -> Substitution.solve(transposed(shaped(t)), b, false, false));
  final Solver<V> upper =
      new Solver<>(
          (t, b) -> Substitution.solve(shaped(t), b, false, false),
          (t, b) -> Substitution.solve(transposed(shaped(t)), b, true, false));
  final Solver<Elimination<V>> general =
      new Solver<>((it, b) -> shaped(it).solve(b), (it, b) -> shaped(it).solveTransposed(b));

  final Function<V, V> cholesky =
      Autodiff.withRules(TVecs.compile((V a) -> Cholesky.factor(shaped(a))), new CholeskyRules());
  final Function<Factored<V>, V> determinant =
      Autodiff.withRules(
          it -> it.factors.packed().diagonal().mulReduce(1).mul(it.factors.sign()).add(0),
          new SlopeRules(this::cofactors));
  final Function<Factored<V>, V> logAbsDeterminant =
      Autodiff.withRules(
          it -> it.factors.packed().diagonal().abs().log().addReduce(1),
          new SlopeRules(this::inverseTransposed));

  private Solvers() {}

  @SuppressWarnings("unchecked") // V is the class of the vector.
  static <V extends Real<V>> Solvers<V> of(V vector) {
    return (Solvers<V>) (vector instanceof F32 ? SINGLE : DOUBLE);
  }

  /** The same vector, whose lengths a trace then holds for. */
  private static <W extends TVec<W>> W shaped(W vector) {
    return vector.reshape(vector.dims());
  }

  private static <V extends Real<V>> Elimination<V> shaped(Elimination<V> it) {
    return new Elimination<>(shaped(it.packed()), shaped(it.order()));
  }

  Factored<V> factored(V a) {
    return new Factored<>(a, lu.apply(a.stopGradient()));
  }

  V reduced(V a, V b) {
    return reduce.apply(new Given<>(a, b));
  }

  /**
   * Solves with a matrix, or with its transpose. The derivative of each is another solve with the
   * same factors.
   */
  final class Solver<F> {
    private final List<Function<Equations<V, F>, V>> ways = new ArrayList<>();

    Solver(BiFunction<F, V, V> plainly, BiFunction<F, V, V> turned) {
      for (BiFunction<F, V, V> way : List.of(plainly, turned)) {
        Compiled<Given<V, F>, V> compiled =
            TVecs.compile(it -> way.apply(it.factors, shaped(it.b)));
        ways.add(
            Autodiff.withRules(
                it -> compiled.apply(new Given<>(it.factors, it.b)),
                new SolveRules(!ways.isEmpty())));
      }
    }

    V solve(V a, F factors, V b, boolean turned) {
      return ways.get(turned ? 1 : 0).apply(new Equations<>(a, factors, b));
    }

    private final class SolveRules implements Autodiff.Rules<Equations<V, F>, V> {
      private final boolean turned;

      SolveRules(boolean turned) {
        this.turned = turned;
      }

      @Override
      public V forward(Equations<V, F> at, V x, Equations<V, F> tangent) {
        return solve(
            at.a,
            at.factors,
            tangent.b.sub((turned ? transposed(tangent.a) : tangent.a).matmul(x)),
            turned);
      }

      @Override
      public Equations<V, F> backward(Equations<V, F> at, V x, V weights) {
        V b = solve(at.a, at.factors, weights, !turned);
        // The factors are constants, so nothing reads their weights.
        return new Equations<>(
            turned ? x.matmul(transposed(b.neg())) : b.neg().matmul(transposed(x)), at.factors, b);
      }
    }
  }

  private V inverseTransposed(Factored<V> it) {
    return general.solve(it.a, it.factors, Matrices.identity(it.a, rows(it.a), rows(it.a)), true);
  }

  /**
   * A zero pivot becomes one that is lost in rounding, which cancels between the determinant and
   * the inverse.
   */
  private V cofactors(Factored<V> it) {
    V packed = it.factors.packed();
    V peak = packed.upperTriangle().abs().maxReduce(2).maxReduce(1).reshape(-1, 1, 1);
    V tiny =
        peak.eq(0)
            .select(
                packed.scalar(Float.MIN_NORMAL),
                peak.mul(packed instanceof F32 ? 0x1p-30 : 0x1p-60));
    Bool missing = packed.eq(0).and(Panel.numbers(packed, 1).eq(Panel.numbers(packed, 2)));
    Factored<V> nudged =
        new Factored<>(it.a, new Elimination<>(missing.select(tiny, packed), it.factors.order()));
    return determinant.apply(nudged).reshape(-1, 1, 1).mul(inverseTransposed(nudged));
  }

  /** For a function with one value for each matrix, from its slope by each element. */
  private final class SlopeRules implements Autodiff.Rules<Factored<V>, V> {
    private final Function<Factored<V>, V> slopes;

    SlopeRules(Function<Factored<V>, V> slopes) {
      this.slopes = slopes;
    }

    @Override
    public V forward(Factored<V> at, V value, Factored<V> tangent) {
      return product(slopes.apply(at), tangent.a).addReduce(2).addReduce(1);
    }

    @Override
    public Factored<V> backward(Factored<V> at, V value, V weights) {
      return new Factored<>(product(slopes.apply(at), weights.reshape(-1, 1, 1)), at.factors);
    }

    /** A singular matrix that counts for nothing must not give NaN. */
    private V product(V slope, V factor) {
      return factor.eq(0).and(slope.isFinite().not()).select(0, slope).mul(factor);
    }
  }

  private final class CholeskyRules implements Autodiff.Rules<V, V> {
    @Override
    public V forward(V a, V l, V tangent) {
      V half = halved(tangent);
      return l.matmul(halved(between(l, half.add(transposed(half)), false)));
    }

    @Override
    public V backward(V a, V l, V weights) {
      V both = between(l, halved(transposed(l).matmul(weights.lowerTriangle())), true);
      return halved(both.add(transposed(both)));
    }

    /** The lower triangle, with half of the diagonal. */
    private V halved(V m) {
      return Panel.numbers(m, 1).eq(Panel.numbers(m, 2)).select(m.mul(0.5), m.lowerTriangle());
    }

    /** {@code L⁻¹ M L⁻ᵀ}, or with each factor transposed. */
    private V between(V l, V m, boolean turned) {
      V held = l.stopGradient();
      return transposed(lower.solve(l, held, transposed(lower.solve(l, held, m, turned)), turned));
    }
  }
}
