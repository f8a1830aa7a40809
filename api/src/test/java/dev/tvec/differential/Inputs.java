package dev.tvec.differential;

import static dev.tvec.differential.Draw.Freedom.FIXED_SHAPES;

import dev.tvec.Rng;
import dev.tvec.differential.Draw.Rule;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;

/** Every way to bring data in or to generate it. */
final class Inputs {
  static final List<Rule> RULES =
      List.of(
          new Rule(4, FIXED_SHAPES, d -> fresh(d, d.type(), d.shape())),
          new Rule(1, FIXED_SHAPES, Inputs::identity),
          new Rule(1, FIXED_SHAPES, Inputs::random),
          new Rule(1, FIXED_SHAPES, d -> d.chance(50) ? randomIntegers(d) : scalarLike(d)),
          new Rule(1, FIXED_SHAPES, Inputs::coordinates));

  private static final double[] SPECIAL = {
    0.0,
    -0.0,
    1,
    -1,
    0.5,
    -0.5,
    1.5,
    2,
    2.5,
    3,
    255,
    0x1p23,
    0x1p24,
    0x1p31,
    -0x1p31,
    0x1p52,
    0x1p63,
    -0x1p63,
    1e22,
    Math.PI,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Float.MAX_VALUE,
    Float.MIN_VALUE,
    Float.MIN_NORMAL,
    -Double.MAX_VALUE,
    -Double.MIN_VALUE,
    Double.MIN_NORMAL
  };

  private Inputs() {}

  /** Elements in one of several styles. Small whole numbers make even real sums exact. */
  static LongSupplier elements(Draw d, Type type) {
    int style = d.below(6);
    SplittableRandom random = d.fork();
    return () ->
        switch (style == 5 ? random.nextInt(5) : style) {
          case 0 -> type.of(random.nextInt(-4, 5));
          case 1 -> type.of(random.nextInt(40) == 0 ? 1 : 0);
          case 2 ->
              type.isReal()
                  ? type.ofReal(random.nextDouble(-2, 2))
                  : type.of(random.nextInt(-100, 100));
          case 3 ->
              type.isReal()
                  ? type.ofReal(Math.scalb(random.nextGaussian(), random.nextInt(-12, 12)))
                  : type.of(random.nextLong());
          default -> special(type, random.nextInt(SPECIAL.length));
        };
  }

  static long special(Type type, int index) {
    return !type.isInteger() || index % 4 > 0
        ? type.ofReal(SPECIAL[index % SPECIAL.length])
        : index % 8 == 0 ? type.least() : type.greatest();
  }

  static Line fresh(Draw d, Type type, Shape shape) {
    LongSupplier elements = elements(d, type);
    int way = d.below(12);
    if (way == 0 || (shape.rank() == 0 && way < 8)) {
      return shaped(d, constant(d, type, elements.getAsLong(), shape.dims), shape);
    } else if (way == 1 && type.isNumber()) {
      return ElementwiseSteps.convert(d, shaped(d, index(d, shape.count()), shape), type);
    }
    return of(d, Expected.of(type, shape, _ -> elements.getAsLong()));
  }

  static Line constant(Draw d, Type type, long element, int... dims) {
    return d.call(
        _ -> Expected.of(type, Shape.dense(dims), _ -> element),
        type.vector,
        "constant",
        type.box(element),
        Shape.longs(dims));
  }

  static Line index(Draw d, int count) {
    Type type = d.oneOf(Type.INT, Type.LONG);
    return d.call(
        _ -> Expected.of(type, Shape.dense(count), i -> i), type.vector, "index", (long) count);
  }

  /** These integers, in any type that holds them. */
  static Line integers(Draw d, Shape shape, int[] values) {
    Type wish = d.oneOf(Type.BYTE, Type.SHORT, Type.INT, Type.INT, Type.INT, Type.LONG, Type.LONG);
    Type type = Arrays.stream(values).allMatch(value -> wish.of(value) == value) ? wish : Type.INT;
    return of(d, new Expected(type, shape, Shape.longs(values)));
  }

  static Line of(Draw d, Expected value) {
    Type type = value.type;
    Shape shape = value.shape;
    Expected flat = value.reshaped(Shape.dense(shape.count()));
    int way = d.below(10);
    Memory.Kind kind = d.chance(65) ? Memory.Kind.ARRAY : d.oneOf(Memory.Kind.values());
    if (way == 0 && (shape.levels.size() == 1 || (shape.rank() == 2 && shape.dims[0] > 0))) {
      return rows(d, value);
    }
    Line term =
        switch (way) {
          case 0, 1, 2 -> leaf(d, flat, "of", (_, _) -> flat.toVector());
          case 3 ->
              leaf(
                  d,
                  flat,
                  "of /* strided */",
                  (_, _) -> {
                    Expected spread =
                        Expected.of(
                            type,
                            Shape.dense(3 * shape.count() + 2),
                            i -> i % 3 == 2 ? flat.elements[i / 3] : 0);
                    return Api.call(
                        type.vector, "of", type.toArray(spread.elements), 2, shape.count(), 3);
                  });
          default ->
              leaf(d, flat, "wrap /* " + kind + " */", (memory, _) -> memory.wrap(kind, flat));
        };
    return shaped(d, term, shape);
  }

  private static Line rows(Draw d, Expected value) {
    String name = value.shape.isNested() ? "nested" : "of";
    int[][] groups = value.shape.groups(value.shape.isNested() ? Shape.NO_AXIS : 1);
    Object[] rows = (Object[]) Array.newInstance(value.type.primitive.arrayType(), groups.length);
    Arrays.setAll(
        rows, g -> value.type.toArray(value.at(Shape.dense(groups[g].length), groups[g]).elements));
    return leaf(
        d, value, name + " /* rows */", (_, _) -> Api.call(value.type.vector, name, (Object) rows));
  }

  private static Line leaf(Draw d, Expected value, String name, Line.Builder builder) {
    return d.term(value.type + "." + name + "(" + value + ")", List.of(), _ -> value, builder);
  }

  /** The same elements in another shape. */
  static Line shaped(Draw d, Line x, Shape shape) {
    if (x.shape().equals(shape)) {
      return x;
    }
    boolean reshapes = shape.isDense() && x.shape().isDense();
    Line flat = reshapes || x.shape().isFlat() ? x : ViewSteps.flatten(d, x);
    return shape.isDense() ? ViewSteps.reshape(d, flat, shape) : Nestings.impose(d, flat, shape);
  }

  private static Line identity(Draw d) {
    Type type = d.type(Type::isReal);
    int n = d.lengths[d.between(2, 3)];
    return d.call(
        _ -> Expected.of(type, Shape.dense(n, n), i -> type.of(i / n == i % n ? 1 : 0)),
        type.vector,
        "identity",
        (long) n);
  }

  private static Line coordinates(Draw d) {
    Line x = d.pick(shape -> shape.isDense() && shape.rank() > 0);
    int axis = d.axis(x);
    Shape shape = x.shape();
    if (d.chance(30)) {
      return d.call(
          _ -> Expected.of(Type.LONG, Shape.SCALAR, _ -> shape.dims[axis]).fromShapeAlone(),
          x,
          "size",
          axis);
    }
    int[] along =
        Shape.positions(shape.rank(), a -> Shape.table(shape.dims[a], i -> a == axis ? i : 0));
    return d.call(
        _ -> new Expected(Type.LONG, shape, Shape.longs(along)).fromShapeAlone(),
        x,
        "indexAlong",
        axis);
  }

  /** A traced function draws afresh each time, so these stay outside. */
  private static Line random(Draw d) {
    Draw.require(d.depth == 0);
    Type type = d.type(Type::isReal);
    Shape shape = d.shape();
    String name = d.oneOf("uniform", "normal") + type;
    long seed = d.below(1000);
    return d.term(
        "new Rng(" + seed + ")." + name + "(" + Api.print(shape.dims) + ")",
        List.of(),
        _ ->
            around(
                type,
                shape,
                name.startsWith("uniform") ? 0.5 : 0,
                name.startsWith("uniform") ? 0.5 : 9),
        (_, _) -> Api.call(new Rng(seed), name, (Object) Shape.longs(shape.dims)));
  }

  /** The plainest engine says which they are. They must be in range, and the same everywhere. */
  private static Line randomIntegers(Draw d) {
    Draw.require(d.depth == 0);
    Type type = d.oneOf(Type.INT, Type.LONG);
    Shape shape = d.shape();
    long seed = d.below(1000);
    long origin = d.oneOf(0L, -5L, type.least());
    long bound = d.oneOf(1L, 7L, 1L << 30, type.greatest());
    Line.Builder builder =
        (_, _) ->
            Api.call(
                new Rng(seed),
                "uniform" + type,
                type.box(origin),
                type.box(bound),
                Shape.longs(shape.dims));
    long[] drawn =
        type.fromArray(
            Configuration.PLAINEST
                .engine()
                .call(() -> Api.call(builder.build(new Memory(), new Object[0]), "copyOut")));
    if (Arrays.stream(drawn).anyMatch(each -> each < origin || each >= bound)) {
      throw new AssertionError("a draw is outside " + origin + " to " + bound);
    }
    return d.term(
        "new Rng(%d).uniform%s(%d, %d, %s)"
            .formatted(seed, type, origin, bound, Api.print(shape.dims)),
        List.of(),
        _ -> new Expected(type, shape, drawn),
        builder);
  }

  private static Line scalarLike(Draw d) {
    Line x = d.pick(_ -> true, Type::isNumber);
    long element = elements(d, x.type()).getAsLong();
    return d.call(
        _ -> Expected.of(x.type(), Shape.SCALAR, _ -> element).fromShapeAlone(),
        x,
        "scalar",
        ElementwiseSteps.argument(x.type(), element));
  }

  /** Any elements within {@code slack} of {@code centre}. */
  static Expected around(Type type, Shape shape, double centre, double slack) {
    Expected value = Expected.of(type, shape, _ -> type.ofReal(centre));
    value.slack = new double[shape.count()];
    Arrays.fill(value.slack, slack);
    return value;
  }
}
