package dev.tvec.llo.nest;

import dev.tvec.llo.call.Argument;
import dev.tvec.spi.Instruction;
import dev.tvec.spi.Value;

/** An {@link Instruction.Copy} of each row, from the second operand to the first. */
public final class CopySink implements Sink {
  /** How far a row of a sample call reaches. */
  private static final int SAMPLE_REACH = 1024;

  private final int ways;
  private final int step;
  private final int gap;
  private final int margin;

  public CopySink(CallSignature signature, int ways, int step, long gap) {
    this.ways = ways;
    this.step = step;
    signature.note((long) step << Integer.SIZE | ways);
    this.gap = signature.integer(0, 64, Argument.fixed(gap));
    // Only sample calls need it: they start near 0, and a negative step goes down from there.
    this.margin = signature.integer(SAMPLE_REACH, SAMPLE_REACH, Argument.fixed(0));
  }

  /** The most lanes in a sample call. */
  public int sample() {
    return SAMPLE_REACH / ways / Math.abs(step);
  }

  @Override
  public String write(NestWriter nest) {
    nest.rows(
        () -> {
          Value from = nest.builder().add(nest.address(1, 0), nest.scalar(margin));
          nest.builder()
              .add(
                  new Instruction.Copy(
                      nest.buffer(0),
                      nest.address(0, 0),
                      nest.buffer(1),
                      from,
                      nest.scalar(gap),
                      nest.count(),
                      ways,
                      step));
        });
    return ways == 1 ? "copy by step " + step : "interleave " + ways;
  }
}
