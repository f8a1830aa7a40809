package dev.tvec.llo.grid;

import dev.tvec.ir.Kind;
import dev.tvec.ir.Scope;
import dev.tvec.llo.Phase;
import dev.tvec.llo.schedule.Bound;
import dev.tvec.llo.schedule.Schedule;
import dev.tvec.mm.ElementType;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.LaneType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A stage as a device would run it. Immutable.
 *
 * @param obstacle why none can, in which case it has no launches
 * @param buffers all those of the plan that it uses
 * @param firstScratch the number of the first buffer of its own
 * @param scratch the bytes of each of those
 * @param types those that it computes in
 * @param hostWork roughly the instructions that it takes on the processor
 */
public record GridStage(
    Phase phase,
    @Nullable String obstacle,
    List<Launch> launches,
    Set<Integer> buffers,
    int firstScratch,
    List<Long> scratch,
    Set<LaneType> types,
    boolean mayGiveUp,
    double hostWork) {
  /** Each piece of a border is a test at every position. */
  private static final int MOST_PIECES = 32;

  /** Positions are {@code I32}, with room for a tile's overhang. */
  private static final long LONGEST = Integer.MAX_VALUE - (1 << 16);

  /** The launches and the scratch so far. */
  static final class Draft {
    final Bound bound;
    final Schedule schedule;
    final List<Launch> launches = new ArrayList<>();
    private final List<ElementType> types = new ArrayList<>();
    private final List<Long> scratch = new ArrayList<>();

    private Draft(Bound bound, Schedule schedule) {
      this.bound = bound;
      this.schedule = schedule;
      bound.fusion.buffers().forEach(buffer -> types.add(buffer.type()));
    }

    ElementType typeOf(int buffer) {
      return types.get(buffer);
    }

    /** A new buffer of this length for each of those, with its type. */
    List<Integer> scratchLike(List<Integer> tuple, long length) {
      List<Integer> made = new ArrayList<>();
      for (int buffer : tuple) {
        made.add(types.size());
        types.add(typeOf(buffer));
        scratch.add(length * typeOf(buffer).bytes());
      }
      return made;
    }
  }

  /** One for each entry of a schedule that does not chain its stages. */
  public static List<GridStage> allOf(Schedule schedule) {
    return schedule.stages().stream().map(bound -> of(bound, schedule)).toList();
  }

  private static GridStage of(Bound bound, Schedule schedule) {
    Draft draft = new Draft(bound, schedule);
    String obstacle = obstacleIn(draft);
    obstacle = obstacle != null ? obstacle : lower(draft);
    List<Launch> launches = obstacle == null ? List.copyOf(draft.launches) : List.of();
    Set<LaneType> types = EnumSet.noneOf(LaneType.class);
    launches.forEach(launch -> types.addAll(launch.types()));
    return new GridStage(
        bound.phase,
        obstacle,
        launches,
        bound.buffers,
        bound.fusion.buffers().size(),
        draft.scratch,
        types,
        launches.stream().anyMatch(Launch::mayGiveUp),
        bound.work());
  }

  private static @Nullable String obstacleIn(Draft draft) {
    Bound bound = draft.bound;
    LongSummaryStatistics lengths =
        bound.buffers.stream().mapToLong(draft.schedule::length).summaryStatistics();
    lengths.accept(bound.domain.length());
    if (bound.scope instanceof Scope.Segments) {
      lengths.accept(Instruction.Reduce.WIDTH * draft.schedule.length(bound.offsetsBuffer()));
    }
    if (lengths.getMin() == 0) {
      return "it has an empty vector";
    } else if (lengths.getMax() > LONGEST) {
      return "it has more positions than 32 bits can count";
    }
    return Arrays.stream(bound.grid.accesses)
            .flatMap(access -> Arrays.stream(access.axes()))
            .anyMatch(line -> line.count() > MOST_PIECES)
        ? "a border repeats too often"
        : null;
  }

  /** Adds the launches, or says why not. */
  private static @Nullable String lower(Draft draft) {
    Bound bound = draft.bound;
    boolean reduces = bound.kind() == Kind.REDUCE;
    if (bound.consumers().isEmpty()) {
      Positions.map(draft, List.of());
    } else if (bound.kind() == Kind.MATMUL) {
      GridProduct.lower(draft);
    } else if (bound.scope == null) {
      return "a device does not "
          + bound.consumers().getFirst().kind().name().toLowerCase(Locale.ROOT);
    } else if (bound.scope instanceof Scope.Keys || bound.scope instanceof Scope.KeyedRows) {
      return "a device does not work by key";
    } else if (reduces && !GridReduction.keepsOrder(bound)) {
      return "its operator rounds or does not commute, and only the processor has its order";
    } else if (bound.scope instanceof Scope.Segments) {
      GridSegments.lower(draft);
    } else if (reduces) {
      GridReduction.lower(draft);
    } else {
      GridScan.lower(draft);
    }
    return draft.launches.stream()
            .anyMatch(
                launch ->
                    launch.buffers().length + launch.scalars().length > GridKernel.MOST_ARGUMENTS)
        ? "it has too many inputs and constants for one kernel"
        : null;
  }
}
