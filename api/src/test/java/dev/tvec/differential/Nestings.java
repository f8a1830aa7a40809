package dev.tvec.differential;

import static dev.tvec.differential.Draw.Freedom.FIXED_SHAPES;
import static dev.tvec.differential.Draw.Freedom.SHAPES_FROM_DATA;
import static dev.tvec.differential.Shape.NO_AXIS;

import dev.tvec.Nesting;
import dev.tvec.differential.Draw.Rule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Steps that make, change and read nestings. */
final class Nestings {
  static final List<Rule> RULES =
      List.of(
          new Rule(4, FIXED_SHAPES, Nestings::segment),
          new Rule(2, SHAPES_FROM_DATA, Nestings::key),
          new Rule(1, SHAPES_FROM_DATA, Nestings::flag),
          new Rule(1, SHAPES_FROM_DATA, Nestings::replicate),
          new Rule(2, FIXED_SHAPES, Nestings::nest),
          new Rule(2, FIXED_SHAPES, Nestings::group),
          new Rule(1, FIXED_SHAPES, Nestings::spread),
          new Rule(1, SHAPES_FROM_DATA, Nestings::split),
          new Rule(1, FIXED_SHAPES, Nestings::inspect),
          new Rule(1, FIXED_SHAPES, Nestings::spoil));

  /** So many keys are renumbered, if the elements are few. */
  private static final int MANY_KEYS = 6000;

  private Nestings() {}

  private static Line line(Draw d) {
    Line x = d.pick(shape -> shape.rank() > 0);
    return x.shape().isFlat() ? x : ViewSteps.flatten(d, x);
  }

  /** Segments that hold {@code total} elements: few, many, mostly empty or very uneven. */
  private static Shape partition(Draw d, int total) {
    int count =
        Math.max(
            total == 0 ? 0 : 1,
            d.oneOf(d.small(), d.lengths[2], d.lengths[3], total / 3, total + 1));
    double skew = d.oneOf(1.0, 1.0, 4.0, 40.0);
    SplittableRandom random = d.fork();
    int[] lengths = new int[count];
    int rotation = d.below(count);
    for (int i = 0; i < total; i++) {
      lengths[(rotation + (int) (Math.pow(random.nextDouble(), skew) * count)) % count]++;
    }
    return Shape.dense(count).refined(lengths);
  }

  /** Segments or keys for that many elements. */
  static Line any(Draw d, int total) {
    if (d.chance(50)) {
      return level(d, partition(d, total).levels.getFirst());
    }
    int count = Math.max(1, d.oneOf(d.small(), total / 3));
    SplittableRandom random = d.fork();
    return byKey(
        d,
        Inputs.integers(d, Shape.dense(total), Shape.table(total, _ -> random.nextInt(count))),
        count);
  }

  static Line of(Draw d, Line x) {
    return d.call(v -> Expected.nesting(v[0].shape), x, "nesting");
  }

  private static Line level(Draw d, int[] offsets) {
    int[] lengths = Shape.table(offsets.length - 1, i -> offsets[i + 1] - offsets[i]);
    boolean byLengths = d.chance(50);
    int[] data = byLengths ? lengths : offsets;
    Line input = Inputs.integers(d, Shape.dense(data.length), data);
    return d.call(
        _ -> Expected.nesting(Shape.dense(lengths.length).refined(lengths)),
        Nesting.class,
        byLengths ? "ofLengths" : "ofOffsets",
        input);
  }

  static Line byKey(Draw d, Line keys, int count) {
    return d.call(
        v -> Expected.nesting(Shape.keyed(v[0].ints(), count)),
        Nesting.class,
        "byKey",
        keys,
        (long) count);
  }

  static Line apply(Draw d, Line flat, Line nesting) {
    return d.call(v -> v[0].reshaped(v[1].shape), flat, "applyNesting", nesting);
  }

  /** Gives a flat vector this shape: with another vector's nesting, or with an equal new one. */
  static Line impose(Draw d, Line flat, Shape shape) {
    Optional<Line> model = d.find(term -> term.shape().equals(shape));
    if (model.isPresent() && d.chance(80)) {
      return apply(d, flat, of(d, model.get()));
    } else if (shape.isKeyed()) {
      return apply(d, flat, byKey(d, Inputs.integers(d, flat.shape(), shape.keys), shape.keyCount));
    }
    Line x = apply(d, flat, level(d, shape.levels.getFirst()));
    for (int[] offsets : shape.levels.subList(1, shape.levels.size())) {
      x = nest(d, x, offsets);
    }
    return x;
  }

  private static Line segment(Draw d) {
    Line flat = line(d);
    return impose(d, flat, partition(d, flat.shape().count()));
  }

  private static Line nest(Draw d, Line x, int[] offsets) {
    return d.call(v -> v[0].reshaped(v[0].shape.inside(v[1].shape)), x, "nest", level(d, offsets));
  }

  private static Line nest(Draw d) {
    Line x = d.pick(Shape::isNested);
    return nest(d, x, partition(d, x.shape().levels.getLast().length - 1).levels.getFirst());
  }

  private static Line key(Draw d) {
    Line flat = line(d);
    int count = d.oneOf(d.small(), d.small(), d.lengths[2], d.length(), d.length(), MANY_KEYS);
    Line keys = PermutationSteps.indices(d, flat.shape(), count, false);
    Draw.require(keys.value.faults.isEmpty());
    return apply(d, flat, byKey(d, keys, count));
  }

  private static Line flag(Draw d) {
    Line flat = line(d);
    int count = flat.shape().count();
    Line.Meaning meaning =
        v -> {
          int[] offsets =
              IntStream.rangeClosed(0, count)
                  .filter(i -> i == 0 || i == count || v[0].elements[i] != 0)
                  .toArray();
          return Expected.nesting(
              Shape.SCALAR.refined(
                  Shape.table(offsets.length - 1, i -> offsets[i + 1] - offsets[i])));
        };
    return apply(
        d,
        flat,
        d.call(meaning, Nesting.class, "ofFlags", PermutationSteps.flags(d, flat.shape())));
  }

  static Line distribute(Draw d, Line x, Line nesting) {
    Line.Meaning meaning =
        v -> {
          int[][] groups = v[1].shape.groups(NO_AXIS);
          int[] positions = new int[v[1].shape.count()];
          for (int g = 0; g < groups.length; g++) {
            for (int position : groups[g]) {
              positions[position] = g;
            }
          }
          return v[0].at(v[1].shape, positions);
        };
    return d.call(meaning, x, "distribute", nesting);
  }

  private static Line spread(Draw d) {
    Line x = d.pick(shape -> !shape.isDense());
    return distribute(d, d.exactly(d.type(), x.shape().reduced(NO_AXIS)), of(d, x));
  }

  /** Each element as many times as a computed count says. */
  private static Line replicate(Draw d) {
    Line x = line(d);
    Line counts = PermutationSteps.indices(d, x.shape(), 4, false);
    Draw.require(counts.value.faults.isEmpty());
    Line nesting =
        d.call(
            v -> Expected.nesting(Shape.SCALAR.refined(v[0].ints())),
            Nesting.class,
            "ofLengths",
            counts);
    d.affordable(nesting.shape());
    return distribute(d, x, nesting);
  }

  private static Expected regrouped(Expected x, Shape outer, List<int[]> groups) {
    Shape shape = outer.refined(groups.stream().mapToInt(group -> group.length).toArray());
    return x.at(shape, groups.stream().flatMapToInt(Arrays::stream).toArray());
  }

  private static Line group(Draw d) {
    return d.call(
        v -> regrouped(v[0], Shape.SCALAR, List.of(v[0].shape.groups(NO_AXIS))),
        d.pick(Shape::isKeyed),
        "group");
  }

  private static Line split(Draw d) {
    Line x = d.pick(shape -> shape.rank() == 1);
    d.affordable(Shape.dense(2, x.shape().reduced(NO_AXIS).count()));
    Line.Meaning meaning =
        v -> {
          Shape shape = v[0].shape;
          long[] first = v[1].elements;
          if (shape.isKeyed()) {
            return v[0].reshaped(
                Shape.keyed(
                    Shape.table(first.length, i -> 2 * shape.keys[i] + 1 - (int) first[i]),
                    2 * shape.keyCount));
          }
          List<int[]> halves = new ArrayList<>();
          for (int[] group : shape.groups(NO_AXIS)) {
            halves.add(Arrays.stream(group).filter(i -> first[i] != 0).toArray());
            halves.add(Arrays.stream(group).filter(i -> first[i] == 0).toArray());
          }
          Shape outer = shape.reduced(NO_AXIS);
          if (outer.isNested()) {
            outer =
                outer
                    .reduced(NO_AXIS)
                    .refined(Arrays.stream(outer.lengths()).map(n -> 2 * n).toArray());
          }
          return regrouped(v[0], outer, halves);
        };
    return d.call(meaning, x, "split", PermutationSteps.flags(d, x.shape()));
  }

  static Line segmentIndex(Draw d, Line x) {
    long[] within = new long[x.shape().count()];
    for (int[] group : x.shape().groups(NO_AXIS)) {
      IntStream.range(0, group.length).forEach(i -> within[group[i]] = i);
    }
    return d.call(
        _ -> new Expected(Type.LONG, x.shape(), within).fromShapeAlone(), x, "segmentIndex");
  }

  private static Line inspect(Draw d) {
    Line x = d.pick(shape -> !shape.isDense());
    if (d.chance(50)) {
      return segmentIndex(d, x);
    }
    String name = d.oneOf("lengths", "offsets");
    int[] lengths = x.shape().lengths();
    int[] data = name.equals("lengths") ? lengths : Shape.SCALAR.refined(lengths).levels.getFirst();
    return d.call(
        _ -> new Expected(Type.LONG, Shape.dense(data.length), Shape.longs(data)), of(d, x), name);
  }

  /** A reduction under a nesting with one bad key, length or offset. */
  private static Line spoil(Draw d) {
    Draw.require(d.faulty);
    Line flat = ElementwiseSteps.convert(d, line(d), Type.INT);
    int count = flat.shape().count();
    Draw.require(count > 0);
    Shape good = partition(d, count);
    int groups = good.reduced(NO_AXIS).count();
    String name = d.oneOf("byKey", "ofLengths", "ofOffsets");
    boolean keyed = name.equals("byKey");
    int[] data =
        keyed
            ? Shape.table(count, i -> i % groups)
            : name.equals("ofLengths") ? good.lengths() : good.levels.getFirst().clone();
    int at = d.below(data.length);
    data[at] = d.oneOf(-3, count + groups + 1);
    Line.Meaning meaning = _ -> Expected.nesting(good);
    Line input = Inputs.integers(d, Shape.dense(data.length), data);
    Line nesting =
        keyed
            ? d.call(meaning, Nesting.class, name, input, (long) groups)
            : d.call(meaning, Nesting.class, name, input);
    Class<?> exception = keyed ? IndexOutOfBoundsException.class : IllegalArgumentException.class;
    nesting.value.faults.add(exception);
    return d.call(
        _ -> {
          Expected result = Expected.of(Type.INT, Shape.dense(groups), _ -> 0);
          Arrays.fill(
              result.elements,
              result.fault(exception, keyed ? data[at] + " at position " + at + " " : ""));
          return result;
        },
        apply(d, flat, nesting),
        "addReduce");
  }
}
