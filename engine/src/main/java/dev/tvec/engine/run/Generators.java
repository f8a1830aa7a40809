package dev.tvec.engine.run;

import dev.tvec.codecache.TieredKernel;
import dev.tvec.llo.Step;
import dev.tvec.llo.Stream;
import dev.tvec.mm.Storage;
import dev.tvec.vip.random.RandomKernels;
import java.util.stream.IntStream;

/** Fills tiles with what takes no memory: indices and random draws. */
final class Generators {
  private static final int[] LANES = IntStream.range(0, 64).toArray();
  private static final int LONGEST_SPAN = 8 * Tile.CAPACITY;

  private Generators() {}

  /** {@code into} is an {@code int[]} or a {@code long[]}. */
  static void count(long first, long step, Object into, int at, int count) {
    if (into instanceof int[] narrow) {
      for (int i = 0; i < count; i++) {
        narrow[at + i] = (int) first + i * (int) step;
      }
    } else {
      long[] wide = (long[]) into;
      long value = first;
      for (int i = at; i < at + count; i++, value += step) {
        wide[i] = value;
      }
    }
  }

  static void draw(Tile tile, Step.Draw draw) {
    Stream positions = draw.positions();
    long first = tile.addressOf(positions, 0, 0);
    int rows = tile.rows();
    int count = tile.count();
    boolean adjacent =
        tile.addressOf(positions, 0, count - 1) == first + count - 1
            && (rows == 1 || tile.addressOf(positions, 1, 0) == first + count);
    if (adjacent && first % RandomKernels.blockLength(draw.distribution()) == 0) {
      generate(tile, draw, first, rows * count, tile.arrays[draw.target().index()]);
    } else {
      int mark = tile.worker.mark();
      Storage span = tile.worker.borrow(draw.target().type(), LONGEST_SPAN);
      drawPart(tile, draw, span, 0, rows, 0, count);
      tile.worker.release(mark);
    }
  }

  /** Generates all that lies between a rectangle's positions, or halves it if that is too much. */
  private static void drawPart(
      Tile tile, Step.Draw draw, Storage span, int row, int rows, int lane, int count) {
    Stream positions = draw.positions();
    long first = tile.addressOf(positions, row, lane);
    long rowStride = tile.addressOf(positions, row + 1, lane) - first;
    long stride = tile.addressOf(positions, row, lane + 1) - first;
    long down = (rows - 1) * rowStride;
    long across = (count - 1) * stride;
    long least = first + Math.min(down, 0) + Math.min(across, 0);
    long start = least - least % RandomKernels.blockLength(draw.distribution());
    long length = least - start + Math.abs(down) + Math.abs(across) + 1;
    if (length <= LONGEST_SPAN) {
      generate(tile, draw, start, (int) length, Worker.arrayOf(span));
      Object target = tile.arrays[draw.target().index()];
      int at = row * tile.count() + lane;
      span.read(first - start, rowStride, stride, target, at, tile.count(), rows, count);
    } else if (Math.abs(down) > Math.abs(across)) {
      drawPart(tile, draw, span, row, rows / 2, lane, count);
      drawPart(tile, draw, span, row + rows / 2, rows - rows / 2, lane, count);
    } else {
      drawPart(tile, draw, span, row, rows, lane, count / 2);
      drawPart(tile, draw, span, row, rows, lane + count / 2, count - count / 2);
    }
  }

  private static void generate(Tile tile, Step.Draw draw, long start, int length, Object into) {
    int block = RandomKernels.blockLength(draw.distribution());
    TieredKernel kernel = tile.bound.kernels.draw(draw.distribution());
    Object[] buffers = tile.worker.buffers(2);
    long[] scalars = tile.worker.scalars(6);
    buffers[0] = into;
    buffers[1] = LANES;
    for (int i = 0; i < 3; i++) {
      scalars[i] = Steps.firstLong(tile, draw.key().get(i));
    }
    scalars[3] = start / block;
    scalars[4] = Math.ceilDiv(length, block);
    scalars[5] = 0;
    kernel.run(buffers, scalars, scalars[4] * block);
  }
}
