package dev.tvec.llo.schedule;

import dev.tvec.hlo.Fusion;
import dev.tvec.hlo.FusionPrinter;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Walk;
import dev.tvec.llo.Phase;
import dev.tvec.llo.Plan;
import dev.tvec.llo.call.Task;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import dev.tvec.spi.Kernel;
import dev.tvec.vip.Launcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A plan for one geometry: its groups of stages in order, and the lifetimes of its temporaries. */
public final class Schedule {
  /**
   * What counts as one kernel: a pass over data, with what prepares and finishes it.
   *
   * @param takes the temporaries to take before it
   * @param gives those to give back after it
   * @param wave how many entries from this one on may run at once, each on one thread
   * @param label what its last pass does, for people
   * @param elements the positions of that pass
   * @param notes for each stage, why parts of it are slower than they could be
   */
  public record Entry(
      List<Task> tasks,
      List<Integer> takes,
      List<Integer> gives,
      int wave,
      String label,
      long elements,
      List<Set<String>> notes) {}

  /**
   * The list of calls for one placement of the buffers.
   *
   * @param types those of the plan's buffers, and then of the temporaries that its tasks add
   */
  public record Calls(
      Placement placement, List<Entry> entries, List<ElementType> types, List<Long> lengths) {}

  /** Runs of one program seldom place their buffers in more ways. */
  private static final int PLACEMENTS = 4;

  private static final AtomicInteger SCHEDULES = new AtomicInteger();

  private final Fusion fusion;
  private final int threads;
  private final boolean chains;
  private final long[] lengths;
  private final List<Group> groups;

  /**
   * For each buffer, the first and the last group that hold it in full; -1 if it is not theirs to
   * hold.
   */
  private final int[] firstUses;

  private final int[] lastUses;
  private final BitSet[] windows;
  private final BitSet gathered = new BitSet(0);
  private final int[] waves;
  private final double peakBytes;
  private final int number = SCHEDULES.getAndIncrement();
  private final boolean small;

  /** Replaced and never changed, so threads may race to add one. */
  private volatile List<Calls> known = List.of();

  /** Unless it {@code chains}, each stage is an entry of its own. */
  public Schedule(Plan plan, Walk walk, int threads, boolean chains) {
    this.fusion = plan.fusion();
    this.threads = threads;
    this.chains = chains;
    this.lengths = new long[fusion.buffers().size()];
    for (int buffer = 0; buffer < lengths.length; buffer++) {
      lengths[buffer] = walk.form(fusion.buffers().get(buffer).term().slot()).dims().length();
    }
    List<Bound> stages = new ArrayList<>();
    for (Phase phase : plan.phases()) {
      stages.add(new Bound(fusion, phase, walk));
      gathered.or(phase.picked());
    }
    this.groups = Grouping.of(stages, lengths, threads, chains);
    this.firstUses = new int[lengths.length];
    this.lastUses = new int[lengths.length];
    this.windows = new BitSet[groups.size()];
    findLifetimes();
    this.waves = Waves.of(groups);
    this.peakBytes = peak();
    boolean anyShared = false;
    for (int i = 0; i < waves.length; i++) {
      anyShared |= Sharing.isWorthSharing(groups.get(i).work()) || (waves[i] > 1 && threads > 1);
    }
    this.small = !anyShared;
  }

  /** Schedules that were made at about the same time have different numbers. */
  public int number() {
    return number;
  }

  /** Whether none of its work is worth a second thread. */
  public boolean isSmall() {
    return small;
  }

  private void findLifetimes() {
    Arrays.fill(firstUses, -1);
    for (int i = 0; i < groups.size(); i++) {
      windows[i] = new BitSet(0);
      for (Bound stage : groups.get(i).stages()) {
        for (int buffer : stage.buffers) {
          firstUses[buffer] = firstUses[buffer] < 0 ? i : firstUses[buffer];
          lastUses[buffer] = i;
        }
      }
    }
    for (int result : fusion.results()) {
      firstUses[result] = -1;
    }
    for (int buffer = 0; buffer < lengths.length; buffer++) {
      int first = fusion.buffers().get(buffer).isInput() ? -1 : firstUses[buffer];
      boolean window =
          first >= 0 && first == lastUses[buffer] && groups.get(first).fitsWindow(buffer);
      if (window) {
        windows[first].set(buffer);
      }
      firstUses[buffer] = window ? -1 : first;
    }
  }

  private double peak() {
    double[] changes = new double[groups.size() + 1];
    for (int buffer = 0; buffer < lengths.length; buffer++) {
      if (firstUses[buffer] >= 0) {
        changes[firstUses[buffer]] += bytes(buffer);
        changes[lastUses[buffer] + 1] -= bytes(buffer);
      }
    }
    double held = 0;
    double peak = 0;
    for (double change : changes) {
      held += change;
      peak = Math.max(peak, held);
    }
    return peak;
  }

  /** In the order in which they run. */
  public List<Bound> stages() {
    return groups.stream().flatMap(group -> group.stages().stream()).toList();
  }

  public long length(int buffer) {
    return lengths[buffer];
  }

  /**
   * Whether kernels gather single elements from it. They are faster if its array is no longer than
   * it is.
   */
  public boolean isGathered(int buffer) {
    return gathered.get(buffer);
  }

  public double bytes(int buffer) {
    return (double) lengths[buffer] * fusion.buffers().get(buffer).type().bytes();
  }

  /** The most bytes of temporaries at one time. */
  public double peakBytes() {
    return peakBytes;
  }

  /** The bytes of all its temporaries together. */
  public double temporaryBytes() {
    double bytes = 0;
    for (int buffer = 0; buffer < lengths.length; buffer++) {
      bytes += firstUses[buffer] >= 0 ? bytes(buffer) : 0;
    }
    return bytes;
  }

  /**
   * What to do if a result's memory overlaps an input's; {@code same} if it is exactly that memory.
   */
  public Overlap overlap(int result, int input, boolean same) {
    return Overlap.of(groups, result, input, same);
  }

  /**
   * Its calls, with kernels from {@code link}. A temporary too long for an array counts as a
   * segment.
   */
  public Calls calls(Placement placement, Function<Kernel, Launcher> link) {
    List<Calls> all = known;
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).placement().isSameAs(placement)) {
        return all.get(i);
      }
    }
    List<Calls> more = new ArrayList<>(all.subList(0, Math.min(all.size(), PLACEMENTS - 1)));
    more.addFirst(lower(placement, link));
    known = more;
    return more.getFirst();
  }

  private Calls lower(Placement placement, Function<Kernel, Launcher> link) {
    BitSet segments = (BitSet) placement.segments().clone();
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < groups.size(); i++) {
      Bound last = groups.get(i).last();
      String label = last.consumers().isEmpty() ? "map" : last.consumers().getFirst().label();
      entries.add(
          new Entry(
              new ArrayList<>(),
              new ArrayList<>(),
              new ArrayList<>(),
              waves[i],
              label,
              last.domain.length(),
              new ArrayList<>()));
    }
    for (int buffer = 0; buffer < lengths.length; buffer++) {
      if (firstUses[buffer] >= 0) {
        segments.set(buffer, lengths[buffer] > Storage.MAXIMUM_ARRAY_LENGTH);
        entries.get(firstUses[buffer]).takes().add(buffer);
        entries.get(lastUses[buffer]).gives().add(buffer);
      }
    }
    Temporaries plan =
        new Temporaries(
            fusion,
            lengths,
            new Placement(segments, placement.overwriting(), placement.loose()),
            gathered);
    for (int i = 0; i < groups.size(); i++) {
      Entry entry = entries.get(i);
      int first = plan.size();
      Lowering lowering = new Lowering(plan, link, threads, entry.notes());
      entry
          .tasks()
          .addAll(
              groups.get(i) instanceof RowChain rows
                  ? new LowerRows(rows, lowering).tasks(windows[i])
                  : LowerSegments.tasks((SegmentChain) groups.get(i), lowering, windows[i]));
      plan.standIns.clear();
      for (int added = first; added < plan.size(); added++) {
        entry.takes().add(added);
        entry.gives().add(added);
      }
    }
    if (chains && endsInSingleValues()) {
      Entry last = entries.removeLast();
      entries.getLast().tasks().addAll(last.tasks());
      entries.getLast().takes().addAll(last.takes());
      entries.getLast().gives().addAll(last.gives());
      entries.getLast().notes().addAll(last.notes());
    }
    return new Calls(placement, entries, plan.types, plan.lengths);
  }

  /**
   * Arithmetic on the totals of a reduction is no pass over data, so it counts with the reduction.
   */
  private boolean endsInSingleValues() {
    int before = groups.size() - 2;
    boolean fits =
        before >= 0
            && groups.get(before).last().kind() == Kind.REDUCE
            && groups.getLast() instanceof RowChain
            && groups.getLast().last().consumers().isEmpty()
            && groups.getLast().last().domain.length() == 1;
    for (int i = 0; fits && i <= before; i++) {
      fits = waves[i] == 1 || i + waves[i] <= before;
    }
    return fits;
  }

  /**
   * The kernels that a run takes, what each fused, why each boundary is there, and what is slow.
   *
   * @param places for the stages that have one, a line that says where it runs
   * @param elsewhere those that these calls do not run, whose notes do not hold
   */
  public String explain(Calls calls, Map<Phase, String> places, Set<Phase> elsewhere) {
    int count = calls.entries().size();
    StringBuilder text =
        new StringBuilder().append(count).append(count == 1 ? " kernel\n" : " kernels\n");
    for (int i = 0, pass = 0; i < groups.size(); i++) {
      Group group = groups.get(i);
      if (i < count) {
        pass = 0;
        text.append("kernel ").append(i + 1);
        text.append(group.describe().isEmpty() ? "" : ", ").append(group.describe());
        text.append('\n');
      }
      for (Bound stage : group.stages()) {
        text.append("  pass over ").append(stage.domain).append('\n');
        text.append(FusionPrinter.describe(fusion, stage.phase.stage()).indent(4));
        text.append(places.getOrDefault(stage.phase, "").indent(4));
        Set<String> notes = calls.entries().get(Math.min(i, count - 1)).notes().get(pass++);
        for (String note : elsewhere.contains(stage.phase) ? Set.<String>of() : notes) {
          text.append("    slower: it ").append(note).append('\n');
        }
      }
    }
    return text.toString();
  }
}
