package dev.tvec.llo.grid;

import dev.tvec.ir.Term;
import dev.tvec.llo.call.Argument;
import dev.tvec.llo.nest.CallSignature;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.math.Formula;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** A grid kernel while it is written, with the arguments of its launch. */
final class GridKernel {
  /** OpenCL promises room for no more, of which one says how many items there are. */
  static final int MOST_ARGUMENTS = 127;

  /**
   * Lengths and strides are arguments, so that other geometries share the kernel, up to this many.
   */
  private static final int MOST_NUMBERS = 48;

  final KernelBuilder builder = new KernelBuilder();
  final Formula item;
  private final GridStage.Draft stage;
  private final List<Integer> buffers = new ArrayList<>(List.of(Launch.STATUS));
  private final List<Argument> scalars = new ArrayList<>();
  private final Map<Integer, Value> constants = new HashMap<>();
  private int numbers;

  GridKernel(GridStage.Draft stage) {
    this.stage = stage;
    builder.buffer(LaneType.I32);
    this.item = of(scalar(LaneType.I32, Argument.fixed(0)));
  }

  Formula of(Value value) {
    return new Formula(builder, value);
  }

  private Value scalar(LaneType type, Argument argument) {
    scalars.add(argument);
    return builder.parameter(type, 0, 0);
  }

  Formula number(long value) {
    return number(LaneType.I32, value);
  }

  /** An {@code I32} takes the low bits, which is enough for an address that wraps on its way. */
  Formula number(LaneType type, long value) {
    long bits = type == LaneType.I32 ? (int) value : value;
    return of(
        numbers++ < MOST_NUMBERS
            ? scalar(type, Argument.fixed(bits))
            : builder.constant(type, bits));
  }

  Value constant(Term term) {
    return constants.computeIfAbsent(
        term.slot(),
        slot ->
            scalar(
                KernelBuilder.laneType(term.type()), Argument.of(Argument.Source.CONSTANT, slot)));
  }

  private int local(int buffer) {
    if (!buffers.contains(buffer)) {
      buffers.add(buffer);
      builder.buffer(KernelBuilder.laneType(stage.typeOf(buffer)));
    }
    return buffers.indexOf(buffer);
  }

  /** From a buffer that it does not write. It may be read before any loop or test around it. */
  Value read(int buffer, Formula index) {
    return builder.read(local(buffer), index.value(), false);
  }

  /** One element of each buffer, read just here. */
  List<Value> load(List<Integer> tuple, Formula index) {
    return tuple.stream().map(buffer -> builder.load(local(buffer), index.value())).toList();
  }

  void store(List<Integer> tuple, Formula index, List<Value> values) {
    for (int i = 0; i < tuple.size(); i++) {
      builder.store(local(tuple.get(i)), index.value(), values.get(i));
    }
  }

  void giveUpIf(Value flag) {
    builder.when(flag, () -> builder.store(0, builder.integer(0), builder.integer(1)));
  }

  /** The coordinates of a row-major position, given the lengths of all axes but the first. */
  static Formula[] split(Formula position, Formula... lengths) {
    Formula[] coordinates = new Formula[lengths.length + 1];
    Formula rest = position;
    for (int axis = lengths.length; axis > 0; axis--) {
      Formula before = rest.div(lengths[axis - 1]);
      coordinates[axis] = rest.sub(before.mul(lengths[axis - 1]));
      rest = before;
    }
    coordinates[0] = rest;
    return coordinates;
  }

  /** A loop from 0 below {@code count}; returns the last values of its variables. */
  List<Value> repeat(
      Formula count, List<Value> initial, BiFunction<Formula, List<Value>, List<Value>> body) {
    return builder.repeat(
        count.integer(0).value(),
        count.value(),
        initial,
        (counter, variables) -> body.apply(of(counter), variables));
  }

  void each(Formula count, Consumer<Formula> body) {
    builder.each(count.integer(0).value(), count.value(), counter -> body.accept(of(counter)));
  }

  /**
   * Adds it to the stage. {@code passes} is about how often the items, all together, run its code.
   */
  void launch(String name, long items, double passes) {
    stage.launches.add(
        new Launch(
            builder.build(name),
            CallSignature.toArray(buffers),
            scalars.toArray(new Argument[0]),
            Math.toIntExact(items),
            passes * builder.size()));
  }
}
