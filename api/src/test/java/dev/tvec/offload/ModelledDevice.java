package dev.tvec.offload;

import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.spi.Code;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.vip.KernelVerifier;
import dev.tvec.vip.device.Device;
import dev.tvec.vip.device.DeviceFailure;
import dev.tvec.vip.interpreter.InterpreterBackend;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * A device with a clock of its own, which follows a model. The interpreter runs its items, last
 * first. It counts what it is asked, and can be told to fail.
 */
final class ModelledDevice implements Device {
  private static final class Cells implements Block {
    final long bytes;
    Storage elements;

    Cells(long bytes) {
      this.bytes = bytes;
    }

    Storage as(ElementType type) {
      if (elements == null || elements.type() != type) {
        elements = Storage.allocate(type, bytes / type.bytes());
      }
      return elements;
    }
  }

  private record Interpreted(Kernel kernel, Code code) implements Built {}

  double instructionsPerSecond = 1e14;
  double bytesPerSecond = 1e13;
  double busBytesPerSecond = 1e12;
  long bytes = 1L << 30;
  boolean isGpu = true;
  boolean hasDoubles = true;

  volatile boolean buildsFail;
  volatile boolean isFull;

  /** The launches until it is lost. */
  volatile long life = Long.MAX_VALUE;

  /** A build waits for this. */
  final Semaphore compiler = new Semaphore(1);

  long uploaded;
  long downloaded;
  long allocated;
  long allocations;
  private double seconds;

  @Override
  public String name() {
    return "modelled";
  }

  @Override
  public boolean isGpu() {
    return isGpu;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public long largestBlock() {
    return bytes;
  }

  @Override
  public String obstacle(LaneType type) {
    return type == LaneType.F64 && !hasDoubles ? "the device has no F64" : null;
  }

  @Override
  public synchronized Block allocate(long size) {
    if (isFull) {
      throw new DeviceFailure("modelled is full", true);
    }
    allocated += size;
    allocations++;
    return new Cells(size);
  }

  @Override
  public synchronized void free(Block block) {
    allocated -= ((Cells) block).bytes;
  }

  @Override
  public synchronized void upload(Storage from, Block to) {
    requireAlive();
    from.copyTo(0, ((Cells) to).as(from.type()), 0, from.length());
    uploaded += from.bytes();
    seconds += 1e-7 + from.bytes() / busBytesPerSecond;
  }

  @Override
  public synchronized void download(Block from, Storage to) {
    requireAlive();
    ((Cells) from).as(to.type()).copyTo(0, to, 0, to.length());
    downloaded += to.bytes();
    seconds += 1e-7 + to.bytes() / busBytesPerSecond;
  }

  @Override
  public Built build(Kernel kernel, Consumer<String> source) {
    compiler.acquireUninterruptibly();
    compiler.release();
    if (buildsFail) {
      throw new DeviceFailure("modelled could not build " + kernel.name(), false);
    }
    KernelVerifier.verify(kernel);
    return new Interpreted(
        kernel, new InterpreterBackend().compile(kernel, (_, _) -> {}).orElseThrow());
  }

  @Override
  public synchronized void launch(Built built, Block[] blocks, long[] scalars, int items) {
    life--;
    requireAlive();
    Interpreted it = (Interpreted) built;
    if (it.kernel().name().startsWith("measure")) {
      // The engine only wants to know how long these take: eight instructions in each round.
      double work = 8.0 * scalars[1] * Math.max(items, 10_000);
      seconds += 1e-7 + Math.max(work / instructionsPerSecond, 8.0 * items / bytesPerSecond);
      return;
    }
    Object[] arrays = new Object[blocks.length];
    Arrays.setAll(
        arrays,
        i ->
            ((Cells) blocks[i])
                .as(ElementType.valueOf(it.kernel().buffers().get(i).name()))
                .array());
    long[] own = scalars.clone();
    for (own[0] = items - 1L; own[0] >= 0; own[0]--) {
      it.code().run(arrays, own);
    }
  }

  private void requireAlive() {
    if (life < 0) {
      throw new DeviceFailure("modelled is lost", false);
    }
  }

  @Override
  public synchronized long finish() {
    return (long) (seconds * 1e9);
  }

  @Override
  public void close() {}
}
