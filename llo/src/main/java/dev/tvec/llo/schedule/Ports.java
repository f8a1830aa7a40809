package dev.tvec.llo.schedule;

import dev.tvec.ir.Term;
import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.body.Region;
import dev.tvec.llo.body.Stream.Role;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.nest.Operand;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings the values that a stage's consumers take into arrays, a tile at a time. */
final class Ports {
  private Ports() {}

  /**
   * Adds the stage's element-wise work to a tile whose first axes are the grid's, or whose first
   * axis is all its positions in order.
   *
   * @param inPlace whether a port that is just an array, suitably laid out, may be read where it
   *     lies
   */
  static List<Operand> store(TileSteps tile, boolean flat, boolean inPlace) {
    Bound bound = tile.setting.bound();
    long[] lengths = bound.grid.lengths;
    boolean unflattens = flat && lengths.length > 1;
    List<@Nullable Operand> stored = new ArrayList<>();
    List<Operand> ports = new ArrayList<>();
    for (Term port : bound.phase.ports()) {
      Operand direct = inPlace && !unflattens ? direct(tile, ports.size()) : null;
      Operand operand =
          direct != null ? direct : tile.scratch(port.type(), flat ? ~1 : -1 << lengths.length);
      ports.add(operand);
      stored.add(
          direct != null
              ? null
              : flat
                  ? operand.with(Access.affine(lengths, Grid.rowMajor(lengths, Grid.NO_AXIS)))
                  : operand);
    }
    LoopOrder order =
        unflattens ? LoopOrder.of(bound, -1, true) : LoopOrder.along(bound, tile.lanes, false);
    Tiling tiling = order.tiling(lengths, LoopOrder.TILE, false);
    TileSteps inner = flat ? tile.unflattened(lengths, tiling, order.lanes()) : tile.inner(tiling);
    RegionSteps.storing(inner, order, false, stored);
    List<Step> steps = inner.close(false);
    tile.addAll(
        unflattens ? List.of(new Step.Unflatten(lengths, steps.toArray(new Step[0]))) : steps);
    return ports;
  }

  private static @Nullable Operand direct(TileSteps tile, int port) {
    Bound bound = tile.setting.bound();
    for (Region.Move move : bound.phase.region().moves()) {
      if (move.to().role() == Role.PORT && move.to().buffer() == port) {
        Operand source = RegionSteps.stored(bound, tile.setting, move.from());
        return source.access().isAffine() && tile.isAdjacent(source) ? source : null;
      }
    }
    return null;
  }

  /** The ports of one fold. */
  static List<Operand> of(Fold fold, List<Operand> all) {
    return all.subList(fold.first(), fold.first() + fold.width());
  }
}
