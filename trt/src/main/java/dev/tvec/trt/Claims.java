package dev.tvec.trt;

import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One participant's access to the blocks of a bulk. It belongs to that participant's thread. */
public final class Claims {
  private static final int SPINS = 256;
  private static final int YIELDS = 1024;
  private static final long NAP_NANOS = 50_000;

  /** Null when the caller works alone. */
  private final @Nullable Bulk bulk;

  private final @Nullable Assignment assignment;
  private final Crew crew;
  private final long blocks;
  private final int seat;

  /** The share to claim from: first this seat's own, then each of the others. */
  private int share;

  /** Nobody else claims from the front of a share, so this needs no atomic. */
  private long front;

  private long claimed;

  Claims(Crew crew, long blocks) {
    this.crew = crew;
    this.bulk = null;
    this.assignment = Assignment.current();
    this.blocks = blocks;
    this.seat = 0;
  }

  Claims(Bulk bulk, int seat) {
    this.crew = bulk.crew;
    this.bulk = bulk;
    this.assignment = bulk;
    this.blocks = bulk.blocks;
    this.seat = seat;
    this.share = seat;
    this.front = bulk.shareStart(seat);
  }

  /** A block that nobody else gets; -1 when none is left or a participant has failed. Polls. */
  public long next() {
    if (bulk == null) {
      poll();
      return front < blocks ? front++ : -1;
    }
    if (bulk.hasFailed()) {
      return -1;
    }
    bulk.pollCaller();
    long block = bulk.ascending ? bulk.claimInOrder() : claimFromShares(bulk);
    if (block >= 0) {
      claimed++;
    }
    return block;
  }

  private long claimFromShares(Bulk bulk) {
    while (share >= 0) {
      if (bulk.reserve(share)) {
        return share == seat ? front++ : bulk.stealLast(share);
      }
      int following = (share + 1) % bulk.seats;
      share = following == seat ? -1 : following;
    }
    return -1;
  }

  /**
   * Throws {@link CancellationException} if the bulk's caller was interrupted, its task was
   * cancelled, another participant has failed, or the workers are closed.
   */
  public void poll() {
    crew.requireInService();
    Assignment.poll(Thread.currentThread(), assignment);
  }

  /**
   * Waits, polling, until {@code ready}. Only earlier blocks of an ascending bulk are sure to run.
   */
  public void await(BooleanSupplier ready) {
    for (long round = 0; !ready.getAsBoolean(); round++) {
      if (round < SPINS) {
        Thread.onSpinWait();
        continue;
      }
      poll();
      if (round < SPINS + YIELDS) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(NAP_NANOS);
      }
    }
  }

  long claimed() {
    return claimed;
  }
}
