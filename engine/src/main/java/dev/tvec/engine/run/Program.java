package dev.tvec.engine.run;

import dev.tvec.hlo.Fusion;
import dev.tvec.hlo.Optimizer;
import dev.tvec.ir.Dump;
import dev.tvec.ir.Key;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Operation;
import dev.tvec.ir.Outline;
import dev.tvec.ir.Term;
import dev.tvec.llo.Plan;
import dev.tvec.llo.nest.CallSignature;
import dev.tvec.llo.nest.RowScan;
import dev.tvec.llo.schedule.Placement;
import dev.tvec.llo.schedule.Schedule;
import dev.tvec.mm.Storage;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.Launcher;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A plan with its kernels and its latest schedules: what the cache keeps. Thread-safe. */
public final class Program {
  /** The elements that a flat reduction or scan takes as one block, which fixes its order. */
  public static final int BLOCK = RowScan.LEAF;

  private static final int SCHEDULES = 8;

  /** Immutable, so threads may race to store one. */
  private record Scheduled(Key geometry, Schedule schedule) {}

  final Plan plan;
  final Resources resources;
  final int[] constants;
  final int[] inputs;
  final int[] inputSlots;
  final int[] results;
  final Function<Kernel, Launcher> link;
  private final boolean optimizes;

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
    new Run(this, scheduleFor(outline), outline.walk(), origin).execute(parameters, outputs);
  }

  /** Starts many runs of one outline, on one thread. */
  public Series series(Outline outline) {
    return new Series(new Run(this, scheduleFor(outline), outline.walk(), 0));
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

  /** The kernels that a run would take, what each fused, and why each boundary is there. */
  public String explain(Outline outline) {
    BitSet segments = new BitSet();
    for (int input : inputs) {
      int slot = plan.fusion().buffers().get(input).term().slot();
      segments.set(
          input,
          outline.walk().form(slot).operation() instanceof Operation.Stored stored
              && stored.storage().array() == null);
    }
    Schedule schedule = scheduleFor(outline);

    return schedule.explain(
        schedule.calls(new Placement(segments, new BitSet(), new BitSet()), link));
  }
}
