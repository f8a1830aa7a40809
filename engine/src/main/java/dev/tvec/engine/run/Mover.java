package dev.tvec.engine.run;

import dev.tvec.llo.fold.Staging;
import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Moves rectangles into and out of scratch. A short stride, as between the pixels of one colour,
 * gets a kernel of its own; {@link Storage} does the rest.
 */
final class Mover {
  /** The most rows that it interleaves at once. */
  private static final int MOST_WAYS = 8;

  private static final int LONGEST_STEP = 16;

  /** Shorter rows do not repay a kernel. */
  private static final int SHORTEST_ROW = 32;

  private static final class Numbers {
    static final int[] NARROW = IntStream.range(0, Staging.LONGEST_COUNT).toArray();
    static final long[] WIDE = LongStream.range(0, Staging.LONGEST_COUNT).toArray();
  }

  private final Worker worker;
  private final Kernels kernels;

  Mover(Worker worker, Kernels kernels) {
    this.worker = worker;
    this.kernels = kernels;
  }

  /** As {@link Storage#read}. */
  void read(
      Storage source,
      long at,
      long rowStride,
      long stride,
      Object into,
      int intoAt,
      int intoRowStride,
      int rows,
      int count) {
    if (stride != 0 && stride != 1 && Math.abs(stride) <= LONGEST_STEP && suits(source, count)) {
      long[] scalars = arguments(intoAt, intoRowStride, rows, count, at, rowStride, 0);
      kernels
          .copy(source.type(), 1, (int) stride)
          .run(buffers(Worker.arrayOf(source), into), scalars, (long) rows * count);
    } else {
      source.read(at, rowStride, stride, into, intoAt, intoRowStride, rows, count);
    }
  }

  /** As {@link Storage#write}. */
  void write(
      Storage target,
      long at,
      long rowStride,
      long stride,
      Object from,
      int fromAt,
      int fromRowStride,
      int rows,
      int count) {
    if (interleaves(rowStride, stride, rows) && suits(target, count)) {
      long[] scalars = arguments(at, 0, 1, count, fromAt, 0, fromRowStride);
      kernels
          .copy(target.type(), rows, 1)
          .run(buffers(from, Worker.arrayOf(target)), scalars, (long) rows * count);
    } else {
      target.write(at, rowStride, stride, from, fromAt, fromRowStride, rows, count);
    }
  }

  /** Whether a few rows with these strides fill one run of memory between them. */
  static boolean interleaves(long rowStride, long stride, long rows) {
    return rowStride == 1 && stride == rows && rows > 1 && rows <= MOST_WAYS;
  }

  /** As {@link #read}, from an endless source that holds its own addresses. */
  void count(
      ElementType type,
      long first,
      long rowStride,
      long stride,
      Object into,
      int intoAt,
      int intoRowStride,
      int rows,
      int count) {
    if (count < SHORTEST_ROW) {
      for (int row = 0; row < rows; row++) {
        Generators.count(
            first + row * rowStride, stride, into, intoAt + row * intoRowStride, count);
      }
      return;
    }
    Object numbers = type == ElementType.I32 ? Numbers.NARROW : Numbers.WIDE;
    for (int done = 0; done < count; done += Staging.LONGEST_COUNT) {
      int part = Math.min(Staging.LONGEST_COUNT, count - done);
      long start = first + done * stride;
      long[] scalars =
          arguments(
              intoAt + done,
              intoRowStride,
              rows,
              part,
              type.bitsOf(start),
              type.bitsOf(rowStride),
              type.bitsOf(stride));
      kernels.count(type).run(buffers(numbers, into), scalars, (long) rows * part);
    }
  }

  private static boolean suits(Storage storage, int count) {
    return count >= SHORTEST_ROW && storage.array() != null && storage.type() != ElementType.BOOL;
  }

  private Object[] buffers(Object source, Object target) {
    Object[] buffers = worker.buffers(2);
    buffers[0] = source;
    buffers[1] = target;
    return buffers;
  }

  private long[] arguments(long at, long rowStride, int rows, int count, long x, long y, long z) {
    long[] scalars = worker.scalars(7);
    scalars[0] = at;
    scalars[1] = rowStride;
    scalars[2] = rows;
    scalars[3] = count;
    scalars[4] = x;
    scalars[5] = y;
    scalars[6] = z;
    return scalars;
  }
}
