package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Claims;
import dev.tvec.trt.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One thread's part in one task: its blocks, its scratch and its view of the buffers. */
final class Worker {
  private static final Object[] NO_BUFFERS = {};
  private static final long[] NO_SCALARS = {};
  private static final int TYPES = ElementType.values().length;

  final Run run;
  private final @Nullable Claims claims;
  private final long blocks;
  private long claimed;

  private @Nullable Storage[] storages;
  private long @Nullable [] origins;
  private Object[] buffers = NO_BUFFERS;
  private long[] scalars = NO_SCALARS;
  private @Nullable Object[] scratch = NO_BUFFERS;
  private final List<Storage> borrowed = new ArrayList<>();

  /** The phase's place in its chain, and whether the current block has found a fault. */
  int link;

  boolean faulted;

  /** Without claims it takes all the blocks. */
  Worker(Run run, @Nullable Claims claims, long blocks) {
    this.run = run;
    this.claims = claims;
    this.blocks = blocks;
    this.storages = run.storages;
  }

  /** The next block, or -1. */
  long next() {
    faulted = false;
    if (claims != null) {
      return claims.next();
    }
    if (claimed == blocks) {
      return -1;
    }
    Workers.poll();
    return claimed++;
  }

  void poll() {
    if (claims != null) {
      claims.poll();
    } else {
      Workers.poll();
    }
  }

  /** Waits for an earlier block. Alone, it has done them all. */
  void await(BooleanSupplier ready) {
    if (claims != null) {
      claims.await(ready);
    }
  }

  Storage storage(int buffer) {
    return requireNonNull(storages[buffer]);
  }

  /** The address of a buffer's first element: 0, unless this worker has a window on it. */
  long origin(int buffer) {
    return origins == null ? 0 : origins[buffer];
  }

  /** Gives this worker its own few rows of a buffer. */
  void openWindow(int buffer, Storage window) {
    if (origins == null) {
      storages = storages.clone();
      origins = new long[storages.length];
    }
    storages[buffer] = window;
  }

  void moveWindow(int buffer, long origin) {
    requireNonNull(origins)[buffer] = origin;
  }

  /** The array for a kernel's buffers, to fill and pass at once. */
  Object[] buffers(int count) {
    return buffers = buffers.length < count ? new Object[count] : buffers;
  }

  long[] scalars(int count) {
    return scalars = scalars.length < count ? new long[count] : scalars;
  }

  /** A tile's worth of scratch for a place. Regions share it, since one ends before the next. */
  Object scratch(ElementType type, int place) {
    int index = place * TYPES + type.ordinal();
    if (index >= scratch.length) {
      scratch = Arrays.copyOf(scratch, 2 * index + TYPES);
    }
    Object array = scratch[index];
    if (array == null) {
      array = arrayOf(borrow(type, Tile.CAPACITY));
      scratch[index] = array;
    }
    return array;
  }

  /** Pooled memory, which goes back when the task ends. */
  Storage borrow(ElementType type, long length) {
    Storage storage = run.pool().take(type, length);
    borrowed.add(storage);
    return storage;
  }

  int mark() {
    return borrowed.size();
  }

  /** Gives back what was borrowed since {@code mark}. */
  void release(int mark) {
    while (borrowed.size() > mark) {
      run.pool().give(borrowed.removeLast());
    }
  }

  static Object arrayOf(Storage storage) {
    return requireNonNull(storage.array());
  }
}
