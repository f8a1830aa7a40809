package dev.tvec.llo.schedule;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds runs of independent tasks that are each too small to share among threads, but together are
 * not. They run at once, a task to a thread.
 */
final class Waves {
  /** The temporaries of a wave are all held at once. */
  private static final int LONGEST = 64;

  private Waves() {}

  /** For each task that starts a wave, the number of its tasks; otherwise 1. */
  static int[] of(List<Group> groups) {
    int[] sizes = new int[groups.size()];
    Arrays.fill(sizes, 1);
    for (int first = 0, end; first < sizes.length - 1; first = Math.max(end, first + 1)) {
      Set<Integer> written = new HashSet<>();
      double work = 0;
      for (end = first; end < sizes.length && end - first < LONGEST; end++) {
        Group group = groups.get(end);
        if (!runsOnOneThread(group)
            || uses(group, written)
            || (end > first && group.last().phase.stage().overwrites())) {
          break;
        }
        written.addAll(group.written());
        work += loops(group) ? Double.POSITIVE_INFINITY : group.work();
      }
      sizes[first] = Sharing.isWorthSharing(work) ? end - first : 1;
    }
    return sizes;
  }

  private static boolean runsOnOneThread(Group group) {
    return !Sharing.isWorthSharing(group.work());
  }

  /** Nothing says how long a loop will take. */
  private static boolean loops(Group group) {
    for (Bound stage : group.stages()) {
      if (stage.loops()) {
        return true;
      }
    }
    return false;
  }

  private static boolean uses(Group group, Set<Integer> buffers) {
    for (Bound stage : group.stages()) {
      if (!Collections.disjoint(buffers, stage.buffers)) {
        return true;
      }
    }
    return false;
  }
}
