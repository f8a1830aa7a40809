package dev.tvec.llo.schedule;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Kind;
import dev.tvec.ir.Scope;
import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.body.Piece;
import dev.tvec.llo.body.Stream;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.Body;
import dev.tvec.llo.nest.CallSignature;
import dev.tvec.llo.nest.CallSignature.Purpose;
import dev.tvec.llo.nest.Fold;
import dev.tvec.llo.nest.LongSegments;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import dev.tvec.llo.nest.SegmentLoop;
import dev.tvec.llo.nest.SegmentLoop.Takes;
import dev.tvec.llo.nest.SegmentWires;
import dev.tvec.mm.ElementType;
import dev.tvec.spi.Instruction.Reduce;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The calls of the stages that share a {@link SegmentLoop}: one for the short segments of a box
 * and, if that met any, those for the long ones.
 */
final class LoopSteps {
  /** A box has up to a leaf of elements and segments, and then the rest of its last leaf. */
  static final long CAPACITY = 2L * SegmentLoop.LEAF;

  /** More instructions would crowd the loop's registers. */
  private static final int MOST_WORK = 2 * ScalarFeeds.LIGHT;

  private static final int SAMPLE = 2048;

  // A group of lanes is about as long as the mean segment, within these bounds.
  private static final int NARROWEST_MAP = 8;
  private static final int WIDEST_MAP = 32;
  private static final int WIDEST_FOLD = 16;

  /**
   * A stage, or one fold of it.
   *
   * @param number which of its stage's folds it is
   * @param own the operands of the fold
   */
  private record Unit(
      Setting setting, SinkFeed feed, @Nullable Fold fold, int number, List<Operand> own) {
    Bound bound() {
      return setting.bound();
    }

    boolean reducesSegments() {
      return bound().kind() == Kind.REDUCE && bound().scope instanceof Scope.Segments;
    }
  }

  private final SegmentChain chain;
  private final boolean shared;
  private final @Nullable LowerKeys keys;
  private final List<Task> after;
  private final TileSteps box;
  private final Operand offsets;
  private final Cell whole;
  private final List<Unit> units = new ArrayList<>();
  private final List<Bound> stages = new ArrayList<>();
  private final Set<Integer> written = new HashSet<>();
  private boolean scans;
  private boolean keyed;
  private int work;

  /** {@link SegmentPass} has the parameters. */
  LoopSteps(
      SegmentChain chain,
      Setting first,
      boolean shared,
      @Nullable LowerKeys keys,
      List<Task> after) {
    this.chain = chain;
    this.shared = shared;
    this.keys = keys;
    this.after = after;
    this.box = new TileSteps(first, chain.lengths, Tiling.exact(CAPACITY, 1), 0);
    this.offsets = SegmentStreams.offsets(first, chain.offsets, chain.lengths);
    this.whole = Cell.whole(chain.lengths);
  }

  private static int workOf(Bound stage, boolean light, List<Fold> folds) {
    int work = light ? stage.phase.region().work() : stage.phase.ports().size();
    for (Fold fold : folds) {
      work += fold.steps();
    }
    return work;
  }

  /**
   * Whether a stage should join those that it has. Only scans hand on their results in registers.
   */
  boolean admits(Setting setting, boolean light, List<Fold> folds) {
    Bound stage = setting.bound();
    boolean follows = !Collections.disjoint(stage.buffers, written);
    boolean direct = light && scans && !(stage.scope instanceof Scope.Keys);
    for (int buffer : stage.buffers) {
      direct &= !setting.placement().segments().get(buffer) && setting.length(buffer) > 0;
    }
    return work + workOf(stage, light, folds) <= MOST_WORK
        && (follows
            ? direct
            : !folds.isEmpty() && !maps() && !(scans && stage.scope instanceof Scope.Keys));
  }

  /** Whether it is one stage of element-wise work alone. */
  private boolean maps() {
    return units.getFirst().fold() == null;
  }

  void add(Setting setting, boolean light, List<Fold> folds) {
    Bound stage = setting.bound();
    TileSteps tile = box.sharedWith(setting);
    List<SinkFeed> feeds =
        light
            ? List.of(RegionSteps.fusing(tile, ScalarFeeds.FLAT, chain.offsets))
            : ScalarFeeds.stored(tile, folds);
    for (int i = 0; i < feeds.size(); i++) {
      Fold fold = folds.isEmpty() ? null : folds.get(i);
      units.add(
          new Unit(
              setting,
              feeds.get(i),
              fold,
              i,
              fold == null ? List.of() : operandsOf(tile, fold, i)));
    }
    stages.add(stage);
    written.addAll(stage.phase.written());
    scans |= stage.kind() == Kind.SCAN;
    keyed |= stage.scope instanceof Scope.Keys;
    work += workOf(stage, light, folds);
  }

  private List<Operand> operandsOf(TileSteps tile, Fold fold, int number) {
    Setting setting = tile.setting;
    if (setting.bound().scope instanceof Scope.Keys) {
      return requireNonNull(keys).bins(number);
    } else if (setting.bound().kind() == Kind.REDUCE) {
      return Folds.join(
          results(setting, fold, SegmentChain.SEGMENTS),
          Folds.each(fold, (_, type) -> tile.fixed(type, Reduce.WIDTH)));
    }
    List<Operand> results = new ArrayList<>();
    for (Operand result : results(setting, fold, SegmentChain.ELEMENTS)) {
      results.add(tile.writable(result, false));
    }
    return Folds.join(results, Folds.each(fold, (_, type) -> lasting(setting, type, 1)));
  }

  private List<Operand> results(Setting setting, Fold fold, int axis) {
    return Folds.each(
        fold,
        (component, _) ->
            setting
                .space()
                .operand(
                    setting.bound().result(component), SegmentStreams.along(axis, chain.lengths)));
  }

  /** Scratch that keeps its elements from one box to the next. */
  private Operand lasting(Setting setting, ElementType type, long length) {
    return new Operand(setting.space().exclusive(type, length), false, type, nowhere());
  }

  private Access nowhere() {
    return Access.affine(chain.lengths, new long[2]);
  }

  /** Its steps for a box, with the windows of their scratch. */
  Step.Tiles steps() {
    Operand flag = box.fixed(ElementType.BOOL, 1);
    boolean reduces = units.stream().anyMatch(Unit::reducesSegments);
    box.add(loop(keyed ? Takes.RANGE : maps() ? Takes.ALL : Takes.SHORT, flag, scans || reduces));
    if (chain.lengths[0] < SegmentLoop.SHORT || !(scans || reduces)) {
      return box.tiles();
    }
    List<Step> forLong = new ArrayList<>();
    if (scans || keyed) {
      forLong.add(loop(scans ? Takes.LONG : Takes.CUT, flag, false));
    }
    for (Unit unit : units) {
      if (unit.reducesSegments()) {
        forLong.addAll(reduceLong(unit, requireNonNull(unit.fold())));
      }
    }
    box.add(new Step.When(flag.buffer(), forLong.toArray(new Step[0])));
    if (scans && shared) {
      passCarries();
    }
    return box.tiles();
  }

  private Step loop(Takes takes, Operand flag, boolean flags) {
    CallSignature signature = new CallSignature(Purpose.SEGMENTS);
    List<Operand> all = new ArrayList<>(List.of(offsets, flag));
    for (Unit unit : units) {
      all.addAll(Folds.join(unit.feed().operands(), unit.own()));
    }
    Setting last = units.getLast().setting();
    // In sample calls too, few segments should be near the end of the box.
    Nest nest = last.nest(signature, whole, SegmentStreams.eachSegment().sampling(SAMPLE), all);
    SegmentWires wires = new SegmentWires(signature, 0);
    SegmentLoop loop = new SegmentLoop(signature, wires, takes);
    if (flags) {
      loop.flagIn(1);
    }
    long mean = Math.ceilDiv(chain.lengths[0], chain.lengths[1]);
    if (takes == Takes.ALL) {
      loop.inGroupsOf(Math.clamp(Long.highestOneBit(mean + mean / 2), NARROWEST_MAP, WIDEST_MAP));
    } else if (takes == Takes.SHORT && units.stream().allMatch(this::suitsGroups)) {
      loop.inGroupsOf(Math.clamp(Long.highestOneBit(2 * mean), SegmentLoop.WAYS, WIDEST_FOLD));
    }
    for (int buffer : written) {
      if (isPassing(buffer, takes)) {
        wires.pass(buffer);
      }
    }
    int first = 2;
    for (Unit unit : units) {
      Body body = bodyOf(unit, signature, wires, first);
      first += unit.feed().operands().size();
      Fold fold = unit.fold();
      if (fold == null || (unit.reducesSegments() && takes == Takes.LONG)) {
        loop.map(body);
      } else if (unit.reducesSegments()) {
        loop.reduce(body, fold, first);
      } else if (unit.bound().kind() == Kind.SCAN) {
        loop.scan(
            body,
            fold,
            first,
            unit.bound().phase.written().subList(fold.first(), fold.first() + fold.width()),
            !shared);
      } else if (takes == Takes.RANGE) {
        loop.bin(body, requireNonNull(keys).bins(signature, unit.number(), first));
      }
      first += unit.own().size();
    }
    return nest.call(last.linker(), loop);
  }

  private boolean suitsGroups(Unit unit) {
    return unit.reducesSegments()
        && chain.mayOverrunStores(unit.setting())
        && SegmentLoop.suitsGroups(requireNonNull(unit.fold()))
        && (unit.feed().piece() == null || ScalarFeeds.mayOverrun(unit.bound()))
        && work * WIDEST_FOLD / SegmentLoop.WAYS <= Piece.MOST_INSTRUCTIONS;
  }

  /** Whether nothing but the loop itself will read what it computes of a buffer. */
  private boolean isPassing(int buffer, Takes takes) {
    boolean passing = !shared && box.setting.isWindow(buffer) && chain.isPrivateTo(stages, buffer);
    for (Unit unit : units) {
      boolean readsAgain =
          unit.reducesSegments() && (takes != Takes.SHORT || !isFusedInLanes(unit));
      passing &= !(readsAgain && unit.bound().buffers.contains(buffer));
    }
    return passing;
  }

  private static boolean isFusedInLanes(Unit unit) {
    return unit.feed().piece() == null || requireNonNull(unit.fold()).isBuiltIn();
  }

  private Body bodyOf(Unit unit, CallSignature signature, SegmentWires wires, int first) {
    signature.note(unit.bound().fusion.stages().indexOf(unit.bound().phase.stage()));
    Piece piece = unit.feed().piece();
    for (int i = 0; piece != null && i < piece.places().size(); i++) {
      if (piece.places().get(i) instanceof Stream stream
          && SegmentStreams.isSource(unit.setting(), stream, unit.feed().operands().get(i))) {
        wires.follow(stream, unit.bound().shiftOf(stream));
      }
    }
    return unit.feed().body(unit.setting(), signature, first, wires);
  }

  private List<Step> reduceLong(Unit inLoop, Fold fold) {
    Setting setting = inLoop.setting();
    // A user's operator takes its lanes from memory.
    TileSteps ports = box.sharedWith(setting).beside();
    Unit unit =
        isFusedInLanes(inLoop)
            ? inLoop
            : new Unit(
                setting,
                ScalarFeeds.stored(ports, List.of(fold)).getFirst(),
                fold,
                0,
                inLoop.own());
    List<Integer> buffers = new ArrayList<>();
    List<Operand> totals =
        Folds.each(
            fold,
            (_, type) -> {
              if (!shared) {
                return lasting(
                    setting, type, LongSegments.leafTotals(LowerSegments.longestHeld(chain)));
              }
              buffers.add(
                  setting.space().plan.add(type, LongSegments.leafTotals(chain.lengths[0])));
              return setting.space().operand(buffers.getLast(), nowhere());
            });

    CallSignature signature = new CallSignature(Purpose.LONG_SEGMENTS);
    int count = unit.feed().operands().size();
    Nest nest =
        setting.nest(
            signature,
            whole,
            SegmentStreams.eachSegment(),
            Folds.join(unit.feed().operands(), List.of(offsets), unit.own(), totals));
    SegmentWires wires = new SegmentWires(signature, count);
    ports.add(
        nest.call(
            setting.linker(),
            LongSegments.reduce(
                signature, wires, fold, bodyOf(unit, signature, wires, 0), count + 1, shared)));
    if (shared) {
      after.add(finish(setting.apart(), fold, buffers));
    }
    return List.of(ports.tiles().body());
  }

  /** The task that combines the leaves of each long segment, from those buffers. */
  private Task finish(Setting setting, Fold stageFold, List<Integer> buffers) {
    Fold fold = Folds.in(setting, stageFold);
    List<Operand> operands =
        Folds.join(
            List.of(SegmentStreams.offsets(setting, chain.offsets, chain.lengths)),
            results(setting, fold, SegmentChain.SEGMENTS),
            Folds.each(
                fold,
                (component, _) ->
                    setting.space().operand(buffers.get(component - fold.first()), nowhere())));
    Step call =
        SinkFeed.of(operands)
            .call(
                setting,
                Purpose.SEGMENT_FINISH,
                whole,
                SegmentStreams.eachSegment(),
                List.of(),
                (signature, _, _) -> LongSegments.finish(signature, fold));
    Step segments =
        new Step.Segments(
            setting.local(chain.offsets),
            Sharing.LARGEST_BLOCK,
            0,
            new Address[0],
            new Step[] {call});
    return LowerSegments.task(
        chain, setting.space(), Sharing.LARGEST_BLOCK, segments, (double) chain.lengths[1]);
  }

  /** Each box has scanned its own part of a segment; in its turn it learns what came before. */
  private void passCarries() {
    List<Step> carries = new ArrayList<>();
    List<Step> updates = new ArrayList<>();
    for (Unit unit : units) {
      Setting setting = unit.setting();
      Fold fold = requireNonNull(unit.fold());
      List<Operand> results = unit.own().subList(0, fold.width());
      List<Operand> last = unit.own().subList(fold.width(), 2 * fold.width());
      List<Operand> carry =
          Folds.each(
              fold,
              (_, type) -> setting.space().operand(setting.space().plan.add(type, 1), nowhere()));
      SinkFeed feed = SinkFeed.of(List.of(offsets));
      carries.add(
          feed.call(
              setting,
              Purpose.SEGMENT_CARRY,
              whole,
              new Nest.Loops(new int[0], Grid.NO_AXIS, 1),
              Folds.join(last, carry),
              (signature, _, _) -> LongSegments.carry(signature, fold)));
      updates.add(
          feed.call(
              setting,
              Purpose.SEGMENT_UPDATE,
              whole,
              new Nest.Loops(new int[0], 0, 0),
              Folds.join(last, results),
              (signature, _, _) -> LongSegments.update(signature, fold)));
    }
    box.add(new Step.InTurn(box.setting.space().turn(), carries.toArray(new Step[0])));
    box.addAll(updates);
  }
}
