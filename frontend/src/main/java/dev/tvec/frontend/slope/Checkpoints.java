package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Slabs;
import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Site;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Walk;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Goes backward through a counted loop whose state keeps its lengths. It cuts n rounds into about
 * √n stretches, and keeps the state at the start of each. From the last to the first, it runs each
 * stretch again, keeps all its states, and rewinds them.
 */
final class Checkpoints {
  /** If all the states take no more, there is just one stretch. */
  private static final long FEW_BYTES = 4 << 20;

  private final Iteration loop;
  private final Rewind rewind;
  private final int width;
  private final Site site = Site.ofCaller();

  /** The parts of the state whose values a round needs to go backward. A linear loop needs none. */
  private final BitSet needed = new BitSet();

  Checkpoints(Iteration loop, List<Node> operands, BitSet active) {
    this.loop = loop;
    this.rewind = new Rewind(loop, operands, active);
    this.width = loop.width();
    Trace trace = new Trace(loop.name());
    List<Node> state = Graphs.parametersLike(trace, rewind.initial());
    Node counter = Graphs.parameter(trace, ElementType.I64, Dims.SCALAR);
    List<Node> carried = Graphs.parametersLike(trace, Lists.picked(operands, active));
    Walk back = Graphs.body(trace, List.of(), rewind.back(counter, state, carried));
    for (int i = 0; i < width; i++) {
      needed.set(i, back.indexOf(state.get(i)) >= 0);
    }
  }

  /**
   * The operands' weights. {@code ends} is given the loop's results, if they come up on the way.
   */
  List<@Nullable Node> backward(List<@Nullable Node> weights, Consumer<List<Node>> ends) {
    List<Node> initial = rewind.initial();
    double bytes =
        Lists.picked(initial, needed).stream()
            .mapToDouble(part -> (double) part.dims().length() * part.type().bytes())
            .sum();
    long stretch =
        bytes * loop.times() <= FEW_BYTES
            ? loop.times()
            : (long) Math.ceil(Math.sqrt((double) loop.times()));
    long earlier = loop.times() == 0 ? 0 : (loop.times() - 1) / stretch;
    BitSet all = new BitSet();
    all.set(0, width);
    List<Node> marks =
        record(
            initial,
            earlier,
            all,
            (number, state) -> loop.repeat(stretch, state, from(startOf(number, stretch)), null));

    Node first = Graphs.number(earlier * stretch);
    long rest = loop.times() - earlier * stretch;
    List<Node> last = record(marks.subList(0, width), rest, needed, from(first));
    ends.accept(last.subList(0, width));
    List<Node> carried = unwind(last, first, rest, rewind.start(weights, initial));

    return rewind.finish(
        earlier == 0
            ? carried
            : loop.repeat(
                earlier,
                carried,
                (counter, later) -> {
                  Node number = Algebra.sub(Graphs.number(earlier - 1), counter);
                  Node start = startOf(number, stretch);
                  return unwind(
                      record(recall(marks, all, number), stretch, needed, from(start)),
                      start,
                      stretch,
                      later);
                },
                null));
  }

  private static Node startOf(Node number, long stretch) {
    return Algebra.apply(Operator.MUL, number, stretch);
  }

  private Iteration.Body<List<Node>> from(Node first) {
    return (counter, state) -> rewind.next(Algebra.add(first, counter), state);
  }

  /**
   * The state after so many rounds, and then a table for each part that is kept, with a row for its
   * value before each round.
   */
  private List<Node> record(
      List<Node> initial, long count, BitSet kept, Iteration.Body<List<Node>> body) {
    List<Node> start = new ArrayList<>(initial);
    for (Node part : Lists.picked(initial, kept)) {
      start.add(
          Graphs.broadcast(Algebra.number(part.type(), 0), rowOf(part).dims().inserting(0, count)));
    }
    return count == 0
        ? start
        : loop.repeat(
            count,
            start,
            (counter, state) -> {
              List<Node> next = new ArrayList<>(body.apply(counter, state.subList(0, width)));
              for (Node part : Lists.picked(state, kept)) {
                next.add(Slabs.put(state.get(next.size()), 0, counter, rowOf(part), site));
              }
              return next;
            },
            null);
  }

  private static Node rowOf(Node part) {
    return part.dims().rank() > 1 ? Views.flatten(part) : part;
  }

  /** The state before a recorded round, with zeros for the parts that were not kept. */
  private List<Node> recall(List<Node> recorded, BitSet kept, Node number) {
    List<Node> rows = new ArrayList<>();
    for (Node part : Lists.picked(rewind.initial(), kept)) {
      rows.add(
          Views.reshaped(
              Slabs.take(loop.name(), recorded.get(width + rows.size()), 0, number, site),
              part.dims()));
    }
    return Lists.filled(Lists.placed(rows, kept, width), rewind.initial());
  }

  private List<Node> unwind(List<Node> recorded, Node first, long count, List<Node> carried) {
    return count == 0
        ? carried
        : loop.repeat(
            count,
            carried,
            (counter, later) -> {
              Node number = Algebra.sub(Graphs.number(count - 1), counter);
              return rewind.back(
                  Algebra.add(first, number), recall(recorded, needed, number), later);
            },
            null);
  }
}
