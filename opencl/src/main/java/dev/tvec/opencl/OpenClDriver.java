package dev.tvec.opencl;

import dev.tvec.vip.device.Device;
import dev.tvec.vip.device.Driver;
import java.util.List;

/** Lists the devices of all OpenCL platforms. The library loads when it is first asked. */
public final class OpenClDriver implements Driver {
  private static final long ALL_TYPES = 0xFFFF_FFFFL;

  /** For the service loader. */
  public OpenClDriver() {}

  @Override
  public List<Device> devices() {
    OpenCl library = new OpenCl();
    return library.list("clGetPlatformIDs").stream()
        .flatMap(platform -> library.list("clGetDeviceIDs", platform, ALL_TYPES).stream())
        .<Device>map(id -> new OpenClDevice(library, id))
        .toList();
  }
}
