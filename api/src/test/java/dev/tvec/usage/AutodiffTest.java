package dev.tvec.usage;

import static dev.tvec.Autodiff.grad;
import static dev.tvec.Autodiff.jacobian;
import static dev.tvec.Autodiff.jvp;
import static dev.tvec.Autodiff.requireConstant;
import static dev.tvec.Autodiff.vjp;
import static dev.tvec.Autodiff.withRules;
import static dev.tvec.usage.Expect.faults;
import static dev.tvec.usage.Expect.holds;
import static dev.tvec.usage.Expect.kernels;
import static dev.tvec.usage.Expect.lazily;
import static dev.tvec.usage.Expect.mentions;
import static dev.tvec.usage.Expect.refuses;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.Autodiff.Rules;
import dev.tvec.Border;
import dev.tvec.Compiled;
import dev.tvec.Derivative;
import dev.tvec.Engine;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.Nesting;
import dev.tvec.Rng;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import dev.tvec.ir.Operator;
import dev.tvec.mm.ElementType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class AutodiffTest {
  private static final Nesting SEGMENTS = Nesting.ofLengths(I32.of(4, 0, 1, 7));
  private static final Nesting KEYS = Nesting.byKey(I32.of(1, 1, 3, 0, 1, 3, 3, 0, 1, 0, 3, 1), 4);

  private record Pair(F64 first, F64 second) {}

  private static F64 noise(long seed, long... dims) {
    return new Rng(seed).uniformF64(dims).add(0.25).eval();
  }

  private static F64 gradient(UnaryOperator<F64> f, F64 at) {
    return grad(x -> f.apply(x).flatten().addReduce(), at).derivative();
  }

  /** Both modes against differences, and then the same for the gradient itself. */
  private static void differentiates(UnaryOperator<F64> f) {
    UnaryOperator<F64> flat = x -> f.apply(x).flatten();
    agreesWithDifferences(flat);
    agreesWithDifferences(x -> gradient(y -> flat.apply(y).sin(), x));
  }

  private static void agreesWithDifferences(UnaryOperator<F64> f) {
    F64 at = noise(1, 12);
    F64 tangent = noise(2, 12).sub(0.75).eval();
    F64 change =
        f.apply(at.add(tangent.mul(1e-6))).sub(f.apply(at.sub(tangent.mul(1e-6)))).div(2e-6).eval();
    F64 weights = noise(3, change.length());
    double tolerance = 1e-6 * (1 + change.abs().maxReduce().item());
    assertArrayEquals(change.copyOut(), jvp(f, at, tangent).derivative().copyOut(), tolerance);
    assertEquals(
        change.dot(weights).item(),
        vjp(f, at, weights).derivative().dot(tangent).item(),
        tolerance * change.length());
  }

  private static Arguments named(String name, UnaryOperator<F64> f) {
    return Arguments.argumentSet(name, f);
  }

  static Stream<Arguments> programs() {
    return Stream.of(
        named("gamma", x -> x.mul(9).sub(4).logGamma()),
        named(
            "windows",
            x ->
                x.pad(0, 3, 2, Border.MIRROR)
                    .windows(0, 4, 2)
                    .mulReduce(1)
                    .concat(x.windows(0, 3, 3).maxReduce(1))),
        named(
            "wide borders",
            x ->
                x.pad(0, 40, 1, Border.WRAP)
                    .windows(0, 35, 5)
                    .addReduce(1)
                    .concat(x.pad(0, 2, 30, Border.CLAMP))),
        named(
            "einsum",
            x ->
                TVecs.einsum(
                    "bij,bkj,k->ib",
                    List.of(
                        x.reshape(2, 2, 3).pad(2, 0, 9, Border.WRAP),
                        x.reshape(2, 2, 3).pad(2, 9, 0, Border.WRAP),
                        x.slice(0, 2)))),
        named(
            "rows by key", x -> x.reshape(4, 3).addReduce(0, Nesting.byKey(I32.of(1, 0, 1, 1), 2))),
        named(
            "quantiles",
            x ->
                x.applyNesting(KEYS)
                    .summary()
                    .quantile(0.3)
                    .max(0)
                    .slice(0, 2)
                    .concat(x.rolling(5).median())),
        named(
            "rolling",
            x ->
                x.rolling(10).variance().add(x.applyNesting(SEGMENTS).rolling(3).mean().flatten())),
        named(
            "order",
            x -> x.top(3).concat(x.unique()).concat(x.applyNesting(KEYS).sort().flatten())),
        named("groups of values", x -> x.applyNesting(Nesting.byValue(x.mul(3).toI32())).mean()),
        named(
            "keyed products",
            x ->
                x.applyNesting(KEYS)
                    .mulScan()
                    .flatten()
                    .concat(x.applyNesting(SEGMENTS).mulReduce())),
        named(
            "recur by key",
            x -> TVecs.recur(x.minReduce(), x.applyNesting(KEYS), (s, v) -> s.mul(v).cos())),
        named(
            "recur on rows",
            x ->
                TVecs.recur(
                    1,
                    x.slice(0, 3),
                    x.reshape(3, 4),
                    (s, v) -> s.mul(v).add(x.gather(v.mul(8).toI32())).sin())),
        named(
            "positions",
            x ->
                TVecs.loop(
                    5,
                    x,
                    (k, u) ->
                        u.put(0, k, u.take(0, k.add(3)).mul(u.sliceAt(0, k, 2).addReduce())))),
        named(
            "until it settles",
            x -> TVecs.loopWhile(x, u -> u.addReduce().gt(3), u -> u.mul(u.reverse()).tanh())),
        named(
            "gathers until each stops",
            x -> TVecs.loopWhile(x, u -> u.lt(3), u -> u.add(x.gather(u.mul(3).toI32().min(11))))),
        named(
            "shrinking",
            x ->
                TVecs.loopWhile(
                    x,
                    u -> u.size(0).gt(7),
                    u -> u.pack(u.gt(u.minReduce())).add(u.minReduce()).sqrt())));
  }

  @ParameterizedTest
  @MethodSource("programs")
  void firstAndSecondDerivativesAgreeWithDifferences(UnaryOperator<F64> program) {
    differentiates(program);
  }

  @ParameterizedTest
  @EnumSource(Operator.class)
  void everyOperatorOnRealsHasItsSlopes(Operator operator) {
    Method method =
        Arrays.stream(F64.class.getMethods())
            .filter(
                each ->
                    TVec.class.isAssignableFrom(each.getReturnType())
                        && each.getName().equalsIgnoreCase(operator.label().replace("_", ""))
                        && Arrays.stream(each.getParameterTypes())
                            .allMatch(TVec.class::isAssignableFrom))
            .findFirst()
            .orElse(null);
    if (method == null) {
      assertTrue(
          !operator.accepts(ElementType.F64)
              || Set.of("convert", "select", "rank", "scale", "hold").contains(operator.label()));
      return;
    }
    agreesWithDifferences(
        x -> {
          try {
            Object[] others =
                IntStream.range(1, operator.arity())
                    .mapToObj(i -> x.shiftPermute(Border.WRAP, i))
                    .toArray();
            return ((TVec<?>) method.invoke(x.mul(0.7), others)).toF64();
          } catch (ReflectiveOperationException e) {
            throw new LinkageError(method.toString(), e);
          }
        });
  }

  @Test
  void tiesShareEquallyAlongAShortAxisOfMuchData() {
    F64 slopes = gradient(x -> x.maxReduce(1), F64.wrap(new double[3 * 20_000]).reshape(-1, 3));
    assertEquals(1. / 3, slopes.minReduce().item());
    assertEquals(1. / 3, slopes.maxReduce().item());
  }

  @Test
  void aZeroFactorLeavesTheOthersTheirSlopes() {
    F64 factors = F64.of(0).concat(F64.constant(1, 99)).concat(F64.of(5));
    holds(gradient(F64::mulReduce, factors).slice(0, 2), 5, 0);
    holds(jvp(F64::mulReduce, factors, F64.constant(1, 101)).derivative(), 5);
  }

  @Test
  void aLongLoopKeepsFewStates() {
    int rounds = 400;
    F64 at = F64.constant(0.5, 20_000).eval();
    double slope = 1;
    double state = 0.5;
    for (int i = 0; i < rounds; i++, state = Math.sin(state)) {
      slope *= Math.cos(state);
    }
    try (Engine engine = Engine.builder().memoryLimit(20 << 20).build()) {
      double[] found =
          engine.call(
              () ->
                  gradient(
                          x ->
                              TVecs.loop(rounds, x, (_, u) -> u.shiftPermute(Border.WRAP, 1).sin()),
                          at)
                      .copyOut());
      assertEquals(slope, found[77], 1e-12);
    }
  }

  @Test
  void aLoopKeepsLargeStatesWithoutCopyingThemToATable() {
    // The last stretch is short, whole, or the only one.
    for (int rounds : new int[] {47, 49, 5}) {
      double state = 0.5;
      double slope = 1;
      double curvature = 0;
      for (int i = 0; i < rounds; i++, state = Math.sin(state)) {
        curvature = curvature * Math.cos(state) - slope * slope * Math.sin(state);
        slope *= Math.cos(state);
      }
      F64 at = F64.constant(0.5, 20_000).eval();
      UnaryOperator<F64> slopes =
          y ->
              gradient(
                  x -> TVecs.loop(rounds, x, (_, u) -> u.shiftPermute(Border.WRAP, 1).sin()), y);
      String plan = slopes.apply(at).explain();
      assertFalse(plan.contains("scatter") || plan.contains("gather"), plan);
      assertEquals(slope, slopes.apply(at).copyOut()[77], 1e-12);
      assertEquals(curvature, gradient(slopes, at).copyOut()[77], 1e-12);
    }
  }

  @Test
  void theGreeksOfPathsAreOneKernelAndSeeTheSameDraws() {
    Derivative<F64, Pair> found =
        vjp(
            (Pair p) ->
                TVecs.loop(
                    30, p.first, (_, s) -> s.mul(new Rng(5).normalF64(1000).mul(p.second).exp())),
            new Pair(F64.constant(2, 1000), F64.constant(0.1, 1000)),
            F64.constant(1));
    assertEquals(
        1,
        kernels(
            () ->
                TVecs.evalAll(found.value(), found.derivative().first, found.derivative().second)));
    assertArrayEquals(found.value().div(2).copyOut(), found.derivative().first.copyOut(), 1e-12);
    assertArrayEquals(
        found.value().mul(found.value().div(2).log()).div(0.1).copyOut(),
        found.derivative().second.copyOut(),
        1e-9);
  }

  @Test
  @Timeout(60)
  void aLoopThatReadsOneElementWritesOneSlope() {
    F64 slopes =
        gradient(
            x -> TVecs.loop(300_000, F64.constant(0), (k, sum) -> sum.add(x.gather(k).pow(2))),
            I32.index(300_000).toF64().eval());
    assertEquals(2 * 299_999, slopes.maxReduce().item());
  }

  @Test
  void aStencilsGradientIsAStencil() {
    String plan =
        gradient(
                x -> x.shiftPermute(Border.CLAMP, 1, 0).mul(x.shiftPermute(Border.MIRROR, 0, -1)),
                noise(1, 300, 300))
            .explain();
    assertFalse(plan.contains("key"), plan);
  }

  @Test
  void aJacobianGoesEitherWay() {
    holds(jacobian(x -> x.mul(x).addReduce().flatten(), F64.of(1, 2, 3)).derivative(), 2, 4, 6);
    holds(
        jacobian(F64::addScan, noise(1, 20)).derivative(),
        F64.constant(1, 20, 20).lowerTriangle().copyOut());
    holds(jacobian(x -> x.pack(x.gt(1)), lazily(F64.of(1, 2, 3))).derivative(), 0, 1, 0, 0, 0, 1);
  }

  @Test
  void ownRulesApplyAndAreTransformedOnce() {
    AtomicInteger uses = new AtomicInteger();
    Function<F64, F64> rounded =
        withRules(
            F64::rint,
            new Rules<>() {
              @Override
              public F64 forward(F64 at, F64 value, F64 tangent) {
                return tangent;
              }

              @Override
              public F64 backward(F64 at, F64 value, F64 weights) {
                uses.incrementAndGet();
                return weights;
              }
            });
    Compiled<F64, F64> compiled = TVecs.compile(rounded);
    holds(compiled.apply(F64.of(1.2)), 1);
    for (int factor = 2; factor < 5; factor++) {
      F64 at = F64.of(factor + 0.1);
      int scale = factor;
      holds(
          gradient(x -> compiled.apply(x).mul(x).mul(scale), at),
          scale * (factor + 0.1) + scale * factor);
    }
    assertEquals(1, uses.get());
    holds(gradient(x -> rounded.apply(x.pack(x.gt(0))), F64.of(-1, 3.3)), 0, 1);
  }

  @Test
  void mistakesAreNamed() {
    F64 at = F64.of(1, 2);
    refuses(() -> grad(F64::exp, at), "grad", "rank 0");
    refuses(() -> jvp(F64::exp, at, F64.of(1)), "jvp", "[2]");
    faults(
        IndexOutOfBoundsException.class,
        gradient(x -> x.gather(I32.of(1, 5)), at),
        "gather: index 5",
        "for length 2",
        "AutodiffTest.java");
    mentions(
        assertThrows(
            UnsupportedOperationException.class,
            () ->
                gradient(
                    x -> {
                      requireConstant("mine", x);
                      return x;
                    },
                    at)),
        "mine");
  }
}
