package dev.tvec.llo.schedule;

import dev.tvec.llo.address.Cell;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Step.Far;
import dev.tvec.llo.nest.CallSignature;
import dev.tvec.llo.nest.CallSignature.Purpose;
import dev.tvec.llo.nest.CopySink;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import dev.tvec.llo.nest.TransposeSink;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The steps that copy a tile between an array with adjacent lanes and any other operand. A short
 * stride, as between the pixels of one colour, gets a nest of vector shuffles, and so does a
 * transposition.
 */
final class Copies {
  /** Beyond this a vector of 64 bytes holds too few of the elements for shuffles to gain. */
  static final int LONGEST_STEP = 16;

  /** The most rows that one kernel interleaves: the shuffles grow with the square. */
  private static final int MOST_WAYS = 8;

  /** Shorter rows do not repay a kernel. */
  private static final int SHORTEST_ROW = 32;

  /** A thinner tile fills no square of a transposition. */
  private static final int THINNEST_TRANSPOSED = 8;

  /** From this many bytes between elements on, a kernel that picks them out beats shuffles. */
  private static final int LEAST_GATHERED_GAP = 24;

  private Copies() {}

  /** Whether a kernel should read a strided operand where it lies, as the fields of records do. */
  static boolean isBetterGathered(TileSteps tile, Operand operand) {
    long stride = operand.stride(tile.lanes);
    return tile.setting.space().isArray(operand.buffer())
        && operand.type().bytes() >= Integer.BYTES
        && stride <= Nest.LONGEST_CONSTANT
        && stride * operand.type().bytes() >= LEAST_GATHERED_GAP;
  }

  static List<Step> read(TileSteps tile, Operand from, Operand to) {
    int[] axes = axesOf(to);
    long step = axes.length == 0 ? 0 : from.stride(axes[axes.length - 1]);
    explain(tile, from, step, "reads");
    boolean shuffles =
        step != 0 && step != 1 && Math.abs(step) <= LONGEST_STEP && suitsShuffles(tile, from, axes);
    List<Step> steps = new ArrayList<>();
    for (Cell cell : Cell.of(tile.lengths, List.of(from.access()), 0)) {
      Step copy = transposition(tile, cell, axes, from, to);
      if (copy == null && shuffles && cell.strides(from.access())[axes[axes.length - 1]] == step) {
        copy = shuffle(tile, cell, axes, List.of(to, from), 1, (int) step, 0);
      }
      steps.add(copy != null ? copy : transfer(tile, cell, new Far.Read(from.buffer()), from, to));
    }
    return steps;
  }

  static List<Step> write(TileSteps tile, Operand from, Operand to) {
    int[] axes = axesOf(from);
    long step = axes.length == 0 ? 0 : to.stride(axes[axes.length - 1]);
    explain(tile, to, step, "writes");
    if (axes.length >= 2 && suitsShuffles(tile, to, axes)) {
      int across = axes[axes.length - 2];
      if (to.stride(across) == 1
          && step == tile.lengths[across]
          && step <= MOST_WAYS
          && tile.isWholeOn(across)) {
        int[] others = Arrays.copyOf(axes, axes.length - 1);
        others[axes.length - 2] = axes[axes.length - 1];
        return List.of(
            shuffle(
                tile,
                Cell.whole(tile.lengths),
                others,
                List.of(to, from),
                (int) step,
                1,
                from.stride(across)));
      }
    }
    List<Step> steps = new ArrayList<>();
    for (Cell cell : Cell.of(tile.lengths, List.of(to.access()), 0)) {
      Step copy = transposition(tile, cell, axes, from, to);
      steps.add(copy != null ? copy : transfer(tile, cell, new Far.Write(to.buffer()), to, from));
    }
    return steps;
  }

  /**
   * Null unless the two are arrays that are adjacent along different axes, which are long enough.
   */
  private static @Nullable Step transposition(
      TileSteps tile, Cell cell, int[] axes, Operand from, Operand to) {
    long[] source = cell.strides(from.access());
    long[] target = cell.strides(to.access());
    int rows = Grid.NO_AXIS;
    int columns = Grid.NO_AXIS;
    for (int axis : axes) {
      if (tile.capacity(axis) >= THINNEST_TRANSPOSED
          && source[axis] != target[axis]
          && source[axis] != 0
          && target[axis] != 0) {
        rows = Math.abs(source[axis]) == 1 && target[axis] != 1 ? axis : rows;
        columns = target[axis] == 1 ? axis : columns;
      }
    }
    Workspace space = tile.setting.space();
    if (rows == Grid.NO_AXIS
        || columns == Grid.NO_AXIS
        || from.type() == ElementType.BOOL
        || !space.isArray(from.buffer())
        || !space.isArray(to.buffer())) {
      return null;
    }
    int[] outer = new int[axes.length - 2];
    for (int i = 0, count = 0; i < axes.length; i++) {
      if (axes[i] != rows && axes[i] != columns) {
        outer[count++] = axes[i];
      }
    }
    CallSignature signature = new CallSignature(Purpose.TRANSPOSE);
    TransposeSink sink =
        new TransposeSink(signature, target[rows], source[columns], source[rows] < 0);
    Nest.Loops loops =
        new Nest.Loops(outer, columns, 0).folding(rows, 0).sampling(TransposeSink.SAMPLE);
    return tile.setting
        .nest(signature, cell, loops, List.of(to, from))
        .call(tile.setting.linker(), sink);
  }

  private static void explain(TileSteps tile, Operand far, long step, String verb) {
    if (!tile.setting.space().isArray(far.buffer())) {
      tile.setting.notes().add(verb.concat(" a MemorySegment through scratch"));
    } else if (step != 0 && step != 1) {
      tile.setting.notes().add(verb.concat(" strided elements by a copy"));
    }
  }

  private static boolean suitsShuffles(TileSteps tile, Operand far, int[] axes) {
    return tile.setting.space().isArray(far.buffer())
        && far.type() != ElementType.BOOL
        && tile.lengths[axes[axes.length - 1]] >= SHORTEST_ROW;
  }

  private static Step shuffle(
      TileSteps tile, Cell cell, int[] axes, List<Operand> operands, int ways, int step, long gap) {
    CallSignature signature = new CallSignature(Purpose.COPY);
    CopySink sink = new CopySink(signature, ways, step, gap);
    Nest.Loops loops =
        new Nest.Loops(Arrays.copyOf(axes, axes.length - 1), axes[axes.length - 1], 0);
    return tile.setting
        .nest(signature, cell, loops.sampling(sink.sample()), operands)
        .call(tile.setting.linker(), sink);
  }

  static List<Step> transfer(TileSteps tile, Far far, Operand there, Operand near) {
    List<Step> steps = new ArrayList<>();
    for (Cell cell : Cell.of(tile.lengths, List.of(there.access()), 0)) {
      steps.add(transfer(tile, cell, far, there, near));
    }
    return steps;
  }

  private static Step transfer(TileSteps tile, Cell cell, Far far, Operand there, Operand near) {
    int[] axes = axesOf(near);
    // The near side is in cache, so rows of some length are read in the order in which they lie.
    if (far instanceof Far.Read
        && axes.length > 2
        && tile.lengths[axes[axes.length - 1]] >= LoopOrder.VECTOR) {
      followFarSide(axes, there);
    }
    return new Step.Transfer(
        far, there.addressIn(cell), near.buffer(), near.addressIn(cell), axes, cell.box());
  }

  /**
   * Moves each outer axis inward, past those on which the far side has a longer stride. The last
   * axis stays.
   */
  private static void followFarSide(int[] axes, Operand there) {
    for (int i = axes.length - 3; i >= 0; i--) {
      int axis = axes[i];
      long stride = there.stride(axis);
      int at = i;
      for (; at < axes.length - 2 && stride > 0 && stride < there.stride(axes[at + 1]); at++) {
        axes[at] = axes[at + 1];
      }
      axes[at] = axis;
    }
  }

  /** The axes along which an array moves, the one with the least stride last. */
  private static int[] axesOf(Operand near) {
    int[] axes = new int[near.access().axes().length];
    int count = 0;
    for (int axis = 0; axis < axes.length; axis++) {
      if (near.stride(axis) != 0) {
        int at = count++;
        for (; at > 0 && near.stride(axes[at - 1]) < near.stride(axis); at--) {
          axes[at] = axes[at - 1];
        }
        axes[at] = axis;
      }
    }
    return Arrays.copyOf(axes, count);
  }
}
