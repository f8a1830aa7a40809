package dev.tvec.llo.schedule;

import dev.tvec.ir.Kind;
import dev.tvec.llo.body.Stream;
import java.util.List;

/** What to do when a result's memory overlaps an input's, from the cheapest to the dearest. */
public enum Overlap {
  /** The input has been read by the time the result is written. */
  HARMLESS,
  /** Each position reads only itself, so a tile is written once it has been read. */
  TILE_BY_TILE,
  /** The result goes to a temporary first. */
  TEMPORARY;

  /** {@code same} is whether the two are exactly the same memory. */
  static Overlap of(List<Group> groups, int result, int input, boolean same) {
    Overlap verdict = HARMLESS;
    boolean written = false;
    for (Group group : groups) {
      boolean writes = group.written().contains(result);
      boolean reads = false;
      for (Bound stage : group.stages()) {
        reads |= stage.buffers.contains(input);
      }
      Bound first = group.last();
      boolean alone = same && !written && writes && group.stages().size() == 1 && !first.isEmpty();
      boolean maps = alone && first.consumers().isEmpty();
      // A lone scan has read a position by the time it writes it.
      boolean scans =
          alone
              && first.kind() == Kind.SCAN
              && first.isDense()
              && first.phase.written().size() == 1;
      if (maps && first.copiedBuffer() == input) {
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
      if (concerned && !bound.accessOf(stream).isIdentity()) {
        return false;
      }
    }
    return !bound.phase.readWhole().contains(input);
  }
}
