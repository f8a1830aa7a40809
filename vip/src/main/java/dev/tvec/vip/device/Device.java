package dev.tvec.vip.device;

import dev.tvec.mm.Storage;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An accelerator with memory of its own. It does what it is asked in order, and may do so later.
 * Thread-safe. Any method may throw a {@link DeviceFailure}.
 */
public interface Device extends AutoCloseable {
  /** Some of its memory. */
  interface Block {}

  /** A kernel that it can launch. */
  interface Built {}

  String name();

  boolean isGpu();

  /** The size of its memory. */
  long bytes();

  long largestBlock();

  /** Why its arithmetic in a type has other bits than Java's, or null if it has the same. */
  @Nullable String obstacle(LaneType type);

  Block allocate(long bytes);

  void free(Block block);

  void upload(Storage from, Block to);

  /** Returns when the elements are there. */
  void download(Block from, Storage to);

  /**
   * Builds a <i>grid kernel</i>: one of uniform values only, whose first scalar is the number of a
   * work item. Its first buffer has one {@code I32}, which becomes 1 if an item <i>gives up</i>. A
   * device may give up in place of calling the routine of a patch.
   *
   * @param source takes a listing for people
   */
  Built build(Kernel kernel, Consumer<String> source);

  /** Runs a kernel for each item from 0 below {@code items}, in any order or at once. */
  void launch(Built kernel, Block[] buffers, long[] scalars, int items);

  /** Waits for all that it was asked, and then reads its clock, in nanoseconds. */
  long finish();

  @Override
  void close();
}
