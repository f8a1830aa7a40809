package dev.tvec.lib;

import static dev.tvec.lib.Matrices.block;
import static dev.tvec.lib.Matrices.columns;
import static dev.tvec.lib.Matrices.rows;
import static dev.tvec.lib.Matrices.transposed;

import dev.tvec.Bool;
import dev.tvec.I32;
import dev.tvec.Real;
import dev.tvec.TVec;
import dev.tvec.TVecs;
import java.util.ArrayList;
import java.util.List;

/**
 * Right-looking LU with partial pivoting, by blocks of columns. A column without a pivot stays
 * zero.
 *
 * @param packed the upper factor, with the lower one's multipliers below it
 * @param order for each of its rows, which row of the matrix it came from; a column for each matrix
 */
record Elimination<V extends Real<V>>(V packed, I32 order) {
  /** Each block rewrites all the columns after it, so a large matrix takes wider ones. */
  private static final int WIDENING = 8;

  /** Of matrices that are at least as tall as wide. */
  static <V extends Real<V>> Elimination<V> of(V a) {
    long n = columns(a);
    long width = Pivoting.widthFor(a);
    if (n == rows(a) && Tiny.suits(a)) {
      return Tiny.lu(a);
    } else if (n <= width) {
      return Pivoting.factor(a);
    }

    while (width * WIDENING < n) {
      width *= WIDENING;
    }
    List<Elimination<V>> blocks = new ArrayList<>();
    List<V> uppers = new ArrayList<>();
    for (V rest = a; columns(rest) > 0; ) {
      long size = Math.min(width, columns(rest));
      Elimination<V> block = of(rest.slice(2, 0, size));
      V upper = permuted(rest, block.order.slice(1, 0, size)).slice(2, size, columns(rest));
      V lower =
          permuted(rest, block.order.slice(1, size, rows(rest))).slice(2, size, columns(rest));
      upper =
          columns(upper) == 0
              ? upper
              : Substitution.solve(block.packed.slice(1, 0, size), upper, true, true);
      rest = lower.sub(block.packed.slice(1, size, rows(rest)).matmul(upper));
      blocks.add(block);
      uppers.add(upper);
    }
    return joined(blocks, uppers);
  }

  /**
   * From the last block to the first, so that each one's rows move once, by all the later exchanges
   * together.
   */
  private static <V extends Real<V>> Elimination<V> joined(
      List<Elimination<V>> blocks, List<V> uppers) {
    long width = columns(blocks.getFirst().packed);
    long count = uppers.getFirst().dims()[0];
    I32 order = blocks.getLast().order;
    List<V> strips = new ArrayList<>();
    for (int i = blocks.size() - 1; i >= 0; i--) {
      Elimination<V> block = blocks.get(i);
      V lower = block.packed;
      if (i < blocks.size() - 1) {
        I32 later =
            I32.index(width).expand(1).broadcastTo(count, width, 1).concat(1, order.add(width));
        lower = permuted(lower, later);
        order = permuted(block.order, later);
      }
      List<V> parts = new ArrayList<>();
      for (int above = 0; above < i; above++) {
        long from = (i - above - 1) * width;
        parts.add(uppers.get(above).slice(2, from, from + columns(lower)));
      }
      parts.add(lower);
      strips.addFirst(TVecs.concat(1, parts));
    }
    return new Elimination<>(TVecs.concat(2, strips), order);
  }

  /** The sign of each permutation, from the pairs of rows that it has out of order. */
  V sign() {
    Bool crossed =
        order.gt(transposed(order)).and(Panel.numbers(packed, 1).lt(Panel.numbers(packed, 2)));
    return crossed.toI32().addReduce(2).addReduce(1).and(1).eq(0).select(packed.scalar(1), -1);
  }

  /** Those rows of each matrix. */
  static <W extends TVec<W>> W permuted(W matrices, I32 order) {
    long count = order.dims()[0];
    return matrices
        .reshape(count * rows(matrices), columns(matrices))
        .take(0, flat(order, rows(matrices)))
        .reshape(count, rows(order), columns(matrices));
  }

  /** The inverse permutation. */
  static I32 inverse(I32 order) {
    I32 numbers = Panel.numbers(order, 1).broadcastTo(order.dims()).flatten();
    return numbers
        .scatter(flat(order, rows(order)), I32.constant(0, order.length()))
        .reshape(order.dims());
  }

  private static I32 flat(I32 order, long rows) {
    return order.add(Panel.numbers(order, 0).mul(rows)).flatten();
  }

  V solve(V b) {
    return Substitution.solve(
        packed, Substitution.solve(packed, permuted(b, order), true, true), false, false);
  }

  V solveTransposed(V b) {
    V turned = transposed(packed);
    return permuted(
        Substitution.solve(turned, Substitution.solve(turned, b, true, false), false, true),
        inverse(order));
  }
}
