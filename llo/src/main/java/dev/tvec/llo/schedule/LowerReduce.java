package dev.tvec.llo.schedule;

import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Scope;
import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.call.Address.Leaves;
import dev.tvec.llo.call.Argument;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.CallSignature.Purpose;
import dev.tvec.llo.nest.ColumnSink.Mode;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import dev.tvec.llo.nest.PairwiseSink;
import dev.tvec.llo.nest.RowScan;
import dev.tvec.llo.nest.RowSink;
import dev.tvec.spi.Instruction.Reduce;
import java.util.ArrayList;
import java.util.List;

/**
 * Reductions of all elements or along an axis, with their producers. A block totals each leaf of a
 * run of leaves, and combines them pairwise; a second task combines the runs. The lanes go along
 * the axis or across it, whichever suits the data, and the bits are the same.
 */
final class LowerReduce {
  private static final int LEAF_SHIFT = Integer.numberOfTrailingZeros(Fold.LEAF);

  /** The most totals that a block should hold: they stay in the second-level cache. */
  private static final long MOST_TOTALS = 1 << 17;

  /** The most leaves of an axis that is not cut, as it cannot be in a chain. */
  static final long MOST_CHAINED_LEAVES = 64;

  /** The most instructions of the rows that share a loop. Longer bodies hide their own latency. */
  private static final int LONGEST_JAMMED = 48;

  private final Setting setting;
  private final Bound bound;

  /** Whether its one axis is all the positions of a grid with more. */
  private final boolean flat;

  private final long[] lengths;
  private final int axis;
  private final LoopOrder order;
  private final boolean alongRows;
  private final List<Fold> folds;

  /** The totals of each leaf. */
  private final int ways;

  private final long runLength;
  private final long runs;
  private final TileSteps block;
  private final List<Task> after = new ArrayList<>();

  private LowerReduce(Setting setting) {
    this.setting = setting;
    this.bound = setting.bound();
    boolean all = bound.scope instanceof Scope.All;
    this.flat = all && bound.grid.lengths.length > 1;
    this.lengths = all ? new long[] {bound.domain.length()} : bound.grid.lengths;
    this.axis = all ? 0 : bound.grid.pinned;
    List<Fold> builtIn = Folds.of(setting, CombinerCode::isBuiltIn);
    boolean inSequence = !all && lengths[axis] < Scope.Axis.SHORTEST_SPLIT;
    boolean rounds = false;
    boolean commutes = true;
    for (Fold fold : builtIn) {
      rounds |= fold.rounds();
      commutes &= fold.hasOneResultAcrossAndAlong();
    }
    int across = inSequence || commutes ? ~(1 << axis) : 0;
    int along =
        inSequence && (rounds || !commutes || lengths[axis] < LoopOrder.VECTOR) ? 0 : 1 << axis;
    this.order =
        all ? new LoopOrder(0, Grid.NO_AXIS, false) : LoopOrder.of(bound, along | across, false);
    this.alongRows = order.lanes() == axis;
    this.folds = alongRows ? builtIn : Folds.of(setting, _ -> true);
    this.ways = rounds && !alongRows && !inSequence ? Reduce.WIDTH : 1;

    Tiling kept =
        alongRows
            ? rowTiling(setting.blockLength())
            : Tiling.exact(ColumnSteps.keptExtents(setting, lengths, axis, order.lanes(), true));
    this.runLength = runLength(kept);
    this.runs = Math.ceilDiv(lengths[axis], runLength);
    kept.extents()[axis] = runLength;
    this.block = new TileSteps(setting, lengths, kept, alongRows ? Grid.NO_AXIS : order.lanes());
  }

  static Lowered of(Setting setting) {
    return new LowerReduce(setting).lower();
  }

  /** The axis whose rows share a loop, if the lanes run along the rows. */
  private int rowAxis() {
    return order.across();
  }

  private boolean jams() {
    return setting.regular() && rowAxis() != Grid.NO_AXIS && lengths[rowAxis()] >= LoopOrder.JAM;
  }

  /**
   * Whole rows, or a few long ones, of about {@code size} positions. The folded axis is left to
   * set.
   */
  private Tiling rowTiling(long size) {
    Tiling tiling = Tiling.exact(new long[lengths.length]);
    long room = Math.max(1, size / lengths[axis]);
    if (rowAxis() != Grid.NO_AXIS) {
      long fewest = order.transposes() ? LoopOrder.VECTOR : LoopOrder.JAM;
      tiling.extents()[rowAxis()] = Math.max(fewest, room / LoopOrder.JAM * LoopOrder.JAM);
      tiling.least()[rowAxis()] = LoopOrder.JAM;
      room /= lengths[rowAxis()];
    }
    for (int each = lengths.length - 1; each >= 0; each--) {
      if (each != axis && each != rowAxis()) {
        tiling.extents()[each] = Math.max(1, room);
        room /= lengths[each];
      }
    }
    return tiling;
  }

  /** The whole axis, or a power of two of leaves. */
  private long runLength(Tiling kept) {
    long boxes = 1;
    long size = 1;
    for (int each = 0; each < lengths.length; each++) {
      boxes *= each == axis ? 1 : kept.count(each, lengths[each]);
      size *= each == axis ? 1 : kept.capacity(each, lengths[each]);
    }
    long leaves = Math.ceilDiv(lengths[axis], Fold.LEAF);
    if (setting.chained()) {
      return lengths.length == 1 ? RowScan.LEAF : leaves * Fold.LEAF;
    } else if (boxes >= setting.dearBlocks()
        && leaves <= MOST_CHAINED_LEAVES
        && leaves * ways * size <= MOST_TOTALS) {
      return leaves * Fold.LEAF;
    }
    // The totals of a vast axis are about as many within a run as there are runs.
    long balanced = (long) Math.sqrt((double) leaves / ways);
    long positions =
        Math.clamp(
            bound.domain.length() / setting.dearBlocks(),
            setting.blockLength(),
            Sharing.LARGEST_BLOCK);
    return Long.highestOneBit(Math.max(Math.max(1, balanced / 16), positions / size / Fold.LEAF))
        * Fold.LEAF;
  }

  private Lowered lower() {
    boolean whole =
        alongRows ? lengths[axis] <= Fold.LEAF : ways == 1 && lengths[axis] <= ColumnSteps.ROWS;
    long size = block.sizeWithout(axis);
    long stride = size == 1 ? 1 : Math.ceilDiv(size, LoopOrder.VECTOR) * LoopOrder.VECTOR;
    Leaves leaves = new Leaves(axis, LEAF_SHIFT, ways * stride);
    List<List<Operand>> totals = new ArrayList<>();
    for (Fold fold : folds) {
      totals.add(
          Folds.each(
              fold,
              (component, type) ->
                  whole ? block.writable(result(component), false) : block.perLeaf(type, leaves)));
    }
    if (alongRows) {
      addRows(totals, leaves.stride());
    } else {
      addColumns(totals, whole ? Mode.WHOLE : ways == 1 ? Mode.LEAF : Mode.DEALT, stride);
    }
    for (int i = 0; !whole && i < folds.size(); i++) {
      block.add(
          pairwise(
              block,
              folds.get(i),
              totals.get(i),
              axis,
              LEAF_SHIFT,
              ways,
              stride,
              Argument.fixed(stride)));
      deliver(folds.get(i), totals.get(i));
    }
    return new Lowered(lengths, block.tiles(), bound.work(), List.of(), after);
  }

  private Operand result(int component) {
    return setting.result(component, lengths, Grid.rowMajor(lengths, axis));
  }

  private void addRows(List<List<Operand>> totals, long leafStride) {
    Tiling tiling = rowTiling(LoopOrder.TILE);
    tiling.extents()[axis] = flat ? RowScan.LEAF : Fold.LEAF;
    TileSteps tile = block.inner(tiling, axis);
    boolean fuses =
        !flat && folds.getFirst().isBuiltIn() && ColumnSteps.canFuse(bound, folds, axis);
    List<Operand> ports = fuses ? List.of() : unfused(tile);
    for (int i = 0; i < folds.size(); i++) {
      Fold fold = folds.get(i);
      SinkFeed feed = fuses ? RegionSteps.fusing(tile, order) : SinkFeed.of(Ports.of(fold, ports));
      List<Operand> spare =
          fold.isBuiltIn()
              ? List.of()
              : Folds.each(fold, (_, type) -> tile.fixed(type, Reduce.WIDTH));
      for (Cell cell : feed.cells(lengths, ~(1 << axis))) {
        boolean light =
            fold.isBuiltIn()
                && feed.isPlain()
                && LoopOrder.JAM * (feed.size() + fold.width()) <= LONGEST_JAMMED;
        boolean jammed = light && jams() && cell.spans(rowAxis()) && !cell.hasBorder(rowAxis());
        boolean pairs = light && !jammed && fold.rounds();
        Nest.Loops loops =
            new Nest.Loops(order.outer(lengths.length, Grid.NO_AXIS), axis, 0)
                .sampling(RowSink.SAMPLE)
                .jammed(jammed ? LoopOrder.JAM : 1);
        tile.add(
            feed.call(
                setting,
                Purpose.ROWS,
                cell,
                loops,
                Folds.join(totals.get(i), spare),
                (signature, body, first) ->
                    new RowSink(signature, fold, body, first, leafStride, pairs)));
      }
    }
    block.addAll(tile.close(runLength > Sharing.LARGEST_BLOCK));
  }

  private List<Operand> unfused(TileSteps tile) {
    if (!bound.phase.region().parts().isEmpty()) {
      setting.notes().add("passes its values to the fold through scratch");
    }
    return Ports.store(tile, flat, true);
  }

  private void addColumns(List<List<Operand>> totals, Mode mode, long stride) {
    long[] extents = lengths.clone();
    extents[axis] = Fold.LEAF;
    TileSteps leaf = block.inner(Tiling.exact(extents));
    TileSteps tile = block.inner(ColumnSteps.tiling(lengths, axis, order.lanes()));
    boolean fuses = ColumnSteps.canFuse(bound, folds, axis);
    List<Operand> ports = fuses ? List.of() : unfused(tile);
    for (int i = 0; i < folds.size(); i++) {
      SinkFeed feed =
          fuses ? RegionSteps.fusing(tile, order) : SinkFeed.of(Ports.of(folds.get(i), ports));
      ColumnSteps.add(tile, axis, feed, folds.get(i), mode, totals.get(i), stride, List.of());
    }
    leaf.addAll(tile.close(false));
    block.addAll(leaf.close(lengths[axis] > Fold.LEAF));
  }

  /** {@link PairwiseSink} has the parameters. */
  private static Step pairwise(
      TileSteps tile,
      Fold fold,
      List<Operand> totals,
      int axis,
      int shift,
      int ways,
      long stride,
      Argument count) {
    Nest.Loops none = new Nest.Loops(new int[0], Grid.NO_AXIS, 1);
    return SinkFeed.of(totals)
        .call(
            tile.setting,
            Purpose.PAIRWISE,
            Cell.whole(tile.lengths),
            none,
            List.of(),
            (signature, _, _) ->
                new PairwiseSink(signature, fold, axis, shift, ways, stride, count));
  }

  /** Takes a block's totals to the results, by way of a second task if there are several runs. */
  private void deliver(Fold fold, List<Operand> totals) {
    long kept = bound.domain.length() / lengths[axis];
    Leaves perRun = new Leaves(axis, Long.numberOfTrailingZeros(runLength), kept);
    List<Integer> buffers = new ArrayList<>();
    for (int i = 0; i < totals.size(); i++) {
      Operand target = result(fold.first() + i);
      if (runs > 1) {
        buffers.add(setting.space().plan.add(target.type(), runs * kept));
        target =
            new Operand(
                setting.local(buffers.getLast()), false, target.type(), target.access(), perRun);
      }
      block.addAll(Copies.write(block, totals.get(i), target));
    }
    if (runs > 1) {
      after.add(combineRuns(setting, fold, buffers, runs, kept));
    }
  }

  /**
   * A task that combines {@code runs} rows of {@code kept} totals in each buffer into the results.
   */
  private static Task combineRuns(
      Setting stage, Fold stageFold, List<Integer> buffers, long runs, long kept) {
    Setting setting = stage.apart();
    Fold fold = Folds.in(setting, stageFold);
    long[] lengths = {runs, kept};
    long[] firstRow = {0, 1};
    TileSteps block = new TileSteps(setting, lengths, Tiling.exact(runs, LoopOrder.TILE), 1);
    List<Operand> totals =
        Folds.each(
            fold,
            (component, _) ->
                setting
                    .space()
                    .operand(
                        buffers.get(component - fold.first()), Access.affine(lengths, firstRow)));
    block.add(pairwise(block, fold, totals, 0, 0, 1, kept, Argument.of(Argument.Source.EXTENT, 1)));
    for (int i = 0; i < totals.size(); i++) {
      block.addAll(
          Copies.write(block, totals.get(i), setting.result(fold.first() + i, lengths, firstRow)));
    }
    return setting.space().task(lengths, block.tiles(), (double) runs * kept);
  }
}
