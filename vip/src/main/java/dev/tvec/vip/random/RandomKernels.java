package dev.tvec.vip.random;

import dev.tvec.ir.Distribution;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.math.Formula;

/**
 * Kernels that write whole blocks of a random stream. A block has 64 counters, and each counter's
 * values lie 64 positions apart, so the stream is the same at every vector length.
 */
public final class RandomKernels {
  private static final int COUNTERS = 64;
  private static final int BYTES_PER_COUNTER = 16;

  /** The greatest {@link #blockLength}. */
  public static final int LONGEST_BLOCK = COUNTERS * BYTES_PER_COUNTER / Integer.BYTES;

  private RandomKernels() {}

  /** The number of positions in one block. */
  public static int blockLength(Distribution distribution) {
    return COUNTERS * BYTES_PER_COUNTER / distribution.type().bytes();
  }

  /**
   * Its buffer is the output. The scalars are the seed, the draw's number, the round and the first
   * block, all {@code I64}, and then the number of blocks, an {@code I32}.
   */
  public static Kernel of(Distribution distribution) {
    KernelBuilder builder = new KernelBuilder();
    int output = builder.buffer(KernelBuilder.laneType(distribution.type()));

    Formula seed = wideParameter(builder);
    Formula draw = wideParameter(builder);
    Formula round = wideParameter(builder);
    Formula firstBlock = wideParameter(builder);
    Value blocks = builder.parameter(LaneType.I32, 0, 4);

    Formula[] key = {low(seed), high(seed), low(draw), high(draw)};
    Value zero = builder.integer(0);
    builder.each(
        zero,
        blocks,
        number -> {
          Formula block = new Formula(builder, number);
          Formula base = firstBlock.add(block.convert(LaneType.I64)).mul(COUNTERS);
          Value start = block.mul(blockLength(distribution)).value();
          builder.lanes(
              builder.integer(COUNTERS),
              true,
              () -> {
                Formula lane = new Formula(builder, builder.position());
                Formula[] counter = {low(base).add(lane), high(base), low(round), high(round)};
                Formula[] values = Variates.of(distribution, Threefry.encrypt(key, counter));
                for (int i = 0; i < values.length; i++) {
                  builder.store(output, builder.add(start, i * COUNTERS), values[i].value());
                }
              });
        });
    return builder.build("random ".concat(distribution.name()));
  }

  /** The stream's value at one position. All four operands are {@code I64}. */
  public static Formula at(
      Distribution distribution, Formula seed, Formula draw, Formula round, Formula position) {
    int length = blockLength(distribution);
    Formula base = position.ushr(Integer.numberOfTrailingZeros(length)).mul(COUNTERS);
    Formula[] key = {low(seed), high(seed), low(draw), high(draw)};
    Formula[] counter = {
      low(base).add(low(position).and(COUNTERS - 1)), high(base), low(round), high(round)
    };
    Formula[] values = Variates.of(distribution, Threefry.encrypt(key, counter));
    Formula place = low(position).and(length - COUNTERS);
    Formula value = values[0];
    for (int i = 1; i < values.length; i++) {
      value = place.eq(i * COUNTERS).select(values[i], value);
    }
    return value;
  }

  private static Formula wideParameter(KernelBuilder builder) {
    return new Formula(builder, builder.parameter(LaneType.I64, 0, Integer.MAX_VALUE));
  }

  private static Formula low(Formula wide) {
    return wide.convert(LaneType.I32);
  }

  private static Formula high(Formula wide) {
    return low(wide.ushr(Integer.SIZE));
  }
}
