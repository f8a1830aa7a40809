package dev.tvec.engine.run;

import org.jspecify.annotations.Nullable;

/** One fused pass over data. Immutable: many runs share it. */
interface Task {
  /** What each thread does in a task: claim blocks until none is left. */
  interface Job {
    void work(Worker worker);
  }

  /** One worker's way to compute a range of rows. */
  interface Rows {
    void run(long from, long to);
  }

  void run(Run run);

  /** A task that can compute any range of its results' first axis from that range of its own. */
  interface ByRows extends Task {
    /** Whether the lengths allow that. */
    boolean splits();

    /**
     * Whether it must be given each block of {@link Layout#LEAF} rows in ascending order, and a
     * relay.
     */
    default boolean carries() {
      return false;
    }

    Rows open(Worker worker, @Nullable Relay relay);
  }
}
