package dev.tvec.llo.nest;

import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;

/**
 * A scatter whose indices run with the lanes. The body gives a value and its index, of which only
 * the first in each row is computed.
 */
public final class PutSink implements Sink {
  private final Body body;
  private final int target;
  private final int length;

  /** {@code target} is the kernel's number for an array, and {@code length} that of a scalar. */
  public PutSink(Body body, int target, int length) {
    this.body = body;
    this.target = target;
    this.length = length;
  }

  @Override
  public String write(NestWriter nest) {
    nest.builder().expectDeadCode();
    body.prepare(nest);
    nest.rows(() -> row(nest));
    return "put ".concat(body.label());
  }

  private void row(NestWriter nest) {
    KernelBuilder builder = nest.builder();
    Value first = nest.atLane(nest.zero(), () -> body.write(nest)).getFirst().getLast();
    Value places = builder.add(builder.subtract(nest.scalar(length), nest.count()), 1);
    builder.when(
        builder.compute(Opcode.NOT, nest.isOutside(first, places)),
        () -> {
          Value start = builder.convert(first, LaneType.I32);
          nest.lanes(
              null,
              nest.count(),
              true,
              () -> builder.store(target, start, body.write(nest).getFirst().getFirst()));
        });
  }
}
