package dev.tvec.llo.fold;

import static dev.tvec.vip.KernelBuilder.laneType;

import dev.tvec.ir.Combiner;
import dev.tvec.ir.Operator;
import dev.tvec.llo.Producer;
import dev.tvec.mm.ElementType;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.math.Expansions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes a {@link Fold} in terms of tuples, so that each is written once for every combiner. */
final class FoldWriter {
  /** Sample rows are at most this long and this far apart, so three fit a sample buffer. */
  static final int SAMPLE_LENGTH = 1100;

  /** One row of a tuple of arrays. */
  final class Span {
    private final List<Integer> buffers;
    private final List<Value> starts;
    private final List<Value> rowStrides;

    private Span(List<Integer> buffers, List<Value> starts, List<Value> rowStrides) {
      this.buffers = buffers;
      this.starts = starts;
      this.rowStrides = rowStrides;
    }

    Span row(Value row) {
      return moved(i -> builder.multiply(row, rowStrides.get(i)));
    }

    Span at(Value position) {
      return moved(_ -> position);
    }

    Span at(int position) {
      return position == 0 ? this : at(builder.integer(position));
    }

    private Span moved(IntFunction<Value> distance) {
      return new Span(
          buffers, tuple(i -> builder.add(starts.get(i), distance.apply(i))), rowStrides);
    }

    List<Value> load() {
      return tuple(i -> builder.load(buffers.get(i), starts.get(i)));
    }

    /** Only if {@link #isWideSum}. */
    void storePrefixSum(Span from, Value count) {
      builder.prefixSum(
          buffers.getFirst(),
          starts.getFirst(),
          from.buffers.getFirst(),
          from.starts.getFirst(),
          count);
    }

    void store(List<Value> values) {
      for (int i = 0; i < buffers.size(); i++) {
        builder.store(buffers.get(i), starts.get(i), values.get(i));
      }
    }
  }

  final KernelBuilder builder = new KernelBuilder();
  final Combiner combiner;
  final List<Value> identity;
  final Value zero;
  private final List<Value> captured = new ArrayList<>();

  /** The elements at a position, and then any key, if a producer computes them. */
  final @Nullable Function<Value, List<Value>> produced;

  private final @Nullable Value origin;

  FoldWriter(Combiner combiner, @Nullable Producer producer) {
    this.combiner = combiner;
    this.produced = producer == null ? null : producer.declare(builder);
    this.origin = producer == null ? null : integer(0, 63);
    this.identity = tuple(i -> builder.parameter(laneType(combiner.types().get(i)), 0, 1));
    for (ElementType type : combiner.captured()) {
      captured.add(builder.parameter(laneType(type), 1, 1));
    }
    this.zero = builder.integer(0);
  }

  /** Declares the next span. */
  Span span() {
    List<Integer> buffers = new ArrayList<>();
    List<Value> starts = new ArrayList<>();
    List<Value> rowStrides = new ArrayList<>();
    for (ElementType type : combiner.types()) {
      buffers.add(builder.buffer(laneType(type)));
      starts.add(integer(0, 63));
      rowStrides.add(integer(0, SAMPLE_LENGTH));
    }
    return new Span(buffers, starts, rowStrides);
  }

  /** The elements by position: the producer's, or else those of the next span. */
  Function<Value, List<Value>> elements() {
    if (produced != null) {
      return produced;
    }
    Span span = span();
    return position -> span.at(position).load();
  }

  /** The position to give {@link #elements} for the {@code index}th element. */
  Value positionOf(Value index) {
    return origin == null ? index : builder.add(origin, index);
  }

  /** Declares the indices, and returns the way to load one. */
  UnaryOperator<Value> indices() {
    int buffer = builder.buffer(LaneType.I32);
    Value start = integer(0, 63);
    return position -> builder.load(buffer, builder.add(start, position));
  }

  Value integer(int least, int greatest) {
    return builder.parameter(LaneType.I32, least, greatest);
  }

  Value times(Value value, int factor) {
    return builder.multiply(value, builder.integer(factor));
  }

  /** {@code value / divisor}, for a power of two. */
  Value over(Value value, int divisor) {
    Value shift = builder.integer(Integer.numberOfTrailingZeros(divisor));
    return builder.compute(Opcode.SHR, value, shift);
  }

  List<Value> combine(List<Value> left, List<Value> right) {
    List<Value> values = new ArrayList<>(left);
    values.addAll(right);
    values.addAll(captured);
    for (Combiner.Step step : combiner.steps()) {
      List<Value> operands = new ArrayList<>();
      for (int operand : step.operands()) {
        operands.add(values.get(operand));
      }
      values.add(
          Expansions.emit(
              builder,
              step.apply().operator(),
              step.apply().accuracy(),
              laneType(step.type()),
              operands));
    }
    return tuple(i -> values.get(combiner.results().get(i)));
  }

  /** Whether this is the built-in sum, of a type that VIP can scan by itself. */
  boolean isWideSum() {
    ElementType type = combiner.types().getFirst();
    return laneType(type).bytes() >= Integer.BYTES
        && combiner.equals(Combiner.of(Operator.ADD, type));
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
  List<Value> chain(Value from, Value to, List<Value> start, Function<Value, Span> element) {
    return builder.repeat(from, to, start, (i, total) -> combine(total, element.apply(i).load()));
  }

  /** What one step of chain number {@code chain} makes of its total. */
  interface Link {
    List<Value> next(int chain, Value counter, List<Value> total);
  }

  /**
   * Runs independent chains in one loop, each from the identity, so that their latencies overlap.
   */
  IntFunction<List<Value>> interleave(int chains, Value steps, Link link) {
    int width = combiner.width();
    List<Value> initial = new ArrayList<>();
    for (int chain = 0; chain < chains; chain++) {
      initial.addAll(identity);
    }
    List<Value> last =
        builder.repeat(
            zero,
            steps,
            initial,
            (counter, totals) -> {
              List<Value> next = new ArrayList<>();
              for (int chain = 0; chain < chains; chain++) {
                next.addAll(
                    link.next(chain, counter, totals.subList(chain * width, (chain + 1) * width)));
              }
              return next;
            });
    return chain -> last.subList(chain * width, (chain + 1) * width);
  }

  /** How many chains to interleave: as many as stay within the size of a method. */
  int chains() {
    return cost() <= 4 ? 4 : cost() <= 24 ? 2 : 1;
  }

  int cost() {
    int cost = 0;
    for (Combiner.Step step : combiner.steps()) {
      cost += step.apply().operator().cost();
    }
    return cost;
  }

  Kernel build(Fold fold) {
    String name = fold.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return builder.build(String.join(" ", name, combiner.label(), combiner.types().toString()));
  }

  private List<Value> tuple(IntFunction<Value> component) {
    List<Value> values = new ArrayList<>();
    for (int i = 0; i < combiner.width(); i++) {
      values.add(component.apply(i));
    }
    return values;
  }
}
