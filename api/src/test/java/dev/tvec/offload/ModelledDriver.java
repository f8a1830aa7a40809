package dev.tvec.offload;

import dev.tvec.vip.device.Device;
import dev.tvec.vip.device.Driver;
import java.util.List;

/** Offers one device, whose name is "modelled". */
public final class ModelledDriver implements Driver {
  /** The device that the next engine finds; if null, a new one of no special kind. */
  static volatile ModelledDevice next;

  @Override
  public List<Device> devices() {
    ModelledDevice chosen = next;
    return List.of(chosen != null ? chosen : new ModelledDevice());
  }
}
