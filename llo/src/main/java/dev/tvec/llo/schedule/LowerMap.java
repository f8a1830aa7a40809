package dev.tvec.llo.schedule;

import dev.tvec.llo.address.Access;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Argument;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.call.Tiling;
import java.util.List;

/** Element-wise work alone. */
final class LowerMap {
  private LowerMap() {}

  static Lowered of(Setting setting) {
    Bound bound = setting.bound();
    long[] lengths = bound.grid.lengths;
    LoopOrder order = LoopOrder.of(bound, -1, false);
    boolean jams = setting.regular() && RegionSteps.mayShareLoads(bound, order);
    TileSteps block =
        new TileSteps(
            setting, lengths, order.tiling(lengths, setting.blockLength(), jams), order.lanes());
    TileSteps tile = block.inner(order.tiling(lengths, LoopOrder.TILE, jams));
    RegionSteps.storing(tile, order, jams, List.of());
    block.addAll(tile.close(order.transposes()));
    return new Lowered(lengths, block.tiles(), bound.work());
  }

  /** A task that copies all of one buffer of the plan to another. */
  static Task copy(Setting stage, int source, int target) {
    Setting setting = stage.apart();
    long[] lengths = {setting.length(target)};
    Access all = Access.affine(lengths, new long[] {1});
    TileSteps block = new TileSteps(setting, lengths, Tiling.exact(Sharing.LARGEST_BLOCK), 0);
    block.addAll(
        Copies.write(
            block, setting.space().operand(source, all), setting.space().operand(target, all)));
    return setting.space().task(lengths, block.tiles(), (double) lengths[0]);
  }

  /**
   * A task that sets all of a buffer of the plan to a value, which may name the task's own buffers.
   */
  static Task fill(Setting setting, int buffer, Argument value) {
    long[] lengths = {setting.length(buffer)};
    Address start = new Address(Address.NONE, 0, new long[] {1}, Address.Leaves.NONE);
    TileSteps block = new TileSteps(setting, lengths, Tiling.exact(Sharing.LARGEST_BLOCK), 0);
    block.add(new Step.Fill(setting.local(buffer), start, 0, value));
    return setting.space().task(lengths, block.tiles(), (double) lengths[0]);
  }
}
