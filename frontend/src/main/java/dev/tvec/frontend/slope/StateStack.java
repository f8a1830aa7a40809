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

/**
 * Keeps states of a loop in nodes that another loop carries. A few large states each have their
 * own, and move along by one place in each round, which copies nothing. Otherwise each part has a
 * table with a row for each state.
 *
 * @param parts nodes like the parts of a state
 * @param inKernel whether the loop is one kernel, in which moving a node along would copy it
 */
record StateStack(String name, List<Node> parts, long depth, boolean inKernel, Site site) {
  /** Moving a node along costs as much as copying a few hundred bytes. */
  private static final int LEAST_BYTES_PER_NODE = 1024;

  /** Planning takes longer than copying saves beyond this. */
  private static final int MOST_NODES = 128;

  static double bytesOf(List<Node> parts) {
    return parts.stream()
        .mapToDouble(part -> (double) part.dims().length() * part.type().bytes())
        .sum();
  }

  private boolean isApart() {
    double nodes = (double) depth * parts.size();
    return !inKernel && nodes <= MOST_NODES && bytesOf(parts) >= nodes * LEAST_BYTES_PER_NODE;
  }

  List<Node> empty() {
    if (isApart()) {
      return Collections.nCopies((int) depth, parts).stream()
          .flatMap(List::stream)
          .map(Algebra::zerosLike)
          .toList();
    }
    return parts.stream()
        .map(
            part ->
                Graphs.broadcast(
                    Algebra.number(part.type(), 0), rowOf(part).dims().inserting(0, depth)))
        .toList();
  }

  /** With a state on top of the {@code count} that it has. */
  List<Node> push(List<Node> held, Node count, List<Node> state) {
    if (isApart()) {
      return Graphs.join(state, held).subList(0, held.size());
    }
    return IntStream.range(0, parts.size())
        .mapToObj(i -> Slabs.put(held.get(i), 0, count, rowOf(state.get(i)), site))
        .toList();
  }

  /** The latest state, which has {@code count} below it. */
  List<Node> top(List<Node> held, Node count) {
    if (isApart()) {
      return held.subList(0, parts.size());
    }
    return IntStream.range(0, parts.size())
        .mapToObj(
            i -> Views.reshaped(Slabs.take(name, held.get(i), 0, count, site), parts.get(i).dims()))
        .toList();
  }

  /**
   * The nodes that a loop must carry if it pops. It captures a table, whose own derivative is then
   * cheaper.
   */
  List<Node> moving(List<Node> held) {
    return isApart() ? held : List.of();
  }

  /** The stack from what such a loop carries, or else as it was {@code before}. */
  List<Node> resumed(List<Node> moving, List<Node> before) {
    return isApart() ? moving : before;
  }

  /** The top goes to the bottom, so that its memory serves a later push. */
  List<Node> pop(List<Node> moving) {
    return isApart()
        ? Graphs.join(Lists.from(moving, parts.size()), moving.subList(0, parts.size()))
        : moving;
  }

  private static Node rowOf(Node part) {
    return part.dims().rank() > 1 ? Views.flatten(part) : part;
  }
}
