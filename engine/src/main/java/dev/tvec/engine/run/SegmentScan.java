package dev.tvec.engine.run;

import static dev.tvec.engine.run.Layout.LEAF;
import static java.util.Objects.requireNonNull;

import dev.tvec.llo.fold.Fold;
import dev.tvec.mm.ElementType;
import org.jspecify.annotations.Nullable;

/**
 * Scans by segment, with their producers. Each block of elements scans its own parts of segments;
 * only a segment that began earlier needs the carry.
 */
final class SegmentScan implements Task.ByRows {
  private final Bound bound;
  private final Inlet.Sources sources;

  SegmentScan(Bound bound) {
    this.bound = bound;
    this.sources = new Inlet.Sources(bound, Layout.linear(bound, LEAF));
  }

  @Override
  public void run(Run run) {
    Relay relay = new Relay();
    long length = bound.domain.length();
    run.share(
        Math.ceilDiv(length, LEAF),
        true,
        bound.work() + 16.0 * length,
        worker -> {
          Task.Rows rows = open(worker, relay);
          for (long block = worker.next(); block >= 0; block = worker.next()) {
            rows.run(block * LEAF, Math.min((block + 1) * LEAF, length));
          }
        });
  }

  @Override
  public boolean splits() {
    return true;
  }

  @Override
  public boolean carries() {
    return true;
  }

  @Override
  public Task.Rows open(Worker worker, @Nullable Relay relay) {
    return new Scanner(worker, requireNonNull(relay));
  }

  private final class Scanner implements Task.Rows {
    private final Worker worker;
    private final Relay relay;
    private final Offsets offsets;
    private final Inlet inlet;
    private final Outlet outlet;
    private final Folder folder;
    private final Span total;
    private final Span before;
    private final int[] bounds;

    Scanner(Worker worker, Relay relay) {
      this.worker = worker;
      this.relay = relay;
      this.offsets = new Offsets(worker.storage(bound.offsetsBuffer()));
      this.inlet = sources.open(worker);
      this.outlet = Outlet.linear(worker, bound, LEAF);
      this.folder = new Folder(worker, bound);
      this.total = Span.borrow(worker, bound, 1);
      this.before = Span.borrow(worker, bound, 1);
      this.bounds = (int[]) Worker.arrayOf(worker.borrow(ElementType.I32, LEAF + 1));
    }

    @Override
    public void run(long from, long to) {
      long segment = offsets.segmentOf(from);
      boolean continues = offsets.get(segment) < from;
      int parts = 0;
      bounds[0] = 0;
      while (bounds[parts] < to - from) {
        int end = (int) (Math.min(offsets.get(++segment), to) - from);
        bounds[parts + 1] = end;
        parts += end > bounds[parts] ? 1 : 0;
      }
      Span in = inlet.read(from, to);
      Span out = outlet.aim(from, to);
      folder
          .indexed(bounds, 0)
          .run(Fold.SCAN_SEGMENTS, to - from + 8L * parts, in, out, total, parts, 0, 0);
      relay.await(worker, from / LEAF);
      Span carry = relay.carry(bound, 1);
      carry.copyTo(before, 1);
      if (continues && parts == 1) {
        folder.addRows(total, carry, 1, 1, false);
      } else {
        total.copyTo(carry, 1);
      }
      relay.pass(from / LEAF);
      if (continues) {
        folder.run(Fold.PREPEND, bounds[1], before, out, null, bounds[1], 0, 0);
      }
      outlet.flush();
    }
  }
}
