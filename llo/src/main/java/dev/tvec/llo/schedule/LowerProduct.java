package dev.tvec.llo.schedule;

import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.Operand;
import java.util.Objects;

/** A matrix product in a chain, which gets a block of rows at a time. */
final class LowerProduct {
  private LowerProduct() {}

  static Lowered of(Setting setting) {
    Bound bound = setting.bound();
    Factors factors = Objects.requireNonNull(bound.factors);
    long[] lengths = bound.grid.lengths;
    Operand left =
        setting
            .space()
            .operand(
                bound.operandBuffer(0), Access.affine(lengths, new long[] {factors.inner(), 0}));
    Operand result = setting.result(0, lengths, new long[] {lengths[1], 1});
    Cell whole = Cell.whole(lengths);
    Step product =
        new Step.Product(
            left.buffer(),
            left.addressIn(whole),
            setting.local(bound.operandBuffer(1)),
            result.buffer(),
            result.addressIn(whole),
            factors.right());
    return new Lowered(
        lengths,
        new Step.Tiles(Tiling.exact(lengths), new Address[0], new Step[] {product}),
        bound.work());
  }
}
