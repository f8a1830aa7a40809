package dev.tvec.engine.run;

import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive phases that run block by block over their first axis, with no barrier between them. A
 * buffer that only they use is a small window in each thread's cache. Where a phase reads
 * neighbouring rows, those before it compute that halo twice.
 */
final class Chain implements Task {
  /** A buffer of which each worker holds only the current rows, in one of its frames. */
  private record Window(int buffer, int frame, long rowLength) {}

  /** A phase, how many rows it computes on each side of a block, and the windows that it writes. */
  private record Link(Task.ByRows task, long halo, List<Window> windows) {}

  private final List<Link> links = new ArrayList<>();
  private final List<ElementType> frameTypes = new ArrayList<>();
  private final List<Long> frameLengths = new ArrayList<>();
  private final long rows;
  private final long rowsPerBlock;
  private final boolean carries;
  private final double work;

  /** {@code isWindow} says which of the group's buffers nothing else needs. */
  Chain(Group group, long[] lengths, IntPredicate isWindow) {
    this.rows = group.rows;
    this.rowsPerBlock = group.rowsPerBlock();
    this.carries = group.carries;
    this.work = group.work;
    Map<Integer, Integer> lastReaders = new HashMap<>();
    for (int i = 0; i < group.phases.size(); i++) {
      for (int buffer : group.phases.get(i).buffersUsed()) {
        lastReaders.put(buffer, i);
      }
    }
    List<Integer> busyUntil = new ArrayList<>();
    for (int i = 0; i < group.phases.size(); i++) {
      Bound bound = group.phases.get(i);
      long halo = group.halo - group.reaches.get(i);
      List<Window> windows = new ArrayList<>();
      for (int buffer : bound.phase.written()) {
        if (isWindow.test(buffer)) {
          long rowLength = lengths[buffer] / rows;
          int frame = freeFrame(bound.fusion.buffers().get(buffer).type(), busyUntil, i);
          long length = Math.min(rows, rowsPerBlock + 2 * halo) * rowLength;
          frameLengths.set(frame, Math.max(frameLengths.get(frame), length));
          busyUntil.set(frame, lastReaders.getOrDefault(buffer, i));
          windows.add(new Window(buffer, frame, rowLength));
        }
      }
      links.add(new Link((Task.ByRows) group.tasks.get(i), halo, windows));
    }
  }

  private int freeFrame(ElementType type, List<Integer> busyUntil, int now) {
    for (int frame = 0; frame < frameTypes.size(); frame++) {
      if (frameTypes.get(frame) == type && busyUntil.get(frame) < now) {
        return frame;
      }
    }
    frameTypes.add(type);
    frameLengths.add(0L);
    busyUntil.add(now);
    return frameTypes.size() - 1;
  }

  long rowsPerBlock() {
    return Math.min(rows, rowsPerBlock);
  }

  @Override
  public void run(Run run) {
    @Nullable Relay[] relays = new Relay[links.size()];
    for (int i = 0; carries && i < relays.length; i++) {
      relays[i] = new Relay();
    }
    run.share(Math.ceilDiv(rows, rowsPerBlock), carries, work, worker -> work(worker, relays));
  }

  private void work(Worker worker, @Nullable Relay[] relays) {
    Storage[] frames = new Storage[frameTypes.size()];
    Arrays.setAll(frames, frame -> worker.borrow(frameTypes.get(frame), frameLengths.get(frame)));
    Task.Rows[] phases = new Task.Rows[links.size()];
    for (int i = 0; i < phases.length; i++) {
      for (Window window : links.get(i).windows()) {
        worker.openWindow(window.buffer(), frames[window.frame()]);
      }
      phases[i] = links.get(i).task().open(worker, relays[i]);
    }
    for (long block = worker.next(); block >= 0; block = worker.next()) {
      for (int i = 0; i < phases.length; i++) {
        Link link = links.get(i);
        long from = Math.max(0, block * rowsPerBlock - link.halo());
        long to = Math.min(rows, (block + 1) * rowsPerBlock + link.halo());
        for (int w = 0; w < link.windows().size(); w++) {
          Window window = link.windows().get(w);
          worker.moveWindow(window.buffer(), from * window.rowLength());
        }
        worker.link = i;
        // After a fault the values are worthless, but later blocks still wait for their turns.
        if (!worker.faulted || link.task().carries()) {
          phases[i].run(from, to);
        }
      }
    }
  }
}
