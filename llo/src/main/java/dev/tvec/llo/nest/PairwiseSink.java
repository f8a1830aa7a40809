package dev.tvec.llo.nest;

import dev.tvec.llo.call.Argument;
import dev.tvec.llo.call.Argument.Source;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;

/**
 * Combines rows of totals pairwise and in place, which leaves the result in the first row. Any
 * aligned run of 2^k rows is a subtree, so threads can take such runs and the bits do not change.
 */
public final class PairwiseSink implements Sink {
  private final Folder folder;
  private final boolean single;
  private final int extent;
  private final int shift;
  private final int ways;
  private final int stride;
  private final int count;

  /**
   * There are {@code ways} rows, {@code stride} apart, for each {@code 2^shift} positions on an
   * axis.
   *
   * @param count the totals in a row
   */
  public PairwiseSink(
      CallSignature signature,
      Fold fold,
      int axis,
      int shift,
      int ways,
      long stride,
      Argument count) {
    this.folder = new Folder(fold, signature);
    this.single = stride == 1;
    signature.note(single);
    this.extent = signature.scalar(LaneType.I64, 1, 6, Argument.of(Source.EXTENT, axis));
    this.shift = signature.scalar(LaneType.I64, 0, 1, Argument.fixed(shift));
    this.ways = signature.integer(1, 2, Argument.fixed(ways));
    this.stride = signature.integer(256, 256, Argument.fixed(stride));
    this.count = signature.integer(1, 256, count);
  }

  @Override
  public String write(NestWriter nest) {
    KernelBuilder builder = folder.open(nest);
    Value last =
        builder.compute(Opcode.SHR, builder.add(nest.scalar(extent), -1), nest.scalar(shift));
    Value rows =
        builder.multiply(builder.add(builder.convert(last, LaneType.I32), 1), nest.scalar(ways));
    Span totals = folder.span(0);
    Folder.pairwise(
        builder,
        rows,
        (left, right) -> {
          Span into = totals.at(single ? left : builder.multiply(left, nest.scalar(stride)));
          Span from = totals.at(single ? right : builder.multiply(right, nest.scalar(stride)));
          if (single) {
            into.store(folder.combine(into.load(), from.load()));
          } else {
            builder.lanes(
                nest.scalar(count),
                false,
                () -> into.store(folder.combine(into.load(), from.load())));
          }
        });
    return folder.name("pairwise");
  }
}
