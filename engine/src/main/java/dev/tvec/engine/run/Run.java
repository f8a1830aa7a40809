package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.hlo.Fusion;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Walk;
import dev.tvec.mm.BufferPool;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Claims;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One execution of a schedule: its memory, its constants and its first fault. */
final class Run {

  final Resources resources;

  /** By buffer; null outside its lifetime. */
  final @Nullable Storage[] storages;

  /** By slot. */
  final long[] constants;

  private final Program program;
  private final Schedule schedule;
  private final Walk walk;
  private final long origin;
  private final List<Fusion.Buffer> buffers;
  private final BitSet pooled = new BitSet(0);
  private @Nullable BitSet overwriting;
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
    this.storages = new Storage[schedule.lengths.length];
    this.constants = new long[walk.size()];
    for (int slot : program.constants) {
      constants[slot] = ((Operation.Constant) walk.form(slot).operation()).bits();
    }
  }

  void execute(@Nullable Storage @Nullable [] parameters, @Nullable Storage[] outputs) {
    for (int input : program.inputs) {
      int slot = buffers.get(input).term().slot();
      Storage storage =
          walk.form(slot).operation() instanceof Operation.Stored stored
              ? stored.storage()
              : requireNonNull(requireNonNull(parameters)[slot]);
      storage.requireReadable();
      confined |= storage.isConfined();
      storages[input] = storage;
    }
    try {
      placeResults(outputs);
      for (int first = 0, count; first < schedule.entries.length; first += count) {
        // An output over an input is safe only in the schedule's order.
        count = overlaps ? 1 : schedule.waves[first];
        execute(first, count);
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
      while (!pooled.isEmpty()) {
        give(pooled.length() - 1);
      }
    }
  }

  private void placeResults(@Nullable Storage[] outputs) {
    double bytes = schedule.peakBytes;
    for (int i = 0; i < outputs.length; i++) {
      int result = program.results[i];
      Storage output = outputs[i];
      if (output != null && canWriteInto(result, output)) {
        confined |= output.isConfined();
        storages[result] = output;
      } else {
        bytes += (double) schedule.lengths[result] * buffers.get(result).type().bytes();
      }
    }
    resources.requireMemory(bytes);
    for (int i = 0; i < outputs.length; i++) {
      int result = program.results[i];
      if (outputs[i] == null) {
        storages[result] = Storage.allocate(buffers.get(result).type(), schedule.lengths[result]);
      } else if (storages[result] == null) {
        take(result);
      }
    }
  }

  private boolean canWriteInto(int result, Storage output) {
    // Two mappings are seldom of one file: too seldom to refuse a file that no temporary can hold.
    boolean cautious = output.bytes() <= resources.memoryLimit() / 2;
    for (int input : program.inputs) {
      if (cautious ? output.overlaps(storage(input)) : output.sharesAddresses(storage(input))) {
        overlaps = true;
        Overlap overlap = Overlap.of(schedule, result, input, output.sameMemory(storage(input)));
        if (overlap == Overlap.TEMPORARY) {
          return false;
        } else if (overlap == Overlap.TILE_BY_TILE) {
          overwriting = overwriting == null ? new BitSet() : overwriting;
          overwriting.set(result);
        }
      }
    }
    return true;
  }

  /** Runs {@code count} tasks at once. */
  private void execute(int first, int count) {
    Schedule.Entry[] entries = schedule.entries;
    for (int i = first; i < first + count; i++) {
      for (int buffer : entries[i].takes()) {
        take(buffer);
      }
    }
    resources.kernelsRun().add(count);
    if (count == 1) {
      RunEvents.run(entries[first], this);
    } else {
      share(
          count,
          false,
          Sharing.WORTH_SHARING,
          worker -> {
            for (long task = worker.next(); task >= 0; task = worker.next()) {
              RunEvents.run(entries[first + (int) task], this);
            }
          });
    }
    Mistake found = mistake;
    if (found != null) {
      throw found.toException(walk, origin);
    }
    for (int i = first; i < first + count; i++) {
      for (int buffer : entries[i].gives()) {
        give(buffer);
      }
    }
  }

  private void take(int buffer) {
    storages[buffer] = pool().take(buffers.get(buffer).type(), schedule.lengths[buffer]);
    pooled.set(buffer);
  }

  private void give(int buffer) {
    pool().give(storage(buffer));
    pooled.clear(buffer);
    storages[buffer] = null;
  }

  /** Runs a job's blocks on all threads, if that is worth it and allowed. */
  void share(long blocks, boolean ascending, double work, Task.Job job) {
    if (blocks <= 1 || confined || !Sharing.isWorthSharing(work)) {
      perform(job, new Worker(this, null, blocks));
      return;
    }
    resources
        .workers()
        .bulk(
            blocks,
            ascending,
            false,
            new Consumer<Claims>() {
              @Override
              public void accept(Claims claims) {
                perform(job, new Worker(Run.this, claims, blocks));
              }
            });
  }

  /** Runs a job on the caller, whose scratch may serve the jobs that it shares. */
  void alone(Task.Job job) {
    perform(job, new Worker(this, null, 0));
  }

  private static void perform(Task.Job job, Worker worker) {
    try {
      job.work(worker);
    } finally {
      worker.release(0);
    }
  }

  boolean hasFaulted() {
    return mistake != null;
  }

  synchronized void report(Mistake found) {
    if (mistake == null || Mistake.ORDER.compare(found, mistake) < 0) {
      mistake = found;
    }
  }

  Storage storage(int buffer) {
    return requireNonNull(storages[buffer]);
  }

  BufferPool pool() {
    return resources.pool();
  }

  /** Whether only the caller may touch some of its memory. */
  boolean isConfined() {
    return confined;
  }

  /** Whether a result is being written over an input that the same task reads. */
  boolean isOverwriting(int buffer) {
    return overwriting != null && overwriting.get(buffer);
  }
}
