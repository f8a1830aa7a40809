package dev.tvec.engine.run;

import dev.tvec.hlo.Stage;
import org.jspecify.annotations.Nullable;

/** Element-wise work alone. */
final class MapTask implements Task.ByRows, Task.Job {
  private static final Object[] NO_PORTS = {};
  private static final long LARGEST_BLOCK = 1 << 16;

  private static final long SMALLEST_BLOCK = 256;
  private static final long WIDEST_TRANSPOSED = 512;

  private final Bound bound;
  private final Tiling tiling;
  private final long blocks;

  MapTask(Bound bound, int threads) {
    this.bound = bound;
    Grid grid = bound.grid;
    Ruler last = grid.rulers[grid.rulers.length - 1];
    boolean strided = false;
    for (long stride : last.strides()[0]) {
      strided |= Math.abs(stride) >= 16 && grid.rulers.length > 1;
    }

    long size = Math.clamp(Sharing.blockLength(bound, threads), SMALLEST_BLOCK, LARGEST_BLOCK);
    this.tiling = new Tiling(grid.lengths, Grid.NO_AXIS, size, strided ? WIDEST_TRANSPOSED : size);
    this.blocks = tiling.count();
  }

  @Override
  public void run(Run run) {
    if (!copiesOntoItself(run)) {
      run.share(blocks, false, bound.work(), this);
    }
  }

  private boolean copiesOntoItself(Run run) {
    int source = bound.steps.length == 0 ? bound.copiedBuffer() : -1;
    return source >= 0 && run.storage(source).sameMemory(run.storage(bound.resultBuffer()));
  }

  @Override
  public void work(Worker worker) {
    Cursor cursor = new Cursor(worker, bound, NO_PORTS);
    for (long block = worker.next(); block >= 0; block = worker.next()) {
      tiling.box(block, cursor.low, cursor.high);
      cursor.run(0);
    }
  }

  @Override
  public boolean splits() {
    for (Stage.Output output : bound.phase.stage().outputs()) {
      if (output.part() != Stage.Output.WHOLE) {
        return false;
      }
    }
    return true;
  }

  @Override
  public Task.Rows open(Worker worker, @Nullable Relay relay) {
    Cursor cursor = new Cursor(worker, bound, NO_PORTS);
    long scale = bound.grid.lengths[0] / bound.domain.get(0);
    return (from, to) -> cursor.slab(0, from * scale, to * scale);
  }
}
