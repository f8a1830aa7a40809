package dev.tvec.engine.run;

import org.jspecify.annotations.Nullable;

/**
 * The global phase of a scan, pack or scatter: each block waits for the one before it alone, does a
 * little, and passes on.
 */
final class Relay {
  private volatile long turn;

  /** What the blocks so far amount to. Only the block whose turn it is may touch these. */
  long position;

  private @Nullable Span carry;

  void await(Worker worker, long block) {
    if (turn != block) {
      worker.await(() -> turn == block);
    }
  }

  void pass(long block) {
    turn = block + 1;
  }

  /** It outlives the worker that first asks, so it is not pooled. */
  Span carry(Bound bound, int count) {
    if (carry == null) {
      carry = new Span(bound.foldWidth());
      for (int i = 0; i < carry.arrays.length; i++) {
        carry.arrays[i] = bound.phase.ports().get(i).type().newArray(count);
      }
    }
    return carry;
  }
}
