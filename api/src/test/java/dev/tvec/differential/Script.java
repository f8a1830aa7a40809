package dev.tvec.differential;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A generated program: what it asks for, in order, and which steps the shrinker has replaced by
 * their values.
 */
record Script(
    Generator generator,
    long seed,
    List<Integer> lengths,
    int twist,
    List<Request> requests,
    Set<Integer> frozen) {
  /** Ways to ask for a value. */
  enum Ask {
    COPY_OUT,
    INTO_MEMORY,
    /** Into memory that the program has wrapped. Nothing can follow it. */
    INTO_INPUT,
    DIMS,
    EXPLAIN,
    EVAL,
    EVAL_ASYNC,
    EVAL_ALL,
    /** Evaluates, and then spoils all wrapped memory. Nothing can follow it. */
    EVAL_AND_RELEASE
  }

  /** {@code variant} chooses the details, such as the kind of memory. */
  record Request(Ask ask, List<Line> terms, int variant) {}

  /** Lengths for {@code seed}. Unless they must be large, most are short, which is quicker. */
  static List<Integer> lengths(long seed, int variant, boolean large) {
    SplittableRandom random = new SplittableRandom(31 * seed + variant);
    int scale = random.nextInt(large ? 992 : 0, 1000);
    int[][] centres =
        scale < 450
            ? new int[][] {{1, 2, 4, 5, 8, 12, 16}, {1, 2, 3, 3, 4, 7}}
            : scale < 960
                ? new int[][] {
                  {8, 16, 24, 32, 48, 64, 64, 100, 128, 256, 512}, {2, 4, 8, 8, 12, 16, 32}
                }
                : scale < 998
                    ? new int[][] {
                      {1024, 2048, 4096, 4096, 5000, 8192, 12_288, 16_384},
                      {16, 32, 64, 64, 100, 128}
                    }
                    : new int[][] {{65_536, 100_000, 131_072, 200_000}, {64, 256, 333, 512, 1024}};
    return IntStream.range(0, 4)
        .mapToObj(
            i -> centres[i / 2][random.nextInt(centres[i / 2].length)] + random.nextInt(-1, 2))
        .toList();
  }

  static Script draw(long seed, List<Integer> lengths, int twist) {
    Draw d = new Draw(seed, lengths.stream().mapToInt(length -> length).toArray(), twist);
    List<Request> requests = new ArrayList<>();
    for (int stretch = d.oneOf(1, 1, 1, 2, 2, 3, 4); stretch > 0; stretch--) {
      d.steps(d.chance(2) ? 50 : d.oneOf(2, 3, 4, 5, 6, 8, 12));
      List<Line> several =
          new ArrayList<>(d.pool.subList(Math.max(0, d.pool.size() - 1), d.pool.size()));
      Ask ask = d.oneOf(Ask.values());
      boolean isFinal = ask == Ask.INTO_INPUT || ask == Ask.EVAL_AND_RELEASE;
      if (d.chance(30)
          || (isFinal && stretch > 1)
          || (stretch == 1 && (ask == Ask.DIMS || ask == Ask.EXPLAIN))) {
        ask = d.oneOf(Ask.COPY_OUT, Ask.EVAL_ALL);
      }
      for (int more = ask == Ask.EVAL_ALL || ask == Ask.EVAL_AND_RELEASE ? d.between(1, 4) : 0;
          more > 0;
          more--) {
        d.find(_ -> true).ifPresent(several::add);
      }
      // Asking again, or for something earlier, meets what the engine has kept.
      if (d.chance(25) && !several.isEmpty()) {
        requests.add(
            new Request(
                Ask.COPY_OUT, List.of(d.chance(50) ? several.getFirst() : d.pick(_ -> true)), 0));
      }
      if (!several.isEmpty()) {
        requests.add(new Request(ask, several, d.below(1000)));
      }
    }
    return new Script(Generator.GENERAL, seed, lengths, twist, requests, Set.of());
  }

  Script asking(List<Request> others) {
    return new Script(generator, seed, lengths, twist, others, frozen);
  }

  Script freezing(Line term) {
    Set<Integer> more = new HashSet<>(frozen);
    more.add(term.id);
    return new Script(generator, seed, lengths, twist, requests, more);
  }

  boolean isFrozen(Line term) {
    return frozen.contains(term.id);
  }

  List<Line> terms() {
    return Line.beneath(
        requests.stream().flatMap(request -> request.terms().stream()).toList(), this::isFrozen);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("// seed " + seed + ", lengths " + lengths + "\n");
    for (Line term : terms()) {
      text.append(
          isFrozen(term) ? term.line(term.type() + ".of(" + term.value + ")") : term.line());
    }
    requests.forEach(
        request -> text.append(request.ask()).append(' ').append(request.terms()).append('\n'));
    return text.toString();
  }
}
