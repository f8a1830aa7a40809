package dev.tvec.differential;

import static dev.tvec.differential.Draw.Freedom.FIXED_SHAPES;
import static dev.tvec.differential.Shape.NO_AXIS;

import dev.tvec.differential.Draw.Rule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Statistics of parts and of moving windows. */
final class SummarySteps {
  static final List<Rule> RULES =
      List.of(
          new Rule(2, FIXED_SHAPES, d -> draw(d, 0)),
          new Rule(2, FIXED_SHAPES, d -> draw(d, d.oneOf(1, 2, 3, 8, 9, 10, 16, 33, 100))));

  private static final List<String> NAMES =
      List.of(
          "count",
          "sum",
          "min",
          "max",
          "mean",
          "variance",
          "std",
          "sampleVariance",
          "sampleStd",
          "median",
          "quantile",
          "first",
          "last");
  private static final List<String> SHORT_FORMS = List.of("mean", "variance", "std");

  private SummarySteps() {}

  /** A {@code width} of 0 means no windows. */
  private static Line draw(Draw d, int width) {
    Line x = d.pick(shape -> width == 0 || shape.count() * (long) width < 1_000_000, Type::isReal);
    int axis = width == 0 && d.chance(25) ? NO_AXIS : CollectiveSteps.axis(d, x);
    String name = d.oneOf(NAMES);
    boolean skips = d.chance(40);
    boolean isShort = width == 0 && !skips && SHORT_FORMS.contains(name) && d.chance(60);
    double q = name.equals("median") ? 0.5 : d.oneOf(0.0, 1.0, 0.25, 0.9, 0.333);
    List<Object> arguments = new ArrayList<>(axis == NO_AXIS ? List.of() : List.of(axis));
    arguments.addAll(width == 0 ? List.of() : List.of((long) width));
    String opening = isShort ? name : width == 0 ? "summary" : "rolling";
    Object[] fraction = name.equals("quantile") ? new Object[] {q} : new Object[0];
    return d.term(
        x
            + "."
            + opening
            + arguments
            + (skips ? ".skipNaN()" : "")
            + (isShort ? "" : "." + name + Arrays.toString(fraction)),
        List.of(x),
        v -> meaning(v[0], axis, width, skips, name, q),
        (_, v) -> {
          Object summary = Api.call(v[0], opening, arguments.toArray());
          return isShort
              ? summary
              : Api.call(skips ? Api.call(summary, "skipNaN") : summary, name, fraction);
        });
  }

  private static Expected meaning(
      Expected x, int axis, int width, boolean skips, String name, double q) {
    Expected result =
        Expected.of(
            name.equals("count") ? Type.LONG : x.type,
            width == 0 ? x.shape.reduced(axis) : x.shape,
            _ -> 0);
    boolean exact = List.of("count", "min", "max", "first", "last").contains(name);
    result.slack = new double[exact ? 0 : result.elements.length];
    int[][] groups = x.shape.groups(axis);
    for (int g = 0; g < groups.length; g++) {
      int[] group = groups[g];
      for (int i = 0; i < (width == 0 ? 1 : group.length); i++) {
        double[] covered =
            Arrays.stream(
                    group,
                    width == 0 ? 0 : Math.max(0, i + 1 - width),
                    width == 0 ? group.length : i + 1)
                .mapToDouble(position -> Type.real(x.elements[position]))
                .filter(value -> !skips || !Double.isNaN(value))
                .toArray();
        int at = width == 0 ? g : group[i];
        double value = statistic(name, q, covered);
        result.elements[at] = (exact ? result.type : Type.DOUBLE).ofReal(value);
        if (!exact) {
          result.slack[at] = slack(x.type, name, value, covered);
        }
      }
    }
    return result;
  }

  /**
   * A variance's error follows its own size and the spacing of the values, and not their square.
   */
  private static double slack(Type type, String name, double value, double[] covered) {
    double size = Arrays.stream(covered).filter(Double::isFinite).map(Math::abs).max().orElse(0);
    if (size > (type == Type.FLOAT ? 1e15 : 1e150)) {
      return Double.POSITIVE_INFINITY;
    }
    double tiny = type == Type.FLOAT ? 1e-40 : 1e-300;
    double steps = 4.0 * (covered.length + 1) * type.ulp(1);
    return !Double.isFinite(value)
        ? 0
        : name.endsWith("ariance")
            ? steps * (value + 1e-15 * size * size * steps + covered.length * value) + tiny
            : name.toLowerCase(Locale.ROOT).endsWith("std")
                ? steps * ((covered.length + 1) * value + 1e-7 * size) + Math.sqrt(tiny)
                : steps * size * (name.equals("sum") ? covered.length : 1) + tiny;
  }

  private static double statistic(String name, double q, double[] values) {
    int n = values.length;
    double sum = Arrays.stream(values).reduce(0, Double::sum);
    if (name.equals("count") || name.equals("sum") || n == 0) {
      return name.equals("count") ? n : name.equals("sum") ? sum : Double.NaN;
    }
    double shift = Arrays.stream(values).map(value -> value - values[0]).sum() / n;
    double squares =
        Arrays.stream(values).map(value -> Math.pow(value - values[0] - shift, 2)).sum();
    return switch (name) {
      case "min" -> Arrays.stream(values).min().orElseThrow();
      case "max" -> Arrays.stream(values).max().orElseThrow();
      case "first" -> values[0];
      case "last" -> values[n - 1];
      case "mean" -> sum / n;
      case "variance" -> squares / n;
      case "std" -> Math.sqrt(squares / n);
      case "sampleVariance" -> squares / (n - 1);
      case "sampleStd" -> Math.sqrt(squares / (n - 1));
      default -> quantile(Arrays.stream(values).sorted().toArray(), q);
    };
  }

  private static double quantile(double[] sorted, double q) {
    double place = q * (sorted.length - 1);
    int below = (int) place;
    double weight = place - below;
    return Double.isNaN(sorted[sorted.length - 1])
        ? Double.NaN
        : weight == 0 ? sorted[below] : sorted[below] * (1 - weight) + sorted[below + 1] * weight;
  }
}
