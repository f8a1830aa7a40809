package dev.tvec.frontend.derive;

import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Fault;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Site;
import dev.tvec.mm.ElementType;

/** Checks on the data that an operator makes besides its work. */
public final class Guards {
  private Guards() {}

  /** An integer divisor, which faults where it is zero. */
  public static Node nonzero(String operator, Node dividend, Node divisor) {
    Long bits = Algebra.constantBits(divisor);
    if ((bits != null && bits != 0) || dividend.dims().length() == 0) {
      return divisor;
    }
    String complaint = "makes an integer division by zero";
    Fault fault =
        new Fault(
            Fault.Kind.ARITHMETIC,
            operator,
            "divisor",
            complaint,
            Site.unlessWithin(divisor, 1, Long.MAX_VALUE));
    return Algebra.checked(divisor, Algebra.apply(Operator.EQ, divisor, 0), fault);
  }

  /** A guard that faults unless the two levels are equal. A guard is rank 0, and always false. */
  public static Node equal(String operator, Level level, Level other) {
    String noun = level instanceof KeyLevel ? "key" : "offset";
    String complaint = "differs between the operands, whose nestings must be equal";
    Fault fault = new Fault(Fault.Kind.ARGUMENT, operator, noun, complaint, Site.ofCaller());
    Node theirs = Algebra.matching(operator, other.node(), level.node());
    Node same = Algebra.checked(theirs, Nodes.apply(Operator.NE, level.node(), theirs), fault);
    Node guard = Aggregates.reduce(Operator.OR, Algebra.apply(Operator.LT, same, 0), Over.ALL);
    Node groups =
        level instanceof KeyLevel
            ? Algebra.matching(operator, level.groups(), other.groups())
            : theirs;
    // A lazy number of keys is compared once something asks for it.
    return Algebra.isShaped(groups)
        ? guard
        : both(guard, Algebra.apply(Operator.LT, Views.size(groups, 0), 0));
  }

  /** A guard with the faults of both. */
  public static Node both(Node guard, Node other) {
    return Algebra.or(guard, other);
  }

  /** {@code node}, with the faults of {@code guard}. */
  public static Node guarded(Node guard, Node node) {
    return Algebra.select(guard, Algebra.number(node.type(), 0), node);
  }

  /** {@code node}, which faults with the user's complaint unless all of {@code holds} is true. */
  public static Node required(Node node, Node holds, String complaint) {
    Site site = Site.ofCaller();
    Node guard =
        Algebra.later(
            "require",
            ElementType.BOOL,
            Dims.SCALAR,
            in -> {
              Node bad = Nodes.apply(Operator.NOT, in.getFirst());
              Fault fault =
                  new Fault(Fault.Kind.ARITHMETIC, "require", "", complaint, site, bad.dims());
              Node checked = Algebra.checked(Nodes.convert(bad, ElementType.I32), bad, fault);
              return Aggregates.reduce(
                  Operator.OR, Algebra.apply(Operator.LT, checked, 0), Over.ALL);
            },
            holds);
    return guarded(guard, node);
  }
}
