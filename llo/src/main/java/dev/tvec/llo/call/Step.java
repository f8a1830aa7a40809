package dev.tvec.llo.call;

import dev.tvec.ir.Distribution;
import dev.tvec.llo.product.Layout;
import dev.tvec.vip.Launcher;
import org.jspecify.annotations.Nullable;

/**
 * Something to do to a box of positions. Buffers have their numbers in the {@link Task}. A step
 * that has a {@code cell} does only the part of the box that lies in it.
 *
 * <p>A <i>window</i> is scratch that stands for the current part of a large buffer. Entering a box
 * moves the window's origin to that box's address.
 */
public sealed interface Step {
  /**
   * One call of a kernel.
   *
   * @param buffers its arrays, where {@link #REPORT} is the one that its checks write to
   * @param checks the slot of the node behind each check
   * @param loop the slot of the outermost loop around it, or -1
   */
  record Call(
      Launcher kernel,
      @Nullable Box cell,
      int[] buffers,
      Argument[] scalars,
      int[] checks,
      int loop)
      implements Step {
    public static final int REPORT = -1;

    /** The same call on the part of a box that lies in {@code other}. */
    public Call within(Box other) {
      return new Call(kernel, other, buffers, scalars, checks, loop);
    }
  }

  /**
   * Moves elements between an array, where they are adjacent on the last of {@code axes}, and
   * something that kernels do not address. It stays at the box's corner on other axes.
   */
  record Transfer(Far far, Address there, int near, Address here, int[] axes, @Nullable Box cell)
      implements Step {}

  /** The other end of a {@link Transfer}. */
  sealed interface Far {
    record Read(int buffer) implements Far {}

    record Write(int buffer) implements Far {}

    /**
     * A random stream, whose seed, draw and round are the first elements of the {@code key}
     * buffers.
     */
    record Draw(Distribution distribution, Launcher kernel, int[] key) implements Far {}

    /** The elements of {@code buffer} at the indices that are addressed; zero for a bad one. */
    record Gather(int buffer, int indices) implements Far {}

    /**
     * Writes to {@code buffer} at the indices that are addressed, in order, and skips a bad one.
     */
    record Scatter(int buffer, int indices) implements Far {}
  }

  /** Sets as many adjacent elements as the box has on one axis. */
  record Fill(int buffer, Address start, int axis, Argument value) implements Step {}

  /**
   * Adds the first elements of {@code source}, as many as {@code count} holds, to what earlier
   * blocks kept.
   */
  record Append(int turn, int source, int count, int target) implements Step {}

  /**
   * Multiplies the box's rows of {@code left} by all of {@code right}. The box has whole rows of
   * the result.
   */
  record Product(
      int left, Address leftAt, int right, int result, Address resultAt, Layout rightLayout)
      implements Step {}

  /** A step that runs others. */
  sealed interface Nested extends Step {
    Step[] body();
  }

  /** Runs the body on each tile of the box. */
  record Tiles(Tiling tiling, Address[] windows, Step[] body) implements Nested {}

  /**
   * Takes a range of a chain's {@code units} on one axis to a stage's, with a halo. The last block
   * goes to the end. Only a {@code cyclic} range goes past the ends, where it stands for the other
   * end.
   */
  record Reach(long units, long scale, long before, long after, boolean cyclic) {
    public long low(long unit) {
      return Math.max(cyclic ? -before : 0, unit * scale - before);
    }

    public long high(long unit, long length) {
      long end = (unit < units ? unit * scale : length) + after;
      return cyclic ? end : Math.min(length, end);
    }
  }

  /**
   * One stage of a chain, with a reach for each axis that the chain cuts.
   *
   * @param windows those that it writes, which start with its range
   * @param used all that are in use, if its range is cyclic
   */
  record Link(Reach[] reaches, long[] lengths, Address[] windows, Address[] used, Step[] body)
      implements Nested {}

  /** Takes a range of positions in row-major order, as the few boxes of a grid that make it up. */
  record Unflatten(long[] lengths, Step[] body) implements Nested {}

  /**
   * Cuts a range into boxes of elements (axis 0) and of the segments that they are in (axis 1). The
   * range counts both, on those two axes together, so that empty segments are shared out too.
   *
   * @param size about the most of the range for one box
   * @param leaf 0 for boxes of whole segments, for which the windows grow as they must. Otherwise a
   *     segment may be cut after each multiple of this many elements
   */
  record Segments(int offsets, long size, int leaf, Address[] windows, Step[] body)
      implements Nested {}

  /**
   * Adds to a range of elements the segments that it overlaps, as axis 1. With {@code whole} it
   * also grows to their ends, and keeps the range that it was as axis 2.
   */
  record Overlapping(int offsets, boolean whole, Step[] body) implements Nested {}

  /** One stage of a chain over segments. Its first axis is that axis of the box. */
  record Member(int axis, Address[] windows, Step[] body) implements Nested {
    public Member(int axis, Step... body) {
      this(axis, new Address[0], body);
    }
  }

  /** Runs the body if the first element of {@code flag} is true. */
  record When(int flag, Step[] body) implements Nested {}

  /** Runs the body when all earlier blocks have, each for this {@code number}. */
  record InTurn(int number, Step[] body) implements Nested {}

  /**
   * Runs the body and then swaps each state with its next value, as often as the first element of
   * {@code times} says, or until no element is active.
   *
   * @param rank that of the box
   * @param depth how many loops enclose it
   * @param work how many positions times rounds one run of the body takes on; 0 for a single round
   * @param active the buffer of the flags, or -1
   */
  record Rounds(
      int rank, int depth, int times, int[] states, int[] next, int active, long work, Step[] body)
      implements Nested {}
}
