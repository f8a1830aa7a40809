package dev.tvec.llo.schedule;

import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Address.Leaves;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Tiling;
import dev.tvec.llo.nest.Operand;
import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the steps to run on each tile of a box, and the scratch between them. Kernels see only
 * heap arrays with adjacent lanes; an operand that lies otherwise is copied through scratch, so one
 * kernel serves every kind of memory and every view.
 */
final class TileSteps {
  final Setting setting;
  final long[] lengths;
  final Tiling tiling;

  /** The axis that is adjacent in scratch, or {@link Grid#NO_AXIS}. */
  final int lanes;

  private final List<Address> windows;
  private final List<Integer> borrowed;
  private final List<Step> fetches;
  private final List<Step> steps;
  private final List<Step> flushes;
  private @Nullable TileSteps outer;
  private int pitch = 1;

  /** Takes its windows instead, if its steps stand among those of another. */
  private @Nullable List<Address> entered;

  TileSteps(Setting setting, long[] lengths, Tiling tiling, int lanes) {
    this(setting, lengths, tiling, lanes, null);
  }

  private TileSteps(
      Setting setting, long[] lengths, Tiling tiling, int lanes, @Nullable TileSteps same) {
    this.setting = setting;
    this.lengths = lengths;
    this.tiling = tiling;
    this.lanes = lanes;
    this.windows = same == null ? new ArrayList<>() : same.windows;
    this.borrowed = same == null ? new ArrayList<>() : same.borrowed;
    this.fetches = same == null ? new ArrayList<>() : same.fetches;
    this.steps = same == null ? new ArrayList<>() : same.steps;
    this.flushes = same == null ? new ArrayList<>() : same.flushes;
  }

  /** The same steps, for another stage of the task to add to. */
  TileSteps sharedWith(Setting other) {
    return new TileSteps(other, lengths, tiling, lanes, this);
  }

  /** Other steps on the same tiles, whose scratch is entered and freed with this one's. */
  TileSteps beside() {
    TileSteps other = within(new TileSteps(setting, lengths, tiling, lanes));
    other.entered = windows;
    return other;
  }

  /** Steps on smaller tiles of the same grid. */
  TileSteps inner(Tiling finer) {
    return inner(finer, lanes);
  }

  TileSteps inner(Tiling finer, int innerLanes) {
    return within(new TileSteps(setting, lengths, finer, innerLanes));
  }

  /** Steps on tiles of another grid, whose positions in order are this one's first axis. */
  TileSteps unflattened(long[] grid, Tiling finer, int innerLanes) {
    return within(new TileSteps(setting.irregular(), grid, finer, innerLanes));
  }

  private TileSteps within(TileSteps inner) {
    inner.outer = this;
    return inner;
  }

  /** Whether each tile has all of a short axis. */
  boolean isWholeOn(int axis) {
    return setting.regular()
        && tiling.count(axis, lengths[axis]) == 1
        && (outer == null || outer.isWholeOn(axis));
  }

  /** Rounds the rows of scratch up to a multiple of this. */
  void padRows(int multiple) {
    pitch = multiple;
  }

  long capacity(int axis) {
    return tiling.capacity(axis, lengths[axis]);
  }

  void add(Step step) {
    steps.add(step);
  }

  void addAll(List<Step> more) {
    steps.addAll(more);
  }

  /** Lays a tile out without the axes whose bits are in {@code dropped}, and returns its size. */
  private long layOut(int dropped, long[] strides) {
    long size = 1;
    if (lanes != Grid.NO_AXIS && (dropped >> lanes & 1) == 0) {
      strides[lanes] = 1;
      size = Math.ceilDiv(capacity(lanes), pitch) * pitch;
    }
    for (int axis = lengths.length - 1; axis >= 0; axis--) {
      if (axis != lanes && (dropped >> axis & 1) == 0) {
        strides[axis] = size;
        size *= capacity(axis);
      }
    }
    return size;
  }

  /** The elements of a tile, without one axis. */
  long sizeWithout(int axis) {
    return layOut(1 << axis, new long[lengths.length]);
  }

  /** An element for each position of a tile, but for the axes whose bits are in {@code dropped}. */
  Operand scratch(ElementType type, int dropped) {
    long[] strides = new long[lengths.length];
    return window(borrow(type, layOut(dropped, strides)), type, strides, Leaves.NONE);
  }

  /** The same, but never shared with other steps, and with {@code spare} elements after its end. */
  Operand exclusive(ElementType type, int dropped, int spare) {
    long[] strides = new long[lengths.length];
    return window(
        setting.space().exclusive(type, layOut(dropped, strides) + spare),
        type,
        strides,
        Leaves.NONE);
  }

  /** A tile without the axis of the leaves, for each of those. */
  Operand perLeaf(ElementType type, Leaves leaves) {
    long[] strides = new long[lengths.length];
    layOut(1 << leaves.axis(), strides);
    long count = ((capacity(leaves.axis()) - 1) >> leaves.shift()) + 1;
    return window(borrow(type, count * leaves.stride()), type, strides, leaves);
  }

  /** A tile without one axis, that all threads share. */
  Operand shared(ElementType type, int axis) {
    long[] strides = new long[lengths.length];
    int buffer = setting.space().plan.add(type, layOut(1 << axis, strides));
    return window(setting.space().local(buffer), type, strides, Leaves.NONE);
  }

  /** Elements that do not move with the box. */
  Operand fixed(ElementType type, long length) {
    return new Operand(
        borrow(type, length), false, type, Access.affine(lengths, new long[lengths.length]));
  }

  private int borrow(ElementType type, long length) {
    borrowed.add(setting.space().scratch(type, length));
    return borrowed.getLast();
  }

  private Operand window(int local, ElementType type, long[] strides, Leaves leaves) {
    Operand operand = new Operand(local, true, type, Access.affine(lengths, strides), leaves);
    (entered == null ? windows : entered).add(operand.addressIn(Cell.whole(lengths)));
    return operand;
  }

  /** Whether a kernel can take it with one element after another in its lanes. */
  boolean isAdjacent(Operand operand) {
    return setting.space().isArray(operand.buffer())
        && (lanes == Grid.NO_AXIS || lengths[lanes] == 1 || operand.stride(lanes) == 1);
  }

  /** The operand, or a copy of its tile if a kernel cannot read it where it lies. */
  Operand readable(Operand operand) {
    if (isAdjacent(operand)
        || (setting.space().isArray(operand.buffer()) && operand.stride(lanes) == 0)) {
      return operand;
    }
    Operand copy = scratchFor(operand);
    fetches.addAll(Copies.read(this, operand, copy));
    return copy;
  }

  /** Has steps fill scratch before any others run. */
  void fetch(List<Step> more) {
    fetches.addAll(more);
  }

  private Operand scratchFor(Operand operand) {
    int dropped = 0;
    for (int axis = 0; axis < lengths.length; axis++) {
      dropped |=
          axis >= operand.access().axes().length || operand.access().axes()[axis].isConstant()
              ? 1 << axis
              : 0;
    }
    return scratch(operand.type(), dropped);
  }

  /**
   * The operand, or scratch that goes there when the tile ends, as it must if it is {@code
   * deferred}.
   */
  Operand writable(Operand operand, boolean deferred) {
    if (isAdjacent(operand) && !deferred) {
      return operand;
    }
    Operand copy = scratchFor(operand);
    flushes.addAll(Copies.write(this, copy, operand));
    return copy;
  }

  /**
   * The steps for one tile. Their scratch is free once the outermost tile has ended, since an outer
   * one may yet ask for scratch that must outlast them.
   */
  Step.Tiles tiles() {
    List<Step> all = new ArrayList<>(fetches);
    all.addAll(steps);
    all.addAll(flushes);
    if (outer != null) {
      outer.borrowed.addAll(borrowed);
    } else {
      for (int local : borrowed) {
        setting.space().release(local);
      }
    }
    return new Step.Tiles(tiling, windows.toArray(new Address[0]), all.toArray(new Step[0]));
  }

  /**
   * The steps for a whole box, which needs no tiles unless they have scratch or are {@code forced}.
   */
  List<Step> close(boolean forced) {
    Step.Tiles tiles = tiles();
    return forced || !windows.isEmpty() ? List.of(tiles) : List.of(tiles.body());
  }
}
