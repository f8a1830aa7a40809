package dev.tvec.engine.run;

import dev.tvec.llo.Stream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Phases that are gathered to run as one task: a single one, or a {@link Chain}. */
final class Group {
  /** A window of this many elements stays in the first- or second-level cache. */
  private static final long WINDOW = 16_384;

  private static final long LARGEST_WINDOW = 1 << 17;

  /** A block is this many times longer than the rows that it recomputes on each side. */
  private static final int ROWS_PER_HALO = 12;

  final List<Bound> phases = new ArrayList<>();
  final List<Task> tasks = new ArrayList<>();

  /** For each phase, how far from its own rows it reads, through all the phases before it. */
  final List<Long> reaches = new ArrayList<>();

  /** The phase that writes each buffer. */
  final Map<Integer, Integer> writers = new HashMap<>();

  private final long[] lengths;
  private final int threads;
  final long rows;
  long halo;
  double work;
  boolean carries;
  private long widestRow = 1;

  /** {@code lengths} has those of all buffers. */
  Group(Bound first, Task task, long[] lengths, int threads) {
    this.lengths = lengths;
    this.threads = threads;
    this.rows = splits(first, task) ? first.domain.get(0) : 0;
    add(first, task, 0);
  }

  static boolean splits(Bound bound, Task task) {
    return bound.domain.rank() > 0
        && bound.domain.get(0) > 1
        && task instanceof Task.ByRows byRows
        && byRows.splits();
  }

  boolean feeds(Bound bound) {
    for (Stream stream : bound.streams) {
      if (stream.role() == Stream.Role.INPUT && writers.containsKey(stream.buffer())) {
        return true;
      }
    }
    return feedsWhole(bound);
  }

  /** Whether a buffer that it writes grows block by block, unlike a total of all the blocks. */
  boolean hasRows(int buffer) {
    return lengths[buffer] == 0 || lengths[buffer] >= rows;
  }

  private boolean feedsWhole(Bound bound) {
    return !Collections.disjoint(writers.keySet(), bound.phase.readWhole());
  }

  /** Appends a phase if it reads only rows near its own, and blocks of them suit the caches. */
  boolean tryToAppend(Bound bound, Task task) {
    boolean totals = carries && task instanceof DenseReduce reduce && reduce.carries();
    if (!(totals || splits(bound, task)) || bound.domain.get(0) != rows || feedsWhole(bound)) {
      return false;
    }
    long reach = 0;
    for (Stream stream : bound.streams) {
      Integer writer = stream.role() == Stream.Role.INPUT ? writers.get(stream.buffer()) : null;
      if (writer != null) {
        if (!hasRows(stream.buffer())) {
          return false;
        }
        long own = bound.accesses[stream.index()].reach(lengths[stream.buffer()] / rows);
        reach = Math.max(reach, reaches.get(writer) + own);
      }
    }
    long widest = Math.max(widestRow, widestRowOf(bound));
    long fullHalo = Math.max(halo, reach);
    boolean carrying = carries || ((Task.ByRows) task).carries();
    long fewest = carrying ? Math.min(rows, Layout.LEAF) : Math.max(1, ROWS_PER_HALO * fullHalo);
    int blocks =
        Sharing.isWorthSharing(work + bound.work()) && threads > 1 && !carrying ? 2 * threads : 1;
    if ((carrying && fullHalo > 0) || fewest > rows / blocks || fewest > LARGEST_WINDOW / widest) {
      return false;
    }
    add(bound, task, reach);
    return true;
  }

  private void add(Bound bound, Task task, long reach) {
    for (int buffer : bound.phase.written()) {
      writers.put(buffer, phases.size());
    }
    phases.add(bound);
    tasks.add(task);
    reaches.add(reach);
    halo = Math.max(halo, reach);
    work += bound.work();
    if (rows > 0) {
      widestRow = Math.max(widestRow, widestRowOf(bound));
      carries |= ((Task.ByRows) task).carries();
    }
  }

  private long widestRowOf(Bound bound) {
    long widest = 1;
    for (int buffer : bound.phase.written()) {
      widest = Math.max(widest, lengths[buffer] / rows);
    }
    return widest;
  }

  long rowsPerBlock() {
    if (carries) {
      return Layout.LEAF;
    }
    long balanced = Sharing.isWorthSharing(work) && threads > 1 ? rows / (4L * threads) : rows;
    long fitting = Math.min(balanced, WINDOW / widestRow);
    return Math.max(Math.max(1, ROWS_PER_HALO * halo), Long.highestOneBit(fitting));
  }
}
