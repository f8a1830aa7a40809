package dev.tvec.differential;

import static dev.tvec.differential.Draw.Freedom.FIXED_SHAPES;

import dev.tvec.TVecs;
import dev.tvec.differential.Draw.Rule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Products in any batch and notation, diagonals, triangles and lazy checks. */
final class MatrixSteps {
  static final List<Rule> RULES =
      List.of(
          new Rule(1, FIXED_SHAPES, d -> einsum(d, false)),
          new Rule(1, FIXED_SHAPES, MatrixSteps::batched),
          new Rule(1, FIXED_SHAPES, MatrixSteps::diagonal),
          new Rule(1, FIXED_SHAPES, MatrixSteps::triangle),
          new Rule(1, FIXED_SHAPES, MatrixSteps::required));

  private MatrixSteps() {}

  /** With {@code views}, its operands are fresh views and long enough for the blocked kernel. */
  static Line einsum(Draw d, boolean views) {
    Type type = d.type(Type::isReal);
    int[] lengths =
        Shape.table(
            5, i -> views ? d.oneOf(1, 2, 3, 5, 9, i < 2 ? 35 : 4) : d.oneOf(d.small(), 2, 3, 9));
    Draw.require(views || Shape.dense(lengths).count() < 20_000);
    List<String> terms = new ArrayList<>();
    List<Line> operands = new ArrayList<>();
    for (int count = d.oneOf(1, 2, 2, 2, 2, 3); count > 0; count--) {
      String term = labels(d, "abcde", d.between(views ? 2 : 0, 4));
      term = term + (term.isEmpty() || d.chance(90) ? "" : term.charAt(0));
      Shape shape = shapeOf(term, lengths);
      terms.add(term);
      operands.add(views ? LoopNests.view(d, type, shape, d.below(3)) : d.exactly(type, shape));
    }
    String used =
        String.join(
            "", String.join("", terms).chars().distinct().mapToObj(Character::toString).toList());
    String output = labels(d, used, d.below(used.length() + 1));
    String specification = String.join(",", terms) + "->" + output;
    return d.term(
        "TVecs.einsum(\"" + specification + "\", " + operands + ")",
        operands,
        v -> contracted(type, terms, output, lengths, v),
        (_, v) -> Api.call(TVecs.class, "einsum", specification, Arrays.asList(v)));
  }

  private static String labels(Draw d, String choices, int count) {
    List<String> all = new ArrayList<>(choices.chars().mapToObj(Character::toString).toList());
    Collections.shuffle(all, d.fork());
    return String.join("", all.subList(0, count));
  }

  private static Shape shapeOf(String labels, int[] lengths) {
    return Shape.dense(labels.chars().map(label -> lengths[label - 'a']).toArray());
  }

  /** By the definition. An axis of length 1 broadcasts. */
  private static Expected contracted(
      Type type, List<String> terms, String output, int[] lengths, Expected[] operands) {
    String used = String.join("", terms);
    int[] extents = Shape.table(lengths.length, i -> used.indexOf('a' + i) < 0 ? 1 : lengths[i]);
    Shape shape = shapeOf(output, lengths);
    Estimate[] sums = new Estimate[shape.count()];
    Arrays.fill(sums, Estimate.empty(false));
    int[] at = new int[extents.length];
    for (int position = 0; position < Shape.dense(extents).count(); position++) {
      for (int axis = extents.length - 1, rest = position; axis >= 0; rest /= extents[axis--]) {
        at[axis] = rest % extents[axis];
      }
      double product = 1;
      double last = 1;
      for (int i = 0; i < operands.length; i++) {
        product *= last;
        last =
            operands[i].type.isReal()
                ? Type.real(element(operands[i], terms.get(i), at))
                : (double) element(operands[i], terms.get(i), at);
      }
      int place = place(shape, output, at);
      sums[place] = sums[place].withProduct(product, last);
    }
    if (!type.isReal()) {
      return Expected.of(type, shape, i -> (int) (long) sums[i].value());
    }
    // Factoring a sum changes what a special or extreme value gives.
    boolean tame =
        Arrays.stream(operands)
            .flatMapToLong(operand -> Arrays.stream(operand.elements))
            .mapToDouble(Type::real)
            .allMatch(x -> x == 0 || (Math.abs(x) < 1e9 && Math.abs(x) > 1e-9));
    Expected result = Inputs.around(type, shape, 0, Double.POSITIVE_INFINITY);
    for (int i = 0; tame && i < sums.length; i++) {
      sums[i].with(0).with(0).store(result, i);
    }
    return result;
  }

  private static long element(Expected operand, String labels, int[] at) {
    return operand.elements[place(operand.shape, labels, at)];
  }

  private static int place(Shape shape, String labels, int[] at) {
    int place = 0;
    for (int axis = 0; axis < labels.length(); axis++) {
      place = place * shape.dims[axis] + at[labels.charAt(axis) - 'a'] % shape.dims[axis];
    }
    return place;
  }

  private static Line batched(Draw d) {
    Type type = d.chance(30) ? Type.BYTE : d.type(Type::isReal);
    int[] lengths = Shape.table(5, i -> i < 2 ? d.oneOf(1, 2, 3) : d.oneOf(d.small(), 9, 12));
    String left = d.oneOf("d", "cd", "bcd", "abcd");
    String right = d.oneOf("d", "de", "bde", "abde");
    String output = "abce".replaceAll("[^" + left + right + "]", "");
    Shape leftShape = shapeOf(left, lengths);
    boolean broadcasts = left.length() > 2 && right.length() > 2 && d.chance(30);
    Line x = d.exactly(type, broadcasts ? leftShape.with(left.indexOf('b'), 1) : leftShape);
    return d.call(
        v -> contracted(type.isReal() ? type : Type.INT, List.of(left, right), output, lengths, v),
        x,
        "matmul",
        d.exactly(type, shapeOf(right, lengths)));
  }

  private static Line diagonal(Draw d) {
    Line x = d.pick(shape -> shape.rank() > 1);
    int last = x.shape().rank() - 1;
    int rows = x.shape().dims[last - 1];
    int columns = x.shape().dims[last];
    int count = Math.min(rows, columns);
    Shape shape = Shape.dense(Arrays.copyOf(x.shape().dims, last)).with(last - 1, count);
    return d.call(
        v ->
            v[0].at(
                shape,
                Shape.table(
                    shape.count(), i -> i / count * rows * columns + i % count * (columns + 1))),
        x,
        "diagonal");
  }

  private static Line triangle(Draw d) {
    Line x = d.pick(shape -> shape.rank() > 1, Type::isNumber);
    int[] dims = x.shape().dims;
    int columns = dims[dims.length - 1];
    int side = d.oneOf(-1, 1);
    int[] kept =
        Shape.table(
            x.shape().count(),
            i -> side * (i / columns % dims[dims.length - 2] - i % columns) >= 0 ? i : -1);
    return d.call(v -> v[0].at(x.shape(), kept), x, side > 0 ? "lowerTriangle" : "upperTriangle");
  }

  private static Line required(Draw d) {
    Line x = d.pick(shape -> shape.count() > 0);
    Line holds =
        d.faulty
            ? d.pick(Shape::isDense, type -> type == Type.BOOLEAN)
            : Inputs.constant(d, Type.BOOLEAN, 1, d.small());
    return d.call(
        v -> {
          Expected result = v[0].reshaped(x.shape());
          result.ulps = v[0].ulps;
          if (Arrays.stream(v[1].elements).anyMatch(flag -> flag == 0)) {
            result.fault(ArithmeticException.class, "it fails");
          }
          return result.fromShapeAlone();
        },
        x,
        "require",
        holds,
        "it fails");
  }
}
