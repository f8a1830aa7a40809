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
  /** Less work than this, in instructions on single elements, stays on the caller. */
  private static final double WORTH_SHARING = 150_000;

  private static final int BLOCKS_PER_THREAD = 16;

  final Resources resources;

  /** By buffer; null outside its lifetime. */
  final @Nullable Storage[] storages;

  /** By slot. */
  final long[] constants;

  private final Program program;
  private final Schedule schedule;
  private final Walk walk;
  private final List<Fusion.Buffer> buffers;
  private final BitSet pooled = new BitSet(0);
  private @Nullable BitSet overwriting;
  private boolean confined;
  private volatile @Nullable Mistake mistake;

  Run(Program program, Schedule schedule, Walk walk) {
    this.program = program;
    this.resources = program.resources;
    this.schedule = schedule;
    this.walk = walk;
    this.buffers = program.plan.fusion().buffers();
    this.storages = new Storage[schedule.lengths.length];
    this.constants = new long[walk.size()];
    for (int slot : program.constants) {
      constants[slot] = ((Operation.Constant) walk.form(slot).operation()).bits();
    }
  }

  static boolean isWorthSharing(double work) {
    return work >= WORTH_SHARING;
  }

  /** A power of two of positions that is worth a claim, and leaves each thread several. */
  static long blockLength(Bound bound, int threads) {
    if (threads == 1 || !isWorthSharing(bound.work())) {
      return bound.domain.length();
    }
    long balanced = bound.domain.length() / ((long) BLOCKS_PER_THREAD * threads);
    return Long.highestOneBit(Math.max(balanced, (long) (WORTH_SHARING / 2) / bound.cost));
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
      for (Schedule.Entry entry : schedule.entries) {
        execute(entry);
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
    for (int input : program.inputs) {
      if (output.overlaps(storage(input))) {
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

  private void execute(Schedule.Entry entry) {
    for (int i = 0; i < entry.takes().size(); i++) {
      take(entry.takes().get(i));
    }
    resources.kernelsRun().increment();
    RunEvents.run(entry, this);
    Mistake found = mistake;
    if (found != null) {
      throw found.toException(walk);
    }
    for (int i = 0; i < entry.gives().size(); i++) {
      give(entry.gives().get(i));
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
    if (blocks <= 1 || confined || !isWorthSharing(work)) {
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
