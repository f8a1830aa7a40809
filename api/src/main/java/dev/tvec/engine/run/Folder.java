package dev.tvec.engine.run;

import dev.tvec.ir.Combiner;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Term;
import dev.tvec.llo.fold.Fold;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a fold for all the collectives of a phase, side by side, on one worker. */
final class Folder {
  private final Worker worker;
  private final Bound bound;
  private final int[] widths;

  /** For each collective, its identities and captured values. */
  private final long[][] seeds;

  private int @Nullable [] indices;
  private int indicesStart;
  private @Nullable Span lanes;
  private @Nullable Production production;

  Folder(Worker worker, Bound bound) {
    this.worker = worker;
    this.bound = bound;
    List<Term> consumers = bound.consumers();
    this.widths = new int[consumers.size()];
    this.seeds = new long[consumers.size()][];
    for (int k = 0; k < widths.length; k++) {
      widths[k] = consumers.get(k).collective().combiner().width();
      seeds[k] = seedsOf(worker.run, bound, consumers.get(k));
    }
  }

  static long[] seedsOf(Run run, Bound bound, Term consumer) {
    Combiner combiner = consumer.collective().combiner();
    long[] seeds = new long[combiner.width() + combiner.captured().size()];
    for (int i = 0; i < seeds.length; i++) {
      Term seed = bound.fusion.graph().operand(consumer, combiner.width() + i);
      seeds[i] =
          seed.kind() == Kind.CONSTANT
              ? run.constants[seed.slot()]
              : run.storage(bound.fusion.bufferOf(seed)).get(0);
    }
    return seeds;
  }

  /** How many values a phase folds at each position. */
  static int width(Bound bound) {
    return bound.phase.written().size() - bound.phase.stage().outputs().size();
  }

  /** {@link Fold#ROWS}. */
  void totalRows(Span in, Span out, long rows, long length) {
    lanes = lanes == null ? Span.borrow(worker, bound, Fold.SCRATCH) : lanes;
    run(Fold.ROWS, rows * length, in, out, lanes, rows, length, 0);
  }

  /** {@link Fold#COLUMNS}. */
  void addRows(Span in, Span totals, long rows, long count, boolean fresh) {
    run(Fold.COLUMNS, Math.max(rows, 1) * count, in, totals, null, rows, count, fresh ? 1 : 0);
  }

  void fillWithIdentity(Span totals, long count) {
    addRows(totals, totals, 0, count, true);
  }

  /** Sets the indices of the next fold. */
  Folder indexed(int[] array, int start) {
    indices = array;
    indicesStart = start;
    return this;
  }

  /** Runs a fold of a producer's elements, from position {@code from} on. */
  void runProduced(
      Fold fold, Production production, long from, long count, Span out, long x, long y, long z) {
    this.production = production.at(from);
    run(fold, count, null, out, null, x, y, z);
    this.production = null;
    production.reportFaults(from, from + count);
  }

  /** Runs a fold with its spans and integers; it ignores any that it does not take. */
  void run(
      Fold fold, long work, @Nullable Span a, Span b, @Nullable Span c, long x, long y, long z) {
    int first = 0;
    for (int k = 0; k < widths.length; first += widths[k++]) {
      int width = widths[k];
      int buffer = production == null ? 0 : production.buffers.length;
      int scalar = production == null ? 0 : production.scalars.length;
      Object[] buffers = worker.buffers(buffer + 3 * width + 1);
      long[] scalars = worker.scalars(scalar + seeds[k].length + 6 * width + 4);
      if (production != null) {
        System.arraycopy(production.buffers, 0, buffers, 0, buffer);
        System.arraycopy(production.scalars, 0, scalars, 0, scalar);
      }
      for (long seed : seeds[k]) {
        scalars[scalar++] = seed;
      }
      for (int which = 0; which < 3; which++) {
        Span span = which == 0 ? a : which == 1 ? b : c;
        for (int i = first; span != null && i < first + width; i++) {
          buffers[buffer++] = span.arrays[i];
          scalars[scalar++] = span.start(i);
          scalars[scalar++] = span.rowStrides[i];
        }
      }
      if (indices != null) {
        buffers[buffer] = indices;
        scalars[scalar++] = indicesStart;
      }
      scalars[scalar] = x;
      scalars[scalar + 1] = y;
      scalars[scalar + 2] = z;
      bound.kernels.fold(k, fold).run(buffers, scalars, work);
    }
    indices = null;
  }
}
