package dev.tvec.engine.run;

import dev.tvec.ir.Kind;
import dev.tvec.mm.Storage;

/**
 * A pack or a scatter, with its producers. Blocks compute at once and take turns only for what must
 * be in order: a pack's position, or a scatter's writes, of which the last wins.
 */
final class Permute implements Task {
  private static final int BLOCK = 2 * Layout.LEAF;

  private static final int COSTLY = 48;

  private final Bound bound;
  private final Inlet.Sources sources;

  Permute(Bound bound) {
    this.bound = bound;
    this.sources = new Inlet.Sources(bound, Layout.linear(bound, BLOCK));
  }

  @Override
  public void run(Run run) {
    Relay relay = new Relay();
    long blocks = Math.ceilDiv(bound.domain.length(), BLOCK);
    if (bound.phase.stage().kind() == Kind.PACK) {
      run.share(blocks, true, bound.work(), worker -> pack(worker, relay));
    } else {
      // Taking turns moves the result between caches, which only costly producers repay.
      double shareable = bound.cost < COSTLY ? 0 : bound.work();
      run.share(blocks, true, shareable, worker -> scatter(worker, relay));
    }
  }

  private void pack(Worker worker, Relay relay) {
    Inlet inlet = sources.open(worker);
    Compressor compressor = new Compressor(worker, bound.kernels);
    Storage result = worker.storage(bound.resultBuffer());
    Object packed =
        Worker.arrayOf(worker.borrow(result.type(), Math.min(BLOCK, bound.domain.length())));
    for (long block = worker.next(); block >= 0; block = worker.next()) {
      int count = lengthOf(block);
      Span in = inlet.read(block * BLOCK, block * BLOCK + count);
      int kept =
          compressor.compress(result.type(), in, 0, in.arrays[1], in.start(1), packed, count);
      relay.await(worker, block);
      long at = relay.position;
      relay.position += kept;
      relay.pass(block);
      if (at + kept > result.length()) {
        throw new IllegalStateException(
            "pack: wrapped memory changed after the length was counted");
      }
      result.write(at, 0, 1, packed, 0, 0, 1, kept);
    }
  }

  private void scatter(Worker worker, Relay relay) {
    Inlet inlet = sources.open(worker);
    Storage result = worker.storage(bound.resultBuffer());
    for (long block = worker.next(); block >= 0; block = worker.next()) {
      int count = lengthOf(block);
      Span in = inlet.read(block * BLOCK, block * BLOCK + count);
      relay.await(worker, block);
      result.scatter(
          in.arrays[1], in.start(1), in.arrays[0], in.start(0), count, 0, result.length());
      relay.pass(block);
    }
  }

  private int lengthOf(long block) {
    return (int) Math.min(BLOCK, bound.domain.length() - block * BLOCK);
  }
}
