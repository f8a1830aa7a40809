package dev.tvec.llo.schedule;

import dev.tvec.hlo.Stage;
import dev.tvec.ir.CombinerCode;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Scope;
import dev.tvec.llo.body.Stream;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.nest.SegmentLoop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one pass over the elements of a box of segments. Folds share a scalar loop with each
 * other and with light work on their results. Anything else runs in the lanes, across the segments'
 * ends.
 */
final class SegmentPass {
  /** From this mean length on, a shift is better copied and read by vector code. */
  private static final int LONG_MEAN = SegmentLoop.SHORT / 2;

  private final SegmentChain chain;
  private final boolean shared;
  private final @Nullable LowerKeys keys;
  private final List<Step> steps = new ArrayList<>();

  private final List<Task> after;
  private @Nullable LoopSteps open;

  /** Whether its boxes must be short: it has scratch, or a scan. */
  private boolean needsLeaves;

  /**
   * Starts with no stages.
   *
   * @param shared whether other threads take other parts of a segment at the same time
   * @param keys the bins of the chain's tail, if that is in this pass
   * @param after takes the tasks that must follow
   */
  SegmentPass(SegmentChain chain, boolean shared, @Nullable LowerKeys keys, List<Task> after) {
    this.chain = chain;
    this.shared = shared;
    this.keys = keys;
    this.after = after;
  }

  void add(Setting setting) {
    Bound stage = setting.bound();
    List<Fold> folds =
        stage.consumers().isEmpty()
            ? List.of()
            : keys != null && stage.scope instanceof Scope.Keys
                ? keys.folds()
                : Folds.of(
                    setting, stage.kind() == Kind.SCAN ? _ -> true : CombinerCode::isBuiltIn);
    boolean light = folds.size() <= 1 && ScalarFeeds.isLight(stage);
    for (Stage.Output output : stage.phase.stage().outputs()) {
      // A fold's loop may skip positions, and scratch would be written out whole.
      light &= folds.isEmpty() || !setting.placement().segments().get(output.buffer());
    }
    if (open != null && (shared || !open.admits(setting, light, folds))) {
      close();
    }
    if (open == null
        && folds.isEmpty()
        && !(ScalarFeeds.mapsBySegment(stage, chain.offsets) && chain.mayOverrunStores(setting))) {
      steps.add(new Step.Member(SegmentChain.ELEMENTS, LowerMap.of(setting).blocks()));
      return;
    }
    light &= open != null || stage.kind() != Kind.REDUCE || !shiftsLongSegments(stage);
    LoopSteps loop = open != null ? open : new LoopSteps(chain, setting, shared, keys, after);
    open = loop;
    loop.add(setting, light, folds);
    needsLeaves |= stage.kind() == Kind.SCAN;
  }

  private boolean shiftsLongSegments(Bound stage) {
    boolean shifts = false;
    for (Stream stream : stage.streams) {
      shifts |= stream.role() == Stream.Role.SEGMENTED && stage.shiftOf(stream) != null;
    }
    return shifts
        && stage.scope instanceof Scope.Segments
        && chain.lengths[0] / chain.lengths[1] >= LONG_MEAN;
  }

  private void close() {
    if (open != null) {
      Step.Tiles loop = open.steps();
      needsLeaves |= loop.windows().length > 0;
      steps.add(new Step.Member(SegmentChain.ELEMENTS, loop.windows(), loop.body()));
      open = null;
    }
  }

  /**
   * The step that runs it on a range of elements and segments. {@code windows} are those that only
   * it uses.
   */
  Step finish(int offsets, List<Address> windows) {
    close();

    long size =
        shared || needsLeaves || !windows.isEmpty() ? SegmentLoop.LEAF : LowerSegments.LONGEST_BOX;
    return new Step.Segments(
        offsets,
        size,
        SegmentLoop.LEAF,
        windows.toArray(new Address[0]),
        steps.toArray(new Step[0]));
  }
}
