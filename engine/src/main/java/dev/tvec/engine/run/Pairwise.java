package dev.tvec.engine.run;

/**
 * Combines a sequence of leaves as a binary counter does, and what is left at the end from the
 * right. Any aligned run of 2^k leaves is a subtree, so threads can take such runs and the bits do
 * not change. Each leaf is a row of values, combined column by column.
 */
final class Pairwise {
  private final Folder folder;
  private final int width;
  private final Span top;
  private final Span below;
  private int size;
  private long leaves;

  Pairwise(Worker worker, Bound bound, Folder folder, int width, long mostLeaves) {
    this(folder, width, Span.borrow(worker, bound, (long) depth(mostLeaves) * width));
  }

  /** On a stack of {@link #depth} rows, at which several workers may take turns. */
  Pairwise(Folder folder, int width, Span stack) {
    this.folder = folder;
    this.width = width;
    this.top = stack.view();
    this.below = stack.view();
  }

  static int depth(long mostLeaves) {
    return Long.SIZE - Long.numberOfLeadingZeros(mostLeaves) + 1;
  }

  /** Takes over a stack on which this many leaves have been pushed. */
  void resume(long pushed) {
    leaves = pushed;
    size = Long.bitCount(pushed);
  }

  /** Where the next leaf goes; then call {@link #push}. */
  Span next() {
    return top.at((long) size * width);
  }

  void push(int count) {
    push(count, 1);
  }

  /** Pushes the total of a subtree: a power of two of leaves, which divides those so far. */
  void push(int count, int subtree) {
    size++;
    leaves += subtree;
    for (long bits = leaves >> Integer.numberOfTrailingZeros(subtree);
        (bits & 1) == 0;
        bits >>= 1) {
      merge(count);
    }
  }

  /** The total of at least one leaf. The next push starts a new one. */
  Span finish(int count) {
    while (size > 1) {
      merge(count);
    }
    size = 0;
    leaves = 0;
    return top.at(0);
  }

  private void merge(int count) {
    size--;
    folder.addRows(next(), below.at((size - 1L) * width), 1, count, false);
  }
}
