package dev.tvec.engine.device;

import dev.tvec.vip.device.Device;
import dev.tvec.vip.device.DeviceFailure;
import dev.tvec.vip.device.Driver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The devices of all installed drivers, numbered from 0. */
final class Devices {
  private final List<Device> all = new ArrayList<>();

  /** Why there might be more. */
  private final List<String> troubles = new ArrayList<>();

  Devices() {
    List<Driver> drivers =
        ServiceLoader.load(Driver.class, Driver.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();
    if (drivers.isEmpty()) {
      troubles.add("add the artifact dev.tvec:tvec-opencl");
    }
    for (Driver driver : drivers) {
      try {
        all.addAll(driver.devices());
      } catch (DeviceFailure failure) {
        troubles.add(String.valueOf(failure.getMessage()));
      }
    }
  }

  /** The one with that number, or else the first with that in its name, in any case. */
  Device named(String name) {
    for (int number = 0; number < all.size(); number++) {
      if (name.equals(Integer.toString(number))) {
        return all.get(number);
      }
    }
    return all.stream()
        .filter(
            device ->
                device.name().toLowerCase(Locale.ROOT).contains(name.toLowerCase(Locale.ROOT)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "tvec.device: there is no device '" + name + "'; " + this));
  }

  /** The GPU with the most memory. */
  Device gpu() {
    return all.stream()
        .filter(Device::isGpu)
        .max(Comparator.comparingLong(Device::bytes))
        .orElseThrow(() -> new DeviceFailure("there is no GPU; " + this, false));
  }

  @Override
  public String toString() {
    String list =
        IntStream.range(0, all.size())
            .mapToObj(number -> number + " (" + all.get(number).name() + ")")
            .collect(Collectors.joining(", "));
    return Stream.concat(
            Stream.of(all.isEmpty() ? "there are no devices" : "the devices are " + list),
            troubles.stream())
        .collect(Collectors.joining("; "));
  }
}
