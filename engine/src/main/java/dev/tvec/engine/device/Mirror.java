package dev.tvec.engine.device;

import dev.tvec.mm.Storage;
import dev.tvec.vip.device.Device;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Knows which side has a buffer's elements, and moves them when the other needs them. Neither has
 * them before the first write.
 */
public final class Mirror {
  private final DeviceMemory memory;
  private final long bytes;
  private DeviceMemory.@Nullable Lease lease;
  private boolean onHost;
  private boolean onDevice;

  /** Whether its elements never change once the work is done. */
  boolean lasts;

  public Mirror(DeviceMemory memory, long bytes) {
    this.memory = memory;
    this.bytes = bytes;
  }

  /** Of elements that the host has. If they last, the device may have them already. */
  static Mirror of(DeviceMemory memory, Storage host, boolean lasts) {
    Mirror mirror = new Mirror(memory, host.bytes());
    mirror.lasts = lasts;
    mirror.lease = lasts ? memory.takeKept(host) : null;
    mirror.onHost = true;
    mirror.onDevice = mirror.lease != null;
    return mirror;
  }

  /** Its block, with any elements that it has. {@code host} may be null unless they are there. */
  public Device.Block toDevice(@Nullable Storage host) {
    DeviceMemory.Lease own = lease = lease != null ? lease : memory.take(bytes);
    if (onHost && !onDevice) {
      memory.device.upload(Objects.requireNonNull(host), own.block());
      onDevice = true;
    }
    return own.block();
  }

  public void toHost(Storage host) {
    if (onDevice && !onHost) {
      memory.device.download(Objects.requireNonNull(lease).block(), host);
      onHost = true;
    }
  }

  public void written(boolean byDevice) {
    onDevice = byDevice;
    onHost = !byDevice;
  }

  /** Gives back its block, which may go on standing for {@code host}. */
  public void release(@Nullable Storage host) {
    if (lease != null) {
      memory.give(lease, lasts && onHost && onDevice ? host : null);
      lease = null;
    }
  }
}
