package dev.tvec.llo.schedule;

import static java.util.Objects.requireNonNull;

import dev.tvec.ir.Kind;
import dev.tvec.ir.Scope;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.SegmentLoop;
import dev.tvec.llo.schedule.SegmentChain.Pass;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns a chain over segments into its tasks. A block takes whole segments through all the passes.
 * If one segment is too much for one thread, each pass is a task of its own, whose blocks cut that
 * segment.
 */
final class LowerSegments {
  /** The most elements and segments of a box that has no scratch. */
  static final long LONGEST_BOX = 1 << 15;

  /**
   * The elements and segments that go through several passes together, within the second-level
   * cache.
   */
  private static final long IN_CACHE = 2L * SegmentLoop.LEAF;

  /** One thread takes a segment of this length at least, however few the elements are. */
  private static final long NEVER_SHARED = 1 << 16;

  /** And of this length at most, which bounds its windows. */
  private static final long ALWAYS_SHARED = 1 << 22;

  private final SegmentChain chain;
  private final Lowering lowering;
  private final BitSet windows;
  private final @Nullable Bound tail;

  private LowerSegments(SegmentChain chain, Lowering lowering, BitSet windows) {
    this.chain = chain;
    this.lowering = lowering;
    this.windows = windows;
    this.tail = chain.tail();
  }

  /** {@code windows} are the buffers that nothing else needs. */
  static List<Task> tasks(SegmentChain chain, Lowering lowering, BitSet windows) {
    List<Task> copies = new ArrayList<>();
    for (Bound stage : chain.stages()) {
      for (int buffer : stage.phase.written()) {
        if (stage.kind() == Kind.REDUCE
            && !stage.isDense()
            && chain.axisOf(buffer) == SegmentChain.SEGMENTS) {
          ScalarFeeds.standIn(
              lowering.quietly().setting(stage, new Workspace(lowering.plan()), false, true),
              buffer,
              copies);
        }
      }
    }
    List<Task> tasks = new ArrayList<>(new LowerSegments(chain, lowering, windows).eitherWay());
    tasks.addAll(copies);
    return tasks;
  }

  /** The longest segment that a block may have to take whole. */
  static long longestHeld(SegmentChain chain) {
    return Math.min(chain.lengths[0], 2 * ALWAYS_SHARED);
  }

  private List<Task> eitherWay() {
    Workspace space = new Workspace(lowering.plan());
    Lowered lowered = whole(space);
    List<Task> whole = lowered.tasks(space);
    long elements = chain.lengths[0];
    if (elements <= NEVER_SHARED) {
      return whole;
    }
    long longest =
        Math.clamp(elements / (2L * Math.max(2, lowering.threads())), NEVER_SHARED, ALWAYS_SHARED);
    // Both neighbours run a segment that the end of a tail's block lies in.
    long block = lowered.blocks().tiling().extents()[0];
    List<Task.Probe> probes = new ArrayList<>(List.of(new Task.Probe(longest, longest)));
    if (tail != null) {
      probes.add(new Task.Probe(block, block / 2));
    }
    List<Integer> stored = new ArrayList<>();
    List<Task> apart = new LowerSegments(chain, lowering.quietly(), windows).apart(stored);
    return List.of(new Task.Ragged(chain.offsets, probes, whole, apart, stored));
  }

  /** The stages of a pass that run on boxes of segments. */
  private List<Bound> boxed(Pass pass, boolean withKeys) {
    List<Bound> stages = new ArrayList<>(pass.stages());
    if (tail != null && !(withKeys && tail.scope instanceof Scope.Keys)) {
      stages.remove(tail);
    }
    return stages;
  }

  /** Whether a buffer is needed only while one box goes through these stages. */
  private boolean isFleeting(List<Bound> stages, int buffer) {
    return windows.get(buffer)
        && chain.axisOf(buffer) == SegmentChain.ELEMENTS
        && chain.isPrivateTo(stages, buffer);
  }

  private Address window(Workspace space, int buffer) {
    int axis = chain.axisOf(buffer);
    int local = space.lastingWindow(buffer, Math.min(chain.lengths[axis], LoopSteps.CAPACITY));
    return new Address(
        local,
        0,
        axis == SegmentChain.ELEMENTS ? new long[] {1, 0} : new long[] {0, 1},
        Address.Leaves.NONE);
  }

  private Lowered whole(Workspace space) {
    List<Address> kept = new ArrayList<>();
    List<List<Address>> fleeting = new ArrayList<>();
    for (Pass pass : chain.passes) {
      fleeting.add(new ArrayList<>());
      for (Bound stage : pass.stages()) {
        for (int buffer : stage.phase.written()) {
          if (windows.get(buffer)) {
            boolean brief =
                pass.axis() == SegmentChain.ELEMENTS && isFleeting(boxed(pass, true), buffer);
            (brief ? fleeting.getLast() : kept).add(window(space, buffer));
          }
        }
      }
    }
    Map<Bound, Setting> settings = new HashMap<>();
    for (Bound stage : chain.stages()) {
      settings.put(stage, lowering.setting(stage, space, stage != tail, false));
    }
    Setting end = requireNonNull(settings.get(chain.last()));
    LowerKeys keys = end.bound().scope instanceof Scope.Keys ? new LowerKeys(end) : null;
    int offsets = space.local(chain.offsets);
    List<Step> passes = new ArrayList<>();
    for (int i = 0; i < chain.passes.size(); i++) {
      Pass pass = chain.passes.get(i);
      SegmentPass steps = new SegmentPass(chain, false, keys, List.of());
      for (Bound stage : boxed(pass, true)) {
        Setting setting = requireNonNull(settings.get(stage));
        if (pass.axis() == SegmentChain.ELEMENTS) {
          steps.add(setting);
        } else {
          passes.add(new Step.Member(pass.axis(), LowerMap.of(setting).blocks()));
        }
      }
      if (pass.axis() == SegmentChain.ELEMENTS) {
        passes.add(steps.finish(offsets, fleeting.get(i)));
      }
    }
    // A tail of its own reads the windows when all its block's segments are in them.
    long size =
        tail != null && keys == null
            ? Long.MAX_VALUE
            : chain.passes.size() > 1 || !kept.isEmpty() ? IN_CACHE : Sharing.LARGEST_BLOCK;
    Step segments =
        new Step.Segments(
            offsets, size, 0, kept.toArray(new Address[0]), passes.toArray(new Step[0]));
    if (tail == null) {
      long units = chain.lengths[0] + chain.lengths[1];
      return new Lowered(
          new long[] {units},
          blocks(
              Math.max(
                  SegmentLoop.LEAF,
                  Sharing.blockLength(units, chain.work(), lowering.threads(), false)),
              segments),
          chain.work());
    }
    Step around = new Step.Overlapping(offsets, true, new Step[] {segments});
    if (keys != null) {
      return keys.reduce(List.of(around), chain.work());
    }
    Lowered own = Lowering.stage(end);
    Step[] body = {
      around, new Step.Member(SegmentChain.ELEMENTS, own.blocks().windows(), own.blocks().body())
    };
    return new Lowered(
        own.lengths(),
        new Step.Tiles(own.blocks().tiling(), new Address[0], body),
        chain.work(),
        own.before(),
        own.after());
  }

  private static Step.Tiles blocks(long length, Step body) {
    return new Step.Tiles(Tiling.exact(length), new Address[0], new Step[] {body});
  }

  /** A task whose blocks are equal shares of the elements plus the segments. */
  static Task task(SegmentChain chain, Workspace space, long block, Step body, double work) {
    return space.task(new long[] {chain.lengths[0] + chain.lengths[1]}, blocks(block, body), work);
  }

  /** {@code stored} takes the windows that must be whole buffers instead. */
  private List<Task> apart(List<Integer> stored) {
    BitSet segments = lowering.plan().placement.segments();
    for (Pass pass : chain.passes) {
      for (Bound stage : pass.stages()) {
        for (int buffer : stage.phase.written()) {
          if (windows.get(buffer)
              && !(pass.axis() == SegmentChain.ELEMENTS
                  && isFleeting(boxed(pass, false), buffer))) {
            stored.add(buffer);
            segments.set(buffer, lowering.plan().length(buffer) > Storage.MAXIMUM_ARRAY_LENGTH);
          }
        }
      }
    }
    List<Task> tasks = new ArrayList<>();
    for (Pass pass : chain.passes) {
      List<Bound> stages = boxed(pass, false);
      if (pass.axis() == SegmentChain.SEGMENTS) {
        stages.forEach(stage -> tasks.addAll(alone(stage)));
      } else if (!stages.isEmpty()) {
        tasks.addAll(cutting(stages, stored));
      }
    }
    if (tail != null) {
      tasks.addAll(alone(tail));
    }
    return tasks;
  }

  private List<Task> alone(Bound stage) {
    Workspace space = new Workspace(lowering.plan());
    return Lowering.stage(lowering.setting(stage, space, false, true)).tasks(space);
  }

  private List<Task> cutting(List<Bound> stages, List<Integer> stored) {
    Workspace space = new Workspace(lowering.plan());
    List<Address> own = new ArrayList<>();
    List<Task> tasks = new ArrayList<>();
    SegmentPass steps = new SegmentPass(chain, true, null, tasks);
    for (Bound stage : stages) {
      for (int buffer : stage.phase.written()) {
        if (windows.get(buffer) && !stored.contains(buffer)) {
          own.add(window(space, buffer));
        }
      }
      steps.add(lowering.setting(stage, space, true, false));
    }
    Step body = steps.finish(space.local(chain.offsets), own);
    tasks.addFirst(task(chain, space, SegmentLoop.LEAF, body, chain.work()));
    return tasks;
  }
}
