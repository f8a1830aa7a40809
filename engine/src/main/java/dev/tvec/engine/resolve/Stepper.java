package dev.tvec.engine.resolve;

import static java.util.Objects.requireNonNull;

import dev.tvec.engine.resolve.Sequences.Kernels.Which;
import dev.tvec.engine.run.Resources;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thread's way through parts of a recurrence: several in the lanes, or one alone. */
final class Stepper implements AutoCloseable {
  /** The elements of one input in a tile: a few of those fit the first-level cache. */
  private static final int TILE = 2048;

  /** The steps between two looks for a cancellation. */
  private static final int STEPS_PER_CALL = 1 << 14;

  /**
   * Steps {@code from} below {@code to} of a sequence. A {@code guessed} one starts from the
   * initial state too.
   */
  record Chunk(long sequence, long from, long to, boolean guessed) {}

  private final Sequences data;
  private final Resources resources;
  private final int width;
  private final int rows;
  private final List<Storage> state = new ArrayList<>();
  private final Storage merged = Storage.allocate(ElementType.BOOL, 1);

  /** For the inputs and then the results. */
  private final List<Storage> tiles = new ArrayList<>();

  private final Map<Which, StepCalls> calls = new EnumMap<>(Which.class);

  /** {@code width} is the most lanes. */
  Stepper(Sequences data, Resources resources, int width) {
    this.data = data;
    this.resources = resources;
    this.width = width;
    this.rows = Math.max(4, TILE / width);
    data.results().forEach(result -> state.add(Storage.allocate(result.type(), width)));
  }

  private StepCalls calls(Which which) {
    return calls.computeIfAbsent(
        which,
        _ -> {
          List<Storage> own = new ArrayList<>(data.inputs());
          own.addAll(data.results());
          if (which == Which.IN_LANES) {
            own.forEach(
                whole -> tiles.add(resources.pool().take(whole.type(), (long) rows * width)));
            own = new ArrayList<>(tiles);
          }
          own.addAll(state);
          own.addAll(which == Which.IN_LANES ? List.of() : List.of(merged));
          return data.calls(which, own);
        });
  }

  /** Gives {@code count} lanes the initial states of the sequences that are {@code apart}. */
  void start(int lane, int count, long sequence, long apart) {
    for (int i = 0; i < state.size(); i++) {
      Storage initial = data.initial().get(i);
      boolean each = initial.length() > 1;
      initial.read(
          each ? sequence : 0,
          0,
          each ? apart : 0,
          requireNonNull(state.get(i).array()),
          lane,
          0,
          1,
          count);
    }
  }

  /** Gives the first lane the state that the results hold at a position. */
  void resume(long position) {
    for (int i = 0; i < state.size(); i++) {
      state.get(i).set(0, data.results().get(i).get(position));
    }
  }

  /**
   * Runs a chunk from the first lane's state; if it {@code verifies}, only until it meets the
   * results.
   */
  StepCalls.@Nullable Found alone(Chunk chunk, boolean verifies) {
    StepCalls kernel = calls(verifies ? Which.VERIFYING : Which.ALONE);
    merged.set(0, 0);
    for (long step = chunk.from(); step < chunk.to() && !hasMerged(); step += STEPS_PER_CALL) {
      resources.workers().poll();
      kernel.scalars[0] = data.position(chunk.sequence(), step);
      kernel.scalars[1] = Math.min(STEPS_PER_CALL, chunk.to() - step);
      kernel.scalars[2] = data.shape().inner();
      StepCalls.Found fault = kernel.run(kernel.scalars[1]);
      if (fault != null) {
        return fault;
      }
    }
    return null;
  }

  /** Whether the last chunk that was verified met the results. */
  boolean hasMerged() {
    return merged.get(0) != 0;
  }

  /** Runs whole sequences that are {@code apart}, and returns whether none faulted. */
  boolean whole(long first, int count, long apart) {
    start(0, count, first, apart);
    long pitch = data.position(first + apart, 0) - data.position(first, 0);
    return inLanes(
        count,
        data.shape().length(),
        (reads, step, steps) ->
            move(reads, data.position(first, step), count > 1 ? pitch : 1, 0, count, steps));
  }

  /**
   * The same for any chunks. A lane whose chunk has ended runs on, and what it finds is dropped.
   */
  boolean chunks(List<Chunk> chunks) {
    long longest = 0;
    for (int lane = 0; lane < chunks.size(); lane++) {
      Chunk chunk = chunks.get(lane);
      start(lane, 1, chunk.sequence(), 0);
      longest = Math.max(longest, chunk.to() - chunk.from());
    }
    return inLanes(
        chunks.size(),
        longest,
        (reads, step, steps) -> {
          for (int lane = 0; lane < chunks.size(); lane++) {
            Chunk chunk = chunks.get(lane);
            move(
                reads,
                data.position(chunk.sequence(), chunk.from() + step),
                1,
                lane,
                1,
                (int) Math.min(steps, chunk.to() - chunk.from() - step));
          }
        });
  }

  private interface Mover {
    void move(boolean reads, long step, int steps);
  }

  private boolean inLanes(int lanes, long length, Mover mover) {
    StepCalls kernel = calls(Which.IN_LANES);
    kernel.scalars[0] = lanes;
    kernel.scalars[2] = width;
    for (long step = 0; step < length; step += rows) {
      resources.workers().poll();
      int steps = (int) Math.min(rows, length - step);
      mover.move(true, step, steps);
      kernel.scalars[1] = steps;
      if (kernel.run((long) lanes * steps) != null) {
        return false;
      }
      mover.move(false, step, steps);
    }
    return true;
  }

  /**
   * Moves steps of {@code count} lanes, which lie {@code pitch} apart, to the tiles or from them.
   */
  private void move(boolean reads, long position, long pitch, int lane, int count, int steps) {
    List<Storage> wholes = reads ? data.inputs() : data.results();
    for (int i = 0; i < wholes.size(); i++) {
      Object tile = requireNonNull(tiles.get(reads ? i : data.inputs().size() + i).array());
      if (reads) {
        wholes.get(i).read(position, data.shape().inner(), pitch, tile, lane, width, steps, count);
      } else {
        wholes.get(i).write(position, data.shape().inner(), pitch, tile, lane, width, steps, count);
      }
    }
  }

  @Override
  public void close() {
    tiles.forEach(resources.pool()::give);
  }
}
