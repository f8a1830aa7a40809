package dev.tvec.llo.nest;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.CombinerCode;
import dev.tvec.llo.call.Argument;
import dev.tvec.mm.ElementType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.math.Expansions;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes a {@link Fold} in terms of tuples, so that each sink is written once for every operator.
 */
public final class Folder {
  /** What one step of chain number {@code chain} makes of its total. */
  interface Link {
    List<Value> next(int chain, Value counter, List<Value> total);
  }

  final Fold fold;
  final int width;
  private final List<Integer> seeds = new ArrayList<>();
  private final CombinerCode combiner;
  private @Nullable NestWriter nest;

  Folder(Fold fold, CallSignature signature) {
    this.fold = fold;
    this.width = fold.width();
    this.combiner =
        fold.parts().size() == 1 ? fold.parts().getFirst() : CombinerCode.product(fold.parts());
    signature.note((long) fold.first() << Integer.SIZE | width);
    for (Argument seed : fold.seeds()) {
      int at = seeds.size();
      ElementType type =
          at < width ? combiner.types().get(at) : combiner.captured().get(at - width);
      seeds.add(signature.scalar(KernelBuilder.laneType(type), at < width ? 0 : 1, 1, seed));
    }
  }

  /** Starts writing into a nest, and returns its builder. */
  KernelBuilder open(NestWriter writer) {
    nest = writer;
    return writer.builder();
  }

  private NestWriter nest() {
    return requireNonNull(nest);
  }

  /** As many operands as the tuple has components, from {@code first} on. */
  Span span(int first) {
    return Span.of(nest(), first, width, 0);
  }

  List<Value> identity() {
    return scalars(seeds.subList(0, width));
  }

  private List<Value> scalars(List<Integer> numbers) {
    List<Value> values = new ArrayList<>();
    for (int number : numbers) {
      values.add(nest().scalar(number));
    }
    return values;
  }

  /** {@code left} and then the first components of {@code right}, which may be narrower. */
  List<Value> combine(List<Value> left, List<Value> right) {
    List<Value> values = new ArrayList<>(left);
    for (int i = 0; i < width; i++) {
      values.add(nest().builder().convert(right.get(i), left.get(i).type()));
    }
    values.addAll(scalars(seeds.subList(width, seeds.size())));
    return Expansions.emit(nest().builder(), combiner, values);
  }

  List<Value> select(Value condition, List<Value> chosen, List<Value> otherwise) {
    List<Value> values = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      values.add(nest().builder().select(condition, chosen.get(i), otherwise.get(i)));
    }
    return values;
  }

  /**
   * One step of a scan: it stores what the scan shows at this position, and returns the new total.
   */
  List<Value> scan(List<Value> before, List<Value> element, Span out) {
    List<Value> after = combine(before, element);
    out.store(fold.exclusive() ? before : after);
    return after;
  }

  /** Combines neighbours, then neighbouring pairs, and so on. */
  List<Value> tree(int from, int to, IntFunction<List<Value>> leaf) {
    int middle = (from + to) / 2;
    return to - from == 1
        ? leaf.apply(from)
        : combine(tree(from, middle, leaf), tree(middle, to, leaf));
  }

  /**
   * Adds to {@code start}, in order, the element for each number from {@code from} below {@code
   * to}.
   */
  List<Value> chain(Value from, Value to, List<Value> start, Function<Value, List<Value>> element) {
    return nest().builder().repeat(from, to, start, (i, total) -> combine(total, element.apply(i)));
  }

  /**
   * Runs independent chains in one loop, each from the identity, so that their latencies overlap.
   */
  IntFunction<List<Value>> interleave(int chains, Value steps, Link link) {
    List<Value> initial = new ArrayList<>();
    for (int chain = 0; chain < chains; chain++) {
      initial.addAll(identity());
    }
    List<Value> last =
        nest()
            .builder()
            .repeat(
                nest().zero(),
                steps,
                initial,
                (counter, totals) -> {
                  List<Value> next = new ArrayList<>();
                  for (int chain = 0; chain < chains; chain++) {
                    next.addAll(
                        link.next(
                            chain, counter, totals.subList(chain * width, (chain + 1) * width)));
                  }
                  return next;
                });
    return chain -> last.subList(chain * width, (chain + 1) * width);
  }

  /** How many chains to interleave: as many as stay within the size of a method. */
  int chains() {
    int cost = 0;
    for (CombinerCode.Step step : combiner.steps()) {
      cost += step.apply().operator().cost();
    }
    return cost <= 4 ? 4 : cost <= 24 ? 2 : 1;
  }

  /** Combines {@code rows} totals pairwise, in place, which leaves the result in the first. */
  public static void pairwise(KernelBuilder builder, Value rows, BiConsumer<Value, Value> merge) {
    builder.repeatWhile(
        builder.integer(0),
        builder.integer(Integer.SIZE),
        List.of(),
        (level, none) -> {
          Value apart = builder.compute(Opcode.SHL, builder.integer(1), level);
          Value doubled = builder.add(apart, apart);
          Value pairs =
              builder.compute(
                  Opcode.SHR, builder.add(builder.add(rows, apart), -1), builder.add(level, 1));
          builder.each(
              builder.integer(0),
              pairs,
              pair -> {
                Value left = builder.multiply(pair, doubled);
                merge.accept(left, builder.add(left, apart));
              });
          return new KernelBuilder.Round(none, builder.compute(Opcode.LT, doubled, rows));
        });
  }

  /** A kernel's name. */
  String name(String what, Body body) {
    StringJoiner name = new StringJoiner(" ").add(what);
    for (CombinerCode part : fold.parts()) {
      name.add(part.label());
    }
    name.add(combiner.types().toString());
    return body.label().isEmpty() ? name.toString() : name.add("of").add(body.label()).toString();
  }

  String name(String what) {
    return name(what, new Body.Loads(0, 0));
  }
}
