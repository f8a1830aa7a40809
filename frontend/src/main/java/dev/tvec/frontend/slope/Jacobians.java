package dev.tvec.frontend.slope;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Slabs;
import dev.tvec.frontend.derive.Slices;
import dev.tvec.frontend.derive.Views;
import dev.tvec.frontend.trace.Graphs;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Site;
import dev.tvec.mm.ElementType;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A Jacobian, by a pass for each element of the argument or for each of the result, whichever has
 * fewer.
 */
final class Jacobians {
  /** So few passes are written out, and then share the function's own work. */
  private static final int MOST_WRITTEN_OUT = 8;

  private Jacobians() {}

  /** By the first of {@code at}, of a function whose first result is {@code value}. */
  static Node of(UnaryOperator<List<Node>> function, List<Node> at, Node value) {
    Dims argument = at.getFirst().dims();
    Dims both = dims(value.dims(), argument);
    if (!Algebra.isShaped(value)) {
      return Algebra.later(
          "jacobian",
          value.type(),
          both,
          in -> of(function, Lists.from(in, 1), in.getFirst()),
          Graphs.join(value, at).toArray(new Node[0]));
    } else if (both.length() == 0) {
      return Graphs.broadcast(Algebra.number(value.type(), 0), both);
    }
    boolean forward = argument.length() <= value.dims().length();
    Dims seeds = forward ? argument : value.dims();
    Dims row = Dims.of(1, both.length() / seeds.length());
    UnaryOperator<List<Node>> first =
        all ->
            List.of(
                Algebra.matching(
                    "jacobian",
                    function.apply(all).getFirst(),
                    Graphs.broadcast(Graphs.number(0), value.dims())));
    UnaryOperator<Node> pass =
        number -> {
          Node unit =
              Views.reshaped(
                  Nodes.convert(
                      Nodes.apply(
                          Operator.EQ, Algebra.index(ElementType.I64, seeds.length()), number),
                      value.type()),
                  seeds);
          List<@Nullable Node> tangents = Lists.joined(List.of(unit), Lists.nulls(at.size() - 1));
          return Views.reshaped(
              (forward
                      ? Forward.tangentsOf(first, at, tangents)
                      : Lists.filled(
                          Backward.of(first, at, Lists.places(tangents), Lists.only(unit)), at))
                  .getFirst(),
              row);
        };
    Node rows = stacked(seeds.length(), row, value.type(), pass);
    return Views.reshaped(forward ? Views.transpose(rows) : rows, both);
  }

  static Dims dims(Dims value, Dims argument) {
    return Views.limited(
        "jacobian",
        () ->
            Dims.of(
                LongStream.concat(Arrays.stream(value.toArray()), Arrays.stream(argument.toArray()))
                    .toArray()));
  }

  private static Node stacked(long count, Dims row, ElementType type, UnaryOperator<Node> pass) {
    if (count <= MOST_WRITTEN_OUT) {
      return Slices.concat(
          0, LongStream.range(0, count).mapToObj(Graphs::number).map(pass).toArray(Node[]::new));
    }
    Site site = Site.ofCaller();
    List<Node> zeros = List.of(Graphs.broadcast(Algebra.number(type, 0), row.with(0, count)));
    return Iteration.repeat(
            "jacobian",
            count,
            zeros,
            true,
            (counter, table) ->
                List.of(
                    Slabs.put(
                        table.getFirst(), 0, counter, Views.flatten(pass.apply(counter)), site)),
            null)
        .getFirst();
  }
}
