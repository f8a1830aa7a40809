package dev.tvec.llo.grid;

import dev.tvec.hlo.Fusion;
import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Term;
import dev.tvec.llo.schedule.Bound;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Value;
import dev.tvec.vip.math.Expansions;
import dev.tvec.vip.math.Formula;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Some of a stage's collectives, side by side as one operator in a grid kernel. */
final class GridFold {
  /** A collective, with the buffers of its results. */
  record Single(Term term, List<Integer> results) {
    CombinerCode combiner() {
      return term.collective().combiner();
    }

    boolean isExclusive() {
      return term.collective() instanceof Operation.Scan scan && scan.exclusive();
    }

    /** Whether it is the built-in sum. */
    boolean adds() {
      return combiner().isBuiltIn() && combiner().operator() == Operator.ADD;
    }
  }

  final GridKernel kernel;
  final List<Value> identity = new ArrayList<>();
  private final List<Value> captured = new ArrayList<>();
  private final CombinerCode combiner;

  /** Starts a kernel. */
  GridFold(GridStage.Draft stage, List<Single> parts) {
    this.kernel = new GridKernel(stage);
    this.combiner = CombinerCode.product(parts.stream().map(Single::combiner).toList());
    Fusion fusion = stage.bound.fusion;
    for (Single part : parts) {
      int width = part.combiner().width();
      for (int i = 0; i < width + part.combiner().captured().size(); i++) {
        Term seed = fusion.graph().operand(part.term(), width + i);
        (i < width ? identity : captured)
            .add(
                seed.kind() == Kind.CONSTANT
                    ? kernel.constant(seed)
                    : kernel.read(fusion.bufferOf(seed), kernel.item.integer(0)));
      }
    }
  }

  static List<Single> partsOf(Bound bound) {
    List<Single> parts = new ArrayList<>();
    int first = 0;
    for (Term consumer : bound.consumers()) {
      int end = first + consumer.collective().combiner().width();
      parts.add(new Single(consumer, bound.phase.written().subList(first, end)));
      first = end;
    }
    return parts;
  }

  /** Stores the ports, and then hands each collective the buffers with its own. */
  static void fromPorts(GridStage.Draft stage, BiConsumer<Single, List<Integer>> lower) {
    List<Single> parts = partsOf(stage.bound);
    List<List<Integer>> ports =
        parts.stream()
            .map(part -> stage.scratchLike(part.results(), stage.bound.domain.length()))
            .toList();
    Positions.map(stage, ports.stream().flatMap(List::stream).toList());
    for (int i = 0; i < parts.size(); i++) {
      lower.accept(parts.get(i), ports.get(i));
    }
  }

  List<Value> combine(List<Value> left, List<Value> right) {
    return Expansions.emit(
        kernel.builder, combiner, Stream.of(left, right, captured).flatMap(List::stream).toList());
  }

  List<Value> select(Formula condition, List<Value> chosen, List<Value> otherwise) {
    return IntStream.range(0, chosen.size())
        .mapToObj(i -> kernel.builder.select(condition.value(), chosen.get(i), otherwise.get(i)))
        .toList();
  }

  /** The elements for the numbers from 0 below {@code count}, in sequence from the identity. */
  List<Value> chain(Formula count, Function<Formula, List<Value>> element) {
    return kernel.repeat(count, identity, (i, total) -> combine(total, element.apply(i)));
  }

  /**
   * Combines {@link Instruction.Reduce#WIDTH} elements pairwise. The identity stands for those from
   * {@code count} on, which changes no bit: a sum that started from +0 is never −0.
   *
   * @param order which element comes at each place
   */
  List<Value> tree(Formula count, IntUnaryOperator order, Function<Formula, List<Value>> element) {
    List<List<Value>> level = new ArrayList<>();
    for (int place = 0; place < Instruction.Reduce.WIDTH; place++) {
      Formula number = count.integer(order.applyAsInt(place));
      level.add(select(number.lt(count), element.apply(number.min(count.sub(1))), identity));
    }
    while (level.size() > 1) {
      level.add(combine(level.removeFirst(), level.removeFirst()));
    }
    return level.getFirst();
  }

  /** The order in which neighbours combine as the totals of a leaf do, by halves. */
  static int byHalves(int place) {
    return Integer.reverse(place) >>> Integer.numberOfLeadingZeros(Instruction.Reduce.WIDTH - 1);
  }

  /** How many of a leaf's elements go to total {@code way}, when they are dealt to {@code ways}. */
  static Formula dealtTo(Formula way, Formula ways, Formula count) {
    return way.lt(ways).select(count.sub(way).add(ways).sub(1).div(ways), way.integer(0));
  }
}
