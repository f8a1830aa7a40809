package dev.tvec.llo.nest;

import dev.tvec.llo.call.Argument;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.List;
import java.util.function.Consumer;

/** What long segments need besides a {@link SegmentLoop}, on the same grid. */
public final class LongSegments {
  private LongSegments() {}

  /** How many totals the leaves of all segments that are longer than one leaf may need. */
  public static long leafTotals(long elements) {
    return 2 * (elements / Fold.LEAF) + 2;
  }

  /** The length of a leaf, as an argument so that sample calls meet segments of several. */
  private static int leaf(CallSignature signature) {
    return signature.scalar(LaneType.I64, 32, 48, Argument.fixed(Fold.LEAF));
  }

  /**
   * Totals each long segment in the order of a flat vector. Its own operands are the results, a
   * spare tuple of lanes, and the totals of leaves.
   *
   * @param shared whether other threads have parts of a segment. Its leaves then lie from twice the
   *     number of the aligned leaf that it starts in, and are left for {@link #finish}
   */
  public static Sink reduce(
      CallSignature signature,
      SegmentWires wires,
      Fold fold,
      Body body,
      int results,
      boolean shared) {
    Folder folder = new Folder(fold, signature);
    signature.note(shared);
    int low = signature.low(0);
    int shortest = SegmentLoop.shortestLong(signature, true);
    int longest = leaf(signature);
    return nest -> {
      KernelBuilder builder = folder.open(nest);
      nest.rows(
          () -> {
            Segment segment = wires.enter(nest, true);
            Value several = builder.compute(Opcode.GT, segment.length(), nest.scalar(longest));
            Span totals = folder.span(results + 2 * folder.width);
            Span own = shared ? totals.at(placeOf(nest, segment, low)) : totals;
            Consumer<Value> leaf =
                number -> {
                  Value first = builder.add(nest.times(number, Fold.LEAF), segment.from());
                  Value count =
                      nest.min(builder.subtract(segment.to(), first), builder.integer(Fold.LEAF));
                  List<Value> total =
                      Leaf.total(nest, folder, body, List.of(first), count, results + folder.width)
                          .getFirst();
                  builder.when(
                      builder.compute(Opcode.NOT, several),
                      () -> folder.span(results).store(total));
                  builder.when(
                      several,
                      () -> {
                        Value within =
                            builder.subtract(builder.convert(first, LaneType.I64), segment.start());
                        own.at(builder.convert(nest.over(within, Fold.LEAF), LaneType.I32))
                            .store(total);
                        if (!shared) {
                          Value reached = builder.convert(builder.add(first, count), LaneType.I64);
                          builder.when(
                              builder.compute(Opcode.EQ, reached, segment.end()),
                              () -> combine(nest, folder, segment, own, results));
                        }
                      });
                };
            builder.when(
                builder.compute(Opcode.GE, segment.length(), nest.scalar(shortest)),
                () ->
                    builder.each(
                        nest.zero(),
                        nest.ceilOver(builder.subtract(segment.to(), segment.from()), Fold.LEAF),
                        leaf));
          });
      return folder.name("reduce long segments", body);
    };
  }

  private static Value placeOf(NestWriter nest, Segment segment, int low) {
    Value aligned = nest.over(nest.builder().add(segment.start(), nest.scalar(low)), Fold.LEAF);
    return nest.times(nest.builder().convert(aligned, LaneType.I32), 2);
  }

  private static void combine(
      NestWriter nest, Folder folder, Segment segment, Span totals, int results) {
    Folder.pairwise(
        nest.builder(),
        nest.builder().convert(nest.ceilOver(segment.length(), Fold.LEAF), LaneType.I32),
        (left, right) ->
            totals.at(left).store(folder.combine(totals.at(left).load(), totals.at(right).load())));
    folder.span(results).store(totals.load());
  }

  /**
   * Combines the leaves that threads have shared. Operands: the offsets, the results, and those
   * totals.
   */
  public static Sink finish(CallSignature signature, Fold fold) {
    Folder folder = new Folder(fold, signature);
    Segment.Source segments = new Segment.Source(signature, 0);
    int longest = leaf(signature);
    return nest -> {
      KernelBuilder builder = folder.open(nest);
      nest.rows(
          () -> {
            Segment segment = segments.current(nest, false);
            builder.when(
                builder.compute(Opcode.GT, segment.length(), nest.scalar(longest)),
                () ->
                    combine(
                        nest,
                        folder,
                        segment,
                        folder.span(1 + folder.width).at(placeOf(nest, segment, segments.low())),
                        1));
          });
      return folder.name("pairwise segments");
    };
  }

  /**
   * For a scan that threads share: swaps the box's last total for the carry into its first segment,
   * and passes a carry on. Operands: the offsets, that total, and the carry.
   */
  public static Sink carry(CallSignature signature, Fold fold) {
    Folder folder = new Folder(fold, signature);
    int low = signature.scalar(LaneType.I64, 0, 63, Argument.of(Argument.Source.LOW, 0));
    int segments = signature.extent(1, 1, 2);
    return nest -> {
      KernelBuilder builder = folder.open(nest);
      Value continues = builder.compute(Opcode.LT, nest.load(0, 0), nest.scalar(low));
      Value passes = builder.compute(Opcode.AND, continues, nest.is(nest.scalar(segments), 1));
      List<Value> total = folder.span(1).load();
      List<Value> carry = folder.span(1 + folder.width).load();
      folder.span(1).store(carry);
      folder
          .span(1 + folder.width)
          .store(folder.select(passes, folder.combine(carry, total), total));
      return folder.name("scan segments carry");
    };
  }

  /**
   * Puts the carry before a segment that began in an earlier box. Operands: the offsets, the carry,
   * the results.
   */
  public static Sink update(CallSignature signature, Fold fold) {
    Folder folder = new Folder(fold, signature);
    Segment.Source segments =
        new Segment.Source(
            0, signature.scalar(LaneType.I64, 0, 63, Argument.of(Argument.Source.LOW, 0)));
    int count = signature.extent(1, 1, 2);
    return nest -> {
      KernelBuilder builder = folder.open(nest);
      Value none = builder.constant(LaneType.I64, 0);
      Value continues = builder.compute(Opcode.LT, segments.startOf(nest, nest.zero()), none);
      Value end = segments.startOf(nest, nest.min(nest.scalar(count), builder.integer(1)));
      List<Value> carry = folder.span(1).load();
      Span out = folder.span(1 + folder.width);
      builder.lanes(
          builder.select(continues, Segment.within(nest, end), nest.zero()),
          false,
          () -> out.store(folder.combine(carry, out.load())));
      return folder.name("scan segments update");
    };
  }
}
