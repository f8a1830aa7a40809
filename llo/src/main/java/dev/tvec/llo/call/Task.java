package dev.tvec.llo.call;

import dev.tvec.ir.Operation;
import dev.tvec.llo.product.Layout;
import dev.tvec.mm.ElementType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Work that all threads share, and that ends before the next task starts. Immutable. */
public sealed interface Task {
  /**
   * One of a task's buffers.
   *
   * @param shared the buffer of the plan that it is, or {@link #OWN} for each thread's own scratch
   * @param exact whether scratch must be an array of just this length
   * @param table the array that it is instead, if any
   */
  record Memory(int shared, ElementType type, long length, boolean exact, int @Nullable [] table) {
    public static final int OWN = -1;
  }

  /**
   * Threads take the tiles of a grid as blocks.
   *
   * @param turns how many places there are where a block waits for the one before it
   * @param shares whether it is worth other threads
   */
  record Blocks(Box grid, Step.Tiles blocks, Memory[] memory, int turns, boolean shares)
      implements Task {}

  /**
   * Work on segments, done in one of two ways that give the same bits.
   *
   * @param probes the way {@code apart} is taken if one of them finds a segment
   * @param stored the buffers of the plan that are windows in {@code whole}, but not {@code apart}
   */
  record Ragged(
      int offsets, List<Probe> probes, List<Task> whole, List<Task> apart, List<Integer> stored)
      implements Task {}

  /** Looks at each multiple of {@code step} for a segment of more than {@code longest} elements. */
  record Probe(long step, long longest) {}

  /** A task that has nothing to do if two buffers of the plan turn out to be the same memory. */
  record Copy(int source, int target, Task task) implements Task {}

  /** Sorts each segment if there are {@code offsets}, which is otherwise -1, or else each row. */
  record Sort(int values, int offsets, long row, boolean positions, int result) implements Task {}

  /** {@link Operation.Order} says what its buffers hold. */
  record Order(
      Operation.Order order,
      int values,
      int offsets,
      int arguments,
      int argumentOffsets,
      int result)
      implements Task {}

  record Product(int left, int right, int result, Layout leftLayout, Layout rightLayout)
      implements Task {}
}
