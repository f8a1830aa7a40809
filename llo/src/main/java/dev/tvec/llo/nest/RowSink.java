package dev.tvec.llo.nest;

import dev.tvec.llo.call.Argument;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.ArrayList;
import java.util.List;

/**
 * Totals each leaf of each row, with the lanes along the folded axis. Its own operands are the
 * totals, and then the spare tuple that {@link Leaf} may want.
 */
public final class RowSink implements Sink {
  /** The lanes of a sample call: a few leaves and a short one. */
  public static final int SAMPLE = 3 * Fold.LEAF + 50;

  private final Folder folder;
  private final Body body;
  private final int totals;
  private final int leafStride;
  private final boolean pairs;

  /** If it {@code pairs}, two leaves of a row share a loop, and hide each other's latency. */
  public RowSink(
      CallSignature signature, Fold fold, Body body, int totals, long leafStride, boolean pairs) {
    signature.note(pairs);
    this.pairs = pairs;
    this.folder = new Folder(fold, signature);
    this.body = body;
    this.totals = totals;
    this.leafStride = signature.integer(0, 64, Argument.fixed(leafStride));
  }

  @Override
  public String write(NestWriter nest) {
    folder.open(nest);
    body.prepare(nest);
    nest.rows(() -> row(nest));
    return folder.name("reduce rows", body);
  }

  private void row(NestWriter nest) {
    KernelBuilder builder = nest.builder();
    // The two halves of a row are two long streams, which prefetchers follow best.
    Value half = pairs ? nest.over(nest.count(), 2 * Fold.LEAF) : nest.zero();
    if (pairs) {
      builder.each(
          nest.zero(),
          half,
          leaf -> total(nest, List.of(leaf, builder.add(leaf, half)), builder.integer(Fold.LEAF)));
    }
    builder.each(
        builder.add(half, half),
        nest.ceilOver(nest.count(), Fold.LEAF),
        leaf -> {
          Value left = builder.subtract(nest.count(), nest.times(leaf, Fold.LEAF));
          total(nest, List.of(leaf), nest.min(left, builder.integer(Fold.LEAF)));
        });
  }

  private void total(NestWriter nest, List<Value> leaves, Value count) {
    List<Value> firsts = new ArrayList<>();
    for (Value leaf : leaves) {
      firsts.add(nest.times(leaf, Fold.LEAF));
    }
    List<List<Value>> rows = Leaf.total(nest, folder, body, firsts, count, totals + folder.width);
    for (int i = 0; i < rows.size(); i++) {
      Span.of(nest, totals, folder.width, i % nest.copies())
          .at(nest.builder().multiply(leaves.get(i / nest.copies()), nest.scalar(leafStride)))
          .store(rows.get(i));
    }
  }
}
