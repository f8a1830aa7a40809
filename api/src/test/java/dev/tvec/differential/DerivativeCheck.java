package dev.tvec.differential;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tvec.Autodiff;
import dev.tvec.Derivative;
import dev.tvec.F64;
import dev.tvec.Real;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Checks the derivatives of a generated program, as a function of one of its real vectors. Its real
 * inputs are replaced by moderate values, so that differences mean something.
 */
final class DerivativeCheck {
  private static final double STEP = 1e-6;
  private static final double MODERATE = 1e4;

  private final SplittableRandom random;
  private final Line root;
  private final Line argument;
  private final Map<Line, Object> inputs = new HashMap<>();
  private final List<Line> lines;

  private DerivativeCheck(long seed, Line root, List<Line> lines, List<Line> reals) {
    this.random = new SplittableRandom(seed);
    this.root = root;
    this.lines = lines;
    this.argument = reals.get((int) (Math.pow(random.nextDouble(), 3) * reals.size()));
    for (Line line : reals) {
      if (line.operands.isEmpty() || line == argument) {
        inputs.put(line, noiseLike(line, 0.5));
      }
    }
  }

  /** Empty if the program has no real result that is a moderate function of a real vector. */
  static Optional<DerivativeCheck> of(Script program) {
    for (Line root : program.terms().reversed()) {
      List<Line> lines = Line.beneath(List.of(root), _ -> false);
      List<Line> reals = lines.stream().filter(line -> isReal(line) && line != root).toList();
      if (isReal(root)
          && !reals.isEmpty()
          && root.value.faults.isEmpty()
          && lines.stream().noneMatch(line -> line.text.contains("stream"))) {
        return Optional.of(new DerivativeCheck(program.seed(), root, lines, reals))
            .filter(slopes -> Configuration.PLAINEST.engine().call(slopes::isFit));
      }
    }
    return Optional.empty();
  }

  private static boolean isReal(Line line) {
    return line.type().isReal() && line.value.elements.length > 0;
  }

  private TVec<?> noiseLike(Line line, double least) {
    return Expected.of(
            line.type(), line.shape(), _ -> line.type().ofReal(least + random.nextDouble()))
        .toVector();
  }

  private Map<Line, Object> build(Object at) {
    Map<Line, Object> built = new HashMap<>(inputs);
    built.put(argument, at);
    root.fold(built, (line, operands) -> line.builder.build(new Memory(), operands.toArray()));
    return built;
  }

  private Object apply(Object at) {
    return build(at).get(root);
  }

  private static double[] elements(Object vector) {
    return ((TVec<?>) vector).toF64().copyOut();
  }

  /** Other data may not suit the program's shapes, and a step may ask for a value. */
  private boolean isFit() {
    try {
      Object at = inputs.get(argument);
      return elements(TVecs.compile(this::apply).apply(at)).length == root.shape().count()
          && build(at).values().stream()
              .filter(Real.class::isInstance)
              .allMatch(
                  vector -> Arrays.stream(elements(vector)).allMatch(x -> Math.abs(x) < MODERATE));
    } catch (IllegalArgumentException
        | IllegalStateException
        | IndexOutOfBoundsException
        | ArithmeticException _) {
      return false;
    }
  }

  /** Throws if a derivative is wrong, or if the configurations give different bits. */
  void check(List<Configuration> configurations) {
    Object at = inputs.get(argument);
    TVec<?> tangent = noiseLike(argument, -0.5);
    TVec<?> weights = noiseLike(root, -0.5);
    List<double[]> first = null;
    for (Configuration configuration : configurations) {
      List<double[]> found =
          configuration
              .engine()
              .call(
                  () -> {
                    Derivative<Object, Object> forward =
                        Autodiff.<Object, Object>jvp(this::apply, at, tangent);
                    Derivative<Object, Object> backward =
                        Autodiff.<Object, Object>vjp(this::apply, at, weights);
                    assertArrayEquals(
                        elements(apply(at)), elements(forward.value()), "the value of jvp");
                    assertArrayEquals(
                        elements(apply(at)), elements(backward.value()), "the value of vjp");
                    return List.of(elements(forward.derivative()), elements(backward.derivative()));
                  });
      first = first == null ? found : first;
      assertArrayEquals(first.toArray(), found.toArray(), configuration.toString());
    }
    boolean precise = !toString().contains("FLOAT") && !toString().contains("F32");
    agree(
        first.getFirst(),
        elements(weights),
        first.getLast(),
        elements(tangent),
        precise ? 1e-9 : 1e-3);
    if (precise && !toString().matches("(?s).*(stopGradient|withUlps).*")) {
      compare(first.getFirst(), (F64) at, (F64) tangent);
    }
  }

  private static void agree(
      double[] changes, double[] weights, double[] gradient, double[] tangent, double tolerance) {
    double[] terms =
        DoubleStream.concat(
                IntStream.range(0, changes.length).mapToDouble(i -> changes[i] * weights[i]),
                IntStream.range(0, gradient.length).mapToDouble(i -> -gradient[i] * tangent[i]))
            .toArray();
    double size = 1 + Arrays.stream(terms).map(Math::abs).sum();
    if (Double.isFinite(size)) {
      assertEquals(
          0, Arrays.stream(terms).sum(), tolerance * size, "the inner products of jvp and vjp");
    }
  }

  /** Where the differences to the two sides disagree, there is a kink. */
  private void compare(double[] changes, F64 at, F64 tangent) {
    double[][] values = new double[3][];
    try {
      Arrays.setAll(values, i -> elements(apply(at.add(tangent.mul((i - 1) * STEP)).eval())));
    } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException _) {
      return;
    }
    for (int i = 0;
        i < changes.length && Arrays.stream(values).allMatch(each -> each.length == changes.length);
        i++) {
      double before = (values[1][i] - values[0][i]) / STEP;
      double after = (values[2][i] - values[1][i]) / STEP;
      double tolerance = 1e-5 * (1 + Math.abs(after) + Math.abs(values[1][i]));
      if (Math.abs(after - before) < tolerance) {
        assertEquals((before + after) / 2, changes[i], 10 * tolerance, "jvp at element " + i);
      }
    }
  }

  @Override
  public String toString() {
    return lines.stream().map(Line::line).collect(Collectors.joining())
        + "// the derivative of "
        + root
        + " by "
        + argument
        + "\n";
  }
}
