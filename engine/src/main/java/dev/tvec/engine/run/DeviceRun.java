package dev.tvec.engine.run;

import dev.tvec.engine.device.DeviceMemory;
import dev.tvec.engine.device.Mirror;
import dev.tvec.engine.device.Residence;
import dev.tvec.llo.call.Argument;
import dev.tvec.llo.grid.GridStage;
import dev.tvec.llo.grid.Launch;
import dev.tvec.llo.schedule.Schedule;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.vip.device.Device;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;

/**
 * Takes a run through its stages, each on its side, and moves a buffer only when the other side
 * needs it.
 */
final class DeviceRun {
  private final DevicePlan plan;
  private final DeviceMemory memory;
  private final BitSet chosen;
  final Residence residence;

  /** By buffer of the plan. */
  private final Map<Integer, Mirror> mirrors = new HashMap<>();

  /** Those of them that belong to no input or result. */
  private final BitSet temporaries = new BitSet();

  DeviceRun(DevicePlan plan, BitSet chosen, Residence residence) {
    this.plan = plan;
    this.memory = plan.memory;
    this.chosen = chosen;
    this.residence = residence;
  }

  /** {@code lasts} says that its elements never change, from now or from the end of the run. */
  void bind(int buffer, Storage storage, boolean isInput, boolean lasts) {
    mirrors.put(
        buffer,
        isInput
            ? residence.input(memory, storage, lasts)
            : residence.output(memory, storage, lasts));
  }

  void execute(Run run, Schedule.Calls calls) {
    try {
      for (int i = 0; i < plan.stages.size(); i++) {
        run.resources.workers().poll();
        run.resources.kernelsRun().increment();
        Schedule.Entry entry = calls.entries().get(i);
        GridStage stage = plan.stages.get(i);
        for (int buffer : entry.takes()) {
          if (stage.buffers().contains(buffer)) {
            temporaries.set(buffer);
            mirrors.put(buffer, new Mirror(memory, (long) plan.schedule.bytes(buffer)));
          }
        }
        boolean byDevice = chosen.get(i) && onDevice(run, i);
        if (!byDevice) {
          onHost(run, calls, entry, stage);
        }
        for (int buffer : stage.phase().written()) {
          if (mirrors.containsKey(buffer)) {
            mirror(buffer).written(byDevice);
          }
        }
        for (int buffer : entry.gives()) {
          run.memory.giveIfHeld(buffer);
          release(buffer);
        }
      }
    } finally {
      temporaries.stream().boxed().toList().forEach(this::release);
    }
  }

  private Mirror mirror(int buffer) {
    return Objects.requireNonNull(mirrors.get(buffer));
  }

  private void release(int buffer) {
    if (temporaries.get(buffer)) {
      mirror(buffer).release(null);
      temporaries.clear(buffer);
    }
  }

  private void onHost(Run run, Schedule.Calls calls, Schedule.Entry entry, GridStage stage) {
    entry.takes().forEach(buffer -> run.memory.hold(buffer, calls));
    for (int buffer : stage.buffers()) {
      if (mirrors.containsKey(buffer)) {
        mirror(buffer).toHost(run.memory.hold(buffer, calls));
      }
    }
    RunEvents.run(entry, run);
    run.throwAnyFault();
  }

  /**
   * Returns false if an item gave up. No stage reads what it writes, so the processor can then run
   * it from the start, and find the fault or compute the rare value.
   */
  private boolean onDevice(Run run, int number) {
    GridStage stage = plan.stages.get(number);
    List<DeviceMemory.Lease> own = new ArrayList<>();
    LongFunction<Device.Block> take =
        bytes -> {
          own.add(memory.take(bytes));
          return own.getLast().block();
        };
    try {
      Map<Integer, Device.Block> blocks = new HashMap<>();
      for (int buffer : stage.buffers()) {
        // A result that nothing reads has no mirror.
        blocks.put(
            buffer,
            mirrors.containsKey(buffer)
                ? mirror(buffer).toDevice(run.memory.held(buffer))
                : take.apply((long) plan.schedule.bytes(buffer)));
      }
      for (int i = 0; i < stage.scratch().size(); i++) {
        blocks.put(stage.firstScratch() + i, take.apply(stage.scratch().get(i)));
      }
      Storage status = Storage.allocate(ElementType.I32, 1);
      Device.Block statusBlock = take.apply(status.bytes());
      blocks.put(Launch.STATUS, statusBlock);
      if (stage.mayGiveUp()) {
        memory.device.upload(status, statusBlock);
      }
      for (int i = 0; i < stage.launches().size(); i++) {
        Launch launch = stage.launches().get(i);
        memory.device.launch(
            plan.builds(number).get(i).join(),
            Arrays.stream(launch.buffers()).mapToObj(blocks::get).toArray(Device.Block[]::new),
            Arrays.stream(launch.scalars())
                .mapToLong(
                    each ->
                        each.source() == Argument.Source.CONSTANT
                            ? run.constants[each.index()]
                            : each.value())
                .toArray(),
            launch.items());
      }
      if (stage.mayGiveUp()) {
        memory.device.download(statusBlock, status);
      }
      plan.offload.kernelsRun.add(1 - status.get(0));
      return status.get(0) == 0;
    } finally {
      own.forEach(memory::give);
    }
  }
}
