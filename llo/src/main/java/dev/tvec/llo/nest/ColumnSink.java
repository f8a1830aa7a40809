package dev.tvec.llo.nest;

import static dev.tvec.llo.nest.Nest.ROWS_TOGETHER;

import dev.tvec.llo.call.Argument;
import dev.tvec.spi.Instruction.Reduce;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Folds along an axis with the lanes across it, a few rows at a time in registers. A call goes on
 * from the totals that the call before it left. Its own operands are the totals, a spare row, and
 * for a scan the results.
 *
 * <p>To give the bits of {@link Reduce}, row {@code i} of a leaf goes to total {@code i} modulo its
 * width. The totals lie in the order of their reversed bits, so combining neighbours pairwise, as
 * leaves are combined, combines them by halves.
 */
public final class ColumnSink implements Sink {
  /** How a call's rows relate to its totals. */
  public enum Mode {
    /** It has the whole axis, and takes it in one go. */
    WHOLE,
    /** It has part of one leaf, to add in sequence. */
    LEAF,
    /** It has part of one leaf, from a multiple of the width on, to deal to that many totals. */
    DEALT,
    /** It has the next rows of a scan. */
    SCAN
  }

  /** Nibble {@code i} is the four bits of {@code i}, reversed. */
  private static final long REVERSED = 0xF7B3_D591_E6A2_C480L;

  private final Folder folder;
  private final Body body;
  private final Mode mode;
  private final boolean scans;
  private final int totals;
  private final int low;
  private final int together;
  private final int ways;
  private final boolean unrolls;
  private final int totalStride;

  /**
   * {@code together} rows are added to a total before it goes back to memory. If it {@code
   * unrolls}, most rows go in groups that have no loop: with one, rows that come from memory take
   * 1.6 times as long.
   */
  public ColumnSink(
      CallSignature signature,
      Fold fold,
      Body body,
      int totals,
      Mode mode,
      boolean scans,
      int axis,
      int together,
      boolean unrolls,
      long totalStride) {
    this.folder = new Folder(fold, signature);
    this.body = body;
    this.mode = mode;
    this.scans = scans;
    this.totals = totals;
    signature.note(mode.ordinal());
    this.unrolls = unrolls;
    signature.note(unrolls);
    this.low = signature.low(axis);
    this.together = signature.integer(4, 12, Argument.fixed(together));
    // Few, so that a sample call has several groups for each total.
    this.ways = mode == Mode.DEALT ? signature.integer(2, 4, Argument.fixed(Reduce.WIDTH)) : -1;
    this.totalStride = signature.integer(0, 128, Argument.fixed(totalStride));
  }

  @Override
  public String write(NestWriter nest) {
    folder.open(nest);
    body.prepare(nest);
    nest.rows(() -> columns(nest));
    return folder.name(scans ? "scan columns" : "reduce columns", body);
  }

  private void columns(NestWriter nest) {
    KernelBuilder builder = nest.builder();
    Value rows = nest.foldedExtent();
    if (mode == Mode.WHOLE) {
      Span out = folder.span(totals);
      nest.lanes(
          null,
          nest.count(),
          true,
          () -> keep(out, add(nest, folder.identity(), nest.zero(), rows, row -> row)));
      return;
    }
    Value start = nest.scalar(low);
    Value fresh =
        nest.is(
            mode == Mode.SCAN
                ? start
                : builder.compute(Opcode.AND, start, builder.constant(LaneType.I64, Fold.LEAF - 1)),
            0);
    if (mode != Mode.DEALT) {
      chain(nest, folder.span(totals), fresh, rows, row -> row);
      return;
    }
    Value width = nest.scalar(ways);
    Value few = builder.compute(Opcode.AND, fresh, builder.compute(Opcode.LT, rows, width));
    Value step = builder.select(few, builder.integer(1), width);
    builder.each(
        nest.zero(),
        width,
        total -> {
          Value dealt = builder.ceilDivide(builder.subtract(rows, total), width);
          Value count =
              builder.select(few, builder.select(nest.is(total, 0), rows, nest.zero()), dealt);
          Value nibbles =
              builder.compute(
                  Opcode.USHR,
                  builder.constant(LaneType.I64, REVERSED),
                  builder.convert(nest.times(total, 4), LaneType.I64));
          Value place =
              builder.compute(
                  Opcode.AND,
                  builder.convert(nibbles, LaneType.I32),
                  builder.integer(Reduce.WIDTH - 1));
          Span own = folder.span(totals).at(builder.multiply(place, nest.scalar(totalStride)));
          // Apart, since C2 hoists checks that an empty loop within lanes would fail, and then
          // compiles again.
          builder.when(
              builder.compute(Opcode.AND, fresh, nest.is(count, 0)),
              () -> builder.lanes(nest.count(), true, () -> own.store(folder.identity())));
          chain(nest, own, fresh, count, row -> builder.add(total, builder.multiply(row, step)));
        });
  }

  /** Adds {@code count} rows to one total. It is read from a copy, so that lanes may run twice. */
  private void chain(
      NestWriter nest, Span total, Value fresh, Value count, UnaryOperator<Value> coordinate) {
    KernelBuilder builder = nest.builder();
    Span spare = folder.span(totals + folder.width);
    Value size = nest.scalar(together);
    Value done = unrolls ? addUnrolled(nest, total, fresh, count, coordinate) : nest.zero();
    Value groups = builder.ceilDivide(builder.subtract(count, done), size);
    builder.each(
        nest.zero(),
        groups,
        group -> {
          Value from = builder.add(done, builder.multiply(group, size));
          Value first = builder.compute(Opcode.AND, fresh, nest.is(from, 0));
          builder.when(
              builder.compute(Opcode.NOT, first),
              () -> builder.lanes(nest.count(), true, () -> spare.store(total.load())));

          Value to = nest.min(builder.add(from, size), count);
          nest.lanes(
              null,
              nest.count(),
              true,
              () ->
                  total.store(
                      add(
                          nest,
                          folder.select(first, folder.identity(), spare.load()),
                          from,
                          to,
                          coordinate)));
        });
  }

  /** Returns how many rows it has added. */
  private Value addUnrolled(
      NestWriter nest, Span total, Value fresh, Value count, UnaryOperator<Value> coordinate) {
    KernelBuilder builder = nest.builder();
    Value groups = nest.over(count, ROWS_TOGETHER);
    builder.each(
        nest.zero(),
        groups,
        group -> {
          Value first = builder.compute(Opcode.AND, fresh, nest.is(group, 0));
          nest.lanes(
              null,
              nest.count(),
              false,
              () -> {
                List<Value> sum = folder.select(first, folder.identity(), total.load());
                for (int i = 0; i < ROWS_TOGETHER; i++) {
                  List<Value> before = sum;
                  Value row = builder.add(nest.times(group, ROWS_TOGETHER), i);
                  sum = nest.atFolded(coordinate.apply(row), () -> step(nest, before));
                }
                total.store(sum);
              });
        });
    return nest.times(groups, ROWS_TOGETHER);
  }

  private void keep(Span out, List<Value> total) {
    if (!scans) {
      out.store(total);
    }
  }

  private List<Value> add(
      NestWriter nest, List<Value> start, Value from, Value to, UnaryOperator<Value> coordinate) {
    return nest.builder()
        .repeat(
            from,
            to,
            start,
            (row, total) -> nest.atFolded(coordinate.apply(row), () -> step(nest, total)));
  }

  private List<Value> step(NestWriter nest, List<Value> total) {
    List<Value> element = body.write(nest).getFirst();
    return scans
        ? folder.scan(total, element, folder.span(totals + 2 * folder.width))
        : folder.combine(total, element);
  }
}
