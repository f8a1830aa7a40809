package dev.tvec.engine.run;

import dev.tvec.llo.call.Task;
import dev.tvec.trt.Claims;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a task: it hands the blocks to threads, and keeps the order where they take turns. */
final class Job implements Consumer<Claims> {
  final Run run;
  final Task.Blocks task;
  final long blocks;

  /** For each place where blocks take turns, the block that may go next. */
  private final @Nullable AtomicLongArray turns;

  /**
   * How many elements the blocks so far have appended. Only the block whose turn it is may touch
   * it.
   */
  long appended;

  /** The blocks that the caller ran before it shared the rest. */
  private long done;

  Job(Run run, Task.Blocks task) {
    this.run = run;
    this.task = task;
    this.blocks = task.blocks().tiling().count(task.grid());
    this.turns = task.turns() > 0 && isShared() ? new AtomicLongArray(task.turns()) : null;
  }

  boolean isShared() {
    return blocks > 1 && task.shares() && !run.memory.isConfined();
  }

  void run() {
    if (!isShared() || run.resources.kernels().isCold()) {
      try (Worker worker = new Worker(this, null)) {
        do {
          run.resources.workers().poll();
          worker.run(done++);
        } while (done < blocks && (!isShared() || run.resources.kernels().isCold()));
      }
    }
    if (done < blocks) {
      run.resources.workers().bulk(blocks - done, turns != null, false, this);
    }
  }

  @Override
  public void accept(Claims claims) {
    long block = claims.next();
    if (block >= 0) {
      try (Worker worker = new Worker(this, claims)) {
        for (; block >= 0; block = claims.next()) {
          worker.run(done + block);
        }
      }
    }
  }

  /** Waits for the block before this one. A thread that works alone has done it already. */
  void await(int turn, long block, @Nullable Claims claims) {
    AtomicLongArray next = turns;
    if (next != null && claims != null && next.get(turn) != block) {
      claims.await(() -> next.get(turn) == block);
    }
  }

  void pass(int turn, long block) {
    if (turns != null) {
      turns.set(turn, block + 1);
    }
  }
}
