package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.and;
import static dev.tvec.frontend.derive.Algebra.apply;
import static dev.tvec.frontend.derive.Algebra.isShaped;
import static dev.tvec.frontend.derive.Algebra.later;
import static dev.tvec.frontend.derive.Algebra.or;

import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.ir.AwaitsValues.UncountedPack;
import dev.tvec.ir.Fault;
import dev.tvec.ir.Node;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Shapes;
import dev.tvec.ir.Site;

/** Dropping elements by flags, and putting them back. All operands are flat. */
public final class Packs {
  private Packs() {}

  public static Node pack(Node values, Node keep) {
    return Node.of(new UncountedPack(values.type()), values.type(), values, keep);
  }

  /** How many elements a pack by these flags keeps, as a rank-0 integer. */
  public static Node count(Node keep) {
    return Aggregates.tally(keep, Over.ALL);
  }

  /** As {@link #pack}, without counting again: {@code like} was packed by the same flags. */
  static Node packLike(Node values, Node keep, Node like) {
    return later(
        "pack",
        values.type(),
        like.dims(),
        in -> packed(in.get(0), in.get(1), in.get(2).dims().length()),
        values,
        keep,
        like);
  }

  /** As {@link #pack}, once exactly {@code count} flags are known to be true. */
  public static Node packed(Node values, Node keep, long count) {
    return Node.of(new Operation.Pack(count), values.type(), values, keep);
  }

  /** {@code fill} has the shape of {@code where}. */
  public static Node unpack(Node values, Node where, Node fill, Site site) {
    if (!isShaped(values) || !isShaped(where)) {
      return later(
          "unpack",
          values.type(),
          where.dims(),
          in -> unpack(in.get(0), in.get(1), in.get(2), site),
          values,
          where,
          fill);
    }
    long count = values.dims().length();
    long places = where.dims().length();
    if (count > places) {
      throw Shapes.mismatch(
          "unpack", values.dims(), where.dims(), "leave fewer flags than there are values");
    }
    Node seen = Aggregates.scan(Operator.ADD, Aggregates.ones(where), Over.axis(0), false);
    Node tooFew = and(Algebra.isAt(places - 1, places), apply(Operator.LT, seen, count));
    String complaint = "does not match the " + count + " values to unpack";
    Fault fault =
        new Fault(Fault.Kind.ARGUMENT, "unpack", "the count of true flags", complaint, site);
    Node valid = Algebra.checked(seen, or(apply(Operator.GT, seen, count), tooFew), fault);
    return Algebra.select(where, Algebra.lookUp(values, apply(Operator.SUB, valid, 1)), fill);
  }
}
