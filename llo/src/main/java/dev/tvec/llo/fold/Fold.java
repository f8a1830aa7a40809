package dev.tvec.llo.fold;

import dev.tvec.ir.Combiner;
import dev.tvec.llo.Producer;
import dev.tvec.spi.Instruction.PrefixSum;
import dev.tvec.spi.Kernel;
import org.jspecify.annotations.Nullable;

/**
 * The sub-primitives that reductions and scans are made of. Each fixes the order in which it
 * combines, whatever the vector length.
 *
 * <p>A kernel's arguments come in this order. The scalars start with the identities and the
 * captured values. Then each <i>span</i> has, for each component of the tuple, a buffer, an offset
 * and a stride between rows. Any <i>indices</i> are an {@code I32} buffer and an offset. The
 * remaining integers come last. Below, each fold lists its spans; its indices; its integers.
 */
public enum Fold {
  /**
   * (in, out, scratch of {@link #SCRATCH}; ; rows, length) {@code out[r]} is row {@code r}'s total.
   */
  ROWS,
  /** (in, out; ; ) The pairwise total of {@link #BRANCH} values. */
  TREE,
  /** (in, totals; ; rows, count, fresh) Adds each row in turn to {@code totals}, or to nothing. */
  COLUMNS,
  /** (in, out; bounds; segments) {@code out[s]} is the total from bound {@code s} to the next. */
  SEGMENTS,
  /** (in, bins; keys; count, keys) Adds each element in turn to its key's bin. */
  BINS,
  /** (in, totals, out; ; rows, count) {@link #COLUMNS}, which also stores the running totals. */
  SCAN_COLUMNS,
  /** (in, local, totals; ; rows, length) Scans each {@link #GROUP} of a row by itself. */
  SCAN_LOCAL,
  /** (local, carries, out; ; rows, length) Puts each row's carry and earlier groups before. */
  SCAN_UPDATE,
  /** (in, out, total; bounds; segments) Scans each segment, and keeps the total of the last. */
  SCAN_SEGMENTS,
  /** (carry, out; ; count) Puts {@code carry[0]} before each element. */
  PREPEND,
  /** (in, bins, out; keys; count, keys) {@link #BINS}, which stores the running totals. */
  SCAN_BINS,
  /**
   * (out; bounds; segments) {@link #SEGMENTS} of a producer, whose arguments and first position
   * come before all.
   */
  PRODUCED_SEGMENTS,
  /** (bins; ; count, keys) {@link #BINS} of a producer, likewise. */
  PRODUCED_BINS;

  public static final int BRANCH = 16;

  /** The most virtual lanes of {@link #ROWS}. */
  public static final int SCRATCH = 64;

  public static final int GROUP = PrefixSum.GROUP;

  /** Whether it takes a producer, and so does all of a stage's collectives in one loop. */
  public boolean isProduced() {
    return this == PRODUCED_SEGMENTS || this == PRODUCED_BINS;
  }

  public Kernel kernel(Combiner combiner, boolean exclusive, @Nullable Producer producer) {

    FoldWriter writer = new FoldWriter(combiner, isProduced() ? producer : null);
    switch (this) {
      case ROWS -> Reductions.rows(writer);
      case COLUMNS -> Reductions.columns(writer);
      case TREE -> Reductions.tree(writer);
      case SEGMENTS, PRODUCED_SEGMENTS -> Reductions.segments(writer);
      case BINS, PRODUCED_BINS -> Reductions.bins(writer, false, false);
      case SCAN_COLUMNS -> Scans.columns(writer, exclusive);
      case SCAN_LOCAL -> Scans.local(writer);
      case SCAN_UPDATE -> Scans.update(writer, exclusive);
      case SCAN_SEGMENTS -> Scans.segments(writer, exclusive);
      case PREPEND -> Scans.prepend(writer);
      case SCAN_BINS -> Reductions.bins(writer, true, exclusive);
    }
    return writer.build(this);
  }
}
