package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.hlo.Fusion;
import dev.tvec.hlo.Optimizer;
import dev.tvec.ir.Dump;
import dev.tvec.ir.Key;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Outline;
import dev.tvec.ir.Term;
import dev.tvec.ir.Walk;
import dev.tvec.llo.Plan;
import dev.tvec.llo.nest.CallSignature;
import dev.tvec.llo.nest.RowScan;
import dev.tvec.llo.schedule.Placement;
import dev.tvec.llo.schedule.Schedule;
import dev.tvec.mm.Recorder;
import dev.tvec.mm.Storage;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.Launcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A plan with its kernels and its latest schedules: what the cache keeps. Thread-safe. */
public final class Program {
  /** The elements that a flat reduction or scan takes as one block, which fixes its order. */
  public static final int BLOCK = RowScan.LEAF;

  private static final int SCHEDULES = 8;

  /** Recording costs about as much as a few runs. */
  private static final int RECORDED_RUN = 3;

  /** Each is compared with every other buffer in each run. */
  private static final int MOST_TAPED_RESULTS = 16;

  /** Immutable, so threads may race to store one. */
  private record Scheduled(Key geometry, Schedule schedule) {}

  final Plan plan;
  final Resources resources;
  final int[] constants;
  final int[] inputs;
  final int[] inputSlots;
  final int[] results;
  final Function<Kernel, Launcher> link;
  final @Nullable Offloader offloader;
  private final boolean optimizes;
  private final boolean updatesInput;

  private final @Nullable Scheduled[] schedules = new Scheduled[SCHEDULES];
  private int oldest;

  /** Compiles a graph's structure. Its kernels are written when they first run. */
  public Program(Outline outline, Resources resources, boolean optimizes, Dump dump) {
    Object event = RunEvents.beginOptimizing();
    Fusion fusion = Optimizer.run(outline.graph(), optimizes, dump);
    this.plan = Plan.lower(fusion, dump);
    this.resources = resources;
    this.optimizes = optimizes;
    this.link = resources.kernels();
    List<Integer> slots = new ArrayList<>();
    List<Integer> buffers = new ArrayList<>();
    List<Integer> sources = new ArrayList<>();
    for (Term term : fusion.graph().terms()) {
      if (term.kind() == Kind.CONSTANT) {
        slots.add(term.slot());
      } else if (term.kind() == Kind.INPUT) {
        buffers.add(fusion.bufferOf(term));
        sources.add(term.slot());
      }
    }
    this.constants = CallSignature.toArray(slots);
    this.inputs = CallSignature.toArray(buffers);
    this.inputSlots = CallSignature.toArray(sources);
    this.results = CallSignature.toArray(fusion.results());
    boolean updates = false;
    for (int result : results) {
      updates |= fusion.buffers().get(result).isInput();
    }
    this.updatesInput = updates;
    this.offloader = resources.offload() == null ? null : new Offloader(this, resources.offload());
    RunEvents.endOptimizing(event, size(), plan.phases().size());
  }

  /** The number of its terms. */
  public int size() {
    return plan.fusion().graph().terms().size();
  }

  /**
   * Computes the roots of an outline that has this program's structure.
   *
   * @param parameters for each slot, the elements of a parameter there; null if there are none
   * @param outputs where to write each root; a null entry is replaced by new memory
   * @param origin what to add to the position that a fault reports
   */
  public void run(
      Outline outline,
      @Nullable Storage @Nullable [] parameters,
      @Nullable Storage[] outputs,
      long origin) {
    Schedule schedule = scheduleFor(outline);
    Walk walk = outline.walk();
    if (offloader != null && offloader.tryToRun(schedule, walk, parameters, outputs, origin)) {
      return;
    }
    try (Tapes.Shelf shelf =
        schedule.isSmall() && !Recorder.isOn() ? resources.tapes().take() : null) {
      Tapes.Place place =
          shelf == null || !liesPlainly(walk, parameters, outputs)
              ? null
              : shelf.placeFor(schedule);
      if (place != null && place.tape != null) {
        play(place.tape, schedule, walk, parameters, outputs, origin);
        return;
      }
      Run run = new Run(this, schedule, walk, origin);
      TapeRecorder recorder =
          place != null && place.runs < RECORDED_RUN && ++place.runs == RECORDED_RUN
              ? new TapeRecorder(this)
              : null;
      run.recorder = recorder;
      run.execute(parameters, outputs);
      if (shelf != null && place != null && recorder != null) {
        shelf.keep(place, recorder.finish());
      }
    }
  }

  boolean isResult(int buffer) {
    return Arrays.stream(results).anyMatch(result -> result == buffer);
  }

  Storage input(int number, Walk walk, @Nullable Storage @Nullable [] parameters) {
    int slot = inputSlots[number];
    return walk.form(slot).operation() instanceof Operation.Stored stored
        ? stored.storage()
        : requireNonNull(requireNonNull(parameters)[slot]);
  }

  /**
   * Whether all are arrays of just their lengths, and no output is in another's or an input's
   * place.
   */
  private boolean liesPlainly(
      Walk walk, @Nullable Storage @Nullable [] parameters, @Nullable Storage[] outputs) {
    boolean plain = !updatesInput && outputs.length <= MOST_TAPED_RESULTS;
    for (int i = 0; plain && i < inputs.length + outputs.length; i++) {
      Storage storage = i < inputs.length ? input(i, walk, parameters) : outputs[i - inputs.length];
      plain = storage == null || storage.fillsArray();
      for (int k = Math.max(0, i - inputs.length + 1); storage != null && k < outputs.length; k++) {
        Storage output = outputs[k];
        plain &= output == null || output.array() != storage.array();
      }
    }
    return plain;
  }

  private void play(
      Tape tape,
      Schedule schedule,
      Walk walk,
      @Nullable Storage @Nullable [] parameters,
      @Nullable Storage[] outputs,
      long origin) {
    resources.workers().poll();
    @Nullable Storage[] bound = new Storage[inputs.length + outputs.length];
    for (int i = 0; i < outputs.length; i++) {
      if (outputs[i] == null) {
        outputs[i] =
            Storage.allocate(
                plan.fusion().buffers().get(results[i]).type(), schedule.length(results[i]));
      }
      bound[inputs.length + i] = outputs[i];
    }
    for (int i = 0; i < inputs.length; i++) {
      bound[i] = input(i, walk, parameters);
    }
    tape.takeConstants(walk);
    resources.kernelsRun().add(tape.entries);
    Mistake mistake = tape.play(bound, false);
    if (mistake != null) {
      throw mistake.toException(walk, origin);
    }
  }

  /** The kernels that a run on arrays calls. */
  public List<Launcher> kernels(Outline outline) {
    return Launchers.of(
        scheduleFor(outline).calls(Holdings.ALL_ARRAYS, link), resources.products());
  }

  /** Starts many runs of one outline, on one thread. */
  public Series series(Outline outline) {
    return new Series(this, scheduleFor(outline), outline.walk());
  }

  /** The slot of the input that a root updates in place, or -1. */
  public int inputUnder(int root) {
    Fusion.Buffer buffer = plan.fusion().buffers().get(results[root]);
    return buffer.isInput() ? buffer.term().slot() : -1;
  }

  private Schedule scheduleFor(Outline outline) {
    for (Scheduled known : schedules) {
      if (known != null && known.geometry().equals(outline.geometry())) {
        return known.schedule();
      }
    }
    Schedule schedule =
        new Schedule(plan, outline.walk(), resources.workers().threads(), optimizes);
    int slot = oldest;
    schedules[slot] = new Scheduled(outline.geometry(), schedule);
    oldest = (slot + 1) % SCHEDULES;
    return schedule;
  }

  /**
   * The kernels that a run would take, what each fused, and why each boundary is there. {@code
   * rounds} is how often a loop runs it with its data left on a device.
   */
  public String explain(Outline outline, long rounds) {
    BitSet segments = new BitSet();
    for (int input : inputs) {
      int slot = plan.fusion().buffers().get(input).term().slot();
      segments.set(
          input,
          outline.walk().form(slot).operation() instanceof Operation.Stored stored
              && stored.storage().array() == null);
    }
    Schedule schedule = scheduleFor(outline);

    Placement placement = new Placement(segments, new BitSet(), new BitSet());
    return offloader == null
        ? schedule.explain(schedule.calls(placement, link), Map.of(), Set.of())
        : offloader.explain(schedule, outline.walk(), rounds, used -> used.calls(placement, link));
  }
}
