package dev.tvec.llo.schedule;

import java.util.List;
import java.util.Set;

/**
 * Stages that run as one task, block by block and with no barrier between them. A buffer that only
 * they use is a small window in each thread's cache.
 */
sealed interface Group permits RowChain, SegmentChain {
  /** The earliest first. */
  List<Bound> stages();

  /** All the buffers that they write. */
  Set<Integer> written();

  /** Roughly the instructions that they take. */
  double work();

  /** Whether a window will do for a buffer that they write, if no other group uses it. */
  boolean fitsWindow(int buffer);

  /** How it is cut into blocks, for people; empty for a lone stage. */
  String describe();

  default Bound last() {
    return stages().getLast();
  }
}
