package dev.tvec.engine.device;

import dev.tvec.codecache.KernelCache;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import dev.tvec.vip.Launcher;
import dev.tvec.vip.device.Device;
import dev.tvec.vip.math.Formula;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Measures {@link Rates}, with one small kernel for each side and width. */
final class Calibration {
  /** The elements of a buffer that no cache holds. */
  private static final int ELEMENTS = 1 << 23;

  private static final int IN_CACHE = 1024;
  private static final int CHAINS = 8;
  private static final double SHORTEST_SECONDS = 0.002;
  private static final int MOST_ROUNDS = 1 << 20;
  private static final int REPEATS = 3;

  /** About so many cores use up a processor's bandwidth. */
  private static final int SATURATING = 4;

  private final DeviceMemory memory;
  private final Device device;
  private final List<DeviceMemory.Lease> leases = new ArrayList<>();

  private Calibration(DeviceMemory memory) {
    this.memory = memory;
    this.device = memory.device;
  }

  static Rates measure(DeviceMemory memory, KernelCache kernels, int threads)
      throws InterruptedException {
    Calibration calibration = new Calibration(memory);
    try {
      return calibration.rates(kernels, threads);
    } finally {
      calibration.leases.forEach(memory::give);
    }
  }

  private Rates rates(KernelCache kernels, int threads) throws InterruptedException {
    Storage zeros = Storage.allocate(ElementType.F32, ELEMENTS);
    Storage copy = Storage.allocate(ElementType.F32, ELEMENTS);
    double copying = seconds(System::nanoTime, () -> zeros.copyTo(0, copy, 0, ELEMENTS));
    Rates.Side host =
        new Rates.Side(
            threads * onHost(kernels, ElementType.F32),
            threads * onHost(kernels, ElementType.F64),
            Math.min(threads, SATURATING) * 2 * (zeros.bytes() / copying));

    leases.add(memory.take(Integer.BYTES));
    leases.add(memory.take(zeros.bytes()));
    leases.add(memory.take(zeros.bytes()));
    Device.Block in = leases.get(1).block();
    double uploading = seconds(device::finish, () -> device.upload(zeros, in));
    Storage one = Storage.allocate(ElementType.F32, 1);
    Device.Built narrow = device.build(kernel(LaneType.F32, true), _ -> {});
    double wide =
        device.obstacle(LaneType.F64) != null
            ? 0
            : onDevice(device.build(kernel(LaneType.F64, true), _ -> {}), ELEMENTS / 2);
    return new Rates(
        host,
        new Rates.Side(
            onDevice(narrow, ELEMENTS), wide, 2 * (zeros.bytes() / launching(narrow, ELEMENTS, 0))),
        onDevice(narrow, 1),
        launching(narrow, 1, 0),
        seconds(device::finish, () -> device.download(in, one)),
        zeros.bytes() / uploading);
  }

  private static double onHost(KernelCache kernels, ElementType type) throws InterruptedException {
    Launcher launcher = kernels.apply(kernel(KernelBuilder.laneType(type), false));
    kernels.warm(List.of(launcher));
    Object[] buffers = {new int[1], type.newArray(IN_CACHE), type.newArray(IN_CACHE)};
    return IN_CACHE
        * perSecond(
            rounds ->
                seconds(
                    System::nanoTime,
                    () -> launcher.run(buffers, new long[] {IN_CACHE, rounds}, IN_CACHE)));
  }

  private double onDevice(Device.Built kernel, int items) {
    return items * perSecond(rounds -> launching(kernel, items, rounds));
  }

  private double launching(Device.Built kernel, int items, int rounds) {
    Device.Block[] blocks =
        leases.stream().map(DeviceMemory.Lease::block).toArray(Device.Block[]::new);
    return seconds(
        device::finish, () -> device.launch(kernel, blocks, new long[] {0, rounds}, items));
  }

  /** The instructions for each element in a second, with enough rounds to show them. */
  private static double perSecond(IntToDoubleFunction secondsFor) {
    int rounds = 4;
    double seconds;
    while ((seconds = secondsFor.applyAsDouble(rounds)) < SHORTEST_SECONDS
        && rounds < MOST_ROUNDS) {
      rounds *= 4;
    }
    return rounds * CHAINS / seconds;
  }

  /** The least of a few tries. */
  private static double seconds(LongSupplier clock, Runnable work) {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < REPEATS; i++) {
      long start = clock.getAsLong();
      work.run();
      least = Math.min(least, clock.getAsLong() - start);
    }
    return Math.max(least, 1) * 1e-9;
  }

  /**
   * Takes each element through chains of multiply-adds. Its first scalar is an item's number on a
   * grid, and else the count.
   */
  private static Kernel kernel(LaneType type, boolean grid) {
    KernelBuilder builder = new KernelBuilder();
    builder.buffer(LaneType.I32);
    int in = builder.buffer(type);
    int out = builder.buffer(type);
    Value first = builder.parameter(LaneType.I32, 1, IN_CACHE);
    Value rounds = builder.parameter(LaneType.I32, 1, 8);
    Value at = grid ? first : builder.integer(0);
    Runnable element =
        () -> {
          Formula x = new Formula(builder, builder.load(in, at));
          List<Value> last =
              builder.repeat(
                  builder.integer(0),
                  rounds,
                  IntStream.range(0, CHAINS).mapToObj(chain -> x.add(chain).value()).toList(),
                  (_, chains) ->
                      chains.stream()
                          .map(chain -> new Formula(builder, chain).fma(0.5, 1).value())
                          .toList());
          builder.store(out, at, last.stream().reduce(builder::add).orElseThrow());
        };
    if (grid) {
      element.run();
    } else {
      builder.lanes(first, true, element);
    }
    return builder.build("measure " + type);
  }
}
