package dev.tvec.llo.schedule;

import static dev.tvec.llo.nest.Nest.ROWS_TOGETHER;

import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.CallSignature.Purpose;
import dev.tvec.llo.nest.ColumnSink;
import dev.tvec.llo.nest.ColumnSink.Mode;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import java.util.List;

/** The calls of a reduction or scan whose lanes run across the folded axis. */
final class ColumnSteps {
  /**
   * The widest block: one row of totals stays in the first-level cache, and a row is a few pages.
   */
  private static final int WIDEST = 2048;

  /** Narrower blocks would use too little of each page to be worth making for another thread. */
  private static final int NARROWEST = 128;

  /** A longer body takes more time than the memory does, so it gains nothing from unrolled rows. */
  private static final int LONGEST_UNROLLED = 10;

  /** The rows of a tile that has registers. An axis that is no longer is taken whole. */
  static final int ROWS = 64;

  /** The positions of such a tile. */
  private static final int TILE = 4 * LoopOrder.TILE;

  private ColumnSteps() {}

  /**
   * The extents of a block on the axes that are kept. Threads may share a long axis only if the
   * caller {@code cutsAxis}.
   */
  static long[] keptExtents(
      Setting setting, long[] lengths, int axis, int lanes, boolean cutsAxis) {
    // Long rows stream best, so the threads first share the leaves of the axis.
    long runs = cutsAxis ? Math.ceilDiv(lengths[axis], Fold.LEAF) : 1;
    long kept = setting.bound().domain.length() / lengths[axis];
    return extents(
        lengths,
        axis,
        lanes,
        Math.clamp(
            Math.ceilDiv(kept, Math.ceilDiv(setting.dearBlocks(), runs)), NARROWEST, WIDEST));
  }

  private static long[] extents(long[] lengths, int axis, int lanes, long size) {
    long[] extents = new long[lengths.length];
    long even = Math.ceilDiv(lengths[lanes], Math.ceilDiv(lengths[lanes], size));
    extents[lanes] = Math.ceilDiv(even, LoopOrder.VECTOR) * LoopOrder.VECTOR;
    long room = size / even;
    for (int each = lengths.length - 1; each >= 0; each--) {
      if (each != axis && each != lanes) {
        extents[each] = Math.max(1, room);
        room /= lengths[each];
      }
    }
    return extents;
  }

  /** The tiles within a block that hold registers and copies. */
  static Tiling tiling(long[] lengths, int axis, int lanes) {
    long[] extents = extents(lengths, axis, lanes, TILE / Math.min(lengths[axis], ROWS));
    extents[axis] = ROWS;
    return Tiling.exact(extents);
  }

  /** Adds the calls. {@code results} are those of a scan, and none for a reduction. */
  static void add(
      TileSteps tile,
      int axis,
      SinkFeed feed,
      Fold fold,
      Mode mode,
      List<Operand> totals,
      long totalStride,
      List<Operand> results) {
    long[] lengths = tile.lengths;
    long width = Math.min(lengths[tile.lanes], WIDEST);
    List<Operand> spare =
        mode == Mode.WHOLE ? totals : Folds.each(fold, (_, type) -> tile.fixed(type, width));

    boolean streams =
        mode != Mode.WHOLE
            && results.isEmpty()
            && width >= WIDEST / ROWS_TOGETHER
            && fold.isBuiltIn()
            && feed.isPlain()
            && feed.size() + fold.width() <= LONGEST_UNROLLED;
    // Narrow rows follow each other in memory, so many of them are one stream.
    int together = Math.clamp(WIDEST / width, ROWS_TOGETHER, ROWS);
    // Each lane then folds a short run of neighbours, in a loop that C2 can unroll.
    boolean unrolls =
        mode == Mode.WHOLE
            && lengths[axis] <= Nest.LONGEST_CONSTANT
            && Nest.widestStride(feed.operands(), tile.lanes) > 1;
    int[] outer = new LoopOrder(tile.lanes, Grid.NO_AXIS, false).outer(lengths.length, axis);
    for (Cell cell : feed.cells(lengths, ~(1 << tile.lanes | 1 << axis))) {
      Nest.Loops loops =
          new Nest.Loops(outer, tile.lanes, RegionSteps.constantCount(tile, cell))
              .folding(axis, unrolls && cell.spans(axis) ? (int) lengths[axis] : 0);
      tile.add(
          feed.call(
              tile.setting,
              Purpose.COLUMNS,
              cell,
              loops,
              Folds.join(totals, spare, results),
              (signature, body, first) ->
                  new ColumnSink(
                      signature,
                      fold,
                      body,
                      first,
                      mode,
                      !results.isEmpty(),
                      axis,
                      together,
                      streams,
                      totalStride)));
    }
  }

  /** Whether the stage's last piece can share a kernel with a fold along this axis. */
  static boolean canFuse(Bound bound, List<Fold> folds, int axis) {
    boolean smooth = folds.size() == 1;
    for (Access access : bound.grid.accesses) {
      smooth &= !access.breaks(axis);
    }
    return smooth;
  }
}
