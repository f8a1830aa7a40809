package dev.tvec.vip.device;

/** A device, or its driver, could not do what it was asked. */
public final class DeviceFailure extends RuntimeException {
  private final boolean full;

  /** {@code full} says that it only lacked memory, so that smaller work may still succeed. */
  public DeviceFailure(String message, boolean full) {
    super(message);
    this.full = full;
  }

  public boolean isFull() {
    return full;
  }
}
