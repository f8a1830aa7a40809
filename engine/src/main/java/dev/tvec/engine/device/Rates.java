package dev.tvec.engine.device;

import dev.tvec.llo.grid.GridStage;
import dev.tvec.llo.grid.Launch;
import dev.tvec.spi.LaneType;

/**
 * What the cost model knows of both sides. Times are in seconds, and the rest is per second.
 *
 * @param oneItem the instructions of a device's work item that runs alone
 * @param launch the time of a kernel that does nothing
 * @param transfer that of a download of next to nothing
 * @param bus the bytes between the two sides
 */
public record Rates(
    Side host, Side device, double oneItem, double launch, double transfer, double bus) {
  /**
   * One side with all its threads.
   *
   * @param narrow instructions on 32-bit elements
   * @param wide those on {@code F64}, which many GPUs are slow at
   * @param bytes those of its own memory
   */
  public record Side(double narrow, double wide, double bytes) {
    double instructions(GridStage stage) {
      return stage.types().contains(LaneType.F64) ? wide : narrow;
    }
  }

  /** A stage that touches so many bytes. */
  double onHost(GridStage stage, double bytes) {
    return Math.max(stage.hostWork() / host.instructions(stage), bytes / host.bytes());
  }

  double onDevice(GridStage stage, double bytes) {
    double computing = 0;
    for (Launch each : stage.launches()) {
      computing +=
          launch + each.work() / Math.min(device.instructions(stage), each.items() * oneItem);
    }
    // Scratch is written and read.
    double traffic = bytes + 2.0 * stage.scratch().stream().mapToLong(Long::longValue).sum();
    return Math.max(computing, traffic / device.bytes()) + (stage.mayGiveUp() ? 2 * transfer : 0);
  }

  double moving(double bytes) {
    return transfer + bytes / bus;
  }
}
