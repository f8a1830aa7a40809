package dev.tvec.engine.run;

import dev.tvec.engine.device.DeviceMemory;
import dev.tvec.engine.device.Offload;
import dev.tvec.engine.device.Placer;
import dev.tvec.engine.device.Residence;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Walk;
import dev.tvec.llo.Phase;
import dev.tvec.llo.schedule.Schedule;
import dev.tvec.mm.Storage;
import dev.tvec.vip.device.DeviceFailure;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides for each run of a program which stages go to the engine's device. Thread-safe. */
final class Offloader {
  private final Program program;
  private final Offload offload;

  /** By the processor's schedule for the same geometry. */
  private final Map<Schedule, DevicePlan> plans = Collections.synchronizedMap(new WeakHashMap<>());

  Offloader(Program program, Offload offload) {
    this.program = program;
    this.offload = offload;
  }

  /** Whether a run of it might ever use the device. */
  boolean considers(Schedule schedule) {
    return !(offload.weighs() && schedule.isSmall()) && offload.trouble() == null;
  }

  private @Nullable DevicePlan planFor(Schedule schedule, Walk walk) {
    DeviceMemory memory = considers(schedule) ? offload.memory() : null;
    return memory == null
        ? null
        : plans.computeIfAbsent(schedule, _ -> new DevicePlan(program, walk, offload, memory));
  }

  /**
   * As {@link Program#run}, unless it returns false: then no input has changed, and the processor
   * must do it all.
   */
  boolean tryToRun(
      Schedule schedule,
      Walk walk,
      @Nullable Storage @Nullable [] parameters,
      @Nullable Storage[] outputs,
      long origin) {
    DevicePlan plan = planFor(schedule, walk);
    if (plan == null) {
      return false;
    }
    try (Residence residence = new Residence(1)) {
      Run run = runOf(plan, walk, origin, residence);
      if (run != null) {
        run.execute(parameters, outputs);
      }
      return run != null;
    } catch (DeviceFailure failure) {
      offload.survive(failure);
      return false;
    }
  }

  /**
   * The same for a round of a loop, whose results may stay on the device. It throws that device's
   * failures.
   */
  boolean tryRound(
      Schedule schedule,
      Walk walk,
      @Nullable Storage[] parameters,
      Storage[] outputs,
      Residence residence) {
    DevicePlan plan = residence.rounds() == 0 ? null : planFor(schedule, walk);
    try (Run run = plan == null ? null : runOf(plan, walk, 0, residence)) {
      if (run != null) {
        run.repeat(parameters, outputs);
      }
      return run != null;
    }
  }

  private @Nullable Run runOf(DevicePlan plan, Walk walk, long origin, Residence residence) {
    BitSet chosen =
        offload.weighs() ? placer(plan, walk, residence.rounds()).chosen() : plan.eligible;
    if (!plan.isReady(chosen)) {
      return null;
    }
    Run run = new Run(program, plan.schedule, walk, origin);
    run.device = new DeviceRun(plan, chosen, residence);
    return run;
  }

  private Placer placer(DevicePlan plan, Walk walk, long rounds) {
    Placer.Home[] homes = new Placer.Home[program.plan.fusion().buffers().size()];
    Arrays.fill(homes, Placer.Home.FREE);
    Placer.Home changing = rounds > 1 ? Placer.Home.ROUNDS : Placer.Home.HOST;
    for (int i = 0; i < program.inputs.length; i++) {
      homes[program.inputs[i]] =
          walk.form(program.inputSlots[i]).operation() instanceof Operation.Stored stored
              ? plan.memory.keeps(stored.storage()) ? Placer.Home.FREE : Placer.Home.INVARIANT
              : changing;
    }
    for (int result : program.results) {
      homes[result] = changing;
    }
    return new Placer(plan.stages, plan.eligible, plan.schedule, homes, rounds, offload.rates());
  }

  /**
   * What a run does once the device is ready for it, which this waits for.
   *
   * @param rounds how often a loop runs it
   * @param calls those of a schedule on the processor
   */
  String explain(
      Schedule schedule, Walk walk, long rounds, Function<Schedule, Schedule.Calls> calls) {
    offload.await();
    Map<Phase, String> places = new HashMap<>();
    Set<Phase> elsewhere = new HashSet<>();
    DevicePlan plan = planFor(schedule, walk);
    Placer placer = plan != null && offload.weighs() ? placer(plan, walk, rounds) : null;
    BitSet chosen = plan == null ? new BitSet() : placer == null ? plan.eligible : placer.chosen();
    if (plan != null && !plan.isReady(chosen)) {
      offload.await();
      plan = plan.isReady(chosen) || offload.trouble() == null ? plan : null;
    }
    if (plan == null) {
      String reason =
          Objects.requireNonNullElse(offload.trouble(), "the work is too small for a device");
      program.plan.phases().forEach(phase -> places.put(phase, "on the processor: " + reason));
      return schedule.explain(calls.apply(schedule), places, elsewhere);
    }
    for (int i = 0; i < plan.stages.size(); i++) {
      Phase phase = plan.stages.get(i).phase();
      String reason =
          !plan.eligible.get(i)
              ? plan.obstacle(i)
              : placer == null ? "it is the named device" : placer.reason(i);
      places.put(
          phase,
          "on " + (chosen.get(i) ? plan.memory.device.name() : "the processor") + ": " + reason);
      if (chosen.get(i)) {
        elsewhere.add(phase);
      }
    }
    Schedule used = chosen.isEmpty() ? schedule : plan.schedule;
    return used.explain(calls.apply(used), places, elsewhere);
  }
}
