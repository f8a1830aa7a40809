package dev.tvec.trt;

import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Helps with posted bulks, on a thread of its own that parks when idle, or on one borrowed from an
 * executor, which it then gives back. It is in the executor's queue at most once.
 */
final class Helper implements Runnable {
  private static final int ASLEEP = 0;
  private static final int WATCHING = 1;
  private static final int BUSY = 2;

  /** After this long, a borrowed thread goes back between bulks, for the executor's other work. */
  private static final long LOAN_NANOS = 5_000_000;

  private final Crew crew;
  private final int seat;
  private final @Nullable Executor executor;
  private final AtomicInteger state = new AtomicInteger(ASLEEP);
  private final Tally tally = new Tally();
  private @Nullable Thread thread;

  /** The thread inside {@code execute}, to recognise an executor that runs work on its caller. */
  private volatile @Nullable Thread borrower;

  Helper(Crew crew, int seat, @Nullable Executor executor) {
    this.crew = crew;
    this.seat = seat;
    this.executor = executor;
  }

  /** Wakes this if it sleeps, and returns whether it is free to look at the board. */
  boolean rouse() {
    int seen = state.get();
    if (seen != ASLEEP || crew.isDismissed() || !state.compareAndSet(ASLEEP, WATCHING)) {
      return seen == WATCHING;
    }
    if (executor == null) {
      wakeThread();
      return true;
    }
    borrower = Thread.currentThread();
    try {
      executor.execute(this);
    } catch (RejectedExecutionException rejected) {
      state.set(ASLEEP);
    } finally {
      borrower = null;
    }
    return true;
  }

  private synchronized void wakeThread() {
    if (thread != null) {
      LockSupport.unpark(thread);
    } else if (!crew.isDismissed()) {
      // It outlives its first caller, so it must not hold on to that caller's context.
      Thread fresh = new Thread(null, this, name(), 0, false);
      fresh.setContextClassLoader(Helper.class.getClassLoader());
      fresh.setDaemon(true);
      fresh.start();
      thread = fresh;
    }
  }

  synchronized @Nullable Thread dismiss() {
    LockSupport.unpark(thread);
    return thread;
  }

  @Override
  public void run() {
    if (Thread.currentThread().equals(borrower)) {
      state.set(ASLEEP);
      return;
    }
    long begun = System.nanoTime();
    long idleSince = begun;
    long spinSince = begun;
    Object waiting = WorkerEvents.beginWaiting();
    while (!crew.isDismissed()) {
      long now = System.nanoTime();
      if (helpOnce(waiting, now - idleSince)) {
        idleSince = System.nanoTime();
        spinSince = idleSince;
        waiting = WorkerEvents.beginWaiting();
        if (executor != null && idleSince - begun > LOAN_NANOS) {
          state.set(ASLEEP);
          break;
        }
      } else if (now - spinSince < Crew.SPIN_NANOS) {
        Thread.onSpinWait();
      } else if (sleep()) {
        spinSince = System.nanoTime();
      } else {
        break;
      }
    }
    WorkerEvents.endWaiting(waiting);
  }

  /** A method of its own, so that no finished bulk stays reachable from a parked frame. */
  private boolean helpOnce(@Nullable Object waiting, long waitedNanos) {
    Bulk bulk = crew.vacancy(null);
    int taken = bulk == null ? -1 : bulk.enter(seat);
    if (bulk == null || taken < 0) {
      return false;
    }
    state.setRelease(BUSY);
    crew.recruit(bulk);
    Object busy = null;
    long start = System.nanoTime();
    try {
      WorkerEvents.endWaiting(waiting);
      busy = WorkerEvents.beginBusy();
    } catch (RuntimeException | Error broken) {
      // The caller is waiting for this seat, so it must still be left in the ordinary way.
      bulk.fail(broken);
    }
    long blocks = bulk.help(taken);
    state.setRelease(WATCHING);
    tally.add(blocks, System.nanoTime() - start, waitedNanos);
    WorkerEvents.endBusy(busy, blocks);
    return true;
  }

  /** Returns true when there may be work again, or false to give a borrowed thread back. */
  private boolean sleep() {
    // A caller posts and then reads the state; this writes the state and then reads the board.
    state.set(ASLEEP);
    if (crew.vacancy(null) != null && state.compareAndSet(ASLEEP, WATCHING)) {
      return true;
    }
    while (executor == null && state.get() == ASLEEP && !crew.isDismissed()) {
      Thread.interrupted(); // A stray interrupt would turn parking into spinning.
      LockSupport.park(this);
    }
    return executor == null;
  }

  private String name() {
    return "tvec-worker-".concat(Integer.toString(seat));
  }

  String profile() {
    return tally.line(name());
  }
}
