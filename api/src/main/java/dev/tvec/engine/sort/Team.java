package dev.tvec.engine.sort;

import dev.tvec.mm.BufferPool;
import dev.tvec.trt.Workers;
import java.util.function.LongConsumer;

/** The threads and the temporaries that one part of a sort may use. */
record Team(Workers workers, BufferPool pool, boolean onCallerOnly) {
  /** The elements that a linear pass handles between two polls. */
  static final int SLICE = 1 << 15;

  interface Pass {
    void run(int from, int to);
  }

  int threads() {
    return onCallerOnly ? 1 : workers.threads();
  }

  Team alone() {
    return new Team(workers, pool, true);
  }

  void forEach(long blocks, LongConsumer action) {
    workers.bulk(
        blocks,
        false,
        onCallerOnly,
        claims -> {
          for (long block = claims.next(); block >= 0; block = claims.next()) {
            action.accept(block);
          }
        });
  }

  /** Runs {@code pass} on slices that make up {@code [from, to)}; in order, if alone. */
  void forEachSlice(int from, int to, Pass pass) {
    if (to - from <= SLICE) {
      pass.run(from, to);
      return;
    }
    forEach(
        Math.ceilDiv(to - from, SLICE),
        slice -> {
          int start = from + (int) slice * SLICE;
          pass.run(start, start + Math.min(SLICE, to - start));
        });
  }
}
