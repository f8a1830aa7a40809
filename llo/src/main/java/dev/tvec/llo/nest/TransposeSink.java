package dev.tvec.llo.nest;

import dev.tvec.llo.call.Argument;
import dev.tvec.spi.Instruction;

/**
 * An {@link Instruction.Transpose} of each plane, from the second operand to the first. That is
 * adjacent along the lanes, and the second along the folded axis.
 */
public final class TransposeSink implements Sink {
  /** The most lanes in a sample call, and so the gap between its rows. */
  public static final int SAMPLE = 48;

  private final int targetGap;
  private final int sourceGap;

  public TransposeSink(CallSignature signature, long targetGap, long sourceGap) {
    this.targetGap = signature.integer(SAMPLE, SAMPLE, Argument.fixed(targetGap));
    this.sourceGap = signature.integer(0, SAMPLE, Argument.fixed(sourceGap));
  }

  @Override
  public String write(NestWriter nest) {
    nest.rows(
        () ->
            nest.builder()
                .add(
                    new Instruction.Transpose(
                        nest.buffer(0),
                        nest.address(0, 0),
                        nest.scalar(targetGap),
                        nest.buffer(1),
                        nest.address(1, 0),
                        nest.scalar(sourceGap),
                        nest.foldedExtent(),
                        nest.count())));
    return "transpose";
  }
}
