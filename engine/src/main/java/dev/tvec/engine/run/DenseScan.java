package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.llo.fold.Fold;
import org.jspecify.annotations.Nullable;

/** Scans along an axis, with their producers, in one pass over memory. */
final class DenseScan implements Task.ByRows {
  /** Passing a carry between cores takes as long as scanning much of a leaf. */
  private static final int MOST_LEAVES_PER_TURN = 8;

  private final Bound bound;
  private final Layout layout;
  private final Inlet.Sources sources;
  private final long boxes;

  /** Whether threads share the leaves of each box, since there are too few boxes. */
  private final boolean relayed;

  private final int leavesPerTurn;

  DenseScan(Bound bound, int threads) {
    this.bound = bound;
    this.layout = Layout.alongAxis(bound);
    this.sources = new Inlet.Sources(bound, layout);
    this.boxes = layout.tiling.count();
    this.relayed = layout.horizontal && layout.leaves() > 1 && boxes < 4L * threads;
    this.leavesPerTurn =
        relayed && threads > 1
            ? Math.clamp(layout.leaves() / (4L * threads), 1, MOST_LEAVES_PER_TURN)
            : 1;
  }

  @Override
  public void run(Run run) {
    Relay relay = new Relay();
    long turns = relayed ? Math.ceilDiv(layout.leaves(), leavesPerTurn) : 1;
    run.share(
        boxes * turns,
        relayed,
        bound.work() + 8.0 * bound.domain.length(),
        worker -> {
          Scanner scanner = new Scanner(worker, leavesPerTurn);
          for (long block = worker.next(); block >= 0; block = worker.next()) {
            scanner.enter(block / turns, 0, layout.lengths[0]);
            if (relayed) {
              scanner.leaves(block % turns * leavesPerTurn, relay, block);
            } else {
              scanner.box();
            }
          }
        });
  }

  @Override
  public boolean splits() {
    return layout.axis > 0 || carries();
  }

  @Override
  public boolean carries() {
    return layout.lengths.length == 1 && layout.horizontal;
  }

  @Override
  public Task.Rows open(Worker worker, @Nullable Relay relay) {
    Scanner scanner = new Scanner(worker, 1);
    if (carries()) {
      scanner.enter(0, 0, layout.length);
      return (from, _) ->
          scanner.leaves(from / layout.leaf, requireNonNull(relay), from / layout.leaf);
    }
    long scale = layout.lengths[0] / bound.domain.get(0);
    return (from, to) -> {
      for (long box = 0; box < layout.tiling.count(from * scale, to * scale); box++) {
        scanner.enter(box, from * scale, to * scale);
        scanner.box();
      }
    };
  }

  private final class Scanner {
    private final Worker worker;
    private final Inlet inlet;
    private final Outlet outlet;
    private final Folder folder;
    private final Span totals;
    private final Span carries;
    private final Span local;
    private final Relay ownRelay = new Relay();
    private long ownTurn;
    private final int together;
    private int count;

    Scanner(Worker worker, int together) {
      this.together = together;
      this.worker = worker;
      this.inlet = sources.open(worker);
      this.outlet = Outlet.scanned(worker, bound, layout);
      this.folder = new Folder(worker, bound);
      this.totals = Span.borrow(worker, bound, (long) together * layout.width);
      this.carries = Span.borrow(worker, bound, (long) together * layout.width);
      this.local =
          Span.borrow(worker, bound, (long) together * layout.capacity())
              .withRowStride(layout.step);
    }

    void enter(long box, long first, long limit) {
      layout.tiling.box(box, first, limit, inlet.low, inlet.high);
      count = layout.count(inlet.low, inlet.high);
    }

    void box() {
      if (!layout.horizontal) {
        folder.fillWithIdentity(totals, count);
      }
      for (long from = 0; from < layout.length; from += layout.step) {
        worker.poll();
        if (layout.horizontal) {
          leaves(from / layout.leaf, ownRelay, ownTurn++);
        } else {
          long rows = Math.min(layout.step, layout.length - from);
          Span in = inlet.read(from, from + rows);
          Span out = outlet.aim(inlet.low, inlet.high);
          folder.run(Fold.SCAN_COLUMNS, rows * count, in, totals, out, rows, count, 0);
          outlet.flush();
        }
      }
    }

    /** The local, global and update phases of a few leaves. */
    void leaves(long first, Relay relay, long turn) {
      long leaves = Math.min(together, layout.leaves() - first);
      for (long i = 0; i < leaves; i++) {
        long length = aim(first + i);
        Span in = inlet.read(inlet.low[layout.axis], inlet.high[layout.axis]);
        folder.run(
            Fold.SCAN_LOCAL,
            count * length,
            in,
            local.at(i * layout.capacity()),
            totals.at(i * layout.width),
            count,
            length,
            0);
      }
      relay.await(worker, turn);
      Span carry = relay.carry(bound, layout.width);
      if (first == 0) {
        folder.fillWithIdentity(carry, count);
      }
      for (long i = 0; i < leaves; i++) {
        carry.copyTo(carries.at(i * layout.width), count);
        folder.addRows(totals.at(i * layout.width), carry, 1, count, false);
      }
      relay.pass(turn);
      for (long i = 0; i < leaves; i++) {
        long length = aim(first + i);
        Span out = outlet.aim(inlet.low, inlet.high);
        folder.run(
            Fold.SCAN_UPDATE,
            count * length,
            local.at(i * layout.capacity()),
            carries.at(i * layout.width),
            out,
            count,
            length,
            0);
        outlet.flush();
      }
    }

    /** Narrows the box to a leaf, and returns its length. */
    private long aim(long leaf) {
      inlet.low[layout.axis] = leaf * layout.leaf;
      inlet.high[layout.axis] = Math.min((leaf + 1) * layout.leaf, layout.length);
      return inlet.high[layout.axis] - inlet.low[layout.axis];
    }
  }
}
