package dev.tvec.vip.device;

import java.util.List;

/** A source of devices, found with {@link java.util.ServiceLoader}. */
public interface Driver {
  /**
   * New objects, which take nothing from their devices until they are used.
   *
   * @throws DeviceFailure if it cannot look for any
   */
  List<Device> devices();
}
