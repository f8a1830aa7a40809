package dev.tvec.llo.fold;

import static dev.tvec.llo.fold.Fold.GROUP;

import dev.tvec.llo.fold.FoldWriter.Span;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * The folds that scan. {@link Fold} has their arguments. A carry always equals the last element
 * before it, bit for bit, so the running sum of reals that are not negative never goes down.
 */
final class Scans {
  private Scans() {}

  static void columns(FoldWriter writer, boolean exclusive) {
    Span in = writer.span();
    Span totals = writer.span();
    Span out = writer.span();
    Value rows = writer.integer(1, 3);
    Value count = writer.integer(1, 600);
    writer.builder.each(
        writer.zero,
        rows,
        row ->
            writer.builder.lanes(
                count,
                false,
                () ->
                    totals.store(
                        step(writer, totals.load(), in.row(row), out.row(row), exclusive))));
  }

  static void local(FoldWriter writer) {
    Span in = writer.span();
    Span local = writer.span();
    Span totals = writer.span();
    Value rows = writer.integer(1, 3);
    Value length = writer.integer(32, FoldWriter.SAMPLE_LENGTH);
    writer.builder.each(
        writer.zero,
        rows,
        row ->
            totals
                .at(row)
                .store(
                    writer.isWideSum()
                        ? sumGroups(writer, in.row(row), local.row(row), length)
                        : scanGroups(writer, in.row(row), local.row(row), length)));
  }

  private static List<Value> sumGroups(FoldWriter writer, Span in, Span local, Value length) {
    KernelBuilder builder = writer.builder;
    local.storePrefixSum(in, length);
    return writer.chain(
        writer.zero,
        groupsIn(writer, length),
        writer.identity,
        group -> {
          Value end = builder.add(writer.times(group, GROUP), GROUP);
          return local.at(builder.compute(Opcode.MIN, end, length)).at(-1);
        });
  }

  private static List<Value> scanGroups(FoldWriter writer, Span in, Span local, Value length) {
    KernelBuilder builder = writer.builder;
    int chains = writer.chains();
    Value batches = writer.over(length, chains * GROUP);
    List<Value> batched =
        builder.repeat(
            writer.zero,
            batches,
            writer.identity,
            (batch, before) -> {
              Value start = writer.times(batch, chains * GROUP);
              IntFunction<List<Value>> totals =
                  writer.interleave(
                      chains,
                      builder.integer(GROUP),
                      (chain, i, total) ->
                          step(
                              writer,
                              total,
                              in.at(start).at(i).at(chain * GROUP),
                              local.at(start).at(i).at(chain * GROUP),
                              false));
              List<Value> total = before;
              for (int chain = 0; chain < chains; chain++) {
                total = writer.combine(total, totals.apply(chain));
              }
              return total;
            });
    return builder.repeat(
        writer.times(batches, chains),
        groupsIn(writer, length),
        batched,
        (group, before) -> {
          Value start = writer.times(group, GROUP);
          Value end = builder.compute(Opcode.MIN, builder.add(start, GROUP), length);
          return writer.combine(before, scanRange(writer, start, end, in, local, false));
        });
  }

  static void update(FoldWriter writer, boolean exclusive) {
    KernelBuilder builder = writer.builder;
    Span local = writer.span();
    Span carries = writer.span();
    Span out = writer.span();
    Value rows = writer.integer(1, 3);
    Value length = writer.integer(32, FoldWriter.SAMPLE_LENGTH);
    int shift = exclusive ? 1 : 0;
    Value stored = builder.add(length, -shift);
    builder.each(
        writer.zero,
        rows,
        row -> {
          List<Value> carry = carries.at(row).load();
          if (exclusive) {
            out.row(row).store(carry);
          }
          Span from = local.row(row);
          Span to = out.row(row).at(shift);
          Value whole = writer.over(stored, GROUP);
          // A constant count leaves the backend no tail to write.
          List<Value> prefix =
              builder.repeat(
                  writer.zero,
                  whole,
                  writer.identity,
                  (group, before) -> {
                    Value start = writer.times(group, GROUP);
                    adjust(
                        writer,
                        carry,
                        before,
                        from.at(start),
                        to.at(start),
                        builder.integer(GROUP));
                    return writer.combine(before, from.at(start).at(GROUP - 1).load());
                  });
          Value start = writer.times(whole, GROUP);
          Value rest = builder.compute(Opcode.SUB, stored, start);
          adjust(writer, carry, prefix, from.at(start), to.at(start), rest);
        });
  }

  private static void adjust(
      FoldWriter writer, List<Value> carry, List<Value> prefix, Span from, Span to, Value count) {
    writer.builder.lanes(
        count, true, () -> to.store(writer.combine(carry, writer.combine(prefix, from.load()))));
  }

  static void segments(FoldWriter writer, boolean exclusive) {
    Span in = writer.span();
    Span out = writer.span();
    Span total = writer.span();
    UnaryOperator<Value> bounds = writer.indices();
    writer.builder.repeat(
        writer.zero,
        writer.integer(1, 200),
        List.of(bounds.apply(writer.zero)),
        (segment, start) -> {
          Value end = bounds.apply(writer.builder.add(segment, 1));
          total.store(scanRange(writer, start.getFirst(), end, in, out, exclusive));
          return List.of(end);
        });
  }

  static void prepend(FoldWriter writer) {
    List<Value> carry = writer.span().load();
    Span out = writer.span();
    Value count = writer.integer(1, FoldWriter.SAMPLE_LENGTH);
    writer.builder.lanes(count, false, () -> out.store(writer.combine(carry, out.load())));
  }

  private static Value groupsIn(FoldWriter writer, Value length) {
    return writer.over(writer.builder.add(length, GROUP - 1), GROUP);
  }

  private static List<Value> scanRange(
      FoldWriter writer, Value start, Value end, Span in, Span out, boolean exclusive) {
    return writer.builder.repeat(
        start,
        end,
        writer.identity,
        (i, total) -> step(writer, total, in.at(i), out.at(i), exclusive));
  }

  private static List<Value> step(
      FoldWriter writer, List<Value> before, Span in, Span out, boolean exclusive) {
    List<Value> after = writer.combine(before, in.load());
    out.store(exclusive ? before : after);
    return after;
  }
}
