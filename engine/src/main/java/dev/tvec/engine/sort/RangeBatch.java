package dev.tvec.engine.sort;

import dev.tvec.mm.ElementType;
import dev.tvec.mm.Storage;

/** The ranges from {@code first} up to {@code last}, whose keys share one temporary. */
final class RangeBatch {
  private final Storage values;
  private final Ranges ranges;
  private final long first;
  private final long last;
  private final Team team;
  private final long base;
  private final int length;

  RangeBatch(Storage values, Ranges ranges, long first, long last, Team team) {
    this.values = values;
    this.ranges = ranges;
    this.first = first;
    this.last = last;
    this.team = team;
    this.base = ranges.start(first);
    this.length = Math.toIntExact(ranges.start(last) - base);
  }

  /** Writes this batch's part of {@code result}: sorted values, or else their {@code positions}. */
  void sortInto(Storage result, boolean positions) {
    Storage keys = team.pool().take(Keys.typeFor(values.type()), length);
    try {
      if (positions) {
        writePositions(keys, result);
      } else {
        writeValues(keys, result);
      }
    } finally {
      team.pool().give(keys);
    }
  }

  private void writeValues(Storage keys, Storage result) {
    Team.Pass encode = (from, to) -> Keys.encode(values, base, keys, from, to);
    RadixSort.Delivery decode = (sorted, from, to) -> Keys.decode(result, base, sorted, from, to);
    try (RadixSort sort = new RadixSort(keys, team)) {
      if (last - first == 1) {
        sort.sort(0, length, encode, decode);
      } else {
        // Converting many short ranges is quicker together.
        team.forEachSlice(0, length, encode);
        forEachRange(sort::sort);
        team.forEachSlice(0, length, (from, to) -> decode.accept(keys, from, to));
      }
    }
    if (values.type().isReal()) {
      forEachRange((from, to) -> restoreNaNs(from, to, result));
    }
  }

  /** NaNs are equal but differ in their bits, which a stable sort leaves in their first order. */
  private void restoreNaNs(int from, int to, Storage result) {
    ElementType type = values.type();
    long source = base + to;
    for (int i = to - 1; i >= from && isNaN(type, result.get(base + i)); i--) {
      long bits;
      do {
        if (--source % Team.SLICE == 0) {
          team.workers().poll();
        }
        bits = values.get(source);
      } while (!isNaN(type, bits));
      result.set(base + i, bits);
    }
  }

  private static boolean isNaN(ElementType type, long bits) {
    return type == ElementType.F32
        ? Float.isNaN(Float.intBitsToFloat((int) bits))
        : Double.isNaN(Double.longBitsToDouble(bits));
  }

  private void writePositions(Storage keys, Storage result) {
    team.forEachSlice(0, length, (from, to) -> Keys.encode(values, base, keys, from, to));
    Storage positions = team.pool().take(ElementType.I64, length);
    try (RadixSort sort = new RadixSort(positions, team)) {
      forEachRange(new IndexSort(keys, positions, sort, team)::sort);
      team.forEachSlice(
          0, length, (from, to) -> positions.copyTo(from, result, base + from, to - from));
    } finally {
      team.pool().give(positions);
    }
  }

  private void forEachRange(Team.Pass pass) {
    int from = 0;
    for (long range = first; range < last; range++) {
      int to = (int) (ranges.start(range + 1) - base);
      if (to > from) {
        pass.run(from, to);
      }
      from = to;
    }
  }
}
