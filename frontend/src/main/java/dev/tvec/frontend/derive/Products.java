package dev.tvec.frontend.derive;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Shapes;
import dev.tvec.mm.ElementType;

/** Products of matrices, and of any two operands over the axes that they share. */
public final class Products {
  /**
   * With no more terms than this, a product is element-wise work and fuses with its neighbours. The
   * blocked kernel would spend more on storing its result than on computing it.
   */
  private static final int MOST_UNROLLED = 8;

  /** The same where the terms lie along several axes, each of which would take a reduction. */
  private static final int MOST_UNROLLED_TAPS = 32;

  /** The sums of so many products of bytes are exact in a float. */
  private static final int MOST_IN_FLOATS = 1024;

  private static final String BATCH = "abcdef";

  private Products() {}

  /** By NumPy's rule. */
  public static Node matmul(Node left, Node right) {
    Dims first = left.dims();
    Dims second = right.dims();
    if (first.rank() == 0 || second.rank() == 0) {
      throw Shapes.mismatch("matmul", first, second, "must have rank 1 or more");
    }
    String leftLabels = labels(first, "mk");
    String rightLabels = second.rank() == 1 ? "k" : labels(second, "kn");
    String result =
        labels(first.rank() > second.rank() ? first : second, "mk").replaceAll("[mk]", "")
            + (first.rank() > 1 ? "m" : "")
            + (second.rank() > 1 ? "n" : "");
    long[] lengths = new long[result.length()];
    for (char label : (result + "k").toCharArray()) {
      long one = leftLabels.indexOf(label) < 0 ? 1 : first.get(leftLabels.indexOf(label));
      long other = rightLabels.indexOf(label) < 0 ? 1 : second.get(rightLabels.indexOf(label));
      boolean differ = one != other && one != Dims.UNKNOWN && other != Dims.UNKNOWN;
      if (differ && (label == 'k' || (one != 1 && other != 1))) {
        throw Shapes.mismatch(
            "matmul",
            first,
            second,
            label == 'k' ? "differ in their inner lengths" : "have batches that do not broadcast");
      } else if (label != 'k') {
        lengths[result.indexOf(label)] =
            one == 1 || (one == Dims.UNKNOWN && other != 1) ? other : one;
      }
    }
    if (!first.isKnown() || !second.isKnown()) {
      return Algebra.later(
          "matmul", left.type(), Dims.of(lengths), in -> matmul(in.get(0), in.get(1)), left, right);
    }
    return contract(
            new Labelled(left, leftLabels).squeezed(BATCH),
            new Labelled(right, rightLabels).squeezed(BATCH),
            result)
        .as(result);
  }

  private static String labels(Dims dims, String matrix) {
    String all = BATCH + matrix;
    return all.substring(all.length() - dims.rank());
  }

  /** Of bytes, in 32 bits. Reals hold these sums exactly, and multiply faster than integers. */
  public static Node matmulBytes(Node left, Node right) {
    long inner = left.dims().rank() == 0 ? 0 : left.dims().get(left.dims().rank() - 1);
    boolean narrow = inner != Dims.UNKNOWN && inner <= MOST_IN_FLOATS;
    ElementType real = narrow ? ElementType.F32 : ElementType.F64;
    Node sums = matmul(Nodes.convert(left, real), Nodes.convert(right, real));
    return Nodes.convert(narrow ? sums : Nodes.convert(sums, ElementType.I64), ElementType.I32);
  }

  /**
   * The product, summed over the shared axes that are not {@code kept}. It has the order of those
   * where that is free.
   */
  static Labelled contract(Labelled left, Labelled right, String kept) {
    String shared = Labelled.those(left.labels(), right.labels(), true);
    String inner = Labelled.those(shared, kept, false);
    String rows = Labelled.those(left.labels(), shared, false);
    String columns = Labelled.those(right.labels(), shared, false);
    String result = Labelled.those(kept, left.labels() + columns, true);
    long terms = left.lengthOf(inner);
    boolean matrices = !rows.isEmpty() && !columns.isEmpty();
    if (inner.isEmpty()) {
      return new Labelled(Algebra.mul(left.as(result), right.as(result)), result);
    } else if (terms > 0
        && terms <= (matrices ? MOST_UNROLLED : inner.length() > 1 ? MOST_UNROLLED_TAPS : 0)) {
      return new Labelled(
          unrolled(left, right, inner, result, Algebra.number(left.node().type(), 0)), result);
    } else if (!matrices) {
      String all = (rows.isEmpty() ? right : left).labels();
      return new Labelled(Algebra.mul(left.as(all), right.as(all)), all).summedTo(kept);
    }
    String batch = Labelled.those(result, shared, true);
    rows = Labelled.those(result, rows, true);
    columns = Labelled.those(result, columns, true);
    Node product =
        Node.of(
            new Operation.MatMul(batch.length(), inner.length()),
            left.node().type(),
            left.as(batch + rows + inner),
            right.as(batch + inner + columns));
    return new Labelled(product, batch + rows + columns);
  }

  /** The same chain of fused multiply-adds as {@link Operation.MatMul}, and so the same bits. */
  private static Node unrolled(
      Labelled left, Labelled right, String inner, String result, Node start) {
    if (inner.isEmpty()) {
      return Nodes.apply(Operator.FMA, left.as(result), right.as(result), start);
    }
    char label = inner.charAt(0);
    Node sum = start;
    for (long k = 0; k < left.lengthOf(label); k++) {
      sum = unrolled(left.at(label, k), right.at(label, k), inner.substring(1), result, sum);
    }
    return sum;
  }
}
