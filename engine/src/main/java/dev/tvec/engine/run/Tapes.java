package dev.tvec.engine.run;

import dev.tvec.llo.schedule.Schedule;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/**
 * An engine's tapes, on a few shelves. A thread uses one shelf, so threads seldom write the same
 * memory.
 */
public final class Tapes {
  private static final int SHELVES =
      4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors());
  private static final int PLACES = 64;
  private static final long SHELF_BYTES = 2 * TapeRecorder.MOST_BYTES;

  /** Ints between two flags, so that each has a cache line to itself. */
  private static final int STRIDE = 32;

  /** What is known of one schedule's runs. */
  static final class Place {
    @Nullable Schedule schedule;
    @Nullable Tape tape;

    /** Counts its runs up to the one that is recorded. */
    int runs;
  }

  /** Only the thread that has taken it may touch it. */
  final class Shelf implements AutoCloseable {
    private final int number;
    private final @Nullable Place[] places = new Place[PLACES];

    private Shelf(int number) {
      this.number = number;
    }

    /** It takes the place from any other schedule. */
    Place placeFor(Schedule schedule) {
      int at = schedule.number() & (PLACES - 1);
      Place place = places[at];
      if (place == null || place.schedule != schedule) {
        place = new Place();
        place.schedule = schedule;
        places[at] = place;
      }
      return place;
    }

    void keep(Place place, @Nullable Tape tape) {
      long bytes = tape == null ? 0 : tape.bytes;
      for (int at = 0; at < PLACES; at++) {
        Place other = places[at];
        bytes += other == null || other.tape == null ? 0 : other.tape.bytes;
        places[at] = bytes > SHELF_BYTES && other != place ? null : other;
      }
      place.tape = tape;
    }

    @Override
    public void close() {
      taken.setRelease((number + 1) * STRIDE, 0);
    }
  }

  private final AtomicIntegerArray taken = new AtomicIntegerArray((SHELVES + 1) * STRIDE);
  private final @Nullable Shelf[] shelves = new Shelf[SHELVES];

  /** Null if other threads have this one's shelf and the next. */
  @Nullable Shelf take() {
    for (int probe = 0; probe < 2; probe++) {
      int number = (int) (Thread.currentThread().threadId() + probe) & (SHELVES - 1);
      if (taken.compareAndSet((number + 1) * STRIDE, 0, 1)) {
        Shelf shelf = shelves[number];
        return shelf != null ? shelf : (shelves[number] = new Shelf(number));
      }
    }
    return null;
  }

  public void clear() {
    Arrays.fill(shelves, null);
  }
}
