package dev.tvec.engine.run;

import dev.tvec.llo.Stream;
import dev.tvec.mm.ElementType;
import java.util.Arrays;
import java.util.List;

/** A place in a tuple of arrays, one for each port of a phase, as a fold's kernel takes it. */
final class Span {
  final Object[] arrays;
  final long[] offsets;
  final long[] rowStrides;

  /** Added to every offset. */
  long shift;

  Span(int width) {
    this(new Object[width]);
  }

  private Span(Object[] arrays) {
    this.arrays = arrays;
    this.offsets = new long[arrays.length];
    this.rowStrides = new long[arrays.length];
  }

  /** Scratch for the values that a phase folds. */
  static Span borrow(Worker worker, Bound bound, long length) {
    List<Stream> ports = bound.phase.ports();
    Span span = new Span(bound.foldWidth());
    for (int i = 0; i < span.arrays.length; i++) {
      ElementType type = ports.get(i).type();
      span.arrays[i] = Worker.arrayOf(worker.borrow(type, length));
    }
    return span;
  }

  /** Another place in the same arrays. */
  Span view() {
    return new Span(arrays);
  }

  /** Moves this span, and returns it. */
  Span at(long position) {
    shift = position;
    return this;
  }

  Span withRowStride(long stride) {
    Arrays.fill(rowStrides, stride);
    return this;
  }

  int start(int component) {
    return (int) (offsets[component] + shift);
  }

  @SuppressWarnings("SuspiciousSystemArraycopy") // The arrays are of any primitive.
  void copyTo(Span target, int count) {
    for (int i = 0; i < target.arrays.length; i++) {
      System.arraycopy(arrays[i], start(i), target.arrays[i], target.start(i), count);
    }
  }
}
