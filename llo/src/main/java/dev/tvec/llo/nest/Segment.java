package dev.tvec.llo.nest;

import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;

/**
 * The current segment of a nest whose axis 0 has the elements, and whose loop on axis 1 the
 * segments.
 *
 * @param start its first position, counted from the box's, as {@code I64}; likewise its {@code end}
 * @param from the first of its positions that lies in the box, as {@code I32}; likewise {@code to}
 */
record Segment(Value start, Value end, Value length, Value from, Value to) {
  /**
   * Where a nest has its offsets among its operands, and where its box starts among its scalars.
   */
  record Source(int offsets, int low) {
    Source(CallSignature signature, int offsets) {
      this(offsets, signature.low(0));
    }

    /** Unless the box may {@code cut} the segment, all of it is taken to lie there. */
    Segment current(NestWriter nest, boolean cut) {
      KernelBuilder builder = nest.builder();
      Value first = nest.load(offsets, 0);
      Value next =
          builder.read(nest.buffer(offsets), builder.add(nest.address(offsets, 0), 1), false);
      Value start = builder.subtract(first, nest.scalar(low));
      Value end = builder.subtract(next, nest.scalar(low));
      Segment whole =
          new Segment(
              start,
              end,
              builder.subtract(next, first),
              narrowly(nest, first),
              narrowly(nest, next));
      return cut
          ? whole.between(
              nest, builder.constant(LaneType.I64, 0), builder.convert(nest.count(), LaneType.I64))
          : whole;
    }

    /** In 32 bits, where C2 merges the subtraction with the address that is added next. */
    private Value narrowly(NestWriter nest, Value offset) {
      KernelBuilder builder = nest.builder();
      return builder.subtract(
          builder.convert(offset, LaneType.I32), builder.convert(nest.scalar(low), LaneType.I32));
    }

    /** Where the box's segment of that number starts, counted from the box's first position. */
    Value startOf(NestWriter nest, Value number) {
      KernelBuilder builder = nest.builder();
      return builder.subtract(
          builder.read(nest.buffer(offsets), builder.add(nest.origin(offsets), number), false),
          nest.scalar(low));
    }
  }

  /**
   * Its part between two {@code I64} positions of the box. If it has none, that ends before it
   * starts.
   */
  Segment between(NestWriter nest, Value low, Value high) {
    KernelBuilder builder = nest.builder();
    return new Segment(
        start,
        end,
        length,
        builder.convert(nest.max(start, low), LaneType.I32),
        builder.convert(nest.min(end, high), LaneType.I32));
  }

  /** The position in the box that is nearest to an {@code I64} one, as {@code I32}. */
  static Value within(NestWriter nest, Value position) {
    KernelBuilder builder = nest.builder();
    Value count = builder.convert(nest.count(), LaneType.I64);
    return builder.convert(
        nest.max(nest.min(position, count), builder.constant(LaneType.I64, 0)), LaneType.I32);
  }

  /** Whether it began in an earlier box. */
  Value continues(KernelBuilder builder) {
    return builder.compute(Opcode.LT, start, builder.constant(LaneType.I64, 0));
  }
}
