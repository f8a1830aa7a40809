package dev.tvec.llo.nest;

import dev.tvec.llo.call.Argument;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.List;

/**
 * Folds by segment. Axis 0 of their grid has the elements, and axis 1 the segments. The first two
 * of a sink's own operands are where each segment starts and ends.
 */
public final class SegmentSinks {
  /** A shorter segment is combined in a plain loop, and a longer one by lanes. */
  public static final int SHORT = 96;

  private SegmentSinks() {}

  /**
   * The current segment: its bounds counted from the box's first element, and their part in the
   * box.
   */
  private record Segment(Value start, Value end, Value from, Value to) {
    static Segment of(NestWriter nest, int bounds, int low) {
      Value start = nest.builder().subtract(nest.load(bounds, 0), nest.scalar(low));
      Value end = nest.builder().subtract(nest.load(bounds + 1, 0), nest.scalar(low));
      return new Segment(start, end, clamp(nest, start), clamp(nest, end));
    }

    private static Value clamp(NestWriter nest, Value position) {
      KernelBuilder builder = nest.builder();
      Value count = builder.convert(nest.count(), LaneType.I64);
      return builder.convert(
          nest.max(nest.min(position, count), builder.constant(LaneType.I64, 0)), LaneType.I32);
    }
  }

  /** How many totals the leaves of all segments that are longer than one leaf may need. */
  public static long leafTotals(long elements) {
    return 2 * (elements / Fold.LEAF) + 2;
  }

  /** An argument, so that the segments of sample calls are of both kinds. */
  private static int shortestLong(CallSignature signature, boolean forLong) {
    signature.note(forLong);
    return signature.scalar(
        LaneType.I64, forLong ? 12 : 48, forLong ? 24 : 56, Argument.fixed(SHORT));
  }

  /**
   * Totals each short segment. In one kernel with the long ones, C2 would leave this loop too few
   * registers. Further operand: the results.
   */
  public static Sink reduceShort(CallSignature signature, Fold fold, Body body, int bounds) {
    Folder folder = new Folder(fold, signature);
    int low = signature.low(0);
    int shortest = shortestLong(signature, false);
    return nest -> {
      KernelBuilder builder = folder.open(nest);
      body.prepare(nest);
      nest.rows(
          () ->
              builder.when(
                  builder.compute(Opcode.LT, lengthOf(nest, bounds), nest.scalar(shortest)),
                  () -> {
                    Segment segment = Segment.of(nest, bounds, low);
                    folder
                        .span(bounds + 2)
                        .store(
                            folder.chain(
                                segment.from(),
                                segment.to(),
                                folder.identity(),
                                i -> nest.atLane(i, () -> body.write(nest).getFirst())));
                  }));
      return folder.name("reduce short segments", body);
    };
  }

  /**
   * Totals each other segment, in an order that follows from its length alone. A segment of several
   * leaves leaves their totals side by side, from twice the number of the aligned leaf that it
   * starts in, and its own number plus one among the owners, for {@link #finish}.
   *
   * <p>Further operands: the owners, the results, the totals of leaves, and a spare tuple.
   */
  public static Sink reduceLong(CallSignature signature, Fold fold, Body body, int bounds) {
    Folder folder = new Folder(fold, signature);
    int low = signature.low(0);
    int shortest = shortestLong(signature, true);
    int longest = signature.scalar(LaneType.I64, 32, 48, Argument.fixed(Fold.LEAF));
    LongSegment leaves = new LongSegment(folder, body, bounds, longest, signature.low(1));
    return nest -> {
      KernelBuilder builder = folder.open(nest);
      body.prepare(nest);
      nest.rows(
          () ->
              builder.when(
                  builder.compute(Opcode.GE, lengthOf(nest, bounds), nest.scalar(shortest)),
                  () -> {
                    Segment segment = Segment.of(nest, bounds, low);
                    builder.each(
                        nest.zero(),
                        nest.ceilOver(builder.subtract(segment.to(), segment.from()), Fold.LEAF),
                        leaf -> leaves.write(nest, segment, leaf));
                  }));
      return folder.name("reduce long segments", body);
    };
  }

  private static Value lengthOf(NestWriter nest, int bounds) {
    return nest.builder().subtract(nest.load(bounds + 1, 0), nest.load(bounds, 0));
  }

  /** Writes the total of one leaf: to the results if it is the whole segment. */
  private record LongSegment(Folder folder, Body body, int bounds, int longest, int firstSegment) {
    void write(NestWriter nest, Segment segment, Value leaf) {
      KernelBuilder builder = nest.builder();
      int owners = bounds + 2;
      int results = owners + 1;
      Value first = builder.add(nest.times(leaf, Fold.LEAF), segment.from());
      Value count = nest.min(builder.subtract(segment.to(), first), builder.integer(Fold.LEAF));
      List<Value> total =
          Leaf.total(nest, folder, body, List.of(first), count, results + 2 * folder.width)
              .getFirst();
      Value whole = builder.compute(Opcode.LE, lengthOf(nest, bounds), nest.scalar(longest));
      builder.when(whole, () -> folder.span(results).store(total));
      builder.when(
          builder.compute(Opcode.NOT, whole),
          () -> {
            Value aligned =
                builder.convert(nest.over(nest.load(bounds, 0), Fold.LEAF), LaneType.I32);
            Value within = builder.subtract(builder.convert(first, LaneType.I64), segment.start());
            Value place =
                builder.add(
                    nest.times(aligned, 2),
                    builder.convert(nest.over(within, Fold.LEAF), LaneType.I32));
            folder.span(results + folder.width).at(place).store(total);
            Value number =
                builder.add(
                    builder.convert(nest.scalar(firstSegment), LaneType.I32), nest.coordinate(1));
            builder.store(nest.buffer(owners), aligned, builder.add(number, 1));
          });
    }
  }

  /**
   * Combines the leaves of each long segment. Its one axis has the aligned leaves. Operands: the
   * owners, the offsets, the results, and the totals of leaves.
   */
  public static Sink finish(CallSignature signature, Fold fold) {
    Folder folder = new Folder(fold, signature);
    return nest -> {
      KernelBuilder builder = folder.open(nest);
      nest.rows(
          () -> {
            Value owner = nest.load(0, 0);
            builder.when(
                builder.compute(Opcode.GT, owner, nest.zero()),
                () -> {
                  Value segment = builder.add(owner, -1);
                  Value length =
                      builder.subtract(
                          builder.load(nest.buffer(1), owner),
                          builder.load(nest.buffer(1), segment));
                  Span totals = folder.span(2 + folder.width);
                  folder.pairwise(
                      builder.convert(nest.ceilOver(length, Fold.LEAF), LaneType.I32),
                      (left, right) ->
                          totals
                              .at(left)
                              .store(
                                  folder.combine(totals.at(left).load(), totals.at(right).load())));
                  folder.span(2).at(segment).store(totals.load());
                });
          });
      return folder.name("pairwise segments");
    };
  }

  /** Scans the box's part of each segment. Further operands: the results, and the last total. */
  public static Sink scan(CallSignature signature, Fold fold, Body body, int bounds) {
    Folder folder = new Folder(fold, signature);
    int low = signature.low(0);
    return nest -> {
      KernelBuilder builder = folder.open(nest);
      body.prepare(nest);
      nest.rows(
          () -> {
            Segment segment = Segment.of(nest, bounds, low);
            folder
                .span(bounds + 2 + folder.width)
                .store(
                    builder.repeat(
                        segment.from(),
                        segment.to(),
                        folder.identity(),
                        (i, total) ->
                            nest.atLane(
                                i,
                                () ->
                                    folder.scan(
                                        total,
                                        body.write(nest).getFirst(),
                                        folder.span(bounds + 2)))));
          });
      return folder.name(fold.exclusive() ? "scan segments exclusive" : "scan segments", body);
    };
  }

  /**
   * Swaps the box's last total for the carry into its first segment, and passes a carry on. Further
   * operands: that total, and the carry.
   */
  public static Sink carry(CallSignature signature, Fold fold) {
    Folder folder = new Folder(fold, signature);
    int low = signature.low(0);
    int segments = signature.extent(1, 1, 2);
    return nest -> {
      KernelBuilder builder = folder.open(nest);
      Value continues = builder.compute(Opcode.LT, nest.load(0, 0), nest.scalar(low));
      Value passes = builder.compute(Opcode.AND, continues, nest.is(nest.scalar(segments), 1));
      List<Value> total = folder.span(2).load();
      List<Value> carry = folder.span(2 + folder.width).load();
      folder.span(2).store(carry);
      folder
          .span(2 + folder.width)
          .store(folder.select(passes, folder.combine(carry, total), total));
      return folder.name("scan segments carry");
    };
  }

  /**
   * Puts the carry before a segment that began in an earlier box. Further operands: the carry, the
   * results.
   */
  public static Sink update(CallSignature signature, Fold fold) {
    Folder folder = new Folder(fold, signature);
    int low = signature.scalar(LaneType.I64, 0, 63, Argument.of(Argument.Source.LOW, 0));
    return nest -> {
      KernelBuilder builder = folder.open(nest);
      Segment segment = Segment.of(nest, 0, low);
      Value continues =
          builder.compute(Opcode.LT, segment.start(), builder.constant(LaneType.I64, 0));
      List<Value> carry = folder.span(2).load();
      Span out = folder.span(2 + folder.width);
      builder.lanes(
          builder.select(continues, segment.to(), nest.zero()),
          false,
          () -> out.store(folder.combine(carry, out.load())));
      return folder.name("scan segments update");
    };
  }
}
