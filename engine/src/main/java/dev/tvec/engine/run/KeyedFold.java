package dev.tvec.engine.run;

import static dev.tvec.engine.run.Layout.LEAF;

import dev.tvec.ir.Kind;
import dev.tvec.llo.Stream;
import dev.tvec.llo.fold.Fold;
import dev.tvec.mm.ElementType;
import java.util.List;

/**
 * Multi-reduce and multi-prefix. With few keys, each chunk of the elements has bins of its own; the
 * chunks follow from the lengths alone, so the bits do too. With many keys there is one set of
 * bins, and each thread of a reduction takes a range of the keys.
 */
final class KeyedFold implements Task {
  private static final long MOST_CHUNKS = 64;
  private static final long MOST_BINS = 1 << 21;
  private static final long SHORTEST_CHUNK = 4 * LEAF;
  private static final long ELEMENTS_PER_BIN = 8;

  private final Bound bound;
  private final Inlet.Sources sources;
  private final int keys;
  private final long length;
  private final long chunkLength;
  private final long chunks;
  private final int ranges;
  private final double work;

  KeyedFold(Bound bound, int keys, int threads) {
    this.bound = bound;
    this.sources = new Inlet.Sources(bound, Layout.linear(bound, LEAF));
    this.keys = keys;
    this.length = bound.domain.length();
    long affordable = length / Math.max(SHORTEST_CHUNK, ELEMENTS_PER_BIN * keys);
    long wanted = Math.clamp(Math.min(affordable, MOST_BINS / Math.max(keys, 1)), 1, MOST_CHUNKS);
    this.chunkLength = Math.ceilDiv(length, Long.highestOneBit(wanted) * LEAF) * LEAF;
    this.chunks = Math.ceilDiv(length, chunkLength);
    this.ranges = chunks == 1 && length > 4 * SHORTEST_CHUNK ? threads : 1;
    this.work = bound.work() + 16.0 * length;
  }

  @Override
  public void run(Run run) {
    run.alone(bound.phase.stage().kind() == Kind.SCAN ? this::scan : this::reduce);
  }

  private void reduce(Worker leader) {
    Outlet outlet = Outlet.linear(leader, bound, keys);
    Span out = outlet.aim(0, keys);
    if (chunks == 1) {
      leader.run.share(ranges, false, work, worker -> reduceRanges(worker, out));
    } else {
      Span bins = Span.borrow(leader, bound, chunks * keys).withRowStride(keys);
      fillBins(leader.run, bins, chunks, 0);
      new Folder(leader, bound).addRows(bins, out, chunks, keys, true);
    }
    outlet.flush();
  }

  /**
   * Reduces each of the first {@code filled} chunks to its row of bins, counted from {@code row}.
   */
  private void fillBins(Run run, Span bins, long filled, int row) {
    run.share(
        filled,
        false,
        work,
        worker -> {
          Inlet inlet = sources.open(worker);
          Folder folder = new Folder(worker, bound);
          Production production = Production.of(worker, bound, inlet);
          Span own = bins.view();
          for (long chunk = worker.next(); chunk >= 0; chunk = worker.next()) {
            folder.fillWithIdentity(own.at((chunk + row) * keys), keys);
            for (long from = chunk * chunkLength; from < endOf(chunk); from += LEAF) {
              worker.poll();
              long count = Math.min(LEAF, length - from);
              if (production != null) {
                folder.runProduced(
                    Fold.PRODUCED_BINS, production, from, count, own, count, keys, 0);
              } else {
                Span in = inlet.read(from, from + count);
                keyed(folder, in).run(Fold.BINS, count, in, own, null, count, keys, 0);
              }
            }
          }
        });
  }

  private void reduceRanges(Worker worker, Span shared) {
    Inlet inlet = sources.open(worker);
    Folder folder = new Folder(worker, bound);
    Span bins = shared.view();
    Filter filter = ranges > 1 ? new Filter(worker) : null;
    for (long range = worker.next(); range >= 0; range = worker.next()) {
      long first = keys * range / ranges;
      long limit = keys * (range + 1) / ranges;
      folder.fillWithIdentity(bins.at(first), limit - first);
      for (long from = 0; from < length; from += LEAF) {
        worker.poll();
        int count = (int) Math.min(LEAF, length - from);
        Span in = inlet.read(from, from + count);
        if (filter != null) {
          count = filter.keep(in, count, first, limit);
          in = filter.kept;
        }
        keyed(folder, in).run(Fold.BINS, count, in, bins.at(0), null, count, limit, 0);
      }
    }
  }

  private void scan(Worker leader) {
    Span bins = Span.borrow(leader, bound, chunks * keys);
    Folder leading = new Folder(leader, bound);
    leading.fillWithIdentity(bins, keys);
    if (chunks > 1) {
      fillBins(leader.run, bins, chunks - 1, 1);
      Span running = Span.borrow(leader, bound, keys);
      for (long chunk = 1; chunk < chunks; chunk++) {
        leading.addRows(bins.at(chunk * keys), running, 1, keys, chunk == 1);
        running.copyTo(bins, keys);
      }
    }
    leader.run.share(
        chunks,
        false,
        work,
        worker -> {
          Inlet inlet = sources.open(worker);
          Outlet outlet = Outlet.linear(worker, bound, LEAF);
          Folder folder = new Folder(worker, bound);
          Span own = bins.view();
          for (long chunk = worker.next(); chunk >= 0; chunk = worker.next()) {
            for (long from = chunk * chunkLength; from < endOf(chunk); from += LEAF) {
              worker.poll();
              long count = Math.min(LEAF, length - from);
              Span in = inlet.read(from, from + count);
              Span out = outlet.aim(from, from + count);
              keyed(folder, in)
                  .run(Fold.SCAN_BINS, count, in, own.at(chunk * keys), out, count, keys, 0);
              outlet.flush();
            }
          }
        });
  }

  private long endOf(long chunk) {
    return Math.min((chunk + 1) * chunkLength, length);
  }

  /** The keys are the last port. */
  private static Folder keyed(Folder folder, Span in) {
    int last = in.arrays.length - 1;
    return folder.indexed((int[]) in.arrays[last], in.start(last));
  }

  /** Drops other threads' keys without a branch, so that the misses of the bins can overlap. */
  private final class Filter {
    private final Worker worker;
    private final Compressor compressor;
    private final List<Stream> ports = bound.phase.ports();
    private final Object mask;
    private final Span kept = new Span(ports.size());

    Filter(Worker worker) {
      this.worker = worker;
      this.compressor = new Compressor(worker, bound.kernels);
      this.mask = Worker.arrayOf(worker.borrow(ElementType.BOOL, LEAF));
      for (int i = 0; i < ports.size(); i++) {
        kept.arrays[i] = Worker.arrayOf(worker.borrow(ports.get(i).type(), LEAF));
      }
    }

    int keep(Span in, int count, long first, long limit) {
      int last = ports.size() - 1;
      Object[] buffers = worker.buffers(2);
      long[] scalars = worker.scalars(4);
      buffers[0] = in.arrays[last];
      buffers[1] = mask;
      scalars[0] = in.start(last);
      scalars[1] = count;
      scalars[2] = first;
      scalars[3] = limit;
      bound.kernels.keysInRange().run(buffers, scalars, count);
      int left = 0;
      for (int i = 0; i <= last; i++) {
        left = compressor.compress(ports.get(i).type(), in, i, mask, 0, kept.arrays[i], count);
      }
      return left;
    }
  }
}
