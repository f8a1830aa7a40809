package dev.tvec.engine.run;

import dev.tvec.engine.device.DeviceMemory;
import dev.tvec.engine.device.Offload;
import dev.tvec.ir.Walk;
import dev.tvec.llo.grid.GridStage;
import dev.tvec.llo.schedule.Schedule;
import dev.tvec.vip.device.Device;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A plan for one geometry and one device, with each stage apart. Thread-safe. */
final class DevicePlan {
  final Schedule schedule;
  final List<GridStage> stages;
  final Offload offload;
  final DeviceMemory memory;

  /** The stages that the device can run. The caller must not change them. */
  final BitSet eligible = new BitSet();

  private final Map<Integer, String> obstacles = new HashMap<>();
  private final AtomicReferenceArray<@Nullable List<CompletableFuture<Device.Built>>> builds;

  DevicePlan(Program program, Walk walk, Offload offload, DeviceMemory memory) {
    this.schedule = new Schedule(program.plan, walk, program.resources.workers().threads(), false);
    this.stages = GridStage.allOf(schedule);
    this.offload = offload;
    this.memory = memory;
    this.builds = new AtomicReferenceArray<>(stages.size());
    double held =
        schedule.peakBytes() + Arrays.stream(program.results).mapToDouble(schedule::bytes).sum();
    double inputs = Arrays.stream(program.inputs).mapToDouble(schedule::bytes).sum();
    for (int i = 0; i < stages.size(); i++) {
      String obstacle =
          held > program.resources.memoryLimit()
              ? "storing the result of each stage would exceed the engine's memory limit"
              : obstacleTo(stages.get(i), held + inputs);
      eligible.set(i, obstacle == null);
      obstacles.put(i, Objects.requireNonNullElse(obstacle, ""));
    }
  }

  private @Nullable String obstacleTo(GridStage stage, double planBytes) {
    if (stage.obstacle() != null) {
      return stage.obstacle();
    }
    LongSummaryStatistics blocks =
        stage.scratch().stream().mapToLong(Long::longValue).summaryStatistics();
    double needed = planBytes + blocks.getSum();
    stage.buffers().forEach(buffer -> blocks.accept((long) schedule.bytes(buffer)));
    if (needed > memory.limit()
        || DeviceMemory.sizeFor(blocks.getMax()) > memory.device.largestBlock()) {
      return "its data does not fit the device";
    }
    return stage.types().stream()
        .map(memory.device::obstacle)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** Why a stage is not eligible. */
  String obstacle(int stage) {
    return Objects.requireNonNull(obstacles.get(stage));
  }

  /** One for each launch of an eligible stage. The first call starts them. */
  List<CompletableFuture<Device.Built>> builds(int stage) {
    List<CompletableFuture<Device.Built>> known = builds.get(stage);
    if (known == null) {
      known =
          stages.get(stage).launches().stream()
              .map(launch -> offload.build(launch.kernel()))
              .toList();
      builds.set(stage, known);
    }
    return known;
  }

  /** Whether those stages can run on the device now. It has all that they lack built. */
  boolean isReady(BitSet chosen) {
    boolean ready = !chosen.isEmpty();
    for (int stage = chosen.nextSetBit(0); stage >= 0; stage = chosen.nextSetBit(stage + 1)) {
      ready &= offload.areBuilt(builds(stage));
    }
    return ready;
  }
}
