package dev.tvec.engine.resolve;

import dev.tvec.mm.Storage;
import dev.tvec.vip.Launcher;
import java.util.List;

/** Work that is planned once and then run in each round of a loop. It belongs to one thread. */
interface Routine extends AutoCloseable {
  /**
   * Puts storage of the caller's own in {@code outputs}. An input that was planned as <i>spent</i>
   * is the routine's from now on: it becomes an output, or a spare.
   */
  void run(Storage[] inputs, Storage[] outputs);

  /** What a run does, for people. */
  String explain();

  /** Those that a run may call. */
  List<Launcher> kernels();

  /**
   * Whether it is plans alone, which find their data wherever the {@link Spares#residence} has it.
   */
  default boolean isPlans() {
    return false;
  }

  /** Whether one of those might use a device. */
  default boolean mayOffload() {
    return false;
  }

  /** Gives back its scratch, if it holds any. It may run again afterwards. */
  @Override
  default void close() {}
}
