package dev.tvec.llo.nest;

import dev.tvec.llo.call.Argument;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;

/**
 * An {@link Instruction.Transpose} of each plane, from the second operand to the first. That is
 * adjacent along the lanes, and the second along the folded axis, forwards or backwards.
 */
public final class TransposeSink implements Sink {
  /** The most lanes in a sample call, and so the gap between its rows. */
  public static final int SAMPLE = 48;

  private final int targetGap;
  private final int sourceGap;
  private final int back;

  public TransposeSink(CallSignature signature, long targetGap, long sourceGap, boolean backwards) {
    this.back = signature.integer(0, 0, Argument.fixed(backwards ? 1 : 0));
    this.targetGap = signature.integer(SAMPLE, SAMPLE, Argument.fixed(targetGap));
    this.sourceGap = signature.integer(0, SAMPLE, Argument.fixed(sourceGap));
  }

  @Override
  public String write(NestWriter nest) {
    nest.rows(() -> plane(nest));
    return "transpose";
  }

  /** Backwards, it starts from the last row of the target. */
  private void plane(NestWriter nest) {
    KernelBuilder builder = nest.builder();
    Value gap = nest.scalar(targetGap);
    Value last = builder.multiply(nest.scalar(back), builder.add(nest.foldedExtent(), -1));
    builder.add(
        new Instruction.Transpose(
            nest.buffer(0),
            builder.add(nest.address(0, 0), builder.multiply(last, gap)),
            builder.multiply(gap, builder.add(nest.times(nest.scalar(back), -2), 1)),
            nest.buffer(1),
            builder.subtract(nest.address(1, 0), last),
            nest.scalar(sourceGap),
            nest.foldedExtent(),
            nest.count()));
  }
}
