package dev.tvec.llo.schedule;

import dev.tvec.llo.address.Access;
import dev.tvec.llo.address.Grid;
import dev.tvec.llo.body.Stream;
import dev.tvec.llo.body.Stream.Role;
import dev.tvec.llo.call.Step.Reach;
import dev.tvec.llo.schedule.RowChain.Member;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a chain of maps along its second axis too, where even the fewest rows of a block would
 * overflow the cache. A window keeps its rows whole, but a block touches only the start of each.
 *
 * @param width the positions of the second axis in one block
 * @param reaches for each member of the group
 */
record Strips(long width, List<Reach> reaches) {
  /** The elements of a strip's row. Memory is slow to stream in shorter runs. */
  private static final long SHORTEST_RUN = 2048;

  /** Null if the rows are short enough, or a member reads far along them. */
  static @Nullable Strips of(RowChain group, Temporaries plan) {
    long[] last = group.last().grid.lengths;
    if (last.length < 2 || group.windowLength() <= 2 * RowChain.WINDOW) {
      return null;
    }
    List<Reach> reaches = new ArrayList<>();
    long width = Math.max(LoopOrder.VECTOR, SHORTEST_RUN / Grid.rowMajor(last, Grid.NO_AXIS)[1]);
    for (Member member : group.members) {
      long[] grid = member.bound().grid.lengths;
      Reach reach =
          member.flat()
                  || (member.bound().writesParts() && !reaches.isEmpty())
                  || !member.bound().consumers().isEmpty()
                  || grid.length < 2
                  || grid[1] < last[1]
              ? null
              : reachOf(group, plan, member.bound(), reaches);
      if (reach == null) {
        return null;
      }
      reaches.add(reach);
      width = Math.max(width, RowChain.ROWS_PER_HALO * (reach.before() + reach.after()));
    }
    long strips = last[1] / width;
    return strips < 2
        ? null
        : new Strips(Math.ceilDiv(last[1], strips * LoopOrder.VECTOR) * LoopOrder.VECTOR, reaches);
  }

  /** What the later members, whose reaches are known, need of a stage's second axis. */
  private static @Nullable Reach reachOf(
      RowChain group, Temporaries plan, Bound bound, List<Reach> later) {
    long before = 0;
    long after = 0;
    for (int i = 0; i < later.size(); i++) {
      Bound reader = group.members.get(i).bound();
      for (Stream stream : reader.streams) {
        if (stream.role() == Role.INPUT && bound.phase.written().contains(stream.buffer())) {
          long row = plan.length(stream.buffer()) / bound.grid.lengths[0];
          long step = row / bound.grid.lengths[1];
          Access within = reader.accessOf(stream).withinRows(row);
          if (within == null) {
            return null;
          }
          before =
              Math.max(
                  before, later.get(i).before() - Math.floorDiv(within.least(1, 0, step), step));
          after =
              Math.max(
                  after, later.get(i).after() + Math.floorDiv(-within.least(-1, 0, step), step));
        }
      }
    }
    return new Reach(group.last().grid.lengths[1], 1, before, after, false);
  }
}
