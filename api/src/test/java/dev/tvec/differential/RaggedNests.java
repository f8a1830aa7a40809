package dev.tvec.differential;

import dev.tvec.Border;
import dev.tvec.differential.Script.Ask;
import dev.tvec.differential.Script.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Programs that are one chain of work within segments or keys, with lengths at which the order of a
 * fold changes, and at which threads share a segment or a keying.
 */
final class RaggedNests {
  private static final int MOST_ELEMENTS = 2_000_000;
  private static final int[] NOTABLE = {
    95, 96, 97, 1024, 1025, 2049, 4095, 4096, 4097, 8192, 12_289
  };

  private RaggedNests() {}

  /** The number of elements, twice; and the longest ordinary segment, twice. */
  static List<Integer> lengths(long seed, int variant, boolean large) {
    SplittableRandom random = new SplittableRandom(31 * seed + variant);
    int[] totals =
        large ? new int[] {33_000, 70_000, 90_000} : new int[] {1, 40, 300, 1500, 5000, 14_000};
    int total = totals[random.nextInt(totals.length)] + random.nextInt(3);
    int usual = 2 << random.nextInt(8);
    return List.of(total, total, usual, usual);
  }

  static Script draw(long seed, List<Integer> lengths, int twist) {
    Draw d =
        new Draw(seed, lengths.stream().mapToInt(length -> length).toArray(), twist, MOST_ELEMENTS);
    Line flat = LoopNests.data(d, LoopNests.number(d), Shape.dense(d.lengths[0]));
    Line first = d.chance(15) ? keyed(d, flat) : Nestings.impose(d, flat, partition(d));
    d.pool.add(first);
    List<Line> chain = new ArrayList<>(List.of(first));
    for (int steps = d.below(6); steps > 0; steps--) {
      chain.add(step(d, chain.getLast(), d.oneOf(chain)));
    }
    Line end = end(d, chain.getLast(), d.oneOf(chain));
    List<Request> requests = new ArrayList<>();
    Ask ask = d.oneOf(Ask.COPY_OUT, Ask.COPY_OUT, Ask.INTO_MEMORY, Ask.INTO_INPUT);
    requests.add(new Request(ask, List.of(end), d.below(1000)));
    if (d.chance(30) && ask != Ask.INTO_INPUT) {
      requests.add(new Request(Ask.EVAL_ALL, List.of(d.oneOf(chain), end), 0));
    }
    return new Script(Generator.RAGGED, seed, lengths, twist, requests, Set.of());
  }

  /**
   * Short segments, runs of empty ones, some of a notable length, and perhaps one with most
   * elements.
   */
  private static Shape partition(Draw d) {
    int notable = d.oneOf(0, 0, 2, 30);
    int empty = d.oneOf(0, 0, 10, 80);
    boolean vast = d.chance(25);
    SplittableRandom random = d.fork();
    List<Integer> lengths = new ArrayList<>();
    int left = d.lengths[0];
    int most = vast ? left - random.nextInt(left / 20 + 1) : 0;
    for (left -= most; left > 0 || random.nextInt(100) < empty; left -= lengths.getLast()) {
      int length =
          random.nextInt(100) < notable
              ? NOTABLE[random.nextInt(NOTABLE.length)]
              : random.nextInt(100) < empty ? 0 : 1 + random.nextInt(d.lengths[2]);
      lengths.add(Math.min(left, length));
    }
    if (vast) {
      lengths.add(random.nextInt(lengths.size() + 1), most);
    }
    return Shape.dense(lengths.size()).refined(Shape.table(lengths.size(), lengths::get));
  }

  private static Line keyed(Draw d, Line flat) {
    return keyed(d, flat, d.oneOf(3, 100, 1500, 30_000));
  }

  private static Line keyed(Draw d, Line flat, int count) {
    SplittableRandom random = d.fork();
    Line keys =
        Inputs.integers(
            d, flat.shape(), Shape.table(flat.shape().count(), _ -> random.nextInt(count)));
    return Nestings.apply(d, flat, Nestings.byKey(d, keys, count));
  }

  private static Line combined(Draw d, Line x, Line y) {
    return ElementwiseSteps.binary(d, x, d.oneOf("add", "sub", "sub", "mul", "max"), y);
  }

  /** The next link after {@code x}. {@code earlier} is any link. */
  private static Line step(Draw d, Line x, Line earlier) {
    Shape groups = x.shape().reduced(Shape.NO_AXIS);
    return switch (d.below(14)) {
      case 0, 1, 2 -> CollectiveSteps.scanGroups(d, x);
      case 3, 4 -> combined(d, x, earlier);
      case 5, 6 ->
          combined(
              d,
              earlier,
              ViewSteps.shift(
                  d,
                  x,
                  d.oneOf(Border.ZERO, Border.CLAMP, d.oneOf(Border.values())),
                  new long[] {d.oneOf(-1, -1, 1, d.detail(-5, 5), 5000)}));
      case 7, 8 -> {
        Line totals = CollectiveSteps.reduceGroups(d, x);
        Line each =
            d.chance(50) ? totals : combined(d, totals, LoopNests.data(d, x.type(), groups));
        yield combined(d, earlier, Nestings.distribute(d, each, Nestings.of(d, x)));
      }
      case 9 ->
          combined(
              d, x, Nestings.distribute(d, LoopNests.data(d, x.type(), groups), Nestings.of(d, x)));
      case 10 -> combined(d, x, ElementwiseSteps.convert(d, Nestings.segmentIndex(d, x), x.type()));
      case 11 ->
          d.chance(50)
              ? ViewSteps.reverse(d, x, Shape.NO_AXIS)
              : PermutationSteps.gatherWithin(d, x);
      case 12 -> combined(d, x, LoopNests.data(d, x.type(), x.shape()));
      // Too much work for a scalar loop.
      default ->
          Stream.iterate(x, y -> ElementwiseSteps.binary(d, y, "min", earlier))
              .skip(35)
              .findFirst()
              .orElseThrow();
    };
  }

  private static Line end(Draw d, Line x, Line earlier) {
    int groups = x.shape().reduced(Shape.NO_AXIS).count();
    return switch (d.below(9)) {
      case 0, 1 -> x;
      case 2, 3 -> CollectiveSteps.reduceGroups(d, x);
      case 4 ->
          combined(d, CollectiveSteps.reduceGroups(d, x), CollectiveSteps.reduceGroups(d, earlier));
      case 5 -> CollectiveSteps.sum(d, ViewSteps.flatten(d, x));
      case 6 -> {
        Line flat = ViewSteps.flatten(d, x);
        yield x.value.faults.isEmpty()
            ? PermutationSteps.pack(d, flat, PermutationSteps.flags(d, flat.shape()))
            : x;
      }
      case 7 -> CollectiveSteps.reduceGroups(d, keyed(d, ViewSteps.flatten(d, x)));
      default ->
          combined(
              d,
              CollectiveSteps.reduceGroups(d, earlier),
              CollectiveSteps.reduceGroups(d, keyed(d, ViewSteps.flatten(d, x), groups)));
    };
  }
}
