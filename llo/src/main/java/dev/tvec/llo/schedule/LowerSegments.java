package dev.tvec.llo.schedule;

import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Kind;
import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Argument;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.CallSignature.Purpose;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import dev.tvec.llo.nest.RowScan;
import dev.tvec.llo.nest.SegmentSinks;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.spi.Instruction.Reduce;
import java.util.ArrayList;
import java.util.List;

/** Reductions and scans by segment, with their producers, which run across the boundaries. */
final class LowerSegments {
  /** The most elements and segments of a block, whose ports then stay in the second-level cache. */
  private static final long LARGEST_BLOCK = 1 << 14;

  private final Setting setting;
  private final Bound bound;

  /** The elements, and the segments. */
  private final long[] lengths;

  private final int offsets;
  private final List<Operand> bounds;
  private final Cell whole;

  private LowerSegments(Setting setting) {
    this.setting = setting;
    this.bound = setting.bound();
    this.offsets = bound.offsetsBuffer();
    this.lengths = new long[] {bound.domain.length(), setting.length(offsets) - 1};
    if (setting.placement().segments().get(offsets)) {
      throw new IllegalArgumentException(
          "a nesting of "
              + lengths[1]
              + " segments is over the limit of "
              + (Storage.MAXIMUM_ARRAY_LENGTH - 1));
    }
    Access starts = Access.affine(lengths, new long[] {0, 1});
    this.bounds =
        List.of(
            setting.space().operand(offsets, starts),
            setting.space().operand(offsets, new Access(1, starts.axes())));
    this.whole = Cell.whole(lengths);
  }

  static Lowered of(Setting setting) {
    LowerSegments it = new LowerSegments(setting);
    return it.bound.kind() == Kind.SCAN ? it.scan() : it.reduce();
  }

  private static Nest.Loops eachSegment() {
    return new Nest.Loops(new int[] {1}, 0, 0).sampling(64).sampleRows(200);
  }

  private Step.Tiles blocks(long length, int leaf, TileSteps box) {
    Step.Tiles steps = box.tiles();
    Step segments = new Step.Segments(setting.local(offsets), leaf, steps.windows(), steps.body());
    return new Step.Tiles(Tiling.exact(length), new Address[0], new Step[] {segments});
  }

  /**
   * Blocks are equal shares of the elements plus the segments, so no pattern of lengths starves a
   * thread.
   */
  private Lowered reduce() {
    long length = Math.clamp(setting.blockLength(), 2 * Fold.LEAF, LARGEST_BLOCK);
    TileSteps box = new TileSteps(setting, lengths, Tiling.exact(length + Fold.LEAF, 1), 0);
    List<Fold> folds = Folds.of(setting, CombinerCode::isBuiltIn);
    List<SinkFeed> feeds = RaggedFolds.feeds(box, folds, folds.getFirst().isBuiltIn());
    Temporaries plan = setting.space().plan;
    long leaves = lengths[0] / Fold.LEAF + 1;
    int owners = plan.add(ElementType.I32, leaves);
    Access nowhere = Access.affine(lengths, new long[2]);
    boolean mayBeLong = lengths[0] > Fold.LEAF;
    List<Task> after = new ArrayList<>();
    for (int i = 0; i < folds.size(); i++) {
      Fold fold = folds.get(i);
      List<Integer> buffers = new ArrayList<>();
      List<Task> copies = new ArrayList<>();
      List<Operand> results =
          Folds.each(
              fold,
              (component, _) -> {
                buffers.add(RaggedFolds.resultArray(setting, component, copies));
                return setting.space().operand(buffers.getLast(), bounds.getFirst().access());
              });
      List<Operand> totals =
          Folds.each(
              fold,
              (_, type) -> {
                buffers.add(plan.add(type, SegmentSinks.leafTotals(lengths[0])));
                return setting.space().operand(buffers.getLast(), nowhere);
              });
      List<Operand> spare =
          fold.isBuiltIn()
              ? List.of()
              : Folds.each(fold, (_, type) -> box.fixed(type, Reduce.WIDTH));
      List<Operand> own =
          Folds.join(
              bounds, List.of(setting.space().operand(owners, nowhere)), results, totals, spare);
      SinkFeed feed = feeds.get(i);
      box.add(
          feed.call(
              setting,
              Purpose.SEGMENTS,
              whole,
              eachSegment(),
              Folds.join(bounds, results),
              (signature, body, first) -> SegmentSinks.reduceShort(signature, fold, body, first)));
      if (lengths[0] >= SegmentSinks.SHORT) {
        box.add(
            feed.call(
                setting,
                Purpose.SEGMENTS,
                whole,
                eachSegment(),
                own,
                (signature, body, first) -> SegmentSinks.reduceLong(signature, fold, body, first)));
      }
      if (mayBeLong) {
        after.add(finish(fold, owners, buffers));
      }
      after.addAll(copies);
    }
    long units = lengths[0] + lengths[1];
    List<Task> before =
        mayBeLong ? List.of(LowerMap.fill(setting.apart(), owners, Argument.fixed(0))) : List.of();
    return new Lowered(
        new long[] {units},
        blocks(length, Fold.LEAF, box),
        bound.work() + RaggedFolds.WORK * units,
        before,
        after);
  }

  /** {@code buffers} are the fold's results, and then the totals of its leaves. */
  private Task finish(Fold stageFold, int owners, List<Integer> buffers) {
    Setting own = setting.apart();
    Fold fold = Folds.in(own, stageFold);
    long[] leaves = {own.length(owners)};
    List<Operand> operands = new ArrayList<>();
    operands.add(own.space().operand(owners, Access.affine(leaves, new long[] {1})));
    operands.add(own.space().operand(offsets, Access.affine(leaves, new long[1])));
    for (int i = 0; i < buffers.size(); i++) {
      operands.add(
          own.space()
              .operand(
                  buffers.get(i), Access.affine(leaves, new long[] {i < fold.width() ? 0 : 2})));
    }
    TileSteps block = new TileSteps(own, leaves, Tiling.exact(Sharing.LARGEST_BLOCK), Grid.NO_AXIS);
    Nest.Loops loops = new Nest.Loops(new int[] {0}, Grid.NO_AXIS, 1).sampleRows(200);
    block.add(
        SinkFeed.of(operands)
            .call(
                own,
                Purpose.LONG_SEGMENTS,
                Cell.whole(leaves),
                loops,
                List.of(),
                (signature, _, _) -> SegmentSinks.finish(signature, fold)));
    return own.space().task(leaves, block.tiles(), (double) leaves[0]);
  }

  /**
   * Each block scans its own parts of segments; only a segment that began earlier needs the carry.
   */
  private Lowered scan() {
    TileSteps box = new TileSteps(setting, lengths, Tiling.exact(RowScan.LEAF, 1), 0);
    List<Fold> folds = Folds.of(setting, _ -> true);
    List<SinkFeed> feeds = RaggedFolds.feeds(box, folds, true);
    Access nowhere = Access.affine(lengths, new long[2]);
    List<Step> carries = new ArrayList<>();
    List<Step> updates = new ArrayList<>();
    for (int i = 0; i < folds.size(); i++) {
      Fold fold = folds.get(i);
      List<Operand> results =
          Folds.each(
              fold,
              (component, _) ->
                  box.writable(setting.result(component, lengths, new long[] {1, 0}), false));
      List<Operand> last = Folds.each(fold, (_, type) -> box.fixed(type, 1));
      List<Operand> carry =
          Folds.each(
              fold,
              (_, type) -> setting.space().operand(setting.space().plan.add(type, 1), nowhere));
      box.add(
          feeds
              .get(i)
              .call(
                  setting,
                  Purpose.SEGMENT_SCAN,
                  whole,
                  eachSegment(),
                  Folds.join(bounds, results, last),
                  (signature, body, first) -> SegmentSinks.scan(signature, fold, body, first)));
      Nest.Loops none = new Nest.Loops(new int[0], Grid.NO_AXIS, 1);
      carries.add(
          SinkFeed.of(bounds)
              .call(
                  setting,
                  Purpose.SEGMENT_CARRY,
                  whole,
                  none,
                  Folds.join(last, carry),
                  (signature, _, _) -> SegmentSinks.carry(signature, fold)));
      Nest.Loops lanes = new Nest.Loops(new int[0], 0, 0);
      updates.add(
          SinkFeed.of(bounds)
              .call(
                  setting,
                  Purpose.SEGMENT_UPDATE,
                  whole,
                  lanes,
                  Folds.join(last, results),
                  (signature, _, _) -> SegmentSinks.update(signature, fold)));
    }
    box.add(new Step.InTurn(setting.space().turn(), carries.toArray(new Step[0])));
    box.addAll(updates);
    return new Lowered(
        new long[] {lengths[0]},
        blocks(RowScan.LEAF, 0, box),
        bound.work() + RaggedFolds.WORK * lengths[0]);
  }
}
