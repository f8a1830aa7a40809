package dev.tvec.engine.run;

import dev.tvec.llo.Region;
import dev.tvec.llo.Stream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Brings one worker the operands of a phase's consumers, a box at a time. An operand that is just
 * an array, suitably laid out, is not copied.
 */
final class Inlet {
  /** A stream that can stand in for a port. */
  private record Source(int buffer, long start, long[] strides, long rowStride) {}

  /** What is the same for every worker. */
  static final class Sources {
    private final Bound bound;
    private final Layout layout;
    private final @Nullable Source[] sources;

    Sources(Bound bound, Layout layout) {
      this.bound = bound;
      this.layout = layout;
      this.sources = new Source[bound.phase.ports().size()];
      for (Region.Move move : bound.moves) {
        int from = move.from().index();
        if (move.to().role() == Stream.Role.PORT
            && move.from().role() == Stream.Role.INPUT
            && bound.grid.isAffine(from)) {
          sources[move.to().buffer()] = sourceOf(move.from().buffer(), from);
        }
      }
    }

    private @Nullable Source sourceOf(int buffer, int stream) {
      long[] strides = bound.grid.strides(stream);
      if (layout.linear) {
        if (!Arrays.equals(strides, Grid.rowMajor(bound.grid.lengths, Grid.NO_AXIS))) {
          return null;
        }
        strides = new long[] {1};
      }
      long rowStride = layout.rowStrideOf(strides);
      return rowStride == Layout.INDIRECT
          ? null
          : new Source(buffer, bound.grid.start(stream), strides, rowStride);
    }

    Inlet open(Worker worker) {
      return new Inlet(worker, this);
    }
  }

  /** The box. Its owner sets it. */
  final long[] low;

  final long[] high;
  final Span span;

  private final Worker worker;
  private final Layout layout;
  private final @Nullable Source[] direct;
  private final @Nullable Cursor cursor;

  private Inlet(Worker worker, Sources shared) {
    Bound bound = shared.bound;
    this.worker = worker;
    this.layout = shared.layout;
    this.direct = shared.sources.clone();
    this.span = new Span(direct.length);
    @Nullable Object[] ports = new Object[direct.length];
    int skipped = 0;
    for (int i = 0; i < direct.length; i++) {
      Source source = direct[i];
      Object array = source == null ? null : worker.storage(source.buffer()).array();
      if (source != null && array != null) {
        span.arrays[i] = array;
        span.rowStrides[i] = source.rowStride();
        skipped++;
      } else {
        direct[i] = null;
        span.arrays[i] =
            Worker.arrayOf(worker.borrow(bound.phase.ports().get(i).type(), layout.capacity()));
        span.rowStrides[i] = layout.portRowStride();
        ports[i] = span.arrays[i];
      }
    }
    boolean idle = bound.steps.length == 0 && skipped == bound.moves.length;
    this.cursor = idle ? null : new Cursor(worker, bound, ports);
    boolean sameBox = cursor != null && !layout.linear;
    this.low = cursor != null && sameBox ? cursor.low : new long[layout.lengths.length];
    this.high = cursor != null && sameBox ? cursor.high : new long[layout.lengths.length];
  }

  /** Whether all operands are read where they lie, so that a box may have any length. */
  boolean isDirect() {
    return cursor == null;
  }

  /** The operands in the box, from {@code from} below {@code to} on the folded axis. */
  Span read(long from, long to) {
    low[layout.axis] = from;
    high[layout.axis] = to;
    for (int i = 0; i < direct.length; i++) {
      Source source = direct[i];
      if (source != null) {
        span.offsets[i] =
            source.start() + Grid.dot(source.strides(), low) - worker.origin(source.buffer());
      }
    }
    if (cursor != null && from < to) {
      if (layout.linear) {
        cursor.runRange(from, to);
      } else {
        cursor.run(Grid.dot(layout.portStrides, low));
      }
    }
    return span.at(0);
  }
}
