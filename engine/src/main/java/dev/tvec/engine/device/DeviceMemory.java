package dev.tvec.engine.device;

import dev.tvec.mm.Storage;
import dev.tvec.vip.device.Device;
import dev.tvec.vip.device.DeviceFailure;
import java.lang.ref.WeakReference;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A device's memory, pooled and bounded. An idle block may still hold the elements of an evaluated
 * vector, which spares that vector's next use an upload. Thread-safe.
 */
public final class DeviceMemory {
  /** A block that a run holds. */
  public record Lease(Device.Block block, long bytes) {}

  /** An idle block. Each has its own identity. */
  private static final class Idle {
    final Lease lease;
    final WeakReference<@Nullable Storage> holds;

    Idle(Lease lease, @Nullable Storage holds) {
      this.lease = lease;
      this.holds = new WeakReference<>(holds);
    }
  }

  /** Other programs may want the device too. */
  private static final int SHARE = 2;

  /** Taking a block looks at them all. */
  private static final int MOST_IDLE = 256;

  private static final long SMALLEST = 256;

  public final Device device;

  /** The oldest first. */
  private final Set<Idle> idle = new LinkedHashSet<>();

  private final Map<Storage, Idle> kept = new WeakHashMap<>();
  private long allocated;
  private boolean closed;

  DeviceMemory(Device device) {
    this.device = device;
  }

  /** The most bytes that it holds. */
  public long limit() {
    return device.bytes() / SHARE;
  }

  /** Sizes go in steps of an eighth at most, so that similar lengths share blocks. */
  public static long sizeFor(long bytes) {
    long step = Math.max(SMALLEST, Long.highestOneBit(bytes) / 8);
    return Math.ceilDiv(Math.max(bytes, 1), step) * step;
  }

  public synchronized Lease take(long bytes) {
    long size = sizeFor(bytes);
    for (Idle each : idle) {
      if (each.lease.bytes() == size && each.holds.get() == null) {
        idle.remove(each);
        return each.lease;
      }
    }
    while (allocated + size > limit() && !idle.isEmpty()) {
      freeOldest();
    }
    if (allocated + size > limit()) {
      throw new DeviceFailure(device.name() + " is full", true);
    }
    Lease lease = new Lease(device.allocate(size), size);
    allocated += size;
    return lease;
  }

  /** The block with the elements of an evaluated vector, if it still has one. */
  synchronized @Nullable Lease takeKept(Storage elements) {
    Idle found = kept.remove(elements);
    return found != null && idle.remove(found) ? found.lease : null;
  }

  public synchronized boolean keeps(Storage elements) {
    return idle.contains(kept.get(elements));
  }

  public void give(Lease lease) {
    give(lease, null);
  }

  /** {@code holds} has the same elements as the block, and they never change. */
  synchronized void give(Lease lease, @Nullable Storage holds) {
    Idle given = new Idle(lease, holds);
    idle.add(given);
    if (holds != null) {
      kept.put(holds, given);
    }
    while (idle.size() > (closed ? 0 : MOST_IDLE)) {
      freeOldest();
    }
  }

  private void freeOldest() {
    Idle oldest = idle.iterator().next();
    idle.remove(oldest);
    allocated -= oldest.lease.bytes();
    device.free(oldest.lease.block());
  }

  synchronized void close() {
    closed = true;
    while (!idle.isEmpty()) {
      freeOldest();
    }
    device.close();
  }
}
