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
import java.util.Set;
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

  private final Fusion fusion;
  private final int threads;
  private final long[] lengths;
  private final List<Group> groups;

  /**
   * For each buffer, the first and the last group that hold it in full; -1 if it is not theirs to
   * hold.
   */
  private final int[] firstUses;

  private final int[] lastUses;
  private final BitSet[] windows;
  private final int[] waves;
  private final double peakBytes;

  /** Replaced and never changed, so threads may race to add one. */
  private volatile List<Calls> known = List.of();

  /** Unless it {@code chains}, each stage is a task of its own, for testing. */
  public Schedule(Plan plan, Walk walk, int threads, boolean chains) {
    this.fusion = plan.fusion();
    this.threads = threads;
    this.lengths = new long[fusion.buffers().size()];
    for (int buffer = 0; buffer < lengths.length; buffer++) {
      lengths[buffer] = walk.form(fusion.buffers().get(buffer).term().slot()).dims().length();
    }
    this.groups = group(plan, walk, chains);
    this.firstUses = new int[lengths.length];
    this.lastUses = new int[lengths.length];
    this.windows = new BitSet[groups.size()];
    findLifetimes();
    this.waves = Waves.of(groups);
    this.peakBytes = peak();
  }

  /**
   * Goes from the last stage to the first. Each joins the earliest group that reads it, if it can.
   */
  private List<Group> group(Plan plan, Walk walk, boolean chains) {
    List<Group> backwards = new ArrayList<>();
    int[] earliestUsers = new int[lengths.length];
    Arrays.fill(earliestUsers, -1);
    int barrier = -1;
    for (Phase phase : plan.phases().reversed()) {
      Bound bound = new Bound(fusion, phase, walk);
      int home = -1;
      for (int buffer : phase.written()) {
        home = Math.max(home, earliestUsers[buffer]);
      }
      if (!chains || home <= barrier || !backwards.get(home).tryToPrepend(bound)) {
        home = backwards.size();
        backwards.add(new Group(bound, lengths, threads));
      }
      // A scatter may overwrite what an earlier stage reads, so none moves past it.
      barrier = bound.kind() == Kind.SCATTER ? home : barrier;
      for (int buffer : bound.buffers) {
        earliestUsers[buffer] = Math.max(earliestUsers[buffer], home);
      }
    }
    return List.copyOf(backwards.reversed());
  }

  private void findLifetimes() {
    Arrays.fill(firstUses, -1);
    for (int i = 0; i < groups.size(); i++) {
      windows[i] = new BitSet(0);
      for (Group.Member member : groups.get(i).members) {
        for (int buffer : member.bound().buffers) {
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
          first >= 0 && first == lastUses[buffer] && fitsWindow(groups.get(first), buffer);
      if (window) {
        windows[first].set(buffer);
      }
      firstUses[buffer] = window ? -1 : first;
    }
  }

  /** A chain's last stage has such a buffer only in a component of a record that nothing reads. */
  private static boolean fitsWindow(Group group, int buffer) {
    return !group.last().phase.written().contains(buffer) || Group.carries(group.last());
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

  public long length(int buffer) {
    return lengths[buffer];
  }

  public double bytes(int buffer) {
    return (double) lengths[buffer] * fusion.buffers().get(buffer).type().bytes();
  }

  /** The most bytes of temporaries at one time. */
  public double peakBytes() {
    return peakBytes;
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
        new Temporaries(fusion, lengths, new Placement(segments, placement.overwriting()));
    for (int i = 0; i < groups.size(); i++) {
      Entry entry = entries.get(i);
      int first = plan.size();
      LowerGroup lowering = new LowerGroup(groups.get(i), plan, link, threads);
      entry.tasks().addAll(lowering.tasks(windows[i]));
      entry.notes().addAll(lowering.notes);
      for (int added = first; added < plan.size(); added++) {
        entry.takes().add(added);
        entry.gives().add(added);
      }
    }
    if (endsInSingleValues()) {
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
            && groups.getLast().last().consumers().isEmpty()
            && groups.getLast().last().domain.length() == 1;
    for (int i = 0; fits && i <= before; i++) {
      fits = waves[i] == 1 || i + waves[i] <= before;
    }
    return fits;
  }

  /**
   * The kernels that a run takes, what each fused, why each boundary is there, and what is slow.
   */
  public String explain(Calls calls) {
    int count = calls.entries().size();
    StringBuilder text =
        new StringBuilder().append(count).append(count == 1 ? " kernel\n" : " kernels\n");
    for (int i = 0, pass = 0; i < groups.size(); i++) {
      Group group = groups.get(i);
      if (i < count) {
        pass = 0;
        text.append("kernel ").append(i + 1);
        if (group.members.size() > 1) {
          text.append(", in ").append(Math.ceilDiv(group.units(), group.unitsPerBlock()));
          text.append(" blocks; what only its own passes read stays in cache");
        }
        text.append('\n');
      }
      for (Group.Member member : group.members.reversed()) {
        text.append("  pass over ").append(member.bound().domain).append('\n');
        text.append(FusionPrinter.describe(fusion, member.bound().phase.stage()).indent(4));
        for (String note : calls.entries().get(Math.min(i, count - 1)).notes().get(pass++)) {
          text.append("    slower: it ").append(note).append('\n');
        }
      }
    }
    return text.toString();
  }
}
