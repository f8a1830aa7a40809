package dev.tvec.llo.schedule;

import dev.tvec.ir.Kind;
import dev.tvec.ir.Term;
import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.call.Address.Leaves;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.BinSink;
import dev.tvec.llo.nest.BinSink.Mode;
import dev.tvec.llo.nest.CallSignature.Purpose;
import dev.tvec.llo.nest.ColumnSink;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.List;

/**
 * Multi-reduce and multi-prefix. With few keys, each chunk of the elements has bins of its own; the
 * chunks follow from the lengths alone, so the bits do too. With many keys there is one set of
 * bins, and each thread of a reduction takes a range of the keys.
 */
final class LowerKeys {
  /** Enough to share among many threads, and few enough that combining them costs little. */
  private static final long MOST_CHUNKS = 64;

  /** Bounds the memory of all the chunks' bins. */
  private static final long MOST_BINS = 1 << 21;

  /** A shorter chunk is not worth another thread. */
  private static final long SHORTEST_CHUNK = 1 << 14;

  /** With fewer elements for each bin, clearing and combining the bins outweighs the sharing. */
  private static final long ELEMENTS_PER_BIN = 8;

  /** The elements of one call, whose ports stay in the first-level cache. */
  private static final long TILE = 4 * LoopOrder.TILE;

  private final Setting stage;
  private final Bound bound;

  /** The elements, and the keys. */
  private final long[] lengths;

  /** A power of two. */
  private final long chunkLength;

  private final long chunks;
  private final double work;

  /** For each component, the buffer of the plan with a row of bins for each chunk. */
  private final List<Integer> bins = new ArrayList<>();

  private LowerKeys(Setting setting, long keys) {
    this.stage = setting;
    this.bound = setting.bound();
    this.lengths = new long[] {bound.domain.length(), keys};
    long affordable = lengths[0] / Math.max(SHORTEST_CHUNK, ELEMENTS_PER_BIN * keys);
    long wanted = Math.clamp(Math.min(affordable, MOST_BINS / Math.max(keys, 1)), 1, MOST_CHUNKS);
    this.chunkLength = Long.highestOneBit(2 * Math.ceilDiv(lengths[0], wanted) - 1);
    this.chunks = Math.ceilDiv(lengths[0], chunkLength);
    this.work = bound.work() + RaggedFolds.WORK * lengths[0];
  }

  static Lowered of(Setting setting, long keys) {
    LowerKeys it = new LowerKeys(setting, keys);
    return it.bound.kind() == Kind.SCAN ? it.scan() : it.reduce();
  }

  private static List<Fold> folds(Setting setting) {
    return Folds.of(setting, _ -> true);
  }

  private void addBins() {
    for (Term port : bound.phase.ports().subList(0, bound.phase.ports().size() - 1)) {
      bins.add(stage.space().plan.add(port.type(), chunks * lengths[1]));
    }
  }

  private Lowered reduce() {
    List<Task> after = new ArrayList<>();
    if (chunks == 1) {
      for (int component = 0; component < bound.phase.ports().size() - 1; component++) {
        bins.add(RaggedFolds.resultArray(stage, component, after));
      }
    } else {
      addBins();
      for (Fold fold : folds(stage)) {
        after.add(
            LowerReduce.combineRuns(
                stage, fold, bins.subList(fold.first(), bins.size()), chunks, lengths[1]));
      }
    }
    long ranges = chunks == 1 && lengths[0] > 4 * SHORTEST_CHUNK ? stage.threads() : 1;
    return new Lowered(
        lengths,
        blocks(
            stage, ranges > 1 ? Mode.FILTER : Mode.REDUCE, Math.ceilDiv(lengths[1], ranges), true),
        work,
        List.of(),
        after);
  }

  private Lowered scan() {
    addBins();
    List<Task> before = new ArrayList<>();
    if (chunks > 1) {
      Setting first = stage.apart();
      before.add(first.space().task(lengths, blocks(first, Mode.REDUCE, lengths[1], true), work));
      before.add(startsOfChunks());
    }
    return new Lowered(
        lengths, blocks(stage, Mode.SCAN, lengths[1], chunks == 1), work, before, List.of());
  }

  /** A task that replaces each chunk's bins with the totals of the chunks before it. */
  private Task startsOfChunks() {
    Setting setting = stage.apart();
    long[] grid = {chunks, lengths[1]};
    Access rows = Access.affine(grid, new long[] {lengths[1], 1});
    TileSteps block =
        new TileSteps(setting, grid, Tiling.exact(chunks, LoopOrder.VECTOR * LoopOrder.VECTOR), 1);
    for (Fold own : folds(setting)) {
      Fold fold = new Fold(own.parts(), own.first(), own.seeds(), true);
      List<Operand> totals =
          Folds.each(fold, (component, _) -> setting.space().operand(bins.get(component), rows));
      List<Operand> starts =
          Folds.each(
              fold, (component, _) -> block.writable(totals.get(component - fold.first()), true));
      ColumnSteps.add(
          block, 0, SinkFeed.of(totals), fold, ColumnSink.Mode.WHOLE, starts, 0, starts);
    }
    return setting.space().task(grid, block.tiles(), (double) chunks * lengths[1]);
  }

  private Step.Tiles blocks(Setting setting, Mode mode, long keys, boolean clears) {
    TileSteps block =
        new TileSteps(setting, lengths, Tiling.exact(chunkLength, Math.max(1, keys)), 0);
    TileSteps tile = block.inner(Tiling.exact(TILE, Math.max(1, keys)));
    List<Fold> folds = folds(setting);
    List<SinkFeed> feeds = RaggedFolds.feeds(tile, folds, mode != Mode.FILTER);
    Leaves perChunk = new Leaves(0, Long.numberOfTrailingZeros(chunkLength), lengths[1]);
    Cell whole = Cell.whole(lengths);
    for (int i = 0; i < folds.size(); i++) {
      Fold fold = folds.get(i);
      List<Operand> own =
          Folds.each(
              fold,
              (component, type) ->
                  new Operand(
                      setting.local(bins.get(component)),
                      false,
                      type,
                      Access.affine(lengths, new long[] {0, 1}),
                      perChunk));
      for (int component = 0; clears && component < own.size(); component++) {
        block.add(
            new Step.Fill(
                own.get(component).buffer(),
                own.get(component).addressIn(whole),
                1,
                fold.seeds().get(component)));
      }
      if (mode == Mode.SCAN) {
        own.addAll(
            Folds.each(
                fold,
                (component, _) ->
                    tile.writable(setting.result(component, lengths, new long[] {1, 0}), false)));
      } else if (mode == Mode.FILTER) {
        own.add(tile.fixed(ElementType.BOOL, TILE));
        for (Operand port : feeds.get(i).operands()) {
          own.add(tile.fixed(port.type(), TILE));
        }
      }
      tile.add(
          feeds
              .get(i)
              .call(
                  setting,
                  Purpose.BINS,
                  whole,
                  new Nest.Loops(new int[0], 0, 0),
                  own,
                  (signature, body, first) -> new BinSink(signature, fold, body, first, mode)));
    }
    block.addAll(tile.close(true));
    return block.tiles();
  }
}
