package dev.tvec.llo.schedule;

import dev.tvec.ir.Detail;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.nest.CallSignature.Purpose;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.PutSink;
import java.util.List;

/** A scatter of whole rows to distinct places. Its producers store there, on any threads. */
final class LowerPut {
  private LowerPut() {}

  static boolean suits(Setting setting) {
    Bound bound = setting.bound();
    long row = bound.grid.lengths[bound.grid.lengths.length - 1];
    return bound.consumers().getFirst().has(Detail.Flag.RUNS)
        && row == bound.domain.get(bound.domain.rank() - 1)
        && (row >= LoopOrder.VECTOR || row == bound.domain.length())
        && setting.space().isArray(setting.local(bound.result(0)));
  }

  static Lowered of(Setting setting) {
    Bound bound = setting.bound();
    long[] lengths = bound.grid.lengths;
    int result = bound.result(0);
    LoopOrder order = LoopOrder.along(bound, lengths.length - 1, false);
    TileSteps block =
        new TileSteps(
            setting, lengths, order.tiling(lengths, setting.blockLength(), false), order.lanes());
    TileSteps tile = block.inner(order.tiling(lengths, LoopOrder.TILE, false));
    SinkFeed feed = RegionSteps.fusing(tile, order);
    for (Cell cell : feed.cells(lengths, ~(1 << order.lanes()))) {
      tile.add(
          feed.call(
              setting,
              Purpose.PUT,
              cell,
              new Nest.Loops(
                  order.outer(lengths.length, Grid.NO_AXIS),
                  order.lanes(),
                  RegionSteps.constantCount(tile, cell)),
              List.of(),
              (signature, body, _) ->
                  new PutSink(
                      body,
                      signature.buffer(setting.local(result), bound.consumers().getFirst().type()),
                      signature.length(result, setting.length(result)))));
    }
    block.addAll(tile.close(order.transposes()));
    return new Lowered(lengths, block.tiles(), bound.work());
  }
}
