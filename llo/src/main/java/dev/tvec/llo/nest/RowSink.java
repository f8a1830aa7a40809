package dev.tvec.llo.nest;

import dev.tvec.llo.call.Argument;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.List;

/**
 * Totals each leaf of each row, with the lanes along the folded axis. Its own operands are the
 * totals, and then the spare tuple that {@link Leaf} may want.
 */
public final class RowSink implements Sink {
  /** The lanes of a sample call: two leaves and a short one. */
  public static final int SAMPLE = 2 * Fold.LEAF + 50;

  private final Folder folder;
  private final Body body;
  private final int totals;
  private final int leafStride;

  public RowSink(CallSignature signature, Fold fold, Body body, int totals, long leafStride) {
    this.folder = new Folder(fold, signature);
    this.body = body;
    this.totals = totals;
    this.leafStride = signature.integer(0, 64, Argument.fixed(leafStride));
  }

  @Override
  public String write(NestWriter nest) {
    KernelBuilder builder = folder.open(nest);
    body.prepare(nest);
    nest.rows(
        () ->
            builder.each(
                nest.zero(), nest.ceilOver(nest.count(), Fold.LEAF), leaf -> leaf(nest, leaf)));
    return folder.name("reduce rows", body);
  }

  private void leaf(NestWriter nest, Value leaf) {
    KernelBuilder builder = nest.builder();
    Value first = nest.times(leaf, Fold.LEAF);
    Value count = nest.min(builder.subtract(nest.count(), first), builder.integer(Fold.LEAF));
    List<List<Value>> rows = Leaf.total(nest, folder, body, first, count, totals + folder.width);
    for (int copy = 0; copy < rows.size(); copy++) {
      Span.of(nest, totals, folder.width, copy)
          .at(builder.multiply(leaf, nest.scalar(leafStride)))
          .store(rows.get(copy));
    }
  }
}
