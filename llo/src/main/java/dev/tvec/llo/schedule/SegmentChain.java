package dev.tvec.llo.schedule;

import static java.util.Objects.requireNonNull;

import dev.tvec.hlo.Stage;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Scope;
import dev.tvec.ir.Term;
import dev.tvec.llo.body.Stream;
import dev.tvec.llo.body.Stream.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A group whose blocks are whole segments of one nesting. Each stage runs over the elements or over
 * the segments, and reads only what earlier ones wrote for its own segment.
 *
 * <p>The last stage may be a <i>tail</i>, which takes the elements in blocks of its own: a total, a
 * pack or a reduction by key. The others then run on the segments that such a block overlaps.
 */
final class SegmentChain implements Group {
  static final int ELEMENTS = 0;
  static final int SEGMENTS = 1;

  /** What a loop over a segment adds to the cost of each position, in instructions. */
  static final double LOOP_WORK = 12;

  /**
   * With shorter segments, a reduction by key does better in one flat loop, which is never
   * mispredicted.
   */
  private static final int LONG_MEAN = 24;

  /**
   * Each stage that joins has them all checked again, and each adds windows to the cache's load.
   */
  private static final int MOST_STAGES = 32;

  /**
   * Stages on one axis that can take a segment piece by piece. The next pass needs all of it.
   *
   * @param axis {@link #ELEMENTS} or {@link #SEGMENTS}
   */
  record Pass(int axis, List<Bound> stages) {}

  /** Where a buffer is written, and along which axis it lies. */
  private record Origin(Pass pass, int axis, boolean whole) {}

  final int offsets;

  /** On both axes. */
  final long[] lengths;

  /** The tail is among the last one's stages. */
  final List<Pass> passes = new ArrayList<>();

  private final List<Bound> stages;
  private final Map<Integer, Origin> origins = new HashMap<>();

  private SegmentChain(List<Bound> stages, int offsets, long[] lengths) {
    this.stages = stages;
    this.offsets = offsets;
    this.lengths = lengths;
  }

  /** Null unless the stages can be one. {@code lengths} has those of all buffers. */
  static @Nullable SegmentChain of(List<Bound> stages, long[] lengths) {
    for (Bound stage : stages) {
      int offsets = offsetsOf(stage, stages, lengths);
      if (offsets >= 0 && !stage.isEmpty() && stages.size() <= MOST_STAGES) {
        SegmentChain chain =
            new SegmentChain(
                stages, offsets, new long[] {stage.domain.length(), lengths[offsets] - 1});
        for (Bound each : stages) {
          if (!chain.tryToAppend(each)) {
            return null;
          }
        }
        return chain;
      }
    }
    return null;
  }

  /** The offsets that a stage gains from running by, among these stages; or -1. */
  private static int offsetsOf(Bound stage, List<Bound> all, long[] lengths) {
    if (stage.scope instanceof Scope.Segments) {
      return stage.offsetsBuffer();
    }
    for (Term term : stage.phase.stage().fused()) {
      int offsets = stage.offsetsOf(term);
      boolean gains =
          term.kind().followsSegments()
              && (stage.scope instanceof Scope.Keys
                  ? offsets >= 0
                      && stage.domain.length() >= LONG_MEAN * lengths[offsets]
                      && ScalarFeeds.isLight(stage)
                  : ScalarFeeds.mapsBySegment(stage, offsets));
      for (int i = 0; offsets >= 0 && i < all.size(); i++) {
        gains |= all.get(i).phase.written().contains(stage.fusion.sourceOf(term, 0));
      }
      if (offsets >= 0 && gains) {
        return offsets;
      }
    }
    return -1;
  }

  /** The same stages after one more, or null if it cannot join them. */
  static @Nullable SegmentChain prepending(Bound first, Group group, long[] lengths) {
    List<Bound> stages = new ArrayList<>(group.stages());
    stages.addFirst(first);
    return of(stages, lengths);
  }

  private boolean tryToAppend(Bound stage) {
    long length = stage.domain.length();
    int axis = length == lengths[ELEMENTS] ? ELEMENTS : SEGMENTS;
    boolean fits =
        stage.consumers().isEmpty()
            || (axis == ELEMENTS
                && (stage.scope instanceof Scope.Segments
                    ? stage.offsetsBuffer() == offsets
                    : stage == last() && mayBeTail(stage)));
    if (!fits
        || length != lengths[axis]
        || stage.grid.lengths.length != 1
        || !readsOwnSegment(stage, axis)) {
      return false;
    }
    Pass pass = passes.isEmpty() ? null : passes.getLast();
    if (pass == null || pass.axis() != axis || needsAllOf(pass, stage)) {
      pass = new Pass(axis, new ArrayList<>());
      passes.add(pass);
    }
    pass.stages().add(stage);
    for (int buffer : stage.phase.written()) {
      int part = Stage.Output.WHOLE;
      int own = stage.kind() == Kind.REDUCE ? SEGMENTS : axis;
      for (Stage.Output output : stage.phase.stage().outputs()) {
        part = output.buffer() == buffer ? output.part() : part;
        own = output.buffer() == buffer ? axis : own;
      }
      if (origins.put(buffer, new Origin(pass, own, part == Stage.Output.WHOLE)) != null) {
        return false;
      }
    }
    return true;
  }

  private static boolean mayBeTail(Bound stage) {
    return stage.kind() == Kind.PACK
        || RowChain.isTotal(stage)
        || (stage.kind() == Kind.REDUCE
            && stage.scope instanceof Scope.Keys
            && LowerKeys.takesAllKeys(stage));
  }

  private boolean lies(int buffer, int axis) {
    Origin origin = origins.get(buffer);
    return origin == null || (origin.axis() == axis && origin.whole());
  }

  private boolean readsOwnSegment(Bound stage, int axis) {
    boolean own = true;
    for (Stream stream : stage.streams) {
      if (stream.role() == Role.INPUT && origins.containsKey(stream.buffer())) {
        own &= lies(stream.buffer(), axis) && stage.accessOf(stream).isIdentity();
      }
    }
    for (Term term : stage.phase.stage().fused()) {
      for (int i = 0; i < term.arity(); i++) {
        if (term.isIndexing(i) && origins.containsKey(stage.fusion.sourceOf(term, i))) {
          own &=
              i == 0
                  && axis == ELEMENTS
                  && stage.offsetsOf(term) == offsets
                  && lies(
                      stage.fusion.sourceOf(term, 0),
                      term.kind() == Kind.DISTRIBUTE ? SEGMENTS : ELEMENTS);
        }
      }
    }
    return own && Collections.disjoint(stage.phase.seeds(), origins.keySet());
  }

  /** Whether a stage reads a result of the pass at other positions than its own. */
  private boolean needsAllOf(Pass pass, Bound stage) {
    boolean needs = false;
    for (int buffer : stage.phase.readWhole()) {
      Origin origin = origins.get(buffer);
      needs |= origin != null && origin.pass() == pass;
    }
    return needs;
  }

  /** The last stage if it is a tail. */
  @Nullable Bound tail() {
    return last().consumers().isEmpty() || last().scope instanceof Scope.Segments ? null : last();
  }

  /**
   * Whether a stage may store past a segment's end what it mends later. Under a tail two threads
   * may run one segment, and the other could read that.
   */
  boolean mayOverrunStores(Setting setting) {
    boolean own = true;
    for (Stage.Output output : setting.bound().phase.stage().outputs()) {
      own &= setting.isWindow(output.buffer());
    }
    return own || tail() == null;
  }

  /** The axis that a buffer which it writes lies along. */
  int axisOf(int buffer) {
    return requireNonNull(origins.get(buffer)).axis();
  }

  /** Whether only these of its stages use a buffer. */
  boolean isPrivateTo(List<Bound> users, int buffer) {
    boolean only = true;
    for (Bound stage : stages) {
      only &= users.contains(stage) || !stage.buffers.contains(buffer);
    }
    return only;
  }

  @Override
  public List<Bound> stages() {
    return stages;
  }

  @Override
  public Set<Integer> written() {
    return origins.keySet();
  }

  @Override
  public double work() {
    double work = LOOP_WORK * ((double) lengths[ELEMENTS] + lengths[SEGMENTS]);
    for (Bound stage : stages) {
      work += stage.work();
    }
    return work;
  }

  @Override
  public boolean fitsWindow(int buffer) {
    return tail() == null || !last().phase.written().contains(buffer);
  }

  @Override
  public String describe() {
    return stages.size() == 1
        ? ""
        : passes.size() == 1 && tail() == null
            ? "segment by segment; what only its own passes read stays in cache"
            : "segment by segment; what only its own passes read stays in cache, unless a segment is so long that the threads must share it";
  }
}
