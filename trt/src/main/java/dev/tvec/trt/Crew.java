package dev.tvec.trt;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Brings bulks and helpers together. A caller posts its bulk on a board and starts work at once;
 * idle helpers watch the board. Nothing is ever assigned to a helper, so nobody waits for one that
 * is asleep, busy or never scheduled.
 */
final class Crew {
  /** How long a thread with nothing to do spins before it parks, which costs about as much. */
  static final long SPIN_NANOS = 80_000;

  /** With more bulks than this at once, their callers alone keep the processors busy. */
  private static final int BOARD_SIZE = 8;

  /** Each participant rouses this many more, so that no one thread pays for waking all. */
  private static final int FAN_OUT = 2;

  /** How often a parked caller looks for an inner bulk to help with. */
  private static final long CALLER_NAP_NANOS = 1_000_000;

  private final AtomicReferenceArray<@Nullable Bulk> board = new AtomicReferenceArray<>(BOARD_SIZE);
  private final Helper[] helpers;
  private final Tally callers = new Tally();
  private volatile boolean dismissed;

  Crew(int size, @Nullable Executor executor) {
    helpers = new Helper[size];
    for (int i = 0; i < size; i++) {
      helpers[i] = new Helper(this, i + 1, executor);
    }
  }

  /** Runs {@code bulk} to its end, as its caller. */
  void lead(Bulk bulk) {
    int place = post(bulk);
    long start = System.nanoTime();
    if (place >= 0) {
      recruit(bulk);
    }
    long blocks = bulk.lead();
    if (place >= 0) {
      board.setRelease(place, null);
    }
    long end = System.nanoTime();
    callers.add(blocks, end - start, bulk.isFinished() ? 0 : awaitHelpers(bulk, end));
    bulk.<RuntimeException>rethrow();
  }

  private int post(Bulk bulk) {
    for (int place = 0; place < BOARD_SIZE; place++) {
      if (board.get(place) == null && board.compareAndSet(place, null, bulk)) {
        return place;
      }
    }
    return -1;
  }

  /** Makes sure that a few idle helpers are awake, if {@code bulk} has room for them. */
  void recruit(Bulk bulk) {
    try {
      int wanted = Math.min(FAN_OUT, bulk.vacancies());
      for (int i = 0; wanted > 0 && i < helpers.length; i++) {
        if (helpers[i].rouse()) {
          wanted--;
        }
      }
    } catch (RuntimeException | Error broken) {
      // Others may be inside already, so the bulk has to end in the ordinary way.
      bulk.fail(broken);
    }
  }

  /** Returns the time spent waiting. Meanwhile helps with bulks that the helpers have started. */
  private long awaitHelpers(Bulk bulk, long start) {
    long busy = 0;
    long idleSince = start;
    long now = start;
    while (!bulk.isFinished()) {
      Bulk inner = vacancy(bulk);
      int seat = inner == null ? -1 : inner.enter(1);
      if (inner != null && seat >= 0) {
        long blocks = inner.help(seat);
        idleSince = System.nanoTime();
        callers.add(blocks, idleSince - now, 0);
        busy += idleSince - now;
      } else if (now - idleSince < SPIN_NANOS) {
        Thread.onSpinWait();
      } else {
        bulk.parkCaller(CALLER_NAP_NANOS);
      }
      now = System.nanoTime();
    }
    return now - start - busy;
  }

  /** A posted bulk with room for a helper; if {@code outer} is given, one that is inside it. */
  @Nullable Bulk vacancy(@Nullable Bulk outer) {
    for (int place = 0; place < BOARD_SIZE; place++) {
      Bulk bulk = board.get(place);
      if (bulk != null && bulk.vacancies() > 0 && (outer == null || bulk.isInside(outer))) {
        return bulk;
      }
    }
    return null;
  }

  void requireInService() {
    if (dismissed) {
      throw new CancellationException("the engine is closed");
    }
  }

  boolean isDismissed() {
    return dismissed;
  }

  /** Tells the helpers to end, and returns their threads. */
  List<Thread> dismiss() {
    dismissed = true;
    List<Thread> threads = new ArrayList<>();
    for (Helper helper : helpers) {
      Thread thread = helper.dismiss();
      if (thread != null) {
        threads.add(thread);
      }
    }
    return threads;
  }

  String profile() {
    StringBuilder text = new StringBuilder(Tally.HEADING).append(callers.line("callers"));
    for (Helper helper : helpers) {
      text.append(helper.profile());
    }
    return text.toString();
  }
}
