package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Site;
import dev.tvec.ir.Trace;
import dev.tvec.ir.Walk;
import dev.tvec.mm.ElementType;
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
  private final boolean inKernel;
  private final Site site = Site.ofCaller();

  /** The parts of the state whose values a round needs to go backward. A linear loop needs none. */
  private final BitSet needed = new BitSet();

  Checkpoints(Iteration loop, List<Node> operands, BitSet active, boolean inKernel) {
    this.loop = loop;
    this.inKernel = inKernel;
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
    List<Node> kept = Lists.picked(initial, needed);
    long stretch =
        StateStack.bytesOf(kept) * loop.times() <= FEW_BYTES
            ? loop.times()
            : (long) Math.ceil(Math.sqrt((double) loop.times()));
    long earlier = loop.times() == 0 ? 0 : (loop.times() - 1) / stretch;
    StateStack marks = StateStack.of(loop.name(), initial, earlier, inKernel, site);
    StateStack states = StateStack.of(loop.name(), kept, stretch, inKernel, site);
    List<Node> marked =
        repeat(
            earlier,
            Graphs.join(initial, marks.empty()),
            (number, all) ->
                Graphs.join(
                    loop.repeat(stretch, own(all), from(startOf(number, stretch)), null),
                    marks.push(Lists.from(all, width), number, own(all))));
    Node first = Graphs.number(earlier * stretch);
    long rest = loop.times() - earlier * stretch;
    List<Node> last = record(states, Graphs.join(own(marked), states.empty()), first, rest);
    ends.accept(own(last));
    List<Node> seeds = rewind.start(weights, initial);
    List<Node> unwound = unwind(states, last, first, rest, seeds);
    List<Node> marksHeld = Lists.from(marked, width);
    List<Node> end =
        repeat(
            earlier,
            Graphs.join(unwound, marks.moving(marksHeld)),
            (counter, later) -> {
              Node number = Algebra.sub(Graphs.number(earlier - 1), counter);
              Node start = startOf(number, stretch);
              List<Node> left = Lists.from(later, unwound.size());
              List<Node> recorded =
                  record(
                      states,
                      Graphs.join(
                          marks.top(marks.resumed(left, marksHeld), number),
                          states.resumed(
                              later.subList(seeds.size(), unwound.size()), states.empty())),
                      start,
                      stretch);
              return Graphs.join(
                  unwind(states, recorded, start, stretch, later.subList(0, seeds.size())),
                  marks.pop(left));
            });
    return rewind.finish(end.subList(0, seeds.size()));
  }

  /** The loop's own state, with which a longer one starts. */
  private List<Node> own(List<Node> state) {
    return state.subList(0, width);
  }

  private List<Node> repeat(long count, List<Node> initial, Iteration.Body<List<Node>> body) {
    return count == 0 ? initial : loop.repeat(count, initial, body, null);
  }

  private static Node startOf(Node number, long stretch) {
    return Algebra.apply(Operator.MUL, number, stretch);
  }

  private Iteration.Body<List<Node>> from(Node first) {
    return (counter, state) -> rewind.next(Algebra.add(first, counter), state);
  }

  /**
   * Runs so many rounds on a state and a stack, which takes what is needed of the state before
   * each.
   */
  private List<Node> record(StateStack stack, List<Node> initial, Node first, long count) {
    return repeat(
        count,
        initial,
        (counter, all) ->
            Graphs.join(
                from(first).apply(counter, own(all)),
                stack.push(Lists.from(all, width), counter, Lists.picked(all, needed))));
  }

  /** The weights before the recorded rounds, and then what moves of the stack. */
  private List<Node> unwind(
      StateStack stack, List<Node> recorded, Node first, long count, List<Node> weights) {
    List<Node> held = Lists.from(recorded, width);
    return repeat(
        count,
        Graphs.join(weights, stack.moving(held)),
        (counter, later) -> {
          Node number = Algebra.sub(Graphs.number(count - 1), counter);
          List<Node> left = Lists.from(later, weights.size());
          List<Node> state =
              Lists.filled(
                  Lists.placed(stack.top(stack.resumed(left, held), number), needed, width),
                  rewind.initial());
          return Graphs.join(
              rewind.back(Algebra.add(first, number), state, later.subList(0, weights.size())),
              stack.pop(left));
        });
  }
}
