package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.engine.matmul.Factor;
import dev.tvec.engine.matmul.Product;
import dev.tvec.engine.sort.Questions;
import dev.tvec.engine.sort.Ranges;
import dev.tvec.engine.sort.Sorter;
import dev.tvec.hlo.Fusion;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Walk;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.schedule.Overlap;
import dev.tvec.llo.schedule.Placement;
import dev.tvec.llo.schedule.Schedule;
import dev.tvec.llo.schedule.Schedule.Calls;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Claims;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The execution of a schedule: its memory, its constants and its first fault. */
final class Run implements AutoCloseable {

  private static final BitSet NONE = new BitSet(0);
  static final Placement ALL_ARRAYS = new Placement(NONE, NONE, NONE);

  final Resources resources;

  /** By slot. */
  final long[] constants;

  private final Program program;
  private final Schedule schedule;
  private final Walk walk;
  private final long origin;
  private final List<Fusion.Buffer> buffers;
  private final BitSet pooled = new BitSet(0);

  /** By buffer; null outside its lifetime. */
  private @Nullable Storage[] storages;

  private BitSet segments = NONE;
  private BitSet overwriting = NONE;
  private BitSet loose = NONE;

  /** The most that its temporaries and new results hold. */
  private double bytes;

  /** Set if it is one that repeats. */
  private @Nullable Calls repeated;

  /** For such a run, the workers of the tasks that need no other thread. */
  private final IdentityHashMap<Task, Worker> workers = new IdentityHashMap<>(0);

  /** Set while it is being recorded. */
  @Nullable TapeRecorder recorder;

  /** Set if some of its stages go to a device. */
  @Nullable DeviceRun device;

  private boolean keeps;
  private boolean confined;
  private boolean overlaps;
  private volatile @Nullable Mistake mistake;

  Run(Program program, Schedule schedule, Walk walk, long origin) {
    this.program = program;
    this.resources = program.resources;
    this.schedule = schedule;
    this.walk = walk;
    this.origin = origin;
    this.buffers = program.plan.fusion().buffers();
    this.storages = new Storage[buffers.size()];
    this.constants = new long[walk.size()];
    for (int slot : program.constants) {
      constants[slot] = ((Operation.Constant) walk.form(slot).operation()).bits();
    }
  }

  /** Runs once. {@link Program#run} has the parameters. */
  void execute(@Nullable Storage @Nullable [] parameters, @Nullable Storage[] outputs) {
    placeInputs(parameters);
    try {
      placeResults(outputs);
      if (device == null) {
        execute(calls());
      } else {
        mirror(device, outputs).execute(this, calls());
        device.residence.fetchAll();
      }
      for (int i = 0; i < outputs.length; i++) {
        Storage result = storage(program.results[i]);
        if (pooled.get(program.results[i])) {
          result.copyTo(0, requireNonNull(outputs[i]), 0, result.length());
        } else {
          outputs[i] = result;
        }
      }
    } finally {
      close();
    }
  }

  /**
   * Runs as one of many times, and keeps what the next can use until it is closed. Each input and
   * output must lie as it did the first time, and none may overlap another, but for a result in its
   * own input.
   */
  void repeat(@Nullable Storage[] parameters, Storage[] outputs) {
    placeInputs(parameters);
    for (int i = 0; i < outputs.length; i++) {
      storages[program.results[i]] = outputs[i];
    }
    Schedule.Calls calls = repeated;
    if (calls == null) {
      bytes = schedule.peakBytes();
      resources.requireMemory(bytes);
      keeps =
          schedule.temporaryBytes() <= Math.min(TapeRecorder.MOST_BYTES, resources.memoryLimit());
      repeated = calls = calls();
    }
    mistake = null;
    if (device == null) {
      execute(calls);
    } else {
      mirror(device, outputs).execute(this, calls);
    }
  }

  private DeviceRun mirror(DeviceRun run, @Nullable Storage[] outputs) {
    for (int i = 0; i < program.inputs.length; i++) {
      boolean owned =
          walk.form(program.inputSlots[i]).operation() instanceof Operation.Stored stored
              && stored.owned();
      run.bind(
          program.inputs[i],
          storage(program.inputs[i]),
          true,
          owned && !program.isResult(program.inputs[i]));
    }
    for (int i = 0; i < outputs.length; i++) {
      int result = program.results[i];
      if (!buffers.get(result).isInput()) {
        run.bind(result, storage(result), false, outputs[i] == null);
      }
    }
    return run;
  }

  @Override
  public void close() {
    workers.values().forEach(Worker::close);
    workers.clear();
    keeps = false;
    repeated = null;
    while (!pooled.isEmpty()) {
      give(pooled.length() - 1);
    }
  }

  private void placeInputs(@Nullable Storage @Nullable [] parameters) {
    for (int i = 0; i < program.inputs.length; i++) {
      Storage storage = program.input(i, walk, parameters);
      storage.requireReadable();
      storages[program.inputs[i]] = storage;
    }
  }

  private Schedule.Calls calls() {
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

  private void placeResults(@Nullable Storage[] outputs) {
    bytes = schedule.peakBytes();
    boolean[] direct = new boolean[outputs.length];
    for (int i = 0; i < outputs.length; i++) {
      Storage output = outputs[i];
      direct[i] = output != null && canWriteInto(program.results[i], output);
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

  private boolean canWriteInto(int result, Storage output) {
    // Two mappings are seldom of one file: too seldom to refuse a file that no temporary can hold.
    boolean cautious = output.bytes() <= resources.memoryLimit() / 2;
    for (int input : program.inputs) {
      if (device != null && output.overlaps(storage(input))) {
        // If the device fails, the processor starts again from the inputs.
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

  /** Too long for C2 to inline, for the reason that {@link Worker} gives. */
  private void execute(Schedule.Calls calls) {
    List<Schedule.Entry> entries = calls.entries();
    for (int first = 0, count; first < entries.size(); first += count) {
      // An output over an input is safe only in the schedule's order, and kept workers on one
      // thread.
      count = overlaps || repeated != null || recorder != null ? 1 : entries.get(first).wave();
      for (int i = first; i < first + count; i++) {
        for (int buffer : entries.get(i).takes()) {
          hold(buffer, calls);
        }
      }
      resources.kernelsRun().add(count);
      if (recorder != null) {
        recorder.startEntry();
      }
      if (count == 1) {
        RunEvents.run(entries.get(first), this);
      } else {
        List<Schedule.Entry> wave = entries.subList(first, first + count);
        resources
            .workers()
            .bulk(wave.size(), false, confined, claims -> executeClaimed(wave, claims));
      }
      if (mistake != null) {
        throwAnyFault();
      }
      for (int i = first; i < first + count && !keeps; i++) {
        for (int buffer : entries.get(i).gives()) {
          give(buffer);
        }
      }
    }
  }

  void throwAnyFault() {
    Mistake found = mistake;
    if (found != null) {
      throw found.toException(walk, origin);
    }
  }

  private void executeClaimed(List<Schedule.Entry> wave, Claims claims) {
    for (long entry = claims.next(); entry >= 0; entry = claims.next()) {
      RunEvents.run(wave.get((int) entry), this);
    }
  }

  /** Runs tasks in order. Those after one that faults would work on worthless values. */
  void execute(List<Task> tasks) {
    for (int i = 0; i < tasks.size() && (i == 0 || mistake == null); i++) {
      execute(tasks.get(i));
    }
  }

  void spoilTape() {
    if (recorder != null) {
      recorder.spoil();
    }
  }

  private void execute(Task.Blocks task) {
    if (task.shares()) {
      spoilTape();
    } else if (recorder != null) {
      recorder.startTask();
    }
    Worker kept = repeated == null ? null : workers.get(task);
    if (kept == null) {
      Job job = new Job(this, task);
      if (repeated == null || job.isShared()) {
        job.run();
        return;
      }
      kept = new Worker(job, null);
      workers.put(task, kept);
    }
    kept.runAgain();
  }

  /** Too long for C2 to inline, for the reason that {@link Worker} gives. */
  private void execute(Task task) {
    // Tested first, so that a short program never links the switch.
    if (task instanceof Task.Blocks blocks) {
      execute(blocks);
      return;
    }
    if (!(task instanceof Task.Copy)) {
      spoilTape();
    }
    switch (task) {
      case Task.Blocks _ -> throw new AssertionError(task);
      case Task.Copy copy -> {
        if (!storage(copy.source()).sameMemory(storage(copy.target()))) {
          execute(copy.task());
        }
      }
      case Task.Ragged ragged -> ragged(ragged);
      case Task.Sort sort -> sort(sort);
      case Task.Order it ->
          new Questions(
                  storage(it.values()),
                  Ranges.ofOffsets(storage(it.offsets())),
                  storage(it.arguments()),
                  Ranges.ofOffsets(storage(it.argumentOffsets())),
                  storage(it.result()))
              .answer(it.order(), resources.workers(), resources.pool(), confined);
      case Task.Product it ->
          resources
              .products()
              .multiply(
                  new Product(
                      new Factor(storage(it.left()), it.leftLayout()),
                      new Factor(storage(it.right()), it.rightLayout()),
                      storage(it.result()),
                      0),
                  confined);
    }
  }

  private void ragged(Task.Ragged task) {
    SegmentIndex index = new SegmentIndex(storage(task.offsets()));
    if (task.probes().stream().noneMatch(probe -> index.hasLonger(probe.step(), probe.longest()))) {
      execute(task.whole());
      return;
    }
    double more = 0;
    for (int buffer : task.stored()) {
      more += schedule.bytes(buffer);
    }
    resources.requireMemory(bytes + more);
    for (int buffer : task.stored()) {
      storages[buffer] = take(buffer, buffers.get(buffer).type(), schedule.length(buffer));
    }
    execute(task.apart());
    task.stored().forEach(this::give);
  }

  private void sort(Task.Sort sort) {
    Storage values = storage(sort.values());
    Ranges ranges =
        sort.offsets() >= 0
            ? Ranges.ofOffsets(storage(sort.offsets()))
            : Ranges.even(values.length() / sort.row(), sort.row());
    Sorter sorter = new Sorter(resources.workers(), resources.pool());
    if (sort.positions()) {
      sorter.sortIndex(values, storage(sort.result()), ranges, confined);
    } else {
      sorter.sort(values, storage(sort.result()), ranges, confined);
    }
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

  private void give(int buffer) {
    resources.pool().give(storage(buffer));
    pooled.clear(buffer);
    storages[buffer] = null;
  }

  synchronized void report(Mistake found) {
    mistake = Mistake.least(mistake, found);
  }

  Storage storage(int buffer) {
    return requireNonNull(storages[buffer]);
  }

  /** Whether only the caller may touch some of its memory. */
  boolean isConfined() {
    return confined;
  }
}
