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

  private int allSeeds;

  private int @Nullable [] indices;
  private int indicesStart;
  private @Nullable Span lanes;

  // The arguments of the call that is being put together.
  private Object[] buffers = {};
  private long[] scalars = {};
  private int nextBuffer;
  private int nextScalar;

  Folder(Worker worker, Bound bound) {
    this.worker = worker;
    this.bound = bound;
    List<Term> consumers = bound.consumers();
    this.widths = new int[consumers.size()];
    this.seeds = new long[consumers.size()][];
    for (int k = 0; k < widths.length; k++) {
      widths[k] = consumers.get(k).collective().combiner().width();
      seeds[k] = seedsOf(worker.run, bound, consumers.get(k));
      allSeeds += seeds[k].length;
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
    production.at(from);
    begin(production.buffers.length + out.arrays.length, production.scalars.length + allSeeds);
    for (Object array : production.buffers) {
      buffers[nextBuffer++] = array;
    }
    put(production.scalars, 0, production.scalars.length);
    for (int k = 0; k < widths.length; k++) {
      put(seeds[k], 0, widths[k]);
    }
    for (int k = 0; k < widths.length; k++) {
      put(seeds[k], widths[k], seeds[k].length);
    }
    put(out, 0, out.arrays.length);
    call(0, fold, count, x, y, z);
    indices = null;
    production.reportFaults(from, from + count);
  }

  /** Runs a fold with its spans and integers; it ignores any that it does not take. */
  void run(Fold fold, long work, Span a, Span b, @Nullable Span c, long x, long y, long z) {
    int first = 0;
    for (int k = 0; k < widths.length; first += widths[k++]) {
      begin(3 * widths[k], seeds[k].length);
      put(seeds[k], 0, seeds[k].length);
      put(a, first, widths[k]);
      put(b, first, widths[k]);
      if (c != null) {
        put(c, first, widths[k]);
      }
      call(k, fold, work, x, y, z);
    }
    indices = null;
  }

  /** Makes room for the arrays with their offsets and strides, the indices and the integers. */
  private void begin(int arrays, int values) {
    buffers = worker.buffers(arrays + 1);
    scalars = worker.scalars(values + 2 * arrays + 4);
    nextBuffer = 0;
    nextScalar = 0;
  }

  private void put(long[] values, int from, int to) {
    for (int i = from; i < to; i++) {
      scalars[nextScalar++] = values[i];
    }
  }

  private void put(Span span, int first, int width) {
    for (int i = first; i < first + width; i++) {
      buffers[nextBuffer++] = span.arrays[i];
      scalars[nextScalar++] = span.start(i);
      scalars[nextScalar++] = span.rowStrides[i];
    }
  }

  private void call(int consumer, Fold fold, long work, long x, long y, long z) {
    if (indices != null) {
      buffers[nextBuffer] = indices;
      scalars[nextScalar++] = indicesStart;
    }
    scalars[nextScalar] = x;
    scalars[nextScalar + 1] = y;
    scalars[nextScalar + 2] = z;
    bound.kernels.fold(consumer, fold).run(buffers, scalars, work);
  }
}
