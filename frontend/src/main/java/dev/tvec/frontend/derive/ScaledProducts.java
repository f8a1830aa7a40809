package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.select;

import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Trace;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.List;

/**
 * Products of reals that overflow only where their values do, in whatever order the factors meet.
 * Each partial product is a pair: a number of moderate size, and how often that must be multiplied
 * by a large power of two.
 */
final class ScaledProducts {
  /** So many scalings bring any real near 1. */
  private static final int FROM_REAL = 2;

  /** After so many, any moderate number is zero or infinite. */
  private static final int TO_REAL = 3;

  private final ElementType type;

  /**
   * The square root of the scale. A moderate number is within this factor of 1, or is 0, infinite
   * or NaN.
   */
  private final double bound;

  private final Node upper;
  private final Node lower;
  private final Node up;
  private final Node down;
  private final Node one;

  private ScaledProducts(ElementType type) {
    this.type = type;
    this.bound = type == ElementType.F32 ? 0x1p32 : 0x1p256;
    this.upper = real(bound);
    this.lower = real(1 / bound);
    this.up = real(bound * bound);
    this.down = real(1 / bound / bound);
    this.one = real(1);
  }

  static Node of(Node values, Over over, boolean scans) {
    return new ScaledProducts(values.type()).fold(values, over, scans);
  }

  private Node real(double value) {
    return Algebra.real(type, value);
  }

  private Node fold(Node values, Over over, boolean scans) {
    Trace trace = new Trace("mul");
    List<Node> left = List.of(parameter(trace), parameter(trace));
    List<Node> right = List.of(parameter(trace), parameter(trace));
    CombinerCode.Closure closure =
        CombinerCode.traced(
            trace,
            left,
            right,
            rescaled(
                Algebra.mul(left.getFirst(), right.getFirst()),
                Algebra.add(left.getLast(), right.getLast())),
            true);
    List<Node> pairs = List.of(values, real(0));
    for (int i = 0; i < FROM_REAL; i++) {
      pairs = rescaled(pairs.getFirst(), pairs.getLast());
    }
    List<Node> operands = new ArrayList<>(pairs);
    operands.addAll(List.of(one, real(0)));
    operands.addAll(closure.captured());
    pairs =
        over.collect(
            scans
                ? new Operation.Scan(closure.combiner(), over.scope(), false)
                : new Operation.Reduce(closure.combiner(), over.scope()),
            operands);
    Node product = pairs.getFirst();
    for (int i = 0; i < TO_REAL; i++) {
      product =
          Algebra.mul(
              product,
              factor(
                  Algebra.apply(Operator.LT, pairs.getLast(), -i),
                  Algebra.apply(Operator.GT, pairs.getLast(), i)));
    }
    return product;
  }

  private Node factor(Node shrinks, Node grows) {
    return select(shrinks, down, select(grows, up, one));
  }

  private List<Node> rescaled(Node number, Node scalings) {
    Node size = Nodes.apply(Operator.ABS, number);
    Node large = Nodes.apply(Operator.GT, size, upper);
    // Scaling a zero would change no product, but its slope would overflow.
    Node small =
        Algebra.and(Nodes.apply(Operator.LT, size, lower), Algebra.apply(Operator.GT, size, 0));
    return List.of(
        Algebra.mul(number, factor(large, small)),
        select(
            large,
            Algebra.add(scalings, one),
            select(small, Algebra.sub(scalings, one), scalings)));
  }

  private Node parameter(Trace trace) {
    return Node.of(new Operation.Parameter(trace, Dims.SCALAR), type);
  }
}
