package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.hlo.Fusion;
import dev.tvec.ir.Walk;
import dev.tvec.llo.schedule.Overlap;
import dev.tvec.llo.schedule.Placement;
import dev.tvec.llo.schedule.Schedule;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memory of each buffer of a {@link Run}. */
final class Holdings implements AutoCloseable {
  private static final BitSet NONE = new BitSet(0);
  static final Placement ALL_ARRAYS = new Placement(NONE, NONE, NONE);

  private final Program program;
  private final Resources resources;
  private final Schedule schedule;
  private final List<Fusion.Buffer> buffers;
  private final BitSet pooled = new BitSet(0);

  /** By buffer; null outside its lifetime. */
  private @Nullable Storage[] storages;

  private BitSet segments = NONE;
  private BitSet overwriting = NONE;
  private BitSet loose = NONE;

  /** The most that its temporaries and new results hold. */
  private double bytes;

  private boolean confined;
  private boolean overlaps;

  Holdings(Program program, Schedule schedule) {
    this.program = program;
    this.resources = program.resources;
    this.schedule = schedule;
    this.buffers = program.plan.fusion().buffers();
    this.storages = new Storage[buffers.size()];
  }

  /** Takes outputs that are known to overlap nothing but an input that they update. */
  void placeRepeated(Storage[] outputs) {
    for (int i = 0; i < outputs.length; i++) {
      storages[program.results[i]] = outputs[i];
    }
  }

  /** Refuses temporaries beyond the memory limit. */
  void requireRoom() {
    bytes = schedule.peakBytes();
    resources.requireMemory(bytes);
  }

  /** Copies the results that could not be written in place, and fills in those that are new. */
  void deliver(@Nullable Storage[] outputs) {
    for (int i = 0; i < outputs.length; i++) {
      Storage result = storage(program.results[i]);
      if (pooled.get(program.results[i])) {
        result.copyTo(0, requireNonNull(outputs[i]), 0, result.length());
      } else {
        outputs[i] = result;
      }
    }
  }

  /** Takes memory for buffers that are usually windows. */
  void holdWhole(List<Integer> windows) {
    double more = 0;
    for (int buffer : windows) {
      more += schedule.bytes(buffer);
    }
    resources.requireMemory(bytes + more);
    for (int buffer : windows) {
      storages[buffer] = take(buffer, buffers.get(buffer).type(), schedule.length(buffer));
    }
  }

  void placeInputs(Walk walk, @Nullable Storage @Nullable [] parameters) {
    for (int i = 0; i < program.inputs.length; i++) {
      Storage storage = program.input(i, walk, parameters);
      storage.requireReadable();
      storages[program.inputs[i]] = storage;
    }
  }

  /** The calls that suit the way in which its inputs and results lie. */
  Schedule.Calls calls() {
    for (int input : program.inputs) {
      survey(input);
    }
    for (int result : program.results) {
      survey(result);
    }
    boolean usual = segments == NONE && overwriting == NONE && loose == NONE;
    Schedule.Calls calls =
        schedule.calls(
            usual ? ALL_ARRAYS : new Placement(segments, overwriting, loose), program.link);
    if (calls.types().size() > storages.length) {
      storages = Arrays.copyOf(storages, calls.types().size());
    }
    return calls;
  }

  private void survey(int buffer) {
    Storage storage = storage(buffer);
    if (storage.array() == null) {
      confined |= storage.isConfined();
      segments = with(segments, buffer);
    } else if (schedule.isGathered(buffer) && Array.getLength(storage.array()) > storage.length()) {
      loose = with(loose, buffer);
    }
  }

  private static BitSet with(BitSet set, int buffer) {
    BitSet own = set == NONE ? new BitSet() : set;
    own.set(buffer);
    return own;
  }

  /** {@code restarts} says that a device may fail, and the processor then needs the inputs. */
  void placeResults(@Nullable Storage[] outputs, boolean restarts) {
    bytes = schedule.peakBytes();
    boolean[] direct = new boolean[outputs.length];
    for (int i = 0; i < outputs.length; i++) {
      Storage output = outputs[i];
      direct[i] = output != null && canWriteInto(program.results[i], output, restarts);
      bytes += direct[i] ? 0 : schedule.bytes(program.results[i]);
    }
    resources.requireMemory(bytes);
    for (int i = 0; i < outputs.length; i++) {
      int result = program.results[i];
      ElementType type = buffers.get(result).type();
      long length = schedule.length(result);
      Storage place =
          direct[i]
              ? requireNonNull(outputs[i])
              : outputs[i] == null ? Storage.allocate(type, length) : take(result, type, length);
      Storage base = storages[result];
      if (base != null && !base.sameMemory(place)) {
        // It updates an input in place, which is not where it is wanted after all.
        base.copyTo(0, place, 0, length);
      }
      storages[result] = place;
    }
  }

  private boolean canWriteInto(int result, Storage output, boolean restarts) {
    // Two mappings are seldom of one file: too seldom to refuse a file that no temporary can hold.
    boolean cautious = output.bytes() <= resources.memoryLimit() / 2;
    for (int input : program.inputs) {
      if (restarts && output.overlaps(storage(input))) {
        return false;
      } else if (input == result && output.sameMemory(storage(input))) {
        continue;
      }
      if (cautious ? output.overlaps(storage(input)) : output.sharesAddresses(storage(input))) {
        overlaps = true;
        Overlap overlap = schedule.overlap(result, input, output.sameMemory(storage(input)));
        if (overlap == Overlap.TEMPORARY) {
          return false;
        } else if (overlap == Overlap.TILE_BY_TILE) {
          overwriting = with(overwriting, result);
        }
      }
    }
    return true;
  }

  /** A buffer's memory, which a temporary takes now if it has none. */
  Storage hold(int buffer, Schedule.Calls calls) {
    Storage known = storages[buffer];
    return known != null
        ? known
        : (storages[buffer] = take(buffer, calls.types().get(buffer), calls.lengths().get(buffer)));
  }

  @Nullable Storage held(int buffer) {
    return storages[buffer];
  }

  void giveIfHeld(int buffer) {
    if (pooled.get(buffer)) {
      give(buffer);
    }
  }

  private Storage take(int buffer, ElementType type, long length) {
    Storage storage = resources.pool().take(type, length, schedule.isGathered(buffer));
    pooled.set(buffer);
    return storage;
  }

  void give(int buffer) {
    resources.pool().give(storage(buffer));
    pooled.clear(buffer);
    storages[buffer] = null;
  }

  Storage storage(int buffer) {
    return requireNonNull(storages[buffer]);
  }

  /** Whether only the caller may touch some of its memory. */
  boolean isConfined() {
    return confined;
  }

  /** Whether an output lies over an input. */
  boolean overlaps() {
    return overlaps;
  }

  @Override
  public void close() {
    while (!pooled.isEmpty()) {
      give(pooled.length() - 1);
    }
  }
}
