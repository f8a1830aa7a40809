package dev.tvec.llo.grid;

import dev.tvec.ir.Operation;
import dev.tvec.ir.Term;
import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Polyline;
import dev.tvec.llo.body.Stream;
import dev.tvec.llo.body.WholeBody;
import dev.tvec.llo.schedule.Bound;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.math.Formula;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A stage's streams at one position of a grid kernel. */
final class Positions implements WholeBody.Surroundings {
  private final GridStage.Draft stage;
  private final Bound bound;
  private final GridKernel kernel;
  private final Formula[] coordinates;

  /**
   * Equal strides and offsets are one value, so that the taps of a stencil share their arithmetic.
   */
  private final Map<List<Object>, Formula> numbers = new HashMap<>();

  /** By their index, the streams that follow segments. */
  private final Map<Integer, Value> followed = new HashMap<>();

  private Positions(GridStage.Draft stage, GridKernel kernel, Formula position) {
    this.stage = stage;
    this.bound = stage.bound;
    this.kernel = kernel;
    this.coordinates =
        GridKernel.split(
            position,
            Arrays.stream(bound.grid.lengths)
                .skip(1)
                .mapToObj(length -> number(LaneType.I32, length))
                .toArray(Formula[]::new));
    // A search is a loop, so it stays where it is written, and all that follow must see its result.
    Map<List<Object>, Formula> segments = new HashMap<>();
    for (Stream stream : bound.streams) {
      if (stream.role() == Stream.Role.SEGMENTED) {
        int offsets = bound.offsetsOf(stream.term());
        Formula at = address(stream, LaneType.I64);
        Formula segment =
            segments.computeIfAbsent(List.of(offsets, at), _ -> segmentOf(offsets, at));
        followed.put(stream.index(), follow(stream, offsets, at, segment));
      }
    }
  }

  /** Does the stage's element-wise work at a row-major position, and returns its ports. */
  static List<Value> write(GridStage.Draft stage, GridKernel kernel, Formula position) {
    return WholeBody.write(
        stage.bound.fusion,
        stage.bound.phase,
        kernel.builder,
        new Positions(stage, kernel, position));
  }

  /**
   * How often the code at a position runs in all, if a loop in it has the usual number of rounds.
   */
  static double passes(Bound bound) {
    return (double) bound.domain.length() * (bound.loops() ? Bound.ROUNDS : 1);
  }

  /** Launches an item for each position, which stores the ports in those buffers. */
  static void map(GridStage.Draft stage, List<Integer> ports) {
    GridKernel kernel = new GridKernel(stage);
    kernel.store(ports, kernel.item, write(stage, kernel, kernel.item));
    kernel.launch("map", stage.bound.domain.length(), passes(stage.bound));
  }

  private Formula number(LaneType type, long value) {
    return numbers.computeIfAbsent(List.of(type, value), _ -> kernel.number(type, value));
  }

  private Formula address(Stream stream, LaneType type) {
    Access access = bound.accessOf(stream);
    Formula sum = kernel.of(kernel.builder.constant(type, 0));
    long base = access.base();
    for (int axis = 0; axis < coordinates.length; axis++) {
      Polyline line = access.axes()[axis];
      Formula along = coordinates[axis].convert(type);
      base += line.offset(0);
      Formula part = times(along, line.slope(0));
      for (int piece = 1; piece < line.count(); piece++) {
        Formula own = plus(times(along, line.slope(piece)), line.offset(piece) - line.offset(0));
        part = along.lt(number(type, line.start(piece))).select(part, own);
      }
      sum = line.isConstant() ? sum : sum.add(part);
    }
    return plus(sum, base);
  }

  private Formula times(Formula value, long factor) {
    return factor == 0
        ? value.integer(0)
        : factor == 1 ? value : value.mul(number(value.value().type(), factor));
  }

  private Formula plus(Formula value, long addend) {
    return addend == 0 ? value : value.add(number(value.value().type(), addend));
  }

  /** The last segment that starts at or before a position. */
  private Formula segmentOf(int offsets, Formula position) {
    Formula count = number(LaneType.I32, stage.schedule.length(offsets) - 1);
    List<Value> range =
        kernel.builder.repeatWhile(
            count.integer(0).value(),
            count.integer(Integer.SIZE).value(),
            List.of(count.integer(0).value(), count.value()),
            (_, ends) -> {
              Formula low = kernel.of(ends.getFirst());
              Formula high = kernel.of(ends.getLast());
              Formula middle = low.add(high).ushr(1);
              Formula after = kernel.of(kernel.read(offsets, middle)).gt(position);
              Formula from = after.select(low, middle);
              Formula to = after.select(middle, high);
              return new KernelBuilder.Round(
                  List.of(from.value(), to.value()), to.sub(from).gt(1).value());
            });
    return kernel.of(range.getFirst());
  }

  private Value follow(Stream stream, int offsets, Formula position, Formula segment) {
    Operation.SegmentShift shift = bound.shiftOf(stream);
    if (shift == null) {
      return stream.buffer() < 0
          ? segment.convert(typeOf(stream)).value()
          : kernel.read(stream.buffer(), segment);
    }
    Formula wanted = plus(position, shift.offset());
    Formula nearest =
        wanted
            .max(kernel.of(kernel.read(offsets, segment)))
            .min(kernel.of(kernel.read(offsets, segment.add(1))).sub(1));
    Value found = kernel.read(stream.buffer(), nearest.convert(LaneType.I32));
    return shift.clamps()
        ? found
        : kernel.builder.select(
            nearest.eq(wanted).value(), found, kernel.builder.constant(found.type(), 0));
  }

  private static LaneType typeOf(Stream stream) {
    return KernelBuilder.laneType(stream.type());
  }

  @Override
  public Value constant(Term term) {
    return kernel.constant(term);
  }

  @Override
  public Value load(Stream stream) {
    return switch (stream.role()) {
      case INPUT -> kernel.read(stream.buffer(), address(stream, LaneType.I32));
      case INDEX, POSITION -> address(stream, typeOf(stream)).value();
      case INSIDE -> address(stream, LaneType.I32).eq(0).value();
      case SEGMENTED -> Objects.requireNonNull(followed.get(stream.index()));
      case OUTPUT, PORT -> throw new AssertionError("cannot load " + stream);
    };
  }

  @Override
  public void store(Stream stream, Value value) {
    kernel.store(List.of(stream.buffer()), address(stream, LaneType.I32), List.of(value));
  }

  @Override
  public Value read(int buffer, Value index) {
    return kernel.read(buffer, kernel.of(index));
  }

  @Override
  public Value length(int buffer) {
    return number(LaneType.I64, stage.schedule.length(buffer)).value();
  }

  @Override
  public void giveUpIf(Value flag) {
    kernel.giveUpIf(flag);
  }
}
