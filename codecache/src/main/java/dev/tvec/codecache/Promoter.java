package dev.tvec.codecache;

import dev.tvec.vip.interpreter.Rehearsal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that reviews hot kernels, in short steps and the hottest first. It exists only
 * while there is work, or was a moment ago.
 */
final class Promoter implements Runnable {
  private static final int MOST_WAITING = 64;

  /** HotSpot compiles one or two at a time, so more would only delay the hottest. */
  private static final int MOST_ACTIVE = 6;

  /**
   * A kernel that has not run for this long, or for as long as it was in use, is set aside until it
   * runs again.
   */
  private static final long UNUSED_NANOS = 2_000_000_000;

  /** Idioms wait for so long a pause, which shows that the program has settled. */
  private static final long LULL_NANOS = 200_000_000;

  private static final long LINGER_NANOS = 500_000_000;
  private static final long CLOSE_MILLIS = 10_000;

  final Vocabulary vocabulary = new Vocabulary();
  private final Backends backends;

  /** Touched only by the thread. */
  private final List<Review> active = new ArrayList<>();

  // Guarded by this. No kernel's lock is held while this one is taken.
  private final Set<TieredKernel> waiting = new HashSet<>();
  private final Queue<Runnable> chores = new ArrayDeque<>();
  private @Nullable Thread thread;
  private boolean closed;

  Promoter(Backends backends) {
    this.backends = backends;
  }

  synchronized void request(TieredKernel kernel) {
    if (!closed) {
      waiting.add(kernel);
      if (waiting.size() > MOST_WAITING) {
        takeWaiting(false).reviewSoon();
      }
      wake();
    }
  }

  /** Has a kernel reviewed although nothing runs it. */
  synchronized void insist(TieredKernel kernel) {
    kernel.awaited = true;
    request(kernel);
  }

  /** Has the thread do something before its next step. */
  synchronized void request(Runnable chore) {
    if (!closed) {
      chores.add(chore);
      wake();
    }
  }

  /** Whether any kernel waits for a review, or has one. Only for its own thread. */
  synchronized boolean hasWork() {
    return !waiting.isEmpty() || !active.isEmpty();
  }

  /** Has these kernels reviewed now, and waits until that is over. */
  synchronized void await(Collection<TieredKernel> kernels) throws InterruptedException {
    List<TieredKernel> left = new ArrayList<>(kernels);
    for (TieredKernel kernel : left) {
      kernel.awaited = kernel.current().interprets();
    }
    while (true) {
      left.removeIf(kernel -> !kernel.awaited);
      if (left.isEmpty() || closed) {
        return;
      }
      left.stream().limit(MOST_ACTIVE).forEach(waiting::add);
      wake();
      wait();
    }
  }

  private synchronized void finished(Review review) {
    active.remove(review);
    vocabulary.note(review.subject);
    if (review.subject.awaited) {
      review.subject.awaited = false;
      waiting.remove(review.subject);
      notifyAll();
    }
  }

  private void wake() {
    if (thread != null) {
      notifyAll();
      return;
    }
    Thread fresh = new Thread(null, this, "tvec-promoter", 0, false);
    fresh.setDaemon(true);
    fresh.setContextClassLoader(Promoter.class.getClassLoader());
    fresh.start();
    thread = fresh;
  }

  /**
   * Waits for the step in progress, and ends the JVM's rehearsal, so that an engine leaves no
   * thread.
   */
  void close() {
    Thread running;
    synchronized (this) {
      closed = true;
      waiting.clear();
      running = thread;
      notifyAll();
    }
    try {
      Rehearsal.stop();
      if (running != null) {
        running.join(CLOSE_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void run() {
    try {
      while (step()) {}
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      retire();
    }
  }

  /** A method of its own, so that no local variable holds a kernel while the thread lingers. */
  private boolean step() throws InterruptedException {
    Runnable work = next();
    if (work != null) {
      work.run();
    }
    return work != null;
  }

  /** Waits until something is due. Null tells the thread to end. */
  private synchronized @Nullable Runnable next() throws InterruptedException {
    long idleSince = System.nanoTime();
    while (!closed) {
      if (!chores.isEmpty()) {
        return chores.remove();
      }
      long now = System.nanoTime();
      admit(now);
      Review best = null;
      for (Review review : active) {
        if (best == null || review.precedes(best, now)) {
          best = review;
        }
      }
      long patience = vocabulary.hasWork() ? LULL_NANOS : LINGER_NANOS;
      long pause = best == null ? idleSince + patience - now : best.delay(now);
      if (pause > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, pause);
      } else if (best != null) {
        Review chosen = best;
        return () -> {
          if (!chosen.step()) {
            finished(chosen);
          }
        };
      } else if (vocabulary.hasWork()) {
        return () -> vocabulary.learn(this);
      } else {
        break;
      }
    }
    retire();
    return null;
  }

  private void admit(long now) {
    for (Iterator<Review> reviews = active.iterator(); reviews.hasNext(); ) {
      if (setAsideIfUnused(reviews.next().subject, now)) {
        reviews.remove();
      }
    }
    while (active.size() < MOST_ACTIVE && !waiting.isEmpty()) {
      TieredKernel kernel = takeWaiting(true);
      if (!setAsideIfUnused(kernel, now)) {
        if (kernel.review == null) {
          kernel.review = new Review(kernel, backends);
        }
        if (!active.contains(kernel.review)) {
          active.add(kernel.review);
        }
      }
    }
  }

  private static boolean setAsideIfUnused(TieredKernel kernel, long now) {
    boolean unused =
        !kernel.awaited
            && now - kernel.usage.lastUsed() > Math.min(UNUSED_NANOS, kernel.usage.age());
    if (unused) {
      kernel.reviewSoon();
    }
    return unused;
  }

  private TieredKernel takeWaiting(boolean hottest) {
    TieredKernel chosen = waiting.iterator().next();
    for (TieredKernel kernel : waiting) {
      if ((kernel.usage.nanos() > chosen.usage.nanos()) == hottest) {
        chosen = kernel;
      }
    }
    waiting.remove(chosen);
    return chosen;
  }

  /** However the thread ends, every kernel in its care will ask again and so start another. */
  private synchronized void retire() {
    if (Thread.currentThread().equals(thread)) {
      thread = null;
      for (Review review : active) {
        review.subject.awaited = false;
        review.subject.reviewLater();
      }
      for (TieredKernel kernel : waiting) {
        kernel.reviewSoon();
      }
      active.clear();
      waiting.clear();
      chores.clear();
      notifyAll();
    }
  }
}
