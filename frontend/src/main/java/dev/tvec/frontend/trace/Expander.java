package dev.tvec.frontend.trace;

import dev.tvec.frontend.derive.Algebra;
import dev.tvec.frontend.derive.Views;
import dev.tvec.ir.AwaitsShapes;
import dev.tvec.ir.AwaitsShapes.Derived;
import dev.tvec.ir.AwaitsShapes.IndexAlong;
import dev.tvec.ir.AwaitsShapes.Mapped;
import dev.tvec.ir.AwaitsShapes.Matching;
import dev.tvec.ir.AwaitsShapes.Recur;
import dev.tvec.ir.AwaitsShapes.Repeat;
import dev.tvec.ir.AwaitsShapes.Size;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import java.util.List;

/** Builds the graph of an operation that waited for its operands' shapes. */
public final class Expander {
  private Expander() {}

  /** Its results, from operands whose shapes are known. They may be pending in their turn. */
  public static List<Node> expand(AwaitsShapes operation, List<Node> operands) {
    return switch (operation) {
      case Derived derived -> {
        Node built = derived.build().apply(operands);
        yield derived.results().size() == 1 ? List.of(built) : built.form().operands();
      }
      case Size size -> List.of(Views.size(operands.getFirst(), size.axis()));
      case IndexAlong along ->
          List.of(
              Views.coordinates(
                  along.results().getFirst().type(), operands.getFirst(), along.axis()));
      case Matching matching ->
          List.of(Algebra.matching(matching.name(), operands.get(0), operands.get(1)));
      case Mapped mapped -> Mapping.expand(mapped, operands);
      case Recur recur -> Recurrences.expand(recur, operands);
      case Repeat repeat -> LoopBody.expand(repeat, operands);
      case AwaitsShapes.Ruled ruled -> {
        int given = ruled.function().parameters();
        yield Template.capturing(ruled.function(), operands, given)
            .apply(operands.subList(0, given));
      }
    };
  }

  /** Its results: expanded, if they can be now. */
  public static List<Node> resultsOf(AwaitsShapes operation, List<Node> operands) {
    return Nodes.areShaped(operands)
        ? expand(operation, operands)
        : Nodes.pending(operation, operands);
  }
}
