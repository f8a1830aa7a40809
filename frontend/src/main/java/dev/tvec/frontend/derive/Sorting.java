package dev.tvec.frontend.derive;

import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.mm.ElementType;

/** Sorted values or, with {@code positions}, the stable permutation that sorts them. */
public final class Sorting {
  private Sorting() {}

  public static Node along(Node values, int axis, boolean positions) {
    int last = values.dims().rank() - 1;
    return Views.swap(sorted(positions, Views.swap(values, axis, last)), axis, last);
  }

  public static Node within(Node values, Level level, boolean positions) {
    return level.groupwise(
        "sort",
        values,
        positions ? ElementType.I64 : values.type(),
        (grouped, segments) -> sorted(positions, grouped, segments.node()));
  }

  private static Node sorted(boolean positions, Node... operands) {
    ElementType type = positions ? ElementType.I64 : operands[0].type();
    return Node.of(new Operation.Sort(positions), type, operands);
  }
}
