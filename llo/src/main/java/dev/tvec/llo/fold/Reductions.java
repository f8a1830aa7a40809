package dev.tvec.llo.fold;

import dev.tvec.llo.fold.FoldWriter.Span;
import dev.tvec.mm.ElementType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** The folds that reduce. {@link Fold} has their arguments. */
final class Reductions {
  private static final int VIRTUAL_BYTES = 64;

  /** The most virtual lanes that are combined without a loop. */
  private static final int UNROLLED = 16;

  private Reductions() {}

  static void rows(FoldWriter writer) {
    Span in = writer.span();
    Span out = writer.span();
    Span scratch = writer.span();
    Value rows = writer.integer(1, 3);
    Value length = writer.integer(32, FoldWriter.SAMPLE_LENGTH);
    writer.builder.each(
        writer.zero,
        rows,
        row ->
            out.at(row)
                .store(
                    writer.combiner.commutes()
                        ? totalByLanes(writer, in.row(row), length, scratch)
                        : totalInOrder(writer, in.row(row), length)));
  }

  /** Virtual vectors of 64 bytes, then a tree over their lanes, then the tail. */
  private static List<Value> totalByLanes(FoldWriter writer, Span in, Value length, Span scratch) {
    KernelBuilder builder = writer.builder;
    int narrowest = Long.BYTES;
    for (ElementType type : writer.combiner.types()) {
      narrowest = Math.min(narrowest, type.bytes());
    }
    int lanes = VIRTUAL_BYTES / narrowest;
    int chains = writer.chains();
    Value rounds = writer.over(length, lanes * chains);
    Value vectors = writer.over(length, lanes);
    builder.lanes(
        builder.integer(lanes),
        true,
        () -> {
          IntFunction<List<Value>> totals =
              writer.interleave(
                  chains,
                  rounds,
                  (chain, round, total) ->
                      writer.combine(
                          total,
                          in.at(writer.times(round, lanes * chains)).at(chain * lanes).load()));
          scratch.store(
              writer.chain(
                  writer.times(rounds, chains),
                  vectors,
                  writer.tree(0, chains, totals),
                  vector -> in.at(writer.times(vector, lanes))));
        });
    List<Value> total =
        lanes <= UNROLLED && chains > 2
            ? writer.tree(0, lanes, lane -> scratch.at(lane).load())
            : writer.chain(writer.zero, builder.integer(lanes), writer.identity, scratch::at);
    return writer.chain(writer.times(vectors, lanes), length, total, in::at);
  }

  /** A few adjacent ranges, then the tail. */
  private static List<Value> totalInOrder(FoldWriter writer, Span in, Value length) {
    int chains = writer.chains();
    Value share = writer.over(length, chains);
    IntFunction<List<Value>> totals =
        writer.interleave(
            chains,
            share,
            (chain, i, total) ->
                writer.combine(total, in.at(writer.times(share, chain)).at(i).load()));
    return writer.chain(
        writer.times(share, chains), length, writer.tree(0, chains, totals), in::at);
  }

  static void tree(FoldWriter writer) {
    Span in = writer.span();
    writer.span().store(writer.tree(0, Fold.BRANCH, leaf -> in.at(leaf).load()));
  }

  static void columns(FoldWriter writer) {
    KernelBuilder builder = writer.builder;
    Span in = writer.span();
    Span totals = writer.span();
    Value rows = writer.integer(0, 3);
    Value count = writer.integer(1, 600);
    Value fresh = writer.integer(0, 1);
    builder.when(
        builder.compute(Opcode.NE, fresh, writer.zero),
        () -> builder.lanes(count, true, () -> totals.store(writer.identity)));
    builder.each(
        writer.zero,
        rows,
        row ->
            builder.lanes(
                count,
                false,
                () -> totals.store(writer.combine(totals.load(), in.row(row).load()))));
  }

  static void segments(FoldWriter writer) {
    Function<Value, List<Value>> elements = writer.elements();
    Span out = writer.span();
    UnaryOperator<Value> bounds = writer.indices();
    writer.builder.repeat(
        writer.zero,
        writer.integer(1, 200),
        List.of(writer.positionOf(bounds.apply(writer.zero))),
        (segment, start) -> {
          Value end = writer.positionOf(bounds.apply(writer.builder.add(segment, 1)));
          out.at(segment)
              .store(
                  writer.builder.repeat(
                      start.getFirst(),
                      end,
                      writer.identity,
                      (i, total) -> writer.combine(total, elements.apply(i))));
          return List.of(end);
        });
  }

  static void bins(FoldWriter writer, boolean scans, boolean exclusive) {
    KernelBuilder builder = writer.builder;
    Function<Value, List<Value>> elements = writer.elements();
    Span bins = writer.span();
    Span out = scans ? writer.span() : bins;
    UnaryOperator<Value> keys = writer.produced == null ? writer.indices() : null;
    Value count = writer.integer(1, FoldWriter.SAMPLE_LENGTH);
    // C2 tests a range that surely starts at 0 or above with one unsigned comparison.
    Value limit =
        builder.compute(Opcode.AND, writer.integer(64, 64), builder.integer(Integer.MAX_VALUE));
    builder.each(
        writer.positionOf(writer.zero),
        writer.positionOf(count),
        i -> {
          List<Value> element = elements.apply(i);
          Value key = keys == null ? element.getLast() : keys.apply(i);
          Runnable add =
              () -> {
                List<Value> before = bins.at(key).load();
                List<Value> after = writer.combine(before, element.subList(0, before.size()));
                bins.at(key).store(after);
                if (scans) {
                  out.at(i).store(exclusive ? before : after);
                }
              };
          builder.when(
              builder.compute(Opcode.GE, key, writer.zero),
              () -> builder.when(builder.compute(Opcode.LT, key, limit), add));
        });
  }
}
