package dev.tvec.engine.run;

import dev.tvec.llo.Stream;

/** What to do when a result's memory overlaps an input's, from the cheapest to the dearest. */
enum Overlap {
  /** The input has been read by the time the result is written. */
  HARMLESS,
  /** Each position reads only itself, so a tile is written once it has been read. */
  TILE_BY_TILE,
  /** The result goes to a temporary first. */
  TEMPORARY;

  /** {@code same} is whether the two are exactly the same memory. */
  static Overlap of(Schedule schedule, int result, int input, boolean same) {
    Overlap verdict = HARMLESS;
    boolean written = false;
    for (Schedule.Entry entry : schedule.entries) {
      boolean writes = false;
      boolean reads = false;
      for (Bound bound : entry.phases()) {
        writes |= bound.phase.written().contains(result);
        reads |= bound.buffersUsed().contains(input);
      }
      Bound first = entry.phases().getFirst();
      boolean maps = same && !written && writes && entry.task() instanceof MapTask;
      // A lone scan has read a position by the time it writes it.
      boolean scans =
          same
              && !written
              && writes
              && entry.task() instanceof DenseScan
              && first.phase.written().size() == 1;
      if (maps && first.steps.length == 0 && first.copiedBuffer() == input) {
        continue;
      }
      written |= writes;
      if (written && reads) {
        if (!(maps || scans) || !readsInPlace(first, result, input)) {
          return TEMPORARY;
        }
        verdict = TILE_BY_TILE;
      }
    }
    return verdict;
  }

  private static boolean readsInPlace(Bound bound, int result, int input) {
    for (Stream stream : bound.streams) {
      boolean concerned =
          (stream.role() == Stream.Role.INPUT && stream.buffer() == input)
              || (stream.role() == Stream.Role.OUTPUT && stream.buffer() == result);
      if (concerned && !bound.accesses[stream.index()].isIdentity(bound.domain)) {
        return false;
      }
    }
    return !bound.phase.readWhole().contains(input);
  }
}
