package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Slabs;
import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.Node;
import dev.tvec.ir.Site;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps states of a loop in nodes that another loop carries, which are said to hold the stack. */
sealed interface StateStack {
  /**
   * The cheaper form for so many states.
   *
   * @param parts nodes like the parts of a state
   * @param inKernel whether the loop is one kernel, in which moving a node along would copy it
   */
  static StateStack of(String name, List<Node> parts, long depth, boolean inKernel, Site site) {
    return !inKernel && !parts.isEmpty() && Apart.suits(parts, depth)
        ? new Apart(parts, (int) depth)
        : new Tables(name, parts, depth, site);
  }

  static double bytesOf(List<Node> parts) {
    return parts.stream()
        .mapToDouble(part -> (double) part.dims().length() * part.type().bytes())
        .sum();
  }

  List<Node> empty();

  /** With a state on top of the {@code count} that it has. */
  List<Node> push(List<Node> held, Node count, List<Node> state);

  /** The latest state, which has {@code count} below it. */
  List<Node> top(List<Node> held, Node count);

  /** The nodes that a loop must carry if it pops. */
  List<Node> moving(List<Node> held);

  /** The stack from what such a loop carries, or else as it was {@code before}. */
  List<Node> resumed(List<Node> moving, List<Node> before);

  List<Node> pop(List<Node> moving);

  /**
   * Each state has nodes of its own. They move along by one place in each round, which copies
   * nothing.
   */
  record Apart(List<Node> parts, int depth) implements StateStack {
    /** Moving a node along costs as much as copying a few hundred bytes. */
    private static final int LEAST_BYTES_PER_NODE = 1024;

    /** Planning takes longer than copying saves beyond this. */
    private static final int MOST_NODES = 128;

    private static boolean suits(List<Node> parts, long depth) {
      double nodes = (double) depth * parts.size();
      return nodes <= MOST_NODES && bytesOf(parts) >= nodes * LEAST_BYTES_PER_NODE;
    }

    @Override
    public List<Node> empty() {
      return Collections.nCopies(depth, parts).stream()
          .flatMap(List::stream)
          .map(Algebra::zerosLike)
          .toList();
    }

    @Override
    public List<Node> push(List<Node> held, Node count, List<Node> state) {
      return Graphs.join(state, held).subList(0, held.size());
    }

    @Override
    public List<Node> top(List<Node> held, Node count) {
      return held.subList(0, parts.size());
    }

    @Override
    public List<Node> moving(List<Node> held) {
      return held;
    }

    @Override
    public List<Node> resumed(List<Node> moving, List<Node> before) {
      return moving;
    }

    /** The top goes to the bottom, so that its memory serves a later push. */
    @Override
    public List<Node> pop(List<Node> moving) {
      return Graphs.join(Lists.from(moving, parts.size()), moving.subList(0, parts.size()));
    }
  }

  /**
   * Each part has a table with a row for each state. A loop that pops only captures it, which makes
   * its own derivative cheaper.
   */
  record Tables(String name, List<Node> parts, long depth, Site site) implements StateStack {
    @Override
    public List<Node> empty() {
      return parts.stream()
          .map(
              part ->
                  Graphs.broadcast(
                      Algebra.number(part.type(), 0), rowOf(part).dims().inserting(0, depth)))
          .toList();
    }

    @Override
    public List<Node> push(List<Node> held, Node count, List<Node> state) {
      return IntStream.range(0, parts.size())
          .mapToObj(i -> Slabs.put(held.get(i), 0, count, rowOf(state.get(i)), site))
          .toList();
    }

    @Override
    public List<Node> top(List<Node> held, Node count) {
      return IntStream.range(0, parts.size())
          .mapToObj(
              i ->
                  Views.reshaped(
                      Slabs.take(name, held.get(i), 0, count, site), parts.get(i).dims()))
          .toList();
    }

    @Override
    public List<Node> moving(List<Node> held) {
      return List.of();
    }

    @Override
    public List<Node> resumed(List<Node> moving, List<Node> before) {
      return before;
    }

    @Override
    public List<Node> pop(List<Node> moving) {
      return moving;
    }

    private static Node rowOf(Node part) {
      return part.dims().rank() > 1 ? Views.flatten(part) : part;
    }
  }
}
