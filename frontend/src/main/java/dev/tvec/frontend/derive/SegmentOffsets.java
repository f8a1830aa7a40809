package dev.tvec.frontend.derive;

import static dev.tvec.frontend.derive.Algebra.and;
import static dev.tvec.frontend.derive.Algebra.apply;
import static dev.tvec.frontend.derive.Algebra.checked;
import static dev.tvec.frontend.derive.Algebra.isAt;
import static dev.tvec.frontend.derive.Algebra.isShaped;
import static dev.tvec.frontend.derive.Algebra.later;
import static dev.tvec.frontend.derive.Algebra.number;
import static dev.tvec.frontend.derive.Algebra.or;
import static dev.tvec.mm.ElementType.I64;

import dev.tvec.frontend.derive.Aggregates.Over;
import dev.tvec.ir.Dims;
import dev.tvec.ir.Fault;
import dev.tvec.ir.Node;
import dev.tvec.ir.Nodes;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Operator;
import dev.tvec.ir.Site;

/**
 * Valid {@code I64} offsets, from each of the flat vectors that a user can describe segments by.
 */
public final class SegmentOffsets {
  private SegmentOffsets() {}

  public static Node ofLengths(Node lengths, Site site) {
    Node wide = Nodes.convert(lengths, I64);
    Fault negative = fault("ofLengths", "length", "is negative", site);
    Node valid = checked(wide, apply(Operator.LT, wide, 0), negative);
    // Without the maximum, a negative length could be reported as a total that wrapped.
    Node offsets = summing(apply(Operator.MAX, valid, 0));
    Fault huge = fault("ofLengths", "the running total", "overflows the limit of 2^56", site);
    return checked(offsets, Algebra.outside(offsets, Dims.MAXIMUM_LENGTH + 1), huge);
  }

  public static Node ofOffsets(Node offsets, Site site) {
    if (!isShaped(offsets)) {
      return later("ofOffsets", I64, offsets.dims(), in -> ofOffsets(in.get(0), site), offsets);
    }
    long entries = offsets.dims().length();
    if (entries == 0) {
      throw new IllegalArgumentException(
          "ofOffsets: the offsets are empty; they start at 0 and have one entry more than there are"
              + " segments");
    }
    Node wide = Nodes.convert(offsets, I64);
    Node backwards = Nodes.apply(Operator.LT, wide, Slices.shift(wide, Operation.Edge.CLAMP, -1));
    Node badStart = and(isAt(0, entries), apply(Operator.NE, wide, 0));
    Node huge = apply(Operator.GT, wide, Dims.MAXIMUM_LENGTH);
    String rule = "breaks the rule that offsets start at 0, never decrease and stay within 2^56";
    return checked(
        wide, or(or(badStart, backwards), huge), fault("ofOffsets", "offset", rule, site));
  }

  /** The first element starts a segment whatever its flag. */
  public static Node ofFlags(Node starts) {
    Node positions = Views.coordinates(I64, starts, 0);
    Node heads = Packs.pack(positions, or(starts, apply(Operator.EQ, positions, 0)));
    return Slices.concat(0, heads, Views.flatten(Views.size(starts, 0)));
  }

  /** Of one segment that holds all of {@code values}. */
  public static Node whole(Node values) {
    return Nodes.apply(Operator.MUL, Algebra.index(I64, 2), Views.size(values, 0));
  }

  /** From {@code I64} lengths that need no check. */
  static Node summing(Node lengths) {
    Node ends = Aggregates.scan(Operator.ADD, lengths, Over.axis(0), false);
    return Slices.concat(0, Views.flatten(number(I64, 0)), ends);
  }

  private static Fault fault(String operator, String noun, String complaint, Site site) {
    return new Fault(Fault.Kind.ARGUMENT, operator, noun, complaint, site);
  }
}
