package dev.tvec.engine.run;

import dev.tvec.hlo.Fusion;
import dev.tvec.ir.Kind;
import dev.tvec.ir.Walk;
import dev.tvec.llo.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** A plan bound to one geometry: its tasks in order, and the lifetimes of its temporaries. */
final class Schedule {
  /** A task, with the temporaries to take before it and to give back after it. */
  record Entry(Task task, List<Bound> phases, List<Integer> takes, List<Integer> gives) {
    /** The last phase that passes over data. */
    Bound lastPass() {
      return phases.get(phases.size() - (task instanceof Finish ? 2 : 1));
    }
  }

  /** How many elements may be computed early, so that a chain can go on. */
  private static final long MOST_HOISTED = 1 << 20;

  final long[] lengths;
  final Entry[] entries;

  /** As {@link Waves#of} gives them. */
  final int[] waves;

  /** The most bytes of temporaries at one time. */
  final long peakBytes;

  Schedule(Plan plan, Kernels[] kernels, Walk walk, int threads, boolean chains) {
    Fusion fusion = plan.fusion();
    lengths = new long[fusion.buffers().size()];
    for (int buffer = 0; buffer < lengths.length; buffer++) {
      lengths[buffer] = walk.form(fusion.buffers().get(buffer).term().slot()).dims().length();
    }
    List<Group> groups = group(plan, kernels, walk, threads, chains);
    int[] firstUse = new int[lengths.length];
    int[] lastUse = new int[lengths.length];
    Arrays.fill(firstUse, -1);
    for (int i = 0; i < groups.size(); i++) {
      for (Bound bound : groups.get(i).phases) {
        for (int buffer : bound.buffersUsed()) {
          firstUse[buffer] = firstUse[buffer] < 0 ? i : firstUse[buffer];
          lastUse[buffer] = i;
        }
      }
    }
    BitSet windows = new BitSet();
    BitSet windowed = new BitSet();
    for (int buffer = 0; buffer < lengths.length; buffer++) {
      if (fusion.buffers().get(buffer).isInput() || fusion.results().contains(buffer)) {
        firstUse[buffer] = -1;
      } else if (firstUse[buffer] == lastUse[buffer]
          && fitsWindow(groups.get(lastUse[buffer]), buffer)) {
        windows.set(buffer);
        windowed.set(lastUse[buffer]);
        firstUse[buffer] = -1;
      }
    }
    Entry[] all = new Entry[groups.size()];
    for (int i = 0; i < all.length; i++) {
      Group group = groups.get(i);
      Task task =
          group.phases.size() > 1 || windowed.get(i)
              ? new Chain(group, lengths, windows::get)
              : group.tasks.getFirst();
      all[i] = new Entry(task, group.phases, new ArrayList<>(), new ArrayList<>());
    }
    for (int buffer = 0; buffer < lengths.length; buffer++) {
      if (firstUse[buffer] >= 0) {
        all[firstUse[buffer]].takes().add(buffer);
        all[lastUse[buffer]].gives().add(buffer);
      }
    }
    waves = Waves.of(groups);
    entries = Finish.attached(all, waves);
    peakBytes = peakBytes(fusion);
  }

  /** A scan alone has such a buffer too, in a component of a record that nothing reads. */
  private static boolean fitsWindow(Group group, int buffer) {
    return (group.phases.size() > 1 || group.carries) && group.hasRows(buffer);
  }

  /** Keeps one chain open. A phase that does not need it runs before it. */
  private List<Group> group(Plan plan, Kernels[] kernels, Walk walk, int threads, boolean chains) {
    List<Group> groups = new ArrayList<>();
    Group open = null;
    long hoisted = 0;
    for (int i = 0; i < kernels.length; i++) {
      Bound bound = new Bound(plan.fusion(), plan.phases().get(i), kernels[i], walk);
      Task task = Tasks.of(bound, walk, threads);
      boolean depends = open != null && open.feeds(bound);
      if (open != null && depends && open.tryToAppend(bound, task)) {
        continue;
      }
      Group group = new Group(bound, task, lengths, threads);
      hoisted += bound.domain.length();
      if (open != null && (depends || hoisted > MOST_HOISTED || displaces(group, open))) {
        groups.add(open);
        open = null;
      }
      if (open == null && group.rows > 0 && chains) {
        open = group;
        hoisted = 0;
      } else {
        groups.add(group);
      }
    }
    if (open != null) {
      groups.add(open);
    }
    return groups;
  }

  /** A scatter may overwrite what the chain reads; and a larger start is the better bet. */
  private static boolean displaces(Group next, Group open) {
    return next.phases.getFirst().phase.stage().kind() == Kind.SCATTER
        || (next.rows > 0 && open.phases.size() == 1 && next.work >= open.work);
  }

  private long peakBytes(Fusion fusion) {
    double held = 0;
    double peak = 0;
    for (Entry entry : entries) {
      for (int buffer : entry.takes()) {
        held += (double) lengths[buffer] * fusion.buffers().get(buffer).type().bytes();
      }
      peak = Math.max(peak, held);
      for (int buffer : entry.gives()) {
        held -= (double) lengths[buffer] * fusion.buffers().get(buffer).type().bytes();
      }
    }
    return (long) peak;
  }
}
