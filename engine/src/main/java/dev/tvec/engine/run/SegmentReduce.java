package dev.tvec.engine.run;

import static dev.tvec.engine.run.Layout.LEAF;

import dev.tvec.llo.fold.Fold;
import dev.tvec.mm.ElementType;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Reductions by segment, with their producers, which run across the boundaries. Blocks are equal
 * shares of the elements plus the segments, so no pattern of lengths starves a thread. The order of
 * a sum depends only on its segment's length.
 */
final class SegmentReduce implements Task {
  /** A shorter segment is combined in a plain loop, and a longer one by lanes. */
  private static final int SHORT = 96;

  private static final int BATCH = 2048;
  private static final long LARGEST_BLOCK = 1 << 16;

  private final Bound bound;
  private final Inlet.Sources sources;
  private final long block;

  SegmentReduce(Bound bound, int threads) {
    this.bound = bound;
    this.sources = new Inlet.Sources(bound, Layout.linear(bound, LEAF));
    this.block = Math.clamp(Sharing.blockLength(bound, threads), 2 * LEAF, LARGEST_BLOCK);
  }

  @Override
  public void run(Run run) {
    run.alone(this::lead);
  }

  private void lead(Worker leader) {
    Offsets offsets = new Offsets(leader.storage(bound.offsetsBuffer()));
    long length = bound.domain.length();
    long units = length + offsets.segments();
    Span partials = Span.borrow(leader, bound, partialOf(length, true) + 1);
    Queue<Long> longSegments = new ConcurrentLinkedQueue<>();
    leader.run.share(
        Math.ceilDiv(units, block),
        false,
        bound.work() + 8.0 * units,
        worker -> {
          Reducer reducer = new Reducer(worker, offsets, partials.view(), longSegments);
          for (long each = worker.next(); each >= 0; each = worker.next()) {
            reducer.reduce(each * block, (each + 1) * block);
          }
        });
    if (!longSegments.isEmpty()) {
      finish(leader, offsets, partials, longSegments);
    }
  }

  /** Within any aligned {@code LEAF} positions, at most one first leaf and one later leaf start. */
  private static long partialOf(long position, boolean first) {
    return 2 * (position / LEAF) + (first ? 1 : 0);
  }

  private void finish(Worker worker, Offsets offsets, Span partials, Queue<Long> segments) {
    long mostLeaves = bound.domain.length() / LEAF + 1;
    Pairwise pairwise = new Pairwise(worker, bound, new Folder(worker, bound), 1, mostLeaves);
    Outlet outlet = Outlet.linear(worker, bound, 1);
    for (long segment : segments) {
      long start = offsets.get(segment);
      for (long at = start; at < offsets.get(segment + 1); at += LEAF) {
        partials.at(partialOf(at, at == start)).copyTo(pairwise.next(), 1);
        pairwise.push(1);
      }
      pairwise.finish(1).copyTo(outlet.aim(segment, segment + 1), 1);
      outlet.flush();
    }
  }

  private final class Reducer {
    private final Offsets offsets;
    private final Span partials;
    private final Queue<Long> longSegments;
    private final Inlet inlet;
    private final Outlet outlet;
    private final Folder folder;
    private final int[] bounds;
    private final @Nullable Production production;

    Reducer(Worker worker, Offsets offsets, Span partials, Queue<Long> longSegments) {
      this.offsets = offsets;
      this.partials = partials;
      this.longSegments = longSegments;
      this.inlet = sources.open(worker);
      this.outlet = Outlet.linear(worker, bound, BATCH);
      this.folder = new Folder(worker, bound);
      this.production = Production.of(worker, bound, inlet);
      this.bounds = (int[]) Worker.arrayOf(worker.borrow(ElementType.I32, BATCH + 1));
    }

    /** Takes the segments and leaves whose number plus first position is in the range. */
    void reduce(long begin, long end) {
      long segment = offsets.lastAtMost(begin, 1);
      long limit = offsets.lastAtMost(end - 1, 1) + 1;
      while (segment < limit) {
        long start = offsets.get(segment);
        if (offsets.get(segment + 1) - start > LEAF) {
          leaves(segment, begin - segment, end - segment);
          segment++;
        } else {
          segment += segment + start < begin ? 1 : batch(segment, limit);
        }
      }
    }

    private void leaves(long segment, long from, long to) {
      long start = offsets.get(segment);
      long end = offsets.get(segment + 1);
      long first = start + Math.ceilDiv(Math.max(0, from - start), LEAF) * LEAF;
      for (long at = first; at < Math.min(to, end); at += LEAF) {
        long length = Math.min(LEAF, end - at);
        folder.totalRows(
            inlet.read(at, at + length), partials.at(partialOf(at, at == start)), 1, length);
        if (at == start) {
          longSegments.add(segment);
        }
      }
    }

    /** Reduces as many whole segments as the ports hold, and returns how many. */
    private int batch(long first, long limit) {
      long start = offsets.get(first);
      int most = (int) Math.min(BATCH, limit - first);
      int count = 0;
      int longest = 0;
      bounds[0] = 0;
      while (count < most) {
        long end = offsets.get(first + count + 1) - start;
        if (end > LEAF) {
          break;
        }
        longest = Math.max(longest, (int) end - bounds[count]);
        bounds[++count] = (int) end;
      }
      Span out = outlet.aim(first, first + count);
      if (production != null && longest < SHORT) {
        folder
            .indexed(bounds, 0)
            .runProduced(
                Fold.PRODUCED_SEGMENTS, production, start, bounds[count], out, count, 0, 0);
      } else {
        reduceBatch(inlet.read(start, start + bounds[count]), out, count, longest >= SHORT);
      }
      outlet.flush();
      return count;
    }

    private void reduceBatch(Span in, Span out, int count, boolean mixed) {
      int done = 0;
      for (int i = 0; mixed && i < count; i++) {
        if (bounds[i + 1] - bounds[i] >= SHORT) {
          reduceShort(in, out, done, i);
          folder.totalRows(in.at(bounds[i]), out.at(i), 1, bounds[i + 1] - bounds[i]);
          done = i + 1;
        }
      }
      reduceShort(in, out, done, count);
    }

    private void reduceShort(Span in, Span out, int from, int to) {
      if (from < to) {
        long work = bounds[to] - bounds[from] + 8L * (to - from);
        folder
            .indexed(bounds, from)
            .run(Fold.SEGMENTS, work, in.at(0), out.at(from), null, to - from, 0, 0);
      }
    }
  }
}
