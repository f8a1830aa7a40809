package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.llo.fold.Fold;
import org.jspecify.annotations.Nullable;

/** Scans along an axis, with their producers, in one pass over memory. */
final class DenseScan implements Task.ByRows {
  private final Bound bound;
  private final Layout layout;
  private final Inlet.Sources sources;
  private final long boxes;

  /** Whether threads share the leaves of each box, since there are too few boxes. */
  private final boolean relayed;

  DenseScan(Bound bound, int threads) {
    this.bound = bound;
    this.layout = Layout.alongAxis(bound);
    this.sources = new Inlet.Sources(bound, layout);
    this.boxes = layout.tiling.count();
    this.relayed = layout.horizontal && layout.leaves() > 1 && boxes < 4L * threads;
  }

  @Override
  public void run(Run run) {
    Relay relay = new Relay();
    long leaves = relayed ? layout.leaves() : 1;
    run.share(
        boxes * leaves,
        relayed,
        bound.work() + 8.0 * bound.domain.length(),
        worker -> {
          Scanner scanner = new Scanner(worker);
          for (long block = worker.next(); block >= 0; block = worker.next()) {
            scanner.enter(block / leaves, 0, layout.lengths[0]);
            if (relayed) {
              scanner.leaf(block % leaves, relay, block);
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
    Scanner scanner = new Scanner(worker);
    if (carries()) {
      scanner.enter(0, 0, layout.length);
      return (from, _) ->
          scanner.leaf(from / layout.leaf, requireNonNull(relay), from / layout.leaf);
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
    private int count;

    Scanner(Worker worker) {
      this.worker = worker;
      this.inlet = sources.open(worker);
      this.outlet = Outlet.scanned(worker, bound, layout);
      this.folder = new Folder(worker, bound);
      this.totals = Span.borrow(worker, bound, layout.width);
      this.carries = Span.borrow(worker, bound, layout.width);
      this.local = Span.borrow(worker, bound, layout.capacity()).withRowStride(layout.step);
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
          leaf(from / layout.leaf, ownRelay, ownTurn++);
        } else {
          long rows = Math.min(layout.step, layout.length - from);
          Span in = inlet.read(from, from + rows);
          Span out = outlet.aim(inlet.low, inlet.high);
          folder.run(Fold.SCAN_COLUMNS, rows * count, in, totals, out, rows, count, 0);
          outlet.flush();
        }
      }
    }

    void leaf(long leaf, Relay relay, long turn) {
      long from = leaf * layout.leaf;
      long length = Math.min(layout.leaf, layout.length - from);
      Span in = inlet.read(from, from + length);
      folder.run(Fold.SCAN_LOCAL, count * length, in, local, totals, count, length, 0);
      relay.await(worker, turn);
      Span carry = relay.carry(bound, layout.width);
      if (leaf == 0) {
        folder.fillWithIdentity(carry, count);
      }
      carry.copyTo(carries, count);
      folder.addRows(totals, carry, 1, count, false);
      relay.pass(turn);
      Span out = outlet.aim(inlet.low, inlet.high);
      folder.run(Fold.SCAN_UPDATE, count * length, local, carries, out, count, length, 0);
      outlet.flush();
    }
  }
}
