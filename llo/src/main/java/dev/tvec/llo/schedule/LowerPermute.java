package dev.tvec.llo.schedule;

import dev.tvec.ir.Kind;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.CallSignature.Purpose;
import dev.tvec.llo.nest.CompressSink;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import dev.tvec.mm.ElementType;
import java.util.List;

/**
 * A pack or a scatter, with its producers. Blocks compute at once and take turns only for what must
 * be in order: a pack's position, or a scatter's writes, of which the last wins.
 */
final class LowerPermute {
  /** Long enough that taking turns costs little, and still within the second-level cache. */
  private static final int BLOCK = 1 << 14;

  /** A scatter's turns move its result between caches, which only producers of this cost repay. */
  private static final int COSTLY = 48;

  private LowerPermute() {}

  static Lowered of(Setting setting) {
    Bound bound = setting.bound();
    long[] lengths = {bound.domain.length()};
    boolean shares = bound.kind() != Kind.SCATTER || bound.cost >= COSTLY;
    TileSteps block =
        new TileSteps(
            setting,
            lengths,
            Tiling.exact(shares ? Math.min(BLOCK, 2 * setting.blockLength()) : BLOCK),
            0);
    int result = setting.local(bound.result(0));
    List<Operand> ports = Ports.store(block, true, true);
    if (bound.kind() == Kind.SCATTER) {
      Operand indices = ports.getLast();
      List<Step> writes =
          Copies.transfer(
              block, new Step.Far.Scatter(result, indices.buffer()), indices, ports.getFirst());
      block.add(new Step.InTurn(setting.space().turn(), writes.toArray(new Step[0])));
      return new Lowered(lengths, block.tiles(), shares ? bound.work() : 0);
    }
    Operand kept = block.fixed(ports.getFirst().type(), block.capacity(0));
    Operand count = block.fixed(ElementType.I32, 1);
    block.add(
        SinkFeed.of(ports)
            .call(
                setting,
                Purpose.COMPRESS,
                Cell.whole(lengths),
                new Nest.Loops(new int[0], 0, 0),
                List.of(kept, count),
                (_, _, _) -> new CompressSink()));
    block.add(new Step.Append(setting.space().turn(), kept.buffer(), count.buffer(), result));
    return new Lowered(lengths, block.tiles(), bound.work());
  }
}
