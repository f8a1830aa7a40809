package dev.tvec.engine.run;

import dev.tvec.engine.matmul.Factor;
import dev.tvec.engine.matmul.Product;
import dev.tvec.ir.Dims;
import dev.tvec.llo.call.Box;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.product.Layout;
import dev.tvec.mm.Storage;
import dev.tvec.trt.Claims;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes one thread through the steps of its blocks. It only picks boxes; the kernels do the rest.
 */
final class Worker implements AutoCloseable {
  private final Job job;
  private final @Nullable Claims claims;
  private final Frame frame;

  /** One for each depth of steps. A grid may have an axis of keys after its own. */
  private final List<Box> boxes = new ArrayList<>();

  private @Nullable Mover mover;
  private @Nullable SegmentIndex index;
  private long block;

  /** The current stage's place in its chain. */
  private int link;

  /** Whether the current tile, or an earlier stage of the block, has met a fault. */
  private boolean tileFaulted;

  private boolean blockFaulted;
  private boolean spoiled;

  /** Without claims it works alone. */
  Worker(Job job, @Nullable Claims claims) {
    this.job = job;
    this.claims = claims;
    this.frame = new Frame(job.run, job.task.memory());
  }

  void run(long number) {
    block = number;
    link = 0;
    blockFaulted = false;
    spoiled = false;
    tile(job.task.blocks(), job.task.grid(), number, 0);
  }

  /** Runs all blocks alone, on the buffers that the run has now. */
  void runAgain() {
    frame.forgetShared();
    job.appended = 0;
    for (long number = 0; number < job.blocks; number++) {
      if (number > 0) {
        job.run.resources.workers().poll();
      }
      run(number);
    }
  }

  private Box box(int depth) {
    while (depth >= boxes.size()) {
      boxes.add(new Box(Dims.MAXIMUM_RANK + 1));
    }
    return boxes.get(depth);
  }

  private void tile(Step.Tiles tiles, Box whole, long number, int depth) {
    Box tile = box(depth);
    tiles.tiling().tile(whole, number, tile);
    tileFaulted = false;
    frame.enter(tiles.windows(), tile);
    run(tiles.body(), tile, depth + 1);
  }

  /**
   * One method on purpose, too long for C2 to inline. Otherwise every caller takes in the whole
   * recursion, and such compilations keep kernels waiting for most of a second each.
   */
  private void run(Step[] steps, Box box, int depth) {
    for (Step step : steps) {
      // The commonest are tested first, so that a short program never links the switch.
      if (step instanceof Step.Call call) {
        Box part = within(call.cell(), box, depth);
        if (part != null && frame.call(call, part, link)) {
          tileFaulted = true;
          blockFaulted = true;
        }
      } else if (step instanceof Step.Tiles tiles) {
        // A box of empty segments has no elements.
        long count = box.extent(0) == 0 ? 0 : tiles.tiling().count(box);
        for (long number = 0; number < count; number++) {
          poll();
          tile(tiles, box, number, depth);
        }
      } else if (step instanceof Step.Transfer transfer) {
        Box part = within(transfer.cell(), box, depth);
        if (part != null) {
          mover = mover == null ? new Mover(frame, job.run) : mover;
          mover.transfer(transfer, part);
        }
      } else {
        if (!(step instanceof Step.Link
            || step instanceof Step.Unflatten
            || step instanceof Step.InTurn)) {
          job.run.spoilTape();
        }
        switch (step) {
          case Step.Call _, Step.Tiles _, Step.Transfer _ -> throw new AssertionError(step);
          case Step.Link stage -> link(stage, box, depth);
          case Step.Unflatten it -> unflatten(it, 0, box.low[0], box.high[0], depth);
          case Step.Segments segments -> segments(segments, box, depth);
          case Step.Overlapping it -> {
            if (box.extent(0) > 0) {
              index(it.offsets()).overlapping(box.low[0], box.high[0], it.whole(), box(depth));
              run(it.body(), box(depth), depth + 1);
            }
          }
          case Step.Member member -> member(member, box, depth);
          case Step.When when -> {
            if (((boolean[]) frame.array(when.flag()))[0]) {
              run(when.body(), box, depth);
            }
          }
          case Step.Rounds rounds -> rounds(rounds, box, depth);
          case Step.Fill fill ->
              fill(
                  frame.storage(fill.buffer()),
                  frame.address(fill.start(), box),
                  box.extent(fill.axis()),
                  frame.valueOf(fill.value(), box));
          case Step.Append append -> append(append);
          case Step.Product it ->
              job.run
                  .resources
                  .products()
                  .multiply(
                      new Product(
                          new Factor(
                              frame.storage(it.left()),
                              Layout.plain(box.extent(0), it.rightLayout().rows().count()),
                              frame.address(it.leftAt(), box)),
                          new Factor(frame.storage(it.right()), it.rightLayout()),
                          frame.storage(it.result()),
                          frame.address(it.resultAt(), box)),
                      true);
          case Step.InTurn turn -> {
            job.await(turn.number(), block, claims);
            run(turn.body(), box, depth);
            job.pass(turn.number(), block);
          }
        }
      }
    }
  }

  private @Nullable Box within(@Nullable Box cell, Box box, int depth) {
    return cell == null ? box : box(depth).intersect(box, cell) ? box(depth) : null;
  }

  private void poll() {
    if (claims != null) {
      claims.poll();
    } else {
      job.run.resources.workers().poll();
    }
  }

  private void link(Step.Link stage, Box units, int depth) {
    long[] lengths = stage.lengths();
    Box rows = box(depth);
    Arrays.fill(rows.low, 0);
    System.arraycopy(lengths, 0, rows.high, 0, lengths.length);
    for (int axis = 0; axis < stage.reaches().length; axis++) {
      Step.Reach reach = stage.reaches()[axis];
      rows.low[axis] = reach.low(units.low[axis]);
      rows.high[axis] = reach.high(units.high[axis], lengths[axis]);
    }
    spoiled = blockFaulted;
    frame.enter(stage.windows(), rows);
    // Rows past an end are those at the other end, but keep their own places in the windows.
    for (long from = rows.low[0], to = rows.high[0]; from < to; from += rows.extent(0)) {
      long laps = Math.floorDiv(from, lengths[0]) * lengths[0];
      rows.low[0] = from - laps;
      rows.high[0] = Math.min(to - laps, lengths[0]);
      frame.move(stage.used(), -laps);
      run(stage.body(), rows, depth + 1);
      frame.move(stage.used(), laps);
    }
    link++;
  }

  /** The axes before {@code axis} are fixed, and the range counts the positions that they leave. */
  private void unflatten(Step.Unflatten step, int axis, long from, long to, int depth) {
    long[] lengths = step.lengths();
    Box box = box(depth);
    long inner = 1;
    for (int each = axis + 1; each < lengths.length; each++) {
      inner *= lengths[each];
    }
    for (long at = from; at < to; ) {
      long row = at / inner;
      long start = row * inner;
      long whole = at == start ? (to - at) / inner : 0;
      box.low[axis] = row;
      box.high[axis] = row + Math.max(whole, 1);
      if (whole > 0) {
        Arrays.fill(box.low, axis + 1, lengths.length, 0);
        System.arraycopy(lengths, axis + 1, box.high, axis + 1, lengths.length - axis - 1);
        run(step.body(), box, depth + 1);
      } else {
        unflatten(step, axis + 1, at - start, Math.min(to - start, inner), depth);
      }
      at = start + Math.max(whole, 1) * inner;
    }
  }

  private SegmentIndex index(int offsets) {
    Storage storage = frame.storage(offsets);
    return index = index != null && index.isOf(storage) ? index : new SegmentIndex(storage);
  }

  private void segments(Step.Segments step, Box range, int depth) {
    Box box = box(depth);
    box.low[2] = range.low[2];
    box.high[2] = range.high[2];
    long end = range.high[0] + range.high[1];
    long start = range.low[0] + range.low[1];
    long size = Math.ceilDiv(end - start, Math.max(1, Math.ceilDiv(end - start, step.size())));
    int firstLink = link;
    for (long from = start; from < end; from += size) {
      poll();
      link = firstLink;
      index(step.offsets()).cover(from, Math.min(from + size, end), step.leaf(), box);
      if (step.leaf() == 0) {
        frame.reserve(step.windows(), box);
      }
      frame.enter(step.windows(), box);
      run(step.body(), box, depth + 1);
    }
  }

  private void member(Step.Member stage, Box both, int depth) {
    Box box = both;
    if (stage.axis() > 0) {
      box = box(depth);
      box.low[0] = both.low[stage.axis()];
      box.high[0] = both.high[stage.axis()];
    }
    spoiled = blockFaulted;
    frame.enter(stage.windows(), box);
    run(stage.body(), box, depth + 1);
    link++;
  }

  private void rounds(Step.Rounds loop, Box box, int depth) {
    long times = frame.storage(loop.times()).get(0);
    long together = Math.max(1, loop.work() / box.size(loop.rank()));
    boolean[] active = loop.active() < 0 ? null : (boolean[]) frame.array(loop.active());
    if (active != null) {
      // A tile may leave gaps between its rows.
      Arrays.fill(active, false);
    }
    // A loop that runs on what a fault left behind might never end.
    for (long round = 0; round < times && !tileFaulted && !spoiled; round += together) {
      poll();
      frame.setRounds(loop.depth(), round, Math.min(together, times - round));
      run(loop.body(), box, depth);
      for (int i = 0; i < loop.states().length; i++) {
        frame.swap(loop.states()[i], loop.next()[i]);
      }
      if (active != null && !any(active)) {
        break;
      }
    }
    frame.setRounds(loop.depth(), 0, 1);
  }

  private static boolean any(boolean[] flags) {
    return flags[0] || !Arrays.equals(flags, 0, flags.length - 1, flags, 1, flags.length);
  }

  private static void fill(Storage target, long start, long count, long bits) {
    Object array = target.array();
    if (array != null && count > 0) {
      target.set(start, bits);
      target.read(start, 0, 0, array, (int) start, 0, 1, (int) count);
    }
    for (long i = 0; array == null && i < count; i++) {
      target.set(start + i, bits);
    }
  }

  private void append(Step.Append append) {
    int count = (int) frame.storage(append.count()).get(0);
    job.await(append.turn(), block, claims);
    long at = job.appended;
    job.appended += count;
    job.pass(append.turn(), block);
    Storage target = frame.storage(append.target());
    if (at + count > target.length()) {
      throw new IllegalStateException("pack: wrapped memory changed after the length was counted");
    }
    target.write(at, 0, 1, frame.array(append.source()), 0, 0, 1, count);
  }

  @Override
  public void close() {
    frame.close();
  }
}
