package dev.tvec.differential;

import dev.tvec.differential.Line.Builder;
import dev.tvec.differential.Line.Meaning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A program under construction. Each step has its own random numbers, and no choice uses more of
 * them for a longer vector, so one seed gives much the same program at any lengths.
 */
final class Draw {
  /** How freely a step may treat shapes. Each level allows those before it. */
  enum Freedom {
    ELEMENT_WISE,
    FIXED_SHAPES,
    SHAPES_FROM_DATA
  }

  record Rule(int weight, Freedom freedom, Function<Draw, Line> step) {}

  /** Abandons a step for which the program has no fitting operand. */
  static final class Unfit extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unfit() {
      super(null, null, false, false);
    }
  }

  private static final List<List<Rule>> FAMILIES =
      List.of(
          Inputs.RULES,
          ElementwiseSteps.RULES,
          ViewSteps.RULES,
          CollectiveSteps.RULES,
          PermutationSteps.RULES,
          Nestings.RULES,
          Functions.RULES,
          PositionSteps.RULES,
          RecurrenceSteps.RULES,
          StreamSteps.RULES,
          SummarySteps.RULES,
          OrderSteps.RULES,
          MatrixSteps.RULES);

  /** Two long lengths, and two whose product is about as much. */
  final int[] lengths;

  /** Whether data may hold bad indices, keys, nestings and divisors. */
  final boolean faulty;

  /** Whether tolerances are set. */
  final boolean tolerant;

  /** The vectors that later steps may use, oldest first. */
  List<Line> pool = new ArrayList<>();

  Freedom freedom = Freedom.SHAPES_FROM_DATA;
  int depth;
  int nextId;

  private final List<Rule> rules = new ArrayList<>();
  private final Type favourite;
  private final int mostElements;
  private final int twist;
  private SplittableRandom random;

  Draw(long seed, int[] lengths, int twist) {
    this(seed, lengths, twist, 2000 + 6 * Math.max(lengths[0], lengths[2] * lengths[3]));
  }

  Draw(long seed, int[] lengths, int twist, int mostElements) {
    this.twist = twist;
    this.random = new SplittableRandom(seed);
    this.lengths = lengths;
    this.mostElements = mostElements;
    this.faulty = chance(8);
    this.tolerant = chance(8);
    this.favourite = oneOf(Type.values());
    // Programs that stress a few rules find more than those that take a little of everything.
    for (List<Rule> family : FAMILIES) {
      int stress = family.equals(ElementwiseSteps.RULES) ? oneOf(1, 1, 2) : oneOf(0, 1, 1, 4);
      for (Rule rule : family) {
        rules.addAll(Collections.nCopies(rule.weight() * stress * oneOf(1, 1, 1, 3), rule));
      }
    }
  }

  /** Adds up to {@code count} vectors to the pool. */
  void steps(int count) {
    SplittableRandom outer = random;
    for (int step = 0; step < count; step++) {
      SplittableRandom attempts = outer.split();
      for (int attempt = 0; attempt < 20; attempt++) {
        random = attempts.split();
        Rule rule = oneOf(rules);
        try {
          require(rule.freedom().compareTo(freedom) <= 0);
          pool.add(pool.isEmpty() ? Inputs.fresh(this, type(), shape()) : rule.step().apply(this));
          break;
        } catch (Unfit _) {
          // Another rule may fit.
        }
      }
    }
    random = outer;
  }

  static void require(boolean condition) {
    if (!condition) {
      throw new Unfit();
    }
  }

  /** Refuses a shape that would take the naive evaluator too long. */
  Shape affordable(Shape shape) {
    require(
        shape.rank() <= 8
            && Arrays.stream(shape.dims).mapToDouble(n -> Math.max(n, 1)).reduce(1, (a, b) -> a * b)
                <= mostElements);
    return shape;
  }

  int below(int bound) {
    return (int) (random.nextDouble() * bound);
  }

  int between(int least, int most) {
    return least + below(most - least + 1);
  }

  /** An offset or bound: another twist gives the same program with others. */
  int detail(int least, int most) {
    return least + (below(most - least + 1) + twist) % (most - least + 1);
  }

  boolean chance(int percent) {
    return below(100) < percent;
  }

  /** Random numbers for data, of which any amount may be used. */
  SplittableRandom fork() {
    return new SplittableRandom(random.nextLong() + twist);
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  @SafeVarargs
  final <T> T oneOf(T... choices) {
    return choices[below(choices.length)];
  }

  Type type() {
    Type any = oneOf(Type.values());
    return chance(50) ? favourite : any;
  }

  Type type(Predicate<Type> wanted) {
    return Stream.generate(this::type).filter(wanted).findFirst().orElseThrow();
  }

  int small() {
    return oneOf(0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 5, 8, 9, 17);
  }

  int length() {
    return oneOf(lengths[0], lengths[0], lengths[1], lengths[2], small());
  }

  Shape shape() {
    int[] many = Shape.table(between(3, 8), _ -> chance(4) ? 0 : oneOf(1, 1, 2, 2, 3));
    many[below(many.length)] = lengths[2];
    return affordable(
        Shape.dense(
            switch (below(20)) {
              case 0 -> new int[0];
              case 1, 2 -> many;
              case 3, 4 -> new int[] {lengths[0], small()};
              case 5 -> new int[] {small(), lengths[0]};
              case 6, 7, 8, 9 -> new int[] {lengths[2], lengths[3]};
              case 10 -> new int[] {small(), lengths[3], lengths[2]};
              case 11, 12 -> new int[] {length()};
              default -> new int[] {lengths[0]};
            }));
  }

  int axis(Line x) {
    return below(x.shape().rank());
  }

  /** A vector from the pool, most often a recent one. */
  Optional<Line> find(Predicate<Line> wanted) {
    List<Line> fitting = pool.reversed().stream().filter(wanted).toList();
    int index = (int) (Math.pow(random.nextDouble(), 3) * fitting.size());
    return fitting.stream().skip(index).findFirst();
  }

  Line pick(Predicate<Shape> wanted) {
    return find(term -> wanted.test(term.shape())).orElseThrow(Unfit::new);
  }

  /** Converts it if its type is not a wanted one. */
  Line pick(Predicate<Shape> shape, Predicate<Type> type) {
    Line term = pick(shape);
    return type.test(term.type()) ? term : ElementwiseSteps.convert(this, term, type(type));
  }

  /** An operand that broadcasts with {@code shape}, and may widen it. */
  Line beside(Type type, Shape shape) {
    Line term = within(type, shape, other -> shape.broadcast(other).isPresent());
    affordable(shape.broadcast(term.shape()).orElseThrow());
    return term;
  }

  /** An operand that broadcasts to {@code shape}. */
  Line within(Type type, Shape shape) {
    return within(type, shape, shape::covers);
  }

  private Line within(Type type, Shape shape, Predicate<Shape> wanted) {
    Optional<Line> found = find(term -> wanted.test(term.shape()));
    if (found.isPresent() && chance(75)) {
      return ElementwiseSteps.convert(this, found.get(), type);
    } else if (chance(50) || shape.rank() == 0) {
      return exactly(type, shape);
    } else if (!shape.isDense()) {
      return exactly(type, Shape.SCALAR);
    }
    int dropped = below(shape.rank() + 1);
    return exactly(
        type,
        Shape.dense(
            Shape.table(shape.rank() - dropped, i -> chance(35) ? 1 : shape.dims[dropped + i])));
  }

  Line exactly(Type type, Shape shape) {
    boolean reshapes = freedom != Freedom.ELEMENT_WISE && chance(30);
    Optional<Line> found =
        find(term -> reshapes ? term.shape().count() == shape.count() : term.shape().equals(shape));
    if (found.isPresent() && chance(60)) {
      return ElementwiseSteps.convert(this, Inputs.shaped(this, found.get(), shape), type);
    }
    return Inputs.fresh(this, type, affordable(shape));
  }

  Line term(String text, List<Line> operands, Meaning meaning, Builder builder) {
    return new Line(nextId++, text, operands, meaning, builder);
  }

  /** One call of the API. The receiver and arguments that are terms are the operands. */
  Line call(Meaning meaning, Object receiver, String name, Object... arguments) {
    List<Object> all = Stream.concat(Stream.of(receiver), Arrays.stream(arguments)).toList();
    List<Line> operands =
        all.stream().filter(Line.class::isInstance).map(Line.class::cast).toList();
    String list =
        Arrays.stream(arguments)
            .map(Api::print)
            .filter(text -> !text.isEmpty())
            .collect(Collectors.joining(", "));
    return term(
        Api.print(receiver) + "." + name + "(" + list + ")",
        operands,
        meaning,
        (_, built) -> {
          Object[] actual = all.toArray();
          for (int i = 0, next = 0; i < actual.length; i++) {
            actual[i] = actual[i] instanceof Line ? built[next++] : actual[i];
          }
          return Api.call(actual[0], name, Arrays.copyOfRange(actual, 1, actual.length));
        });
  }

  /** A call that takes an axis, unless it is {@link Shape#NO_AXIS}. */
  Line callAlong(Meaning meaning, Line x, String name, int axis) {
    return axis == Shape.NO_AXIS ? call(meaning, x, name) : call(meaning, x, name, axis);
  }
}
