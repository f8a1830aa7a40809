package dev.tvec.engine.device;

import dev.tvec.codecache.KernelCache;
import dev.tvec.ir.Dump;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.device.Device;
import dev.tvec.vip.device.DeviceFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * An engine's device, and what it does when that fails. A device that was named is used from the
 * first call. With {@code auto}, a thread of its own finds a GPU, measures it and builds its
 * kernels, and the processor does the work until then. Thread-safe.
 */
public final class Offload implements AutoCloseable {
  private static final int MOST_KERNELS = 1024;

  public final LongAdder kernelsRun = new LongAdder();
  private final Dump dump;
  private final AtomicBoolean warned = new AtomicBoolean();

  /** The least recently used first. */
  private final SequencedMap<Kernel, CompletableFuture<Device.Built>> kernels =
      new LinkedHashMap<>();

  /** Null for a named device. */
  private final @Nullable ExecutorService helper;

  private volatile @Nullable DeviceMemory memory;
  private volatile @Nullable Rates rates;
  private volatile @Nullable String trouble;

  /**
   * {@code setting} is {@code auto}, or a device's number or a part of its name.
   *
   * @throws IllegalArgumentException if there is no such device
   */
  public Offload(String setting, KernelCache hostKernels, int threads, Dump dump) {
    this.dump = dump;
    if (setting.equals("auto")) {
      this.helper =
          new ThreadPoolExecutor(
              0,
              1,
              1,
              TimeUnit.SECONDS,
              new LinkedBlockingQueue<>(),
              Thread.ofPlatform()
                  .name("tvec-device")
                  .daemon()
                  .inheritInheritableThreadLocals(false)
                  .factory());
      helper.execute(() -> findAndMeasure(hostKernels, threads));
    } else {
      this.helper = null;
      this.memory = new DeviceMemory(new Devices().named(setting));
    }
  }

  private void findAndMeasure(KernelCache hostKernels, int threads) {
    try {
      DeviceMemory found = new DeviceMemory(new Devices().gpu());
      memory = found;
      rates = Calibration.measure(found, hostKernels, threads);
    } catch (DeviceFailure failure) {
      abandon(failure);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      closeIfAbandoned();
    }
  }

  /** Whether the cost model places the stages. Otherwise the device takes all that it can. */
  public boolean weighs() {
    return helper != null;
  }

  /** Null while the device cannot be used. */
  public @Nullable DeviceMemory memory() {
    return trouble != null || (weighs() && rates == null) ? null : memory;
  }

  public Rates rates() {
    return Objects.requireNonNull(rates);
  }

  /** Why the device is given up for good, or null. */
  public @Nullable String trouble() {
    return trouble;
  }

  /** Waits for what its thread has been asked so far. */
  public void await() {
    if (helper != null && trouble == null) {
      CompletableFuture<Boolean> done = CompletableFuture.supplyAsync(() -> true, helper);
      done.join();
    }
  }

  /** A kernel for the device. It is built at once for a named one. */
  public CompletableFuture<Device.Built> build(Kernel kernel) {
    CompletableFuture<Device.Built> built;
    synchronized (kernels) {
      built = kernels.get(kernel);
      boolean known = built != null && !built.isCompletedExceptionally();
      built = built != null && known ? built : new CompletableFuture<>();
      kernels.putLast(kernel, built);
      if (kernels.size() > MOST_KERNELS) {
        kernels.pollFirstEntry();
      }
      if (known) {
        return built;
      }
    }
    Device device = Objects.requireNonNull(memory).device;
    return built.completeAsync(
        () ->
            device.build(
                kernel,
                source -> dump.write("source", kernel.name() + " for " + device.name(), source)),
        helper != null ? helper : Runnable::run);
  }

  /** Whether all are built. With a named device it waits for that. */
  public boolean areBuilt(List<CompletableFuture<Device.Built>> builds) {
    boolean all = true;
    for (CompletableFuture<Device.Built> each : builds) {
      try {
        all &= (weighs() ? each.getNow(null) : each.join()) != null;
      } catch (CompletionException wrapped) {
        if (!(wrapped.getCause() instanceof DeviceFailure failure)) {
          throw wrapped;
        }
        survive(failure);
        return false;
      }
    }
    return all;
  }

  /**
   * Returns if the processor should do the work instead, which it does not for a named device that
   * is broken.
   */
  public void survive(DeviceFailure failure) {
    if (failure.isFull()) {
      warn(failure);
    } else if (weighs()) {
      abandon(failure);
      closeIfAbandoned();
    } else {
      throw new IllegalStateException("tvec.device: " + failure.getMessage(), failure);
    }
  }

  private void abandon(DeviceFailure failure) {
    warn(failure);
    trouble = failure.getMessage();
  }

  private void warn(DeviceFailure failure) {
    if (trouble == null && !warned.getAndSet(true)) {
      System.getLogger("dev.tvec")
          .log(
              System.Logger.Level.WARNING,
              "tvec uses the processor in place of a device: " + failure.getMessage());
    }
  }

  private void closeIfAbandoned() {
    DeviceMemory own = memory;
    if (own != null && trouble != null) {
      own.close();
    }
  }

  @Override
  public void close() {
    trouble = "the engine is closed";
    closeIfAbandoned();
    synchronized (kernels) {
      kernels.clear();
    }
  }
}
