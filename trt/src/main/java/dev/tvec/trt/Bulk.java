package dev.tvec.trt;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The shared state of one bulk: who takes part, which blocks are left, and the first failure.
 *
 * <p>Each participant has a seat, and each seat a contiguous share of the blocks. The seat's holder
 * works from the front of its share and thieves from the back, so that most blocks meet the same
 * cache on every call.
 */
final class Bulk implements Assignment {
  private static final int SHUT = Integer.MIN_VALUE;

  // Each seat has its counters in the middle of two cache lines, away from the array's length and
  // from the objects beside it. All start at zero.
  private static final int LINE = 16;
  private static final int OCCUPIED = 7;
  private static final int RESERVED = 8;
  private static final int STOLEN = 9;

  final Crew crew;
  final long blocks;
  final int seats;
  final boolean ascending;

  private final Consumer<Claims> participant;
  private final Thread caller = Thread.currentThread();
  private final @Nullable Assignment outer = Assignment.current();
  private final AtomicLongArray counters;

  /** The number of helpers inside, plus {@link #SHUT} once no more may enter. */
  private final AtomicInteger door = new AtomicInteger();

  private volatile @Nullable Throwable failure;
  private volatile boolean callerParks;

  Bulk(Crew crew, long blocks, int seats, boolean ascending, Consumer<Claims> participant) {
    this.crew = crew;
    this.blocks = blocks;
    this.seats = seats;
    this.ascending = ascending;
    this.participant = participant;
    this.counters = new AtomicLongArray(seats * LINE);
  }

  /** How many more helpers could enter. */
  int vacancies() {
    int inside = door.get();
    return inside < 0 ? 0 : seats - 1 - inside;
  }

  /** Lets a helper in and returns its seat, {@code wanted} if that is free; or returns -1. */
  int enter(int wanted) {
    int inside;
    do {
      inside = door.get();
      if (inside < 0 || inside == seats - 1) {
        return -1;
      }
    } while (!door.compareAndSet(inside, inside + 1));
    // Nobody leaves before the door shuts, so a seat is free. Seat 0 is the caller's.
    int seat = wanted < seats ? wanted : 1;
    while (!counters.compareAndSet(seat * LINE + OCCUPIED, 0, 1)) {
      seat = seat % (seats - 1) + 1;
    }
    return seat;
  }

  /** Takes part as the caller, and returns the number of blocks claimed. */
  long lead() {
    long claimed = participate(0);
    shut(0);
    return claimed;
  }

  /** Takes part after {@link #enter}, and returns the number of blocks claimed. */
  long help(int seat) {
    Assignment before = Assignment.current();
    try {
      CURRENT.set(this);
      return participate(seat);
    } finally {
      shut(1);
      CURRENT.set(before);
      if (callerParks) {
        LockSupport.unpark(caller);
      }
    }
  }

  private long participate(int seat) {
    try {
      Claims claims = new Claims(this, seat);
      participant.accept(claims);
      return claims.claimed();
    } catch (Throwable thrown) {
      fail(thrown);
      return 0;
    }
  }

  /** Once any participant has ended, there is no block left for a newcomer. */
  private void shut(int leaving) {
    int inside;
    do {
      inside = door.get();
    } while (!door.compareAndSet(inside, (inside - leaving) | SHUT));
  }

  boolean isFinished() {
    return door.get() == SHUT;
  }

  /** Parks the caller until a helper leaves, or for {@code nanos}. */
  void parkCaller(long nanos) {
    callerParks = true;
    if (!isFinished()) {
      LockSupport.parkNanos(this, nanos);
    }
  }

  /** Whether this was started, at any depth, by a helper of {@code other}. */
  boolean isInside(Bulk other) {
    return outer instanceof Bulk enclosing && (enclosing == other || enclosing.isInside(other));
  }

  long shareStart(int share) {
    return blocks / seats * share + Math.min(share, blocks % seats);
  }

  /**
   * Whether {@code share} had a block left, which is now the claimant's to take from either end.
   */
  boolean reserve(int share) {
    long size = blocks / seats + (share < blocks % seats ? 1 : 0);
    return counters.getAndIncrement(share * LINE + RESERVED) < size;
  }

  long stealLast(int share) {
    return shareStart(share + 1) - counters.incrementAndGet(share * LINE + STOLEN);
  }

  long claimInOrder() {
    long block = counters.getAndIncrement(RESERVED);
    return block < blocks ? block : -1;
  }

  synchronized void fail(Throwable thrown) {
    if (failure == null) {
      failure = thrown;
    }
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** Throws the first failure as it is, even a checked exception that was thrown by stealth. */
  @SuppressWarnings("unchecked")
  <T extends Throwable> void rethrow() throws T {
    Throwable thrown = failure;
    if (thrown != null) {
      throw (T) thrown;
    }
  }

  void pollCaller() {
    crew.requireInService();
    Assignment.poll(caller, outer);
  }

  @Override
  public void poll() {
    pollCaller();
    if (hasFailed()) {
      throw new CancellationException("another thread's part of this work has failed");
    }
  }

  @Override
  public @Nullable Spawned<?> task() {
    return outer == null ? null : outer.task();
  }
}
