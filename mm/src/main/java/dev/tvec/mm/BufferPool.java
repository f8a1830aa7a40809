package dev.tvec.mm;

import java.lang.reflect.Array;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A bounded, lock-free pool of arrays for temporaries.
 *
 * <p>Capacities come in sixteen steps per doubling, so rounding up wastes under 7%. A large request
 * that is still small beside the pool takes an idle array of up to twice its length before it makes
 * a new one. Each type and capacity has a Treiber stack, whose nodes are never reused, which rules
 * out ABA. A full pool drops other arrays to make room, so that it follows a changing workload.
 */
public final class BufferPool {
  private static final int STEP_BITS = 4;
  private static final int STEPS = 1 << STEP_BITS;
  private static final int MOST_MISFITS = 7;
  private static final int CLASSES = sizeClass(Storage.MAXIMUM_ARRAY_LENGTH) + 1;

  /**
   * From this size on, untouched pages cost more than an array of up to twice the length wastes.
   */
  public static final long BORROWING_BYTES = 256 << 10;

  private record Idle(Object array, long bytes, @Nullable Idle next) {}

  private final long maximumBytes;
  private final AtomicReferenceArray<@Nullable Idle> stacks =
      new AtomicReferenceArray<>(ElementType.values().length * CLASSES);
  private final AtomicLong idleBytes = new AtomicLong();
  private final AtomicLong outstanding = new AtomicLong();

  /** The stack that eviction tries first. A race on it only changes which array goes. */
  private int victim;

  /** A pool that keeps at most {@code maximumBytes} in idle arrays. */
  public BufferPool(long maximumBytes) {
    if (maximumBytes < 0) {
      throw new IllegalArgumentException("a pool cannot hold " + maximumBytes + " bytes");
    }
    this.maximumBytes = maximumBytes;
  }

  /** Storage with arbitrary contents, whose array may be longer than {@code length}. */
  public Storage take(ElementType type, long length) {
    return take(type, length, false);
  }

  /** The same, but if {@code exact} the array has just that length. */
  public Storage take(ElementType type, long length, boolean exact) {
    Storage storage;
    if (length < 0 || length > Storage.MAXIMUM_ARRAY_LENGTH) {
      storage = Storage.allocate(type, length);
    } else {
      int sizeClass = sizeClass(length);
      Idle idle = popFitting(type.ordinal() * CLASSES + sizeClass, length, exact, MOST_MISFITS);
      long bytes = length * type.bytes();
      int last =
          exact || bytes < BORROWING_BYTES || bytes > maximumBytes / 4
              ? sizeClass
              : Math.min(sizeClass + STEPS, CLASSES - 1);
      for (int larger = sizeClass + 1; idle == null && larger <= last; larger++) {
        idle = pop(type.ordinal() * CLASSES + larger);
      }
      Object array =
          idle != null ? idle.array() : allocate(type, exact ? (int) length : capacity(sizeClass));
      storage = Storage.ofArray(type, array, (int) length);
    }
    storage.lender = this;
    outstanding.incrementAndGet();
    return storage;
  }

  private Object allocate(ElementType type, int capacity) {
    try {
      return type.newArray(capacity);
    } catch (OutOfMemoryError full) {
      // Idle arrays must never be the reason that a program fails.
      clear();
      return type.newArray(capacity);
    }
  }

  /** Takes back, once, what {@link #take} returned. Nobody may use it afterwards. */
  public void give(Storage storage) {
    if (storage.lender != this) {
      throw new IllegalStateException(storage + " is not from this pool, or was given back twice");
    }
    storage.lender = null;
    outstanding.decrementAndGet();
    Object array = storage.array();
    if (array == null) {
      return;
    }
    int sizeClass = sizeClass(Array.getLength(array));
    long bytes = (long) capacity(sizeClass) * storage.type().bytes();
    push(storage.type().ordinal() * CLASSES + sizeClass, array, bytes);
  }

  private void push(int stack, Object array, long bytes) {
    if (bytes <= maximumBytes && reserve(bytes)) {
      Idle top;
      do {
        top = stacks.get(stack);
      } while (!stacks.compareAndSet(stack, top, new Idle(array, bytes, top)));
    }
  }

  /** The size of the arrays that wait to be taken; never above the maximum. */
  public long idleBytes() {
    return idleBytes.get();
  }

  /** How many buffers were taken and not given back. */
  public long outstanding() {
    return outstanding.get();
  }

  /** Drops the idle arrays. */
  public void clear() {
    for (int stack = 0; stack < stacks.length(); stack++) {
      for (Idle idle = stacks.getAndSet(stack, null); idle != null; idle = idle.next()) {
        idleBytes.addAndGet(-idle.bytes());
      }
    }
  }

  private boolean reserve(long bytes) {
    while (true) {
      long held = idleBytes.get();
      if (bytes > maximumBytes - held) {
        if (!evictOne()) {
          return false;
        }
      } else if (idleBytes.compareAndSet(held, held + bytes)) {
        return true;
      }
    }
  }

  private boolean evictOne() {
    int stack = victim;
    for (int tried = 0; tried < stacks.length(); tried++) {
      if (pop(stack) != null) {
        victim = stack;
        return true;
      }
      stack = stack + 1 == stacks.length() ? 0 : stack + 1;
    }
    return false;
  }

  /**
   * Looks past some arrays of other lengths, which a program may want in turn. One beyond those is
   * dropped, so the stack comes to hold the lengths that are in demand.
   */
  private @Nullable Idle popFitting(int stack, long length, boolean exact, int misfits) {
    Idle top = pop(stack);
    if (top == null
        || (exact
            ? Array.getLength(top.array()) == length
            : Array.getLength(top.array()) >= length)) {
      return top;
    } else if (misfits == 0) {
      return null;
    }
    Idle found = popFitting(stack, length, exact, misfits - 1);
    push(stack, top.array(), top.bytes());
    return found;
  }

  private @Nullable Idle pop(int stack) {
    for (Idle top = stacks.get(stack); top != null; top = stacks.get(stack)) {
      if (stacks.compareAndSet(stack, top, top.next())) {
        idleBytes.addAndGet(-top.bytes());
        return top;
      }
    }
    return null;
  }

  /** The number of the least capacity that holds {@code length}: an exponent, then a step. */
  private static int sizeClass(long length) {
    long last = Math.max(length, STEPS + 1) - 1;
    int shift = 63 - Long.numberOfLeadingZeros(last) - STEP_BITS;
    return shift * STEPS + (int) (last >> shift) - STEPS;
  }

  private static int capacity(int sizeClass) {
    long capacity = (STEPS + sizeClass % STEPS + 1L) << (sizeClass / STEPS);
    return (int) Math.min(capacity, Storage.MAXIMUM_ARRAY_LENGTH);
  }
}
