package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.add;
import static dev.tvec.frontend.derive.Algebra.and;
import static dev.tvec.frontend.derive.Algebra.apply;
import static dev.tvec.frontend.derive.Algebra.div;
import static dev.tvec.frontend.derive.Algebra.mul;
import static dev.tvec.frontend.derive.Algebra.number;
import static dev.tvec.frontend.derive.Algebra.real;
import static dev.tvec.frontend.derive.Algebra.select;
import static dev.tvec.frontend.derive.Algebra.sub;
import static dev.tvec.mm.ElementType.F64;
import static dev.tvec.mm.ElementType.I64;

import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operator;
import dev.tvec.mm.ElementType;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of real values, each written once for parts and for moving windows. Equal steps
 * are shared by the optimiser.
 */
public final class Summaries {
  private final Cover cover;
  private final Node values;
  private final ElementType type;

  /** Null unless NaNs are skipped. */
  private final @Nullable Node valid;

  private Summaries(Cover cover, Node values, boolean skipsNaN) {
    this.cover = cover;
    this.values = values;
    this.type = values.type();
    this.valid = skipsNaN ? Nodes.apply(Operator.EQ, values, values) : null;
  }

  /** A statistic of each part. */
  public static Node of(
      Parts parts, Node values, boolean skipsNaN, Function<Summaries, Node> statistic) {
    return statistic.apply(new Summaries(parts, values, skipsNaN));
  }

  /** A statistic, of the given type, of each window within the parts. */
  public static Node rolling(
      Parts parts,
      long width,
      Node values,
      boolean skipsNaN,
      ElementType type,
      Function<Summaries, Node> statistic) {
    return parts.within(
        "rolling",
        values,
        type,
        (lined, segments) ->
            statistic.apply(
                new Summaries(new MovingWindows(lined, segments, width), lined, skipsNaN)));
  }

  public Node count() {
    return valid == null
        ? cover.lengths(values)
        : Nodes.convert(cover.fold(Operator.ADD, Aggregates.ones(valid)), I64);
  }

  private Node fold(Operator operator) {
    return cover.fold(operator, Cover.only(valid, values, Aggregates.identity(operator, type)));
  }

  public Node sum() {
    return fold(Operator.ADD);
  }

  /** The minimum or the maximum. */
  public Node extreme(Operator operator) {
    return unlessFewerThan(1, fold(operator));
  }

  private Node unlessFewerThan(int least, Node statistic) {
    return select(
        apply(Operator.LT, count(), least), real(statistic.type(), Double.NaN), statistic);
  }

  public Node mean() {
    return div(sum(), Nodes.convert(count(), type));
  }

  /** The variance, or its root, with {@code lost} degrees of freedom. */
  public Node spread(int lost, boolean root) {
    Cover.Deviations deviations = cover.deviations(values, valid, Nodes.convert(count(), type));
    Node sum = deviations.sum();
    Node count = Nodes.convert(count(), sum.type());
    Node excess = mul(sum, div(sum, count));
    // Squares that overflow stay infinite, whatever their correction does.
    Node finite =
        select(
            and(
                Nodes.apply(Operator.IS_FINITE, sum),
                Nodes.apply(Operator.NOT, Nodes.apply(Operator.IS_FINITE, excess))),
            number(sum.type(), 0),
            excess);
    Node variance =
        div(
            apply(Operator.MAX, sub(deviations.squares(), finite), 0),
            apply(Operator.SUB, count, lost));
    return unlessFewerThan(
        1 + lost, Nodes.convert(root ? Nodes.apply(Operator.SQRT, variance) : variance, type));
  }

  public Node end(boolean last) {
    Node none = real(type, Double.NaN);
    return valid == null
        ? cover.end(values, last, none)
        : cover.endAmong(values, valid, last, none);
  }

  /** NaNs are last in the order, so skipping them only lowers the rank. */
  public Node quantile(double fraction) {
    Node place = mul(Nodes.convert(apply(Operator.SUB, count(), 1), F64), real(F64, fraction));
    Node rank = Nodes.apply(Operator.FLOOR, place);
    Cover.Neighbours neighbours = cover.ranked(values, Nodes.convert(rank, I64));
    Node quantile =
        Nodes.convert(
            between(
                Nodes.convert(neighbours.lower(), F64),
                Nodes.convert(neighbours.upper(), F64),
                sub(place, rank)),
            type);
    return unlessFewerThan(
        1,
        valid != null
            ? quantile
            : select(
                Nodes.apply(Operator.IS_NAN, neighbours.greatest()),
                real(type, Double.NaN),
                quantile));
  }

  /**
   * It starts from the nearer end, so that it never leaves the two. Where their gap is not finite,
   * it weighs them.
   */
  private static Node between(Node lower, Node upper, Node weight) {
    Node gap = sub(upper, lower);
    Node rest = sub(real(F64, 1), weight);
    Node near =
        select(
            Nodes.apply(Operator.LT, weight, real(F64, 0.5)),
            add(lower, mul(gap, weight)),
            sub(upper, mul(gap, rest)));
    return select(
        apply(Operator.EQ, weight, 0),
        lower,
        select(
            Nodes.apply(Operator.IS_FINITE, gap), near, add(mul(lower, rest), mul(upper, weight))));
  }
}
