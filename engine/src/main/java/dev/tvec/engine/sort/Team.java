package dev.tvec.engine.sort;

import dev.tvec.mm.BufferPool;
import dev.tvec.trt.Workers;
import java.util.function.IntConsumer;

/** The threads and the temporaries that one part of a sort may use. */
record Team(Workers workers, BufferPool pool, boolean onCallerOnly) {
  /** The elements that a linear pass handles between two polls. */
  static final int SLICE = 1 << 15;

  interface Pass {
    void run(int from, int to);
  }

  /** The longest part of {@code elements} that one thread can take without holding up the rest. */
  int longestAlone(long elements) {
    return Math.clamp(elements / (4L * workers.threads()), SLICE, 64 * SLICE);
  }

  Team alone() {
    return new Team(workers, pool, true);
  }

  void forEach(int blocks, IntConsumer action) {
    workers.bulk(
        blocks,
        false,
        onCallerOnly,
        claims -> {
          for (long block = claims.next(); block >= 0; block = claims.next()) {
            action.accept((int) block);
          }
        });
  }

  /** Runs {@code pass} on slices that make up {@code [from, to)}; in order, if alone. */
  void forEachSlice(int from, int to, Pass pass) {
    if (to - from <= SLICE) {
      run(pass, from, to);
      return;
    }
    forEach(
        Math.ceilDiv(to - from, SLICE),
        slice -> {
          int start = from + slice * SLICE;
          run(pass, start, start + Math.min(SLICE, to - start));
        });
  }

  /** All passes share this call, so that C2 sees too many kinds to inline one. */
  private static void run(Pass pass, int from, int to) {
    pass.run(from, to);
  }
}
