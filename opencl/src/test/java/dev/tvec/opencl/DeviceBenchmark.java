package dev.tvec.opencl;

import dev.tvec.Engine;
import dev.tvec.F32;
import dev.tvec.Rng;
import dev.tvec.TVecs;
import dev.tvec.vip.device.Device;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Checks that a device has the processor's bits on four workloads, and times both, from Java arrays
 * to a Java array. Its argument names the device, which is otherwise the first GPU.
 */
public final class DeviceBenchmark {
  private static final long WARMING_NANOS = 3_000_000_000L;
  private static final int RUNS = 9;

  private DeviceBenchmark() {}

  public static void main(String[] arguments) {
    String name =
        arguments.length > 0
            ? arguments[0]
            : new OpenClDriver()
                .devices().stream()
                    .filter(Device::isGpu)
                    .map(Device::name)
                    .findFirst()
                    .orElseThrow(
                        () -> new IllegalStateException("there is no GPU; name another device"));
    boolean same = true;
    System.out.printf(
        "Median milliseconds; the device is %s%n%-14s %10s %10s %10s  bits%n",
        name, "", "processor", "device", "auto");
    try (Engine host = Engine.builder().device("none").build();
        Engine device = Engine.builder().device(name).build();
        Engine auto = Engine.builder().device("auto").build()) {
      for (Map.Entry<String, Supplier<F32>> workload : workloads().entrySet()) {
        Supplier<F32> program = workload.getValue();
        float[][] results = new float[3][Math.toIntExact(program.get().length())];
        double onHost = time(host, program, results[0]);
        double onDevice = time(device, program, results[1]);
        double placed = time(auto, program, results[2]);
        boolean equal =
            Arrays.equals(results[0], results[1]) && Arrays.equals(results[0], results[2]);
        System.out.printf(
            "%-14s %10.2f %10.2f %10.2f  %s%n",
            workload.getKey(), onHost, onDevice, placed, equal ? "same" : "DIFFERENT");
        same &= equal;
      }
      System.out.printf(
          "The device ran %d of %d kernels%n",
          device.stats().kernelsOffloaded(), device.stats().kernelsRun());
    }
    System.exit(same ? 0 : 1);
  }

  private static double time(Engine engine, Supplier<F32> program, float[] into) {
    Runnable call = () -> engine.run(() -> program.get().copyOut(into));
    for (long start = System.nanoTime(); System.nanoTime() - start < WARMING_NANOS; ) {
      call.run();
    }
    double[] times = new double[RUNS];
    for (int i = 0; i < RUNS; i++) {
      long start = System.nanoTime();
      call.run();
      times[i] = (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(times);
    return times[RUNS / 2];
  }

  /** The same as in {@code device_benchmark.py}. */
  private static Map<String, Supplier<F32>> workloads() {
    F32 spots = input(1, 1 << 22);
    F32 strikes = input(2, 1 << 22);
    F32 years = input(3, 1 << 22);
    F32 square = spots.reshape(2048, 2048);
    Map<String, Supplier<F32>> all = new LinkedHashMap<>();
    all.put("black-scholes", () -> call(spots, strikes, years));
    all.put(
        "monte-carlo",
        () -> new Rng(4).normalF32(1 << 26).mul(0.2f).exp().sub(1).max(0).addReduce());
    all.put("heat", () -> TVecs.loop(200, square, (_, u) -> diffused(u)));
    all.put("matmul", () -> square.matmul(strikes.reshape(2048, 2048)));
    return all;
  }

  private static F32 input(long seed, int length) {
    return F32.wrap(new Rng(seed).uniformF32(length).add(0.5f).copyOut());
  }

  private static F32 call(F32 spot, F32 strike, F32 years) {
    F32 spread = years.sqrt().mul(0.3f);
    F32 above = spot.div(strike).log().add(years.mul(0.065f)).div(spread);
    return spot.mul(above.normalCdf())
        .sub(strike.mul(years.mul(-0.02f).exp()).mul(above.sub(spread).normalCdf()));
  }

  private static F32 diffused(F32 u) {
    return u.shiftPermute(1, 0)
        .add(u.shiftPermute(-1, 0))
        .add(u.shiftPermute(0, 1))
        .add(u.shiftPermute(0, -1))
        .mul(0.25f);
  }
}
