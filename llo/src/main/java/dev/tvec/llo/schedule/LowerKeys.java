package dev.tvec.llo.schedule;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Kind;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Term;
import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Box;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.BinSinks;
import dev.tvec.llo.nest.Bins;
import dev.tvec.llo.nest.Body;
import dev.tvec.llo.nest.CallSignature;
import dev.tvec.llo.nest.CallSignature.Purpose;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import dev.tvec.llo.nest.Sink;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Multi-reduce and multi-prefix. A thread folds a chunk of the elements into bins of its own, and
 * adds those to the totals in its turn. The chunks follow from the lengths alone, so the bits do
 * too. With many keys there is one chunk, and each thread of a reduction takes a range of the keys.
 */
final class LowerKeys {
  /** Enough to share among many threads, and few enough that their turns cost little. */
  private static final long MOST_CHUNKS = 64;

  private static final long MOST_TURNS = 8;

  /** A shorter chunk is not worth another thread. */
  private static final long SHORTEST_CHUNK = 1 << 14;

  /** With this many elements for each bin, clearing and merging the bins costs little. */
  private static final long ELEMENTS_PER_BIN = 16;

  /** With this many, it still costs less than a second thread gains. */
  private static final long FEWEST_PER_BIN = 2;

  /** A scan holds its chunk in scratch until its turn has come. */
  private static final long LONGEST_SCANNED = 1 << 20;

  /** The elements of one call that has scratch, which stays in the first-level cache. */
  private static final long TILE = 4 * LoopOrder.TILE;

  private final Setting setting;
  private final Bound bound;

  /** The stage's grid, and then an axis of bins: one for each key, or a row of them. */
  private final long[] lengths;

  private final int binAxis;

  private final long chunkLength;
  private final boolean several;
  private final boolean filters;
  private final List<Fold> folds = new ArrayList<>();
  private final List<List<Operand>> bins = new ArrayList<>();
  private final List<List<Operand>> totals = new ArrayList<>();
  private final List<Task> after = new ArrayList<>();
  final TileSteps block;

  /** Starts a chunk's steps. */
  LowerKeys(Setting setting) {
    this.setting = setting;
    this.bound = setting.bound();
    this.binAxis = bound.grid.lengths.length;
    this.lengths = Arrays.copyOf(bound.grid.lengths, binAxis + 1);
    lengths[binAxis] = keysOf(bound) * widthOf(bound);
    this.chunkLength = chunkLength(bound);
    this.several = chunkLength < lengths[0];
    this.filters = bound.kind() == Kind.REDUCE && !takesAllKeys(bound) && setting.threads() > 1;
    long[] extents = lengths.clone();
    extents[0] = chunkLength;
    extents[binAxis] =
        Math.max(1, Math.ceilDiv(keysOf(bound), filters ? setting.threads() : 1)) * widthOf(bound);
    this.block = new TileSteps(setting, lengths, Tiling.exact(extents), binAxis - 1);
    for (Fold fold : Folds.of(setting, _ -> true)) {
      addBins(fold.widened());
    }
  }

  private static long keysOf(Bound bound) {
    return bound.scope instanceof Scope.KeyedRows rows
        ? rows.count()
        : ((Scope.Keys) requireNonNull(bound.scope)).count();
  }

  /** The elements that share one key. */
  static long widthOf(Bound bound) {
    return bound.domain.stride(0);
  }

  private static long chunkLength(Bound bound) {
    long length = bound.domain.get(0);
    long worthwhile = Math.ceilDiv(SHORTEST_CHUNK, widthOf(bound));
    long shortest = Math.max(worthwhile, ELEMENTS_PER_BIN * keysOf(bound));
    if (bound.kind() == Kind.SCAN) {
      return shortest <= Math.min(LONGEST_SCANNED, length / 2) ? shortest : length;
    }
    // Threads that each take some keys skip the others' rows at little cost.
    long fewest =
        widthOf(bound) == 1 && length / 2 >= Math.max(worthwhile, FEWEST_PER_BIN * keysOf(bound))
            ? 2
            : 1;
    return Math.ceilDiv(
        length, Long.highestOneBit(Math.clamp(length / shortest, fewest, MOST_CHUNKS)));
  }

  /** Whether a block of the reduction has every key, whatever the threads. */
  static boolean takesAllKeys(Bound bound) {
    return chunkLength(bound) < bound.domain.get(0) || bound.domain.length() <= 4 * SHORTEST_CHUNK;
  }

  private long[] alongBins() {
    long[] strides = new long[lengths.length];
    strides[binAxis] = 1;
    return strides;
  }

  private void addBins(Fold fold) {
    Workspace space = setting.space();
    Access eachKey = Access.affine(lengths, alongBins());
    List<Operand> all =
        Folds.each(
            fold,
            (component, type) -> {
              int result = bound.result(component);
              if (bound.kind() == Kind.REDUCE) {
                ScalarFeeds.standIn(setting, result, after);
              }
              boolean suits = bound.kind() == Kind.REDUCE && space.plan.type(result) == type;
              return space.operand(
                  suits ? result : space.plan.add(type, lengths[binAxis]), eachKey);
            });
    List<Operand> own =
        several
            ? Folds.each(
                fold,
                (_, type) -> new Operand(space.exact(type, lengths[binAxis]), false, type, eachKey))
            : all;
    for (int i = 0; i < own.size(); i++) {
      block.add(
          new Step.Fill(
              own.get(i).buffer(),
              own.get(i).addressIn(Cell.whole(lengths)),
              binAxis,
              fold.seeds().get(i)));
    }
    folds.add(fold);
    bins.add(own);
    totals.add(all);
  }

  List<Fold> folds() {
    return folds;
  }

  List<Operand> bins(int fold) {
    return bins.get(fold);
  }

  /** The bins of a fold, in a nest that has them from operand {@code first} on. */
  Bins bins(CallSignature signature, int fold, int first) {
    Term keys = bound.phase.ports().getLast();
    return new Bins(
        signature, folds.get(fold), first, several && keys.kind() == Kind.CHECK ? keys.slot() : -1);
  }

  static Lowered of(Setting setting) {
    LowerKeys it = new LowerKeys(setting);
    return it.bound.kind() == Kind.SCAN ? it.scan() : it.reduce();
  }

  private List<SinkFeed> feeds(TileSteps tile) {
    return !filters && folds.size() == 1 && ScalarFeeds.isLight(bound)
        ? List.of(RegionSteps.fusing(tile, ScalarFeeds.FLAT))
        : ScalarFeeds.stored(tile, folds);
  }

  /** A call on each element, whose own operands are a fold's bins and then {@code more}. */
  private Step call(Purpose purpose, SinkFeed feed, int fold, List<Operand> more, Maker maker) {
    CallSignature signature = new CallSignature(purpose);
    int first = feed.operands().size();
    Nest nest =
        setting.nest(
            signature,
            Cell.whole(lengths),
            new Nest.Loops(new int[0], 0, 0),
            Folds.join(feed.operands(), bins.get(fold), more));
    Bins own = bins(signature, fold, first);
    return nest.call(
        setting.linker(),
        maker.make(
            signature, own, feed.body(setting, signature, 0, own), first + bins.get(fold).size()));
  }

  private interface Maker {
    Sink make(CallSignature signature, Bins bins, Body body, int more);
  }

  private TileSteps tile() {
    return block.inner(Tiling.exact(TILE, Math.max(1, lengths[1])));
  }

  /** Work without scratch is cut only so that a cancellation is seen. */
  private List<Step> close(TileSteps tile) {
    Tiling coarse = Tiling.exact(Sharing.LARGEST_BLOCK, Math.max(1, lengths[1]));
    return List.of(
        new Step.Tiles(coarse, new Address[0], tile.close(filters).toArray(new Step[0])));
  }

  private Lowered reduce() {
    TileSteps tile = tile();
    List<SinkFeed> feeds = feeds(tile);
    for (int i = 0; i < folds.size(); i++) {
      List<Operand> scratch = new ArrayList<>();
      if (filters) {
        scratch.add(tile.fixed(ElementType.BOOL, TILE));
        for (Operand port : feeds.get(i).operands()) {
          scratch.add(tile.fixed(port.type(), TILE));
        }
      }
      tile.add(
          call(
              Purpose.BINS,
              feeds.get(i),
              i,
              scratch,
              (signature, own, body, more) ->
                  filters
                      ? BinSinks.filter(signature, own, more)
                      : BinSinks.reduce(signature, own, body)));
    }
    return reduce(close(tile), bound.work() + SegmentChain.LOOP_WORK * lengths[0]);
  }

  /** A reduction whose {@code steps} fold a chunk into the bins. */
  Lowered reduce(List<Step> steps, double work) {
    block.addAll(steps);
    List<Step.Call> merges = new ArrayList<>();
    for (int i = 0; i < folds.size(); i++) {
      List<Operand> results =
          Folds.each(
              folds.get(i), (component, _) -> setting.result(component, lengths, alongBins()));
      boolean narrows = false;
      for (int k = 0; k < results.size(); k++) {
        narrows |= results.get(k).type() != totals.get(i).get(k).type();
      }
      if (several || narrows) {
        merges.add(merge(i, results, false));
      }
    }
    block.addAll(several ? inTurns(merges) : List.copyOf(merges));
    return new Lowered(lengths, block.tiles(), work, List.of(), after);
  }

  /** Many keys take their turns in ranges, so that the merges of neighbouring chunks overlap. */
  private List<Step> inTurns(List<Step.Call> merges) {
    long ranges = Math.clamp(lengths[binAxis] / TILE, 1, MOST_TURNS);
    List<Step> turns = new ArrayList<>();
    for (long range = 0; range < ranges; range++) {
      Box keys = new Box(new long[lengths.length], lengths.clone());
      keys.low[binAxis] = range * lengths[binAxis] / ranges;
      keys.high[binAxis] = (range + 1) * lengths[binAxis] / ranges;
      turns.add(
          new Step.InTurn(
              setting.space().turn(),
              merges.stream().map(merge -> merge.within(keys)).toArray(Step[]::new)));
    }
    return turns;
  }

  private Step.Call merge(int fold, List<Operand> shown, boolean showsOld) {
    return SinkFeed.of(List.of())
        .call(
            setting,
            Purpose.BINS_MERGE,
            Cell.whole(lengths),
            new Nest.Loops(new int[0], binAxis, 0),
            Folds.join(bins.get(fold), totals.get(fold), shown),
            (signature, _, _) -> BinSinks.merge(signature, folds.get(fold), showsOld));
  }

  /**
   * Each result is the key's carry plus its total within the chunk, so a sum of weights never
   * falls.
   */
  private Lowered scan() {
    TileSteps tile = tile();
    List<SinkFeed> feeds = feeds(tile);
    List<Operand> keys = several ? List.of(block.scratch(ElementType.I32, ~1)) : List.of();
    List<Step.Call> merges = new ArrayList<>();
    List<Step> updates = new ArrayList<>();
    for (int i = 0; i < folds.size(); i++) {
      List<Operand> results =
          Folds.each(
              folds.get(i),
              (component, _) ->
                  (several ? block : tile)
                      .writable(setting.result(component, lengths, new long[] {1, 0}), false));
      int first = folds.get(i).first();
      List<Operand> within =
          Folds.each(
              folds.get(i),
              (component, type) ->
                  several && type != results.get(component - first).type()
                      ? block.scratch(type, ~1)
                      : results.get(component - first));
      tile.add(
          call(
              Purpose.BINS,
              feeds.get(i),
              i,
              Folds.join(within, keys),
              (signature, own, body, more) -> BinSinks.scan(signature, own, body, more, several)));
      if (several) {
        merges.add(merge(i, bins.get(i), true));
        updates.add(
            call(
                Purpose.BINS_UPDATE,
                SinkFeed.of(Folds.join(within, keys)),
                i,
                results,
                (_, own, body, more) -> BinSinks.update(own, body, more)));
      }
    }
    block.addAll(close(tile));
    if (several) {
      block.addAll(inTurns(merges));
      block.addAll(updates);
    }
    return new Lowered(lengths, block.tiles(), bound.work() + SegmentChain.LOOP_WORK * lengths[0]);
  }
}
