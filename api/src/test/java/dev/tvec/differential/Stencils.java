package dev.tvec.differential;

import static dev.tvec.differential.ElementwiseSteps.binary;
import static dev.tvec.differential.ElementwiseSteps.withScalar;

import dev.tvec.Border;
import java.util.Arrays;

/** Wide stencils, and chains of them that are long enough to run block by block. */
final class Stencils {
  private Stencils() {}

  static Line manyShifts(Draw d) {
    Shape shape = LoopNests.longAmongShort(d, d.between(1, 3));
    Line x = LoopNests.view(d, LoopNests.number(d), shape, d.oneOf(0, 0, 1));
    return shifts(d, x, d.oneOf(5, 7, 9, 13, 27), d.oneOf(1, 1, 2, 5));
  }

  static Line chain(Draw d) {
    int rows = d.lengths[LoopNests.ROWS];
    int width = d.lengths[LoopNests.SHORT];
    // Rows of a hundred elements or so, so that the grid outgrows a window in the cache.
    Shape shape =
        switch (d.below(5)) {
          case 0 -> Shape.dense(rows * (120 + width));
          case 1 -> Shape.dense(rows, 9 + width % 4, 10 + d.lengths[LoopNests.OTHER_SHORT] % 8);
          default -> Shape.dense(rows, 120 + width);
        };
    Line x = LoopNests.data(d, LoopNests.number(d), shape);
    Line first = x;
    for (int stages = d.between(2, 4); stages > 0; stages--) {
      x = d.chance(50) ? shifts(d, x, d.between(2, 5), d.oneOf(1, 1, 2)) : slices(d, x);
    }
    // The input is read again at another distance from the result.
    if (d.chance(40)) {
      x = binary(d, x, "sub", window(d, first, x.shape()));
    }
    return d.chance(20) ? CollectiveSteps.along(d, x, d.axis(x)) : x;
  }

  private static Line shifts(Draw d, Line x, int points, int radius) {
    Border common = d.oneOf(Border.values());
    boolean mixesBorders = d.chance(20);
    Line sum = x;
    for (int point = 1; point < points; point++) {
      long[] offsets = new long[x.shape().rank()];
      Arrays.setAll(offsets, _ -> d.detail(-radius, radius));
      Border border = mixesBorders ? d.oneOf(Border.values()) : common;
      sum = weighted(d, sum, ViewSteps.shift(d, x, border, offsets));
    }
    return sum;
  }

  /** A stencil as NumPy programs write it: overlapping slices, and a smaller result. */
  private static Line slices(Draw d, Line x) {
    int[] dims = x.shape().dims;
    Shape inner =
        Shape.dense(Shape.table(dims.length, a -> Math.max(1, dims[a] - d.oneOf(0, 1, 2, 2))));
    Line sum = window(d, x, inner);
    for (int more = d.between(1, 4); more > 0; more--) {
      sum = weighted(d, sum, window(d, x, inner));
    }
    return sum;
  }

  private static Line window(Draw d, Line x, Shape inner) {
    for (int axis = 0; axis < inner.rank(); axis++) {
      int spare = x.shape().dims[axis] - inner.dims[axis];
      int from = d.detail(0, spare);
      x = spare == 0 ? x : ViewSteps.slice(d, x, axis, from, from + inner.dims[axis], 1);
    }
    return x;
  }

  /** Signs and weights tell one neighbour from another. */
  private static Line weighted(Draw d, Line sum, Line neighbour) {
    Line term = d.chance(30) ? withScalar(d, neighbour, "mul", sum.type().of(3)) : neighbour;
    return binary(d, sum, d.oneOf("add", "add", "sub"), term);
  }
}
