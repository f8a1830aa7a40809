package dev.tvec.llo.schedule;

import dev.tvec.ir.Scope;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.call.Address.Leaves;
import dev.tvec.llo.call.Box;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.CallSignature.Purpose;
import dev.tvec.llo.nest.ColumnSink.Mode;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import dev.tvec.llo.nest.RowScan;
import dev.tvec.spi.Instruction.PrefixSum;
import java.util.ArrayList;
import java.util.List;

/**
 * Scans along an axis, with their producers, in one pass over memory. The results lie as the
 * logical shape says, so that alone decides whether the lanes run along the axis, and with it the
 * order.
 */
final class LowerScan {
  /** Passing a carry between cores takes as long as scanning much of a leaf. */
  private static final int MOST_LEAVES_PER_TURN = 8;

  private static final int LEAF_SHIFT = Integer.numberOfTrailingZeros(RowScan.LEAF);

  /** What a scan adds to the cost of each position, in instructions. */
  private static final double WORK = 8;

  private final Setting setting;
  private final Bound bound;
  private final long[] lengths;
  private final int axis;

  private LowerScan(Setting setting) {
    this.setting = setting;
    this.bound = setting.bound();
    this.lengths = bound.grid.lengths;
    this.axis = bound.grid.pinned;
  }

  static Lowered of(Setting setting) {
    LowerScan it = new LowerScan(setting);
    TileSteps block = it.bound.scansAlongRows() ? it.rows() : it.columns();
    return new Lowered(
        it.lengths, block.tiles(), it.bound.work() + WORK * it.bound.domain.length());
  }

  private Operand result(int component) {
    return setting.result(component, lengths, Grid.rowMajor(lengths, Grid.NO_AXIS));
  }

  private boolean isDeferred(int component) {
    return setting.placement().overwriting().get(bound.result(component));
  }

  private List<Operand> results(TileSteps tile, Fold fold) {
    return Folds.each(
        fold, (component, _) -> tile.writable(result(component), isDeferred(component)));
  }

  /**
   * Whether kernels write all of a fold's results where they lie, and no other block does. In a
   * chain two blocks may compute one halo, and then must store only final values.
   */
  private boolean isOwn(TileSteps tile, Fold fold, boolean relayed) {
    boolean own = true;
    for (int i = fold.first(); i < fold.first() + fold.width(); i++) {
      boolean shared = setting.chained() && !relayed && !result(i).window();
      own &= tile.isAdjacent(result(i)) && !isDeferred(i) && !shared;
    }
    return own;
  }

  private TileSteps columns() {
    LoopOrder order = LoopOrder.of(bound, ~(1 << axis), true);
    long[] extents = ColumnSteps.keptExtents(setting, lengths, axis, order.lanes(), false);
    extents[axis] = lengths[axis];
    TileSteps block = new TileSteps(setting, lengths, Tiling.exact(extents), order.lanes());
    long[] rows = lengths.clone();
    rows[axis] = Fold.LEAF;
    TileSteps some = block.inner(Tiling.exact(rows));
    TileSteps tile = block.inner(ColumnSteps.tiling(lengths, axis, order.lanes()));
    List<Fold> folds = Folds.of(setting, _ -> true);
    List<List<Operand>> totals = new ArrayList<>();
    for (Fold fold : folds) {
      totals.add(Folds.each(fold, (_, type) -> block.scratch(type, 1 << axis)));
    }
    boolean fuses = ColumnSteps.canFuse(bound, folds, axis);
    List<Operand> ports = fuses ? List.of() : Ports.store(tile, false, true);
    Mode mode = lengths[axis] < Scope.Axis.SHORTEST_SPLIT ? Mode.WHOLE : Mode.SCAN;
    for (int i = 0; i < folds.size(); i++) {
      SinkFeed feed =
          fuses ? RegionSteps.fusing(tile, order) : SinkFeed.of(Ports.of(folds.get(i), ports));
      ColumnSteps.add(
          tile, axis, feed, folds.get(i), mode, totals.get(i), 0, results(tile, folds.get(i)));
    }
    some.addAll(tile.close(false));
    block.addAll(some.close(lengths[axis] > Fold.LEAF));
    return block;
  }

  /**
   * Boxes with whole rows of the axes after the folded one, and about a leaf of positions in all.
   */
  private long[] keptExtents() {
    long[] extents = lengths.clone();
    long room = RowScan.LEAF / lengths[axis] / Grid.rowMajor(lengths, Grid.NO_AXIS)[axis];
    for (int each = axis - 1; each >= 0; each--) {
      extents[each] = Math.max(1, room);
      room /= lengths[each];
    }
    return extents;
  }

  private Tiling cut(long length) {
    long[] extents = keptExtents();
    extents[axis] = length;
    return Tiling.exact(extents);
  }

  /**
   * With too few rows for the threads, blocks are a few leaves each, and pass the carries on in
   * turn.
   */
  private TileSteps rows() {
    long leaves = Math.ceilDiv(lengths[axis], RowScan.LEAF);
    long boxes = cut(lengths[axis]).count(new Box(new long[lengths.length], lengths));
    long inner = Grid.rowMajor(lengths, Grid.NO_AXIS)[axis];
    boolean relayed =
        setting.chained() ? lengths.length == 1 : leaves > 1 && boxes < setting.dearBlocks();
    long together =
        relayed && !setting.chained()
            ? Math.clamp(
                leaves / setting.dearBlocks(), 1, Math.max(1, MOST_LEAVES_PER_TURN / inner))
            : 1;
    TileSteps block =
        new TileSteps(
            setting, lengths, cut(relayed ? together * RowScan.LEAF : lengths[axis]), axis);
    TileSteps turn = relayed ? block : block.inner(cut(RowScan.LEAF));
    // Sums run in whole groups, and for short rows that is worth a copy.
    List<Fold> folds = Folds.of(setting, _ -> false);
    boolean padded = leaves == 1 && lengths[axis] % PrefixSum.GROUP != 0 && lengths.length > 1;
    turn.padRows(PrefixSum.GROUP);
    Leaves perLeaf = new Leaves(axis, LEAF_SHIFT, turn.sizeWithout(axis));
    List<List<Operand>> locals = new ArrayList<>();
    List<List<Operand>> totals = new ArrayList<>();
    List<Step> carries = new ArrayList<>();
    int[] outer = new LoopOrder(axis, Grid.NO_AXIS, false).outer(lengths.length, Grid.NO_AXIS);
    for (Fold fold : folds) {
      // Scanning in the results spares the cache a second copy of them.
      boolean inPlace = !padded && !fold.exclusive() && isOwn(turn, fold, relayed);
      locals.add(
          Folds.each(
              fold, (component, type) -> inPlace ? result(component) : turn.scratch(type, 0)));
      totals.add(Folds.each(fold, (_, type) -> turn.perLeaf(type, perLeaf)));
      List<Operand> reached =
          Folds.each(
              fold,
              (_, type) -> relayed ? block.shared(type, axis) : block.scratch(type, 1 << axis));
      carries.add(
          call(
              Purpose.SCAN_CARRY,
              new Nest.Loops(outer, Grid.NO_AXIS, 1),
              Folds.join(totals.getLast(), reached),
              (signature, _, _) -> RowScan.carry(signature, fold, axis, perLeaf.stride())));
    }
    Nest.Loops loops = new Nest.Loops(outer, axis, 0);

    TileSteps local = turn.inner(cut(RowScan.LEAF));
    local.padRows(PrefixSum.GROUP);
    List<Operand> ports = Ports.store(local, false, !padded);
    for (int i = 0; i < folds.size(); i++) {
      Fold fold = folds.get(i);
      local.add(
          call(
              Purpose.SCAN_LOCAL,
              loops,
              Folds.join(Ports.of(fold, ports), locals.get(i), totals.get(i)),
              (signature, _, _) -> RowScan.local(signature, fold, padded)));
    }
    turn.addAll(local.close(together > 1));
    turn.addAll(
        relayed
            ? List.of(new Step.InTurn(setting.space().turn(), carries.toArray(new Step[0])))
            : carries);

    TileSteps update = turn.inner(cut(RowScan.LEAF));
    for (int i = 0; i < folds.size(); i++) {
      Fold fold = folds.get(i);
      update.add(
          call(
              Purpose.SCAN_UPDATE,
              loops,
              Folds.join(locals.get(i), totals.get(i), results(update, fold)),
              (signature, _, _) -> RowScan.update(signature, fold)));
    }
    turn.addAll(update.close(together > 1));
    if (!relayed) {
      block.add(turn.tiles());
    }
    return block;
  }

  private Step call(
      Purpose purpose, Nest.Loops loops, List<Operand> operands, SinkFeed.SinkMaker maker) {
    return SinkFeed.of(operands)
        .call(setting, purpose, Cell.whole(lengths), loops, List.of(), maker);
  }
}
