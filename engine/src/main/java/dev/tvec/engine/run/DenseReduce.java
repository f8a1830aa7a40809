package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.llo.fold.Fold;
import org.jspecify.annotations.Nullable;

/** Reductions of all elements or along an axis, with their producers. */
final class DenseReduce implements Task.ByRows {
  private final Bound bound;
  private final Layout layout;
  private final Inlet.Sources sources;
  private final long boxes;

  /** With few boxes, threads share each in runs of this many leaves. */
  private final long leavesPerRun;

  private final long runs;

  /** Whether a box is one row, and the operators are small enough to write out as a tree. */
  private final boolean branches;

  DenseReduce(Bound bound, int threads) {
    this.bound = bound;
    this.layout =
        bound.grid.pinned == Grid.NO_AXIS
            ? Layout.linear(bound, Layout.LEAF)
            : Layout.alongAxis(bound);
    this.sources = new Inlet.Sources(bound, layout);
    this.boxes = layout.tiling.count();
    long wanted =
        Sharing.isWorthSharing(bound.work()) && threads > 1 ? Math.ceilDiv(8L * threads, boxes) : 1;
    long leaves = layout.leaves();
    this.leavesPerRun = wanted == 1 ? leaves : Long.highestOneBit(Math.max(1, leaves / wanted));
    this.branches =
        layout.horizontal
            && layout.width == 1
            && bound.consumers().stream()
                .allMatch(each -> each.collective().combiner().steps().size() == 1);
    this.runs = Math.ceilDiv(leaves, leavesPerRun);
  }

  @Override
  public void run(Run run) {
    if (runs == 1) {
      run.share(
          boxes,
          false,
          bound.work(),
          worker -> {
            Reducer reducer = new Reducer(worker);
            for (long box = worker.next(); box >= 0; box = worker.next()) {
              reducer.reduce(box, 0, layout.lengths[0]);
            }
          });
    } else {
      run.alone(this::reduceInRuns);
    }
  }

  private void reduceInRuns(Worker leader) {
    Span partials = Span.borrow(leader, bound, boxes * runs * layout.width);
    Reducer own = new Reducer(leader);
    leader.run.share(
        boxes * runs,
        false,
        bound.work(),
        worker -> {
          Reducer reducer = new Reducer(worker);
          Span target = partials.view();
          for (long block = worker.next(); block >= 0; block = worker.next()) {
            int count = reducer.enter(block / runs, 0, layout.lengths[0]);
            long first = block % runs * leavesPerRun;
            Span total =
                reducer.total(first, Math.min(first + leavesPerRun, layout.leaves()), count);
            total.copyTo(target.at(block * layout.width), count);
          }
        });
    for (long box = 0; box < boxes; box++) {
      int count = own.enter(box, 0, layout.lengths[0]);
      for (long each = box * runs; each < (box + 1) * runs; each++) {
        partials.at(each * layout.width).copyTo(own.pairwise.next(), count);
        own.pairwise.push(count);
      }
      own.write(own.pairwise.finish(count));
    }
  }

  @Override
  public boolean splits() {
    return !layout.linear && layout.axis > 0;
  }

  /** It then does not split, since its result is whole only after the last block. */
  @Override
  public boolean carries() {
    return bound.domain.rank() == 1 && layout.horizontal;
  }

  @Override
  public Task.Rows open(Worker worker, @Nullable Relay relay) {
    Reducer reducer = new Reducer(worker);
    if (carries()) {
      reducer.enter(0, 0, layout.length);
      return (from, _) -> reducer.contribute(from / layout.leaf, requireNonNull(relay));
    }
    long scale = layout.lengths[0] / bound.domain.get(0);
    return (from, to) -> {
      for (long box = 0; box < layout.tiling.count(from * scale, to * scale); box++) {
        reducer.reduce(box, from * scale, to * scale);
      }
    };
  }

  private final class Reducer {
    private final Worker worker;
    private final Inlet inlet;
    private final Outlet outlet;
    private final Folder folder;
    private final Pairwise pairwise;
    private @Nullable Span leaves;
    private @Nullable Pairwise shared;

    Reducer(Worker worker) {
      this.worker = worker;
      this.inlet = sources.open(worker);
      this.outlet = Outlet.reduced(worker, bound, layout);
      this.folder = new Folder(worker, bound);
      this.pairwise = new Pairwise(worker, bound, folder, layout.width, layout.leaves());
    }

    void reduce(long box, long first, long limit) {
      write(total(0, layout.leaves(), enter(box, first, limit)));
    }

    /** Totals one leaf, and pushes it in its turn on the stack that all workers share. */
    void contribute(long leaf, Relay relay) {
      Span total = total(leaf, leaf + 1, 1);
      relay.await(worker, leaf);
      if (shared == null) {
        shared = new Pairwise(folder, 1, relay.carry(bound, Pairwise.depth(layout.leaves())));
      }
      shared.resume(leaf);
      total.copyTo(shared.next(), 1);
      shared.push(1);
      if (leaf == layout.leaves() - 1) {
        write(shared.finish(1));
      }
      relay.pass(leaf);
    }

    int enter(long box, long first, long limit) {
      layout.tiling.box(box, first, limit, inlet.low, inlet.high);
      return layout.count(inlet.low, inlet.high);
    }

    Span total(long firstLeaf, long leafLimit, int count) {
      long branched = firstLeaf;
      long fullLeaves = Math.min(leafLimit, layout.length / layout.leaf);
      for (; branches && branched + Fold.BRANCH <= fullLeaves; branched += Fold.BRANCH) {
        pushBranch(branched * layout.leaf);
      }
      for (long leaf = branched; leaf < leafLimit; leaf++) {
        long start = leaf * layout.leaf;
        long end = Math.min(start + layout.leaf, layout.length);
        for (long from = start; from < end; from += layout.step) {
          long to = Math.min(from + layout.step, end);
          if (layout.horizontal) {
            folder.totalRows(inlet.read(from, to), pairwise.next(), count, to - from);
          } else {
            folder.addRows(inlet.read(from, to), pairwise.next(), to - from, count, from == start);
          }
        }
        pairwise.push(count);
        if (leaf % 16 == 15) {
          worker.poll();
        }
      }
      return pairwise.finish(count);
    }

    /** The next few leaves of a single row, in as few calls as can be. */
    private void pushBranch(long start) {
      worker.poll();
      leaves = leaves == null ? Span.borrow(worker, bound, Fold.BRANCH) : leaves;
      int together = inlet.isDirect() ? Fold.BRANCH : 1;
      for (int i = 0; i < Fold.BRANCH; i += together) {
        long from = start + (long) i * layout.leaf;
        Span in = inlet.read(from, from + (long) together * layout.leaf).withRowStride(layout.leaf);
        folder.totalRows(in, leaves.at(i), together, layout.leaf);
      }
      folder.run(Fold.TREE, Fold.BRANCH, leaves.at(0), pairwise.next(), null, 0, 0, 0);
      pairwise.push(1, Fold.BRANCH);
    }

    void write(Span totals) {
      outlet.write(totals, inlet.low, inlet.high);
    }
  }
}
