package dev.tvec.llo.nest;

import dev.tvec.ir.Operation;
import dev.tvec.llo.call.Argument;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.function.UnaryOperator;

/** Reads a buffer at a distance within the current segment. */
public final class ShiftRead {
  private final boolean clamps;
  private final boolean ahead;
  private final boolean adjacent;
  private final int offset;
  private final int reach;

  public ShiftRead(CallSignature signature, Operation.SegmentShift shift) {
    this.clamps = shift.clamps();
    this.reach = signature.integer(4, 4, Argument.fixed(Math.abs(shift.offset())));
    this.ahead = shift.offset() > 0;
    this.adjacent = Math.abs(shift.offset()) == 1;
    signature.note((ahead ? 2 : 0) + (clamps ? 1 : 0));
    this.offset =
        adjacent
            ? signature.constant(shift.offset())
            : signature.integer(ahead ? 1 : -4, ahead ? 4 : -1, Argument.fixed(shift.offset()));
  }

  boolean isAhead() {
    return ahead;
  }

  boolean isAdjacent() {
    return adjacent;
  }

  Value offset(NestWriter nest, LaneType type) {
    return nest.builder().convert(nest.scalar(offset), type);
  }

  /**
   * The address of the segment's element at the end that it reads towards; its start if it is
   * empty.
   */
  private Value edge(NestWriter nest, Segment segment, int source) {
    KernelBuilder builder = nest.builder();
    Value origin = nest.origin(source);
    return builder.add(
        origin,
        builder.convert(
            ahead ? nest.max(builder.add(segment.end(), -1), segment.start()) : segment.start(),
            origin.type()));
  }

  /** What a position finds beyond the end of a segment that is not empty. */
  Value beyond(NestWriter nest, Segment segment, int source) {
    KernelBuilder builder = nest.builder();
    return clamps
        ? builder.loadUniform(nest.buffer(source), edge(nest, segment, source))
        : builder.constant(builder.typeOf(nest.buffer(source)), 0);
  }

  /** The value at the current position, or in each lane. */
  Value value(NestWriter nest, Segment segment, int source) {
    KernelBuilder builder = nest.builder();
    return read(nest, segment, source, address -> builder.gather(nest.buffer(source), address), 0);
  }

  /** How far it reads from a position. */
  Value reach(NestWriter nest) {
    return adjacent ? nest.builder().integer(1) : nest.scalar(reach);
  }

  /** The value in each lane, where there is room to read past the segment's end. */
  Value contiguous(NestWriter nest, Segment segment, int source, LaneGroup lanes) {
    KernelBuilder builder = nest.builder();
    Value offset = offset(nest, LaneType.I32);
    Value found = builder.load(nest.buffer(source), builder.add(nest.address(source, 0), offset));
    Value beyond = beyond(nest, segment, source);
    Value turn =
        builder.subtract(
            builder.convert(ahead ? segment.end() : segment.start(), LaneType.I32), offset);
    return builder.select(
        lanes.isBefore(turn, found.type()), ahead ? found : beyond, ahead ? beyond : found);
  }

  /** The address that the current position reads, or -1 for a zero. */
  Value address(NestWriter nest, Segment segment, int source) {
    return read(nest, segment, source, address -> address, -1);
  }

  private Value read(
      NestWriter nest, Segment segment, int source, UnaryOperator<Value> at, long outside) {
    KernelBuilder builder = nest.builder();
    Value edge = edge(nest, segment, source);
    Value own = nest.number(source, 0);
    Value distance = offset(nest, own.type());
    if (!ahead && !adjacent) {
      // An address that far beyond the segment might overflow.
      distance =
          nest.max(
              distance, builder.compute(Opcode.NEG, builder.convert(segment.length(), own.type())));
    }
    Value last = builder.subtract(edge, distance);
    Value found =
        at.apply(builder.add(ahead ? nest.min(own, last) : nest.max(own, last), distance));
    return clamps
        ? found
        : builder.select(
            builder.compute(ahead ? Opcode.LE : Opcode.GE, own, last),
            found,
            builder.constant(found.type(), outside));
  }
}
