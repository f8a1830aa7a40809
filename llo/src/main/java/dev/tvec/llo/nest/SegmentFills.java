package dev.tvec.llo.nest;

import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.List;
import java.util.function.Consumer;

/**
 * Writes what a stream that follows segments has on a tile, for vector code to load. The operands
 * are the source, the offsets and the tile.
 */
public final class SegmentFills {
  /** The most elements that a distribution writes past the tile's end. */
  public static final int OVERRUN = 64;

  private static final int SOURCE = 0;
  private static final int OFFSETS = 1;
  private static final int TILE = 2;

  private SegmentFills() {}

  /**
   * Each segment writes whole groups of {@code width}, and the next one overwrites what was too
   * much. So no branch depends on the length of a segment that fits one group.
   *
   * @param numbers whether the source's address is the value
   */
  public static Sink distribute(CallSignature signature, boolean numbers, int width) {
    Segment.Source segments = new Segment.Source(signature, OFFSETS);
    signature.note(numbers ? -width : width);
    return nest -> {
      KernelBuilder builder = nest.builder();
      nest.rows(
          () -> {
            Segment segment = segments.current(nest, true);
            Value value = numbers ? nest.number(SOURCE, 0) : nest.load(SOURCE, 0);
            Span first = Span.of(nest, TILE, 1, 0).at(segment.from());
            Consumer<Span> group =
                at -> builder.lanes(builder.integer(width), true, () -> at.store(List.of(value)));
            Value count = builder.subtract(segment.to(), segment.from());
            group.accept(first);
            builder.when(
                builder.compute(Opcode.GT, count, builder.integer(width)),
                () ->
                    builder.each(
                        builder.integer(1),
                        nest.ceilOver(count, width),
                        i -> group.accept(first.at(nest.times(i, width)))));
          });
      return "distribute";
    };
  }

  /** Copies the tile as if it were one segment, and then mends the end of each. */
  public static Sink shift(CallSignature signature, ShiftRead shift) {
    Segment.Source segments = new Segment.Source(signature, OFFSETS);
    return nest -> {
      KernelBuilder builder = nest.builder();
      Value offset = shift.offset(nest, LaneType.I64);
      Value from =
          Segment.within(nest, builder.subtract(segments.startOf(nest, nest.zero()), offset));
      Value to =
          Segment.within(nest, builder.subtract(segments.startOf(nest, nest.extent(1)), offset));
      builder.when(
          builder.compute(Opcode.LT, from, to),
          () ->
              nest.lanes(
                  from,
                  builder.subtract(to, from),
                  true,
                  () -> {
                    Value address =
                        builder.add(nest.address(SOURCE, 0), shift.offset(nest, LaneType.I32));
                    nest.store(TILE, 0, builder.load(nest.buffer(SOURCE), address));
                  }));
      nest.rows(() -> mend(nest, shift, segments.current(nest, true)));
      return "shift segments";
    };
  }

  private static void mend(NestWriter nest, ShiftRead shift, Segment segment) {
    KernelBuilder builder = nest.builder();
    Value limit =
        builder.subtract(
            shift.isAhead() ? segment.end() : segment.start(), shift.offset(nest, LaneType.I64));
    Value cut = Segment.within(nest, limit);
    Value from = shift.isAhead() ? nest.max(cut, segment.from()) : segment.from();
    Value to = shift.isAhead() ? segment.to() : nest.min(cut, segment.to());
    Consumer<Value> mend =
        i -> Span.of(nest, TILE, 1, 0).at(i).store(List.of(shift.beyond(nest, segment, SOURCE)));
    if (shift.isAdjacent()) {
      builder.when(builder.compute(Opcode.LT, from, to), () -> mend.accept(from));
    } else {
      builder.each(from, to, mend);
    }
  }

  /** The addresses that a shift reads, for a source that no kernel can reach. */
  public static Sink shiftedAddresses(CallSignature signature, ShiftRead shift) {
    Segment.Source segments = new Segment.Source(signature, OFFSETS);
    signature.note(-1);
    return nest -> {
      nest.rows(
          () -> {
            Segment segment = segments.current(nest, true);
            nest.builder()
                .each(
                    segment.from(),
                    segment.to(),
                    i ->
                        Span.of(nest, TILE, 1, 0)
                            .at(i)
                            .store(
                                List.of(
                                    nest.atLane(i, () -> shift.address(nest, segment, SOURCE)))));
          });
      return "shift segments addresses";
    };
  }
}
