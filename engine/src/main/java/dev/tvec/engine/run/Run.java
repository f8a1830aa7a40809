package dev.tvec.engine.run;

import dev.tvec.engine.matmul.Factor;
import dev.tvec.engine.matmul.Product;
import dev.tvec.engine.sort.Questions;
import dev.tvec.engine.sort.Ranges;
import dev.tvec.engine.sort.Sorter;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Walk;
import dev.tvec.llo.call.Task;
import dev.tvec.llo.schedule.Schedule;
import dev.tvec.llo.schedule.Schedule.Calls;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Claims;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The execution of a schedule: its tasks in order, its constants and its first fault. */
final class Run implements AutoCloseable {

  final Resources resources;
  final Holdings memory;

  /** By slot. */
  final long[] constants;

  private final Program program;
  private final Schedule schedule;
  private final Walk walk;
  private final long origin;

  /** Set if it is one that repeats. */
  private @Nullable Calls repeated;

  /** For such a run, the workers of the tasks that need no other thread. */
  private final IdentityHashMap<Task, Worker> workers = new IdentityHashMap<>(0);

  /** Set while it is being recorded. */
  @Nullable TapeRecorder recorder;

  /** Set if some of its stages go to a device. */
  @Nullable DeviceRun device;

  private boolean keeps;

  private volatile @Nullable Mistake mistake;

  Run(Program program, Schedule schedule, Walk walk, long origin) {
    this.program = program;
    this.resources = program.resources;
    this.schedule = schedule;
    this.walk = walk;
    this.origin = origin;
    this.memory = new Holdings(program, schedule);
    this.constants = new long[walk.size()];
    for (int slot : program.constants) {
      constants[slot] = ((Operation.Constant) walk.form(slot).operation()).bits();
    }
  }

  /** Runs once. {@link Program#run} has the parameters. */
  void execute(@Nullable Storage @Nullable [] parameters, @Nullable Storage[] outputs) {
    memory.placeInputs(walk, parameters);
    try {
      memory.placeResults(outputs, device != null);
      if (device == null) {
        execute(memory.calls());
      } else {
        mirror(device, outputs).execute(this, memory.calls());
        device.residence.fetchAll();
      }
      memory.deliver(outputs);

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
    memory.placeInputs(walk, parameters);
    memory.placeRepeated(outputs);
    Schedule.Calls calls = repeated;
    if (calls == null) {
      memory.requireRoom();

      keeps =
          schedule.temporaryBytes() <= Math.min(TapeRecorder.MOST_BYTES, resources.memoryLimit());
      repeated = calls = memory.calls();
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
          memory.storage(program.inputs[i]),
          true,
          owned && !program.isResult(program.inputs[i]));
    }
    for (int i = 0; i < outputs.length; i++) {
      int result = program.results[i];
      if (!program.plan.fusion().buffers().get(result).isInput()) {
        run.bind(result, memory.storage(result), false, outputs[i] == null);
      }
    }
    return run;
  }

  @Override
  public void close() {
    // Most runs have none, and then a first call links no lambda.
    if (!workers.isEmpty()) {
      workers.values().forEach(Worker::close);
      workers.clear();
    }
    keeps = false;
    repeated = null;
    memory.close();
  }

  /** Too long for C2 to inline, for the reason that {@link Worker} gives. */
  private void execute(Schedule.Calls calls) {
    List<Schedule.Entry> entries = calls.entries();
    for (int first = 0, count; first < entries.size(); first += count) {
      // An output over an input is safe only in the schedule's order, and kept workers on one
      // thread.
      count =
          memory.overlaps() || repeated != null || recorder != null ? 1 : entries.get(first).wave();
      for (int i = first; i < first + count; i++) {
        for (int buffer : entries.get(i).takes()) {
          memory.hold(buffer, calls);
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
            .bulk(wave.size(), false, memory.isConfined(), claims -> executeClaimed(wave, claims));
      }
      if (mistake != null) {
        throwAnyFault();
      }
      for (int i = first; i < first + count && !keeps; i++) {
        for (int buffer : entries.get(i).gives()) {
          memory.give(buffer);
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
        if (!memory.storage(copy.source()).sameMemory(memory.storage(copy.target()))) {
          execute(copy.task());
        }
      }
      case Task.Ragged ragged -> ragged(ragged);
      case Task.Sort sort -> sort(sort);
      case Task.Order it ->
          new Questions(
                  memory.storage(it.values()),
                  Ranges.ofOffsets(memory.storage(it.offsets())),
                  memory.storage(it.arguments()),
                  Ranges.ofOffsets(memory.storage(it.argumentOffsets())),
                  memory.storage(it.result()))
              .answer(it.order(), resources.workers(), resources.pool(), memory.isConfined());
      case Task.Product it ->
          resources
              .products()
              .multiply(
                  new Product(
                      new Factor(memory.storage(it.left()), it.leftLayout()),
                      new Factor(memory.storage(it.right()), it.rightLayout()),
                      memory.storage(it.result()),
                      0),
                  memory.isConfined());
    }
  }

  private void ragged(Task.Ragged task) {
    SegmentIndex index = new SegmentIndex(memory.storage(task.offsets()));
    if (task.probes().stream().noneMatch(probe -> index.hasLonger(probe.step(), probe.longest()))) {
      execute(task.whole());
      return;
    }

    memory.holdWhole(task.stored());
    execute(task.apart());
    task.stored().forEach(memory::give);
  }

  private void sort(Task.Sort sort) {
    Storage values = memory.storage(sort.values());
    Ranges ranges =
        sort.offsets() >= 0
            ? Ranges.ofOffsets(memory.storage(sort.offsets()))
            : Ranges.even(values.length() / sort.row(), sort.row());
    Sorter sorter = new Sorter(resources.workers(), resources.pool());
    if (sort.positions()) {
      sorter.sortIndex(values, memory.storage(sort.result()), ranges, memory.isConfined());
    } else {
      sorter.sort(values, memory.storage(sort.result()), ranges, memory.isConfined());
    }
  }

  synchronized void report(Mistake found) {
    mistake = Mistake.least(mistake, found);
  }
}
