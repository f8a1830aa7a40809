package dev.tvec.llo.nest;

import static java.util.Objects.requireNonNull;

import dev.tvec.llo.address.Grid;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.nest.Nest.Tap;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes the loops of a nest in VIP, and the addresses of its operands where they are asked for.
 */
public final class NestWriter {
  private final KernelBuilder builder = new KernelBuilder();
  private final Nest nest;
  private final Nest.Loops loops;
  private final List<Value> scalars;

  /**
   * The axes whose loops are open, outermost first, so that partial addresses leave inner loops.
   */
  private final List<Integer> open = new ArrayList<>();

  private final Value[] coordinates;

  /** Whether a position is each of many lanes, which are never in a border. */
  private boolean inLanes;

  private @Nullable Value laneCount;

  /** Whether it is in a border of the lanes, which each row takes by itself. */
  private boolean atEdge;

  private NestWriter(Nest nest) {
    this.nest = nest;
    this.loops = nest.loops;
    this.scalars = nest.signature.declare(builder);
    this.coordinates = new Value[nest.extents.length];
  }

  static Kernel write(Nest nest, Sink sink) {
    NestWriter writer = new NestWriter(nest);
    return writer.builder.build(sink.write(writer).strip());
  }

  public KernelBuilder builder() {
    return builder;
  }

  public Value scalar(int index) {
    return scalars.get(index);
  }

  /** How many rows share each loop over lanes. */
  public int copies() {
    return atEdge ? 1 : loops.copies();
  }

  Value zero() {
    return builder.integer(0);
  }

  /** The extent of the box along the lanes. */
  Value count() {
    return loops.count() > 0 ? builder.integer(loops.count()) : scalar(nest.extents[loops.lanes()]);
  }

  Value coordinate(int axis) {
    return coordinates[axis];
  }

  Value foldedExtent() {
    return loops.foldedCount() > 0
        ? builder.integer(loops.foldedCount())
        : scalar(nest.extents[loops.folded()]);
  }

  /** Writes the outer loops around {@code body}. */
  void rows(Runnable body) {
    rows(0, body);
  }

  private void rows(int depth, Runnable body) {
    if (depth == loops.outer().length) {
      body.run();
      return;
    }
    int axis = loops.outer()[depth];
    Value extent = scalar(nest.extents[axis]);
    int copies = depth == loops.outer().length - 1 ? loops.copies() : 1;
    builder.each(
        zero(),
        copies == 1 ? extent : ceilOver(extent, copies),
        group -> {
          // The last group of rows overlaps the one before it.
          Value row = copies == 1 ? group : min(times(group, copies), builder.add(extent, -copies));
          enter(axis, row);
          rows(depth + 1, body);
          open.removeLast();
        });
  }

  /** Writes {@code body} for each position of the current row, its borders included. */
  void row(Runnable body) {
    int axis = loops.lanes();
    if (nest.head[axis] + nest.tail[axis] == 0) {
      lanes(null, count(), true, body);
      return;
    }
    Value before = min(scalar(nest.heads[axis]), count());
    Value edges = min(builder.add(before, scalar(nest.tails[axis])), count());
    Value interior = builder.subtract(count(), edges);
    lanes(before, interior, true, body);
    atEdge = true;
    eachRowOfGroup(
        () ->
            builder.each(
                zero(),
                edges,
                edge -> {
                  Value skipped =
                      builder.select(builder.compute(Opcode.LT, edge, before), zero(), interior);
                  enter(axis, builder.add(edge, skipped));
                  body.run();
                  open.removeLast();
                }));
    atEdge = false;
  }

  private void eachRowOfGroup(Runnable body) {
    int axis = nest.jammedAxis();
    if (axis == Grid.NO_AXIS) {
      body.run();
      return;
    }
    Value first = coordinates[axis];
    builder.each(
        first,
        builder.add(first, loops.copies()),
        row -> {
          coordinates[axis] = row;
          body.run();
        });
    coordinates[axis] = first;
  }

  private Tap tap(int operand, int copy) {
    Tap[] taps = nest.taps[operand];
    return taps[atEdge ? taps.length - 1 : copy];
  }

  /** Writes {@code body} for {@code count} lanes, from {@code first} on or else from the start. */
  void lanes(@Nullable Value first, Value count, boolean repeatable, Runnable body) {
    if (first != null) {
      enter(loops.lanes(), first);
    }
    inLanes = true;
    laneCount = count;
    builder.lanes(count, repeatable, body);
    inLanes = false;
    if (first != null) {
      open.removeLast();
    }
  }

  /** Writes {@code body} for one position along the lanes' axis. */
  <T> T atLane(Value coordinate, Supplier<T> body) {
    return at(loops.lanes(), coordinate, body);
  }

  /** Writes {@code body} for one position of the folded axis. */
  <T> T atFolded(Value coordinate, Supplier<T> body) {
    return at(loops.folded(), coordinate, body);
  }

  private <T> T at(int axis, Value coordinate, Supplier<T> body) {
    enter(axis, coordinate);
    T result = body.get();
    open.removeLast();
    return result;
  }

  private void enter(int axis, Value coordinate) {
    open.add(axis);
    coordinates[axis] = coordinate;
  }

  /** The kernel's number for an operand's array. */
  int buffer(int operand) {
    return nest.taps[operand][0].buffer();
  }

  /** The address of an operand at the current position, or at the first of the current lanes. */
  Value address(int operand, int copy) {
    Tap tap = tap(operand, copy);
    Value sum = tap.offset() == Nest.NOWHERE ? zero() : scalar(tap.offset());
    for (int axis : open) {
      Value coordinate = builder.convert(coordinates[axis], tap.type());
      int stride = tap.strides()[axis];
      if (stride != Nest.ZERO) {
        sum =
            builder.add(
                sum,
                stride == Nest.UNIT ? coordinate : builder.multiply(coordinate, scalar(stride)));
      }
      if (isCorrected(tap, axis)) {
        Value entry = builder.add(placeInBorders(axis), tap.corrections()[axis]);
        sum = builder.add(sum, builder.convert(builder.read(nest.table, entry, false), tap.type()));
      }
    }
    return builder.add(sum, tap.distance());
  }

  private boolean isCorrected(Tap tap, int axis) {
    return tap.corrections()[axis] != Nest.ZERO && !(inLanes && axis == loops.lanes());
  }

  /** The current coordinate's place in a row of corrections. All of the interior has the same. */
  private Value placeInBorders(int axis) {
    Value at = coordinates[axis];
    Value early = max(builder.subtract(scalar(nest.heads[axis]), at), zero());
    Value lastInside =
        builder.subtract(builder.add(scalar(nest.extents[axis]), -1), scalar(nest.tails[axis]));
    Value late = max(builder.subtract(at, lastInside), zero());
    return builder.add(builder.subtract(late, early), nest.head[axis]);
  }

  private int laneStride(Tap tap) {
    return inLanes && loops.lanes() != Grid.NO_AXIS ? tap.strides()[loops.lanes()] : Nest.ZERO;
  }

  /** The address of an operand in each lane. */
  public Value number(int operand, int copy) {
    Tap tap = tap(operand, copy);
    int stride = laneStride(tap);
    Value first = address(operand, copy);
    if (stride == Nest.ZERO) {
      return first;
    }
    Value lane = builder.convert(builder.position(), tap.type());
    return builder.add(first, stride == Nest.UNIT ? lane : builder.multiply(lane, scalar(stride)));
  }

  /** Whether {@link #number} is sure to be 0 here. */
  public boolean isZero(int operand, int copy) {
    Tap tap = tap(operand, copy);
    boolean zero = tap.offset() == Nest.NOWHERE;
    for (int axis : open) {
      zero &= !isCorrected(tap, axis);
    }
    return zero;
  }

  /** Whether one operand's element in a row is the other's in the next row. */
  public boolean isInNextRow(int operand, int other) {
    return nest.taps[operand][0].isSameAs(nest.taps[other][1]);
  }

  /** Reads an operand that the kernel does not write. */
  public Value load(int operand, int copy) {
    Tap tap = tap(operand, copy);
    return laneStride(tap) == Nest.UNIT
        ? builder.read(tap.buffer(), address(operand, copy), true)
        : builder.gather(tap.buffer(), number(operand, copy));
  }

  /**
   * The elements at {@code index} by one load, if it runs with the lanes; otherwise null. A run
   * that is not all in the array gives other elements.
   */
  public @Nullable Value loadRun(int buffer, Value index) {
    Value start = inLanes ? builder.startOfRun(index) : null;
    if (start == null) {
      return null;
    }
    builder.expectDeadCode();
    Value last = builder.subtract(builder.length(buffer), requireNonNull(laneCount));
    return builder.read(buffer, max(min(builder.convert(start, LaneType.I32), last), zero()), true);
  }

  /** Writes an operand whose lanes are adjacent. */
  public void store(int operand, int copy, Value value) {
    builder.store(buffer(operand), address(operand, copy), value);
  }

  /** Writes the first element of a register, outside all loops. */
  public void storeFirst(int operand, Value value) {
    builder.store(buffer(operand), zero(), value);
  }

  /**
   * Reports {@code value} where {@code bad} holds, at the element that {@code positions} addresses.
   */
  public void check(int number, Value bad, Value round, int positions, Value value) {
    int stride = laneStride(nest.taps[positions][0]);
    Value step =
        stride >= 0 ? scalar(stride) : builder.constant(LaneType.I64, stride == Nest.UNIT ? 1 : 0);
    builder.add(
        new Instruction.Check(
            bad,
            nest.signature.report(),
            number * Instruction.Check.WORDS,
            round,
            address(positions, 0),
            step,
            value));
  }

  /** C2 makes this one unsigned comparison, if the length is visibly not negative. */
  public Value isOutside(Value index, Value length) {
    Value limit = length.type() == LaneType.I32 ? builder.convert(length, index.type()) : length;
    Value wide = builder.convert(index, limit.type());
    Value below = builder.compute(Opcode.LT, wide, builder.constant(wide.type(), 0));
    return builder.compute(Opcode.OR, below, builder.compute(Opcode.GE, wide, limit));
  }

  /** The address of an operand at the box's corner. */
  Value origin(int operand) {
    return scalar(nest.taps[operand][0].offset());
  }

  /**
   * A loop over single positions of the lanes' axis. It counts the addresses of the first array,
   * which spares C2 an addition and a register for all operands that start at the same place.
   */
  List<Value> along(Value from, Value to, List<Value> initial, UnaryOperator<List<Value>> body) {
    Value origin = zero();
    for (int operand = nest.taps.length - 1; operand >= 0; operand--) {
      Tap tap = nest.taps[operand][0];
      origin =
          tap.buffer() != Address.NONE && tap.strides()[loops.lanes()] == Nest.UNIT
              ? origin(operand)
              : origin;
    }
    Value first = origin;
    return builder.repeat(
        builder.add(from, first),
        builder.add(to, first),
        initial,
        (address, variables) ->
            atLane(builder.subtract(address, first), () -> body.apply(variables)));
  }

  /** The extent of the box on an axis that has a loop. */
  Value extent(int axis) {
    return scalar(nest.extents[axis]);
  }

  Value min(Value left, Value right) {
    return builder.compute(Opcode.MIN, left, right);
  }

  Value max(Value left, Value right) {
    return builder.compute(Opcode.MAX, left, right);
  }

  Value times(Value value, int factor) {
    return factor == 1 ? value : builder.multiply(value, builder.integer(factor));
  }

  /** {@code value / divisor}, for a power of two. */
  Value over(Value value, int divisor) {
    return builder.compute(
        Opcode.SHR, value, builder.constant(value.type(), Integer.numberOfTrailingZeros(divisor)));
  }

  Value ceilOver(Value value, int divisor) {
    return over(builder.add(value, divisor - 1), divisor);
  }

  /** Whether an integer equals a constant. */
  Value is(Value value, int constant) {
    return builder.compute(Opcode.EQ, value, builder.constant(value.type(), constant));
  }
}
