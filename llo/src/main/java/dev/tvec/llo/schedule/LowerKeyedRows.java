package dev.tvec.llo.schedule;

import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.BinSinks;
import dev.tvec.llo.nest.CallSignature.Purpose;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sums of whole rows by key, with the lanes along the rows. {@link LowerKeys} has the bins and the
 * chunks.
 */
final class LowerKeyedRows {
  private LowerKeyedRows() {}

  static Lowered of(Setting setting) {
    Bound bound = setting.bound();
    LowerKeys keys = new LowerKeys(setting);
    long[] grid = bound.grid.lengths;
    long[] lengths = keys.block.lengths;
    int lanes = grid.length - 1;
    LoopOrder order = LoopOrder.along(bound, lanes, false);
    TileSteps part =
        keys.block.inner(withAllBins(order.tiling(grid, Sharing.LARGEST_BLOCK, false), lengths));
    TileSteps tile =
        part.inner(withAllBins(order.tiling(grid, 4 * LoopOrder.TILE, false), lengths));
    boolean smooth = Arrays.stream(bound.grid.accesses).allMatch(Access::isAffine);
    SinkFeed feed =
        smooth ? RegionSteps.fusing(tile, order) : SinkFeed.of(Ports.store(tile, false, true));
    if (!smooth) {
      setting.notes().add("passes its values to the fold through scratch");
    }
    long[] eachRow = new long[grid.length];
    eachRow[0] = 1;

    List<Operand> own =
        new ArrayList<>(
            List.of(
                tile.readable(
                    setting.space().operand(bound.offsetsBuffer(), Access.affine(grid, eachRow)))));
    for (Operand bins : keys.bins(0)) {
      own.add(bins.with(Access.affine(grid, Grid.rowMajor(grid, 0))));
    }
    Cell whole = Cell.whole(lengths);
    Nest.Loops loops =
        new Nest.Loops(
            IntStream.range(0, lanes).toArray(), lanes, RegionSteps.constantCount(tile, whole));
    tile.add(
        feed.call(
            setting,
            Purpose.BINS,
            whole,
            loops,
            own,
            (signature, body, first) ->
                BinSinks.rows(
                    signature,
                    keys.folds().getFirst(),
                    body,
                    first,
                    grid.length,
                    LowerKeys.widthOf(bound))));
    part.addAll(tile.close(order.transposes()));
    return keys.reduce(part.close(true), bound.work());
  }

  private static Tiling withAllBins(Tiling tiling, long[] lengths) {
    Tiling wider =
        new Tiling(
            Arrays.copyOf(tiling.extents(), lengths.length),
            Arrays.copyOf(tiling.least(), lengths.length));
    wider.extents()[lengths.length - 1] = Math.max(1, lengths[lengths.length - 1]);
    wider.least()[lengths.length - 1] = 1;
    return wider;
  }
}
