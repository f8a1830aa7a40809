package dev.tvec.llo.schedule;

import dev.tvec.ir.Operation;
import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Cell;
import dev.tvec.llo.body.Stream;
import dev.tvec.llo.call.Address;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.nest.CallSignature.Purpose;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import dev.tvec.llo.nest.SegmentFills;
import dev.tvec.llo.nest.ShiftRead;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.List;

/** Gives a kernel the streams that follow segments: distributions, and shifts within segments. */
final class SegmentStreams {
  /**
   * A distribution writes groups of this many elements at least, and of about twice the mean
   * segment.
   */
  private static final int NARROWEST = 8;

  private SegmentStreams() {}

  /** The loops over a box's segments, and within each over its elements. */
  static Nest.Loops eachSegment() {
    return new Nest.Loops(new int[] {SegmentChain.SEGMENTS}, SegmentChain.ELEMENTS, 0)
        .sampling(64)
        .sampleRows(200);
  }

  /** An operand for the offsets, on a grid of elements and segments. */
  static Operand offsets(Setting setting, int offsets, long[] lengths) {
    if (setting.placement().segments().get(offsets)) {
      throw new IllegalArgumentException(
          "a nesting of "
              + lengths[1]
              + " segments is over the limit of "
              + (Storage.MAXIMUM_ARRAY_LENGTH - 1));
    }
    return setting.space().operand(offsets, along(SegmentChain.SEGMENTS, lengths));
  }

  static Access along(int axis, long[] lengths) {
    return Access.affine(
        lengths, axis == SegmentChain.ELEMENTS ? new long[] {1, 0} : new long[] {0, 1});
  }

  /** Whether {@link #open} gave this operand for a stream whose segments the kernel follows. */
  static boolean isSource(Setting setting, Stream stream, Operand operand) {
    return stream.role() == Stream.Role.SEGMENTED
        && operand.buffer()
            == (stream.buffer() < 0 ? Address.NONE : setting.local(stream.buffer()));
  }

  private static boolean isReachable(Setting setting, Stream stream) {
    return stream.buffer() < 0 || setting.space().isArray(setting.local(stream.buffer()));
  }

  /**
   * The stream's source if the kernel follows those offsets, and otherwise scratch with a tile of
   * it.
   */
  static Operand open(TileSteps tile, Stream stream, int followed) {
    Setting setting = tile.setting;
    int offsets = setting.bound().offsetsOf(stream.term());
    long[] lengths = {setting.bound().domain.length(), setting.length(offsets) - 1};
    Operation.SegmentShift shift = setting.bound().shiftOf(stream);
    // An axis of one element has no stride, and a shift needs one: a read that is the same at
    // every position is made before the loop, for an empty segment too.
    Access access =
        shift == null
            ? along(SegmentChain.SEGMENTS, lengths)
            : along(SegmentChain.ELEMENTS, new long[] {Math.max(lengths[0], 2), lengths[1]});
    boolean reachable = isReachable(setting, stream);
    ElementType type = reachable ? stream.type() : ElementType.I64;
    boolean numbers = stream.buffer() < 0 || !reachable;
    Operand source =
        numbers
            ? new Operand(Address.NONE, false, type, access)
            : setting.space().operand(stream.buffer(), access);
    if (reachable && offsets == followed) {
      return source;
    }
    Operand filled = tile.exclusive(type, ~1, SegmentFills.OVERRUN);
    int width =
        Math.clamp(
            Long.highestOneBit(3 * lengths[0] / lengths[1]), NARROWEST, SegmentFills.OVERRUN);
    Step fill =
        SinkFeed.of(List.of())
            .call(
                setting,
                Purpose.SEGMENT_FILL,
                Cell.whole(lengths),
                eachSegment(),
                List.of(source, offsets(setting, offsets, lengths), filled),
                (signature, _, _) ->
                    shift == null
                        ? SegmentFills.distribute(signature, numbers, width)
                        : numbers
                            ? SegmentFills.shiftedAddresses(
                                signature, new ShiftRead(signature, shift))
                            : SegmentFills.shift(signature, new ShiftRead(signature, shift)));
    tile.fetch(List.of(new Step.Overlapping(setting.local(offsets), false, new Step[] {fill})));
    if (reachable) {
      return filled;
    }
    setting.notes().add("reads the segments of a MemorySegment element by element");
    Operand values = tile.scratch(stream.type(), ~1);
    tile.fetch(
        Copies.transfer(
            tile,
            new Step.Far.Gather(setting.local(stream.buffer()), filled.buffer()),
            filled,
            values));
    return values;
  }
}
