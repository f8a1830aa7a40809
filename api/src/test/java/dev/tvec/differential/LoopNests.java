package dev.tvec.differential;

import dev.tvec.differential.Script.Ask;
import dev.tvec.differential.Script.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * Programs around one dense loop nest, with shapes at which its loops change their order or their
 * blocking. General programs seldom meet these by chance.
 */
final class LoopNests {
  /** The places in {@link Draw#lengths}: a long axis, the rows of a grid, and two short axes. */
  static final int LONG = 0;

  static final int ROWS = 1;
  static final int SHORT = 2;
  static final int OTHER_SHORT = 3;

  private static final int MOST_ELEMENTS = 2_000_000;

  /** General steps after the nest would take the naive evaluator too long on more than this. */
  private static final int MOST_TO_CONTINUE = 20_000;

  private static final List<Function<Draw, Line>> NESTS =
      List.of(
          Stencils::manyShifts,
          Stencils::manyShifts,
          Stencils::chain,
          LoopNests::fold,
          LoopNests::fold,
          LoopNests::fold,
          LoopNests::fold,
          LoopNests::shortProduct,
          LoopNests::stacked,
          d -> MatrixSteps.einsum(d, true),
          LoopNests::slicesByGroup,
          LoopGathers::draw);

  private LoopNests() {}

  static List<Integer> lengths(long seed, int variant, boolean large) {
    SplittableRandom random = new SplittableRandom(31 * seed + variant);
    int[] axes =
        large ? new int[] {1024, 4096, 4096, 8192} : new int[] {16, 32, 64, 16, 32, 64, 1024, 4096};
    int[] rows = large ? new int[] {1024, 2048} : new int[] {128, 256, 400};
    return List.of(
        axes[random.nextInt(axes.length)] + random.nextInt(-1, 2),
        rows[random.nextInt(rows.length)] + random.nextInt(-1, 2),
        random.nextInt(2, 21),
        random.nextInt(2, 21));
  }

  static Script draw(long seed, List<Integer> lengths, int twist) {
    Draw d =
        new Draw(seed, lengths.stream().mapToInt(length -> length).toArray(), twist, MOST_ELEMENTS);
    Line nest = fittingNest(d);
    Ask ask = d.oneOf(Ask.COPY_OUT, Ask.COPY_OUT, Ask.INTO_MEMORY, Ask.INTO_INPUT, Ask.EVAL);
    int variant = d.below(1000);
    d.pool.add(nest);
    if (d.chance(40) && nest.value.faults.isEmpty() && nest.shape().count() <= MOST_TO_CONTINUE) {
      d.steps(d.between(1, 2));
    }
    List<Request> requests = new ArrayList<>();
    // First fused with what consumes it, then by itself.
    if (d.pool.getLast() != nest) {
      requests.add(new Request(Ask.COPY_OUT, List.of(d.pool.getLast()), 0));
    }
    requests.add(new Request(ask, List.of(nest), variant));
    return new Script(Generator.NESTS, seed, lengths, twist, requests, Set.of());
  }

  private static Line fittingNest(Draw d) {
    while (true) {
      try {
        return d.oneOf(NESTS).apply(d);
      } catch (Draw.Unfit _) {
        // Another may fit these lengths.
      }
    }
  }

  /** Reals more often than not, since only their sums depend on the order. */
  static Type number(Draw d) {
    return d.chance(60) ? d.type(Type::isReal) : d.type(Type::isNumber);
  }

  /** Stored elements that all differ and round when added, where a NaN would hide a mistake. */
  static Line data(Draw d, Type type, Shape shape) {
    if (d.chance(15)) {
      return Inputs.fresh(d, type, shape);
    }
    SplittableRandom random = d.fork();
    return Inputs.of(
        d,
        Expected.of(
            type,
            shape,
            _ ->
                type.isReal()
                    ? type.ofReal(random.nextDouble(-2, 2))
                    : type.of(random.nextLong())));
  }

  /** A long axis at any place among up to two short ones. */
  static Shape longAmongShort(Draw d, int rank) {
    int place = d.below(rank);
    // Three axes at their longest would take the naive evaluator too long.
    int third = d.lengths[LONG] > 100 ? 2 + d.lengths[OTHER_SHORT] % 3 : d.lengths[OTHER_SHORT];
    int[] lengths = {d.lengths[LONG], d.lengths[SHORT], third};
    return Shape.dense(Shape.table(rank, axis -> lengths[(axis + place) % rank]));
  }

  /** A lazy view of this shape, up to {@code depth} views away from stored data. */
  static Line view(Draw d, Type type, Shape shape, int depth) {
    if (depth == 0) {
      return data(d, type, shape);
    }
    int axis = d.below(shape.rank());
    int length = shape.dims[axis];
    return switch (d.below(6)) {
      case 0, 1 -> {
        int other = (axis + d.between(1, Math.max(1, shape.rank() - 1))) % shape.rank();
        int[] axes = Shape.table(shape.rank(), a -> a == axis ? other : a == other ? axis : a);
        Shape swapped = Shape.dense(Shape.table(axes.length, a -> shape.dims[axes[a]]));
        yield ViewSteps.transpose(d, view(d, type, swapped, depth - 1), axes, true);
      }
      case 2, 3 -> {
        int step = d.oneOf(1, 1, 2, 3);
        int from = d.detail(0, 2);
        int to = from + (length - 1) * step + 1;
        Line whole = view(d, type, shape.with(axis, to + d.below(3)), depth - 1);
        yield ViewSteps.slice(d, whole, axis, from, to, step);
      }
      case 4 -> ViewSteps.reverse(d, view(d, type, shape, depth - 1), axis);
      default -> ViewSteps.broadcast(d, view(d, type, shape.with(axis, 1), depth - 1), shape);
    };
  }

  /** A reduction or scan of a view, or of the product of two, as in a matrix times a vector. */
  private static Line fold(Draw d) {
    Type type = number(d);
    Shape shape = longAmongShort(d, d.oneOf(1, 2, 2, 2, 3, 3));
    Line x = view(d, type, shape, d.oneOf(0, 1, 1, 1, 2, 2, 3));
    if (d.chance(35)) {
      Shape other = d.chance(60) ? shape.with(d.axis(x), 1) : shape;
      x = ElementwiseSteps.binary(d, x, "mul", view(d, type, other, d.below(2)));
    }
    return CollectiveSteps.along(d, x, d.axis(x));
  }

  /** The rows of a view, or rows that were taken from one, summed by segment or key. */
  private static Line slicesByGroup(Draw d) {
    Line x = view(d, number(d), longAmongShort(d, d.oneOf(2, 2, 3)), d.below(3));
    return CollectiveSteps.sumSlices(d, d.chance(50) ? PermutationSteps.take(d, x) : x);
  }

  /**
   * A stack of rearrangements of one vector, and work on its rows, as in a stage of a Fourier
   * transform.
   */
  private static Line stacked(Draw d) {
    Line x = view(d, number(d), longAmongShort(d, d.oneOf(2, 3)), d.below(2));
    for (int stage = d.between(1, 2); stage > 0; stage--) {
      List<Line> parts =
          List.of(
              ElementwiseSteps.binary(d, x, "add", x),
              ViewSteps.reverse(d, x, x.shape().rank() - 1));
      Line both = OrderSteps.join(d, parts, false, d.axis(x));
      int axis = d.axis(both);
      x =
          ViewSteps.slice(
              d, both, axis, 0, both.shape().dims[axis], d.chance(60) && axis > 0 ? 2 : 1);
    }
    return ElementwiseSteps.binary(d, x, "sub", data(d, x.type(), x.shape()));
  }

  private static Line shortProduct(Draw d) {
    Type type = d.type(Type::isReal);
    int inner = d.between(1, 8);
    int[] outer = longAmongShort(d, 2).dims;
    Line left = view(d, type, Shape.dense(outer[0], inner), d.below(3));
    Shape right = d.chance(25) ? Shape.dense(inner) : Shape.dense(inner, outer[1]);
    Line product = CollectiveSteps.matmul(d, left, view(d, type, right, d.below(3)));
    return d.chance(50)
        ? product
        : ElementwiseSteps.binary(
            d, product, d.oneOf("add", "max"), data(d, type, product.shape()));
  }
}
