package dev.tvec.engine.run;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One axis of a {@link Grid}, cut into intervals in which every stream is affine. In interval
 * {@code k}, coordinate {@code i} adds {@code offsets[k][s] + strides[k][s] * i} to the address of
 * stream {@code s}.
 *
 * @param breaks where each interval starts, and then the length
 */
record Ruler(long[] breaks, long[][] offsets, long[][] strides) {
  /** A border up to this wide is cut into single positions. */
  private static final int THIN = 8;

  static Ruler unit(int streams) {
    return new Ruler(new long[] {0, 1}, new long[1][streams], new long[1][streams]);
  }

  /**
   * A single position can take any stride, so thin borders take the interior's. Then they share its
   * kernel, and do not keep axes from merging.
   */
  static Ruler of(Access[] accesses, int axis, long length) {
    long[] breaks = breaksOf(accesses, axis, length);
    long[] interior = stridesAt(accesses, axis, breaks[longest(breaks)]);
    long[] cuts = new long[THIN * breaks.length];
    int count = 0;
    for (int k = 0; k + 1 < breaks.length; k++) {
      long width = breaks[k + 1] - breaks[k];
      boolean cut = width <= THIN && !Arrays.equals(stridesAt(accesses, axis, breaks[k]), interior);
      for (int i = 0; i < (cut ? width : 1); i++) {
        cuts[count++] = breaks[k] + i;
      }
    }
    cuts[count] = length;
    long[][] offsets = new long[count][accesses.length];
    long[][] strides = new long[count][];
    for (int k = 0; k < count; k++) {
      long first = cuts[k];
      strides[k] = cuts[k + 1] - first == 1 ? interior.clone() : stridesAt(accesses, axis, first);
      for (int s = 0; s < accesses.length; s++) {
        Polyline line = accesses[s].axes()[axis];
        int piece = line.pieceAt(first);
        offsets[k][s] = line.offset(piece) + (line.slope(piece) - strides[k][s]) * first;
      }
    }
    return new Ruler(Arrays.copyOf(cuts, count + 1), offsets, strides);
  }

  private static long[] breaksOf(Access[] accesses, int axis, long length) {
    long[] breaks = {0, length};
    for (Access access : accesses) {
      Polyline line = access.axes()[axis];
      for (int piece = 1; piece < line.count(); piece++) {
        if (Arrays.binarySearch(breaks, line.start(piece)) < 0) {
          breaks = Arrays.copyOf(breaks, breaks.length + 1);
          breaks[breaks.length - 1] = line.start(piece);
          Arrays.sort(breaks);
        }
      }
    }
    return breaks;
  }

  private static long[] stridesAt(Access[] accesses, int axis, long position) {
    long[] strides = new long[accesses.length];
    for (int s = 0; s < strides.length; s++) {
      Polyline line = accesses[s].axes()[axis];
      strides[s] = line.slope(line.pieceAt(position));
    }
    return strides;
  }

  /** The interval that is the interior. */
  int longest() {
    return longest(breaks);
  }

  private static int longest(long[] breaks) {
    int longest = 0;
    for (int k = 1; k + 1 < breaks.length; k++) {
      longest = breaks[k + 1] - breaks[k] > breaks[longest + 1] - breaks[longest] ? k : longest;
    }
    return longest;
  }

  long length() {
    return breaks[intervals()];
  }

  int intervals() {
    return offsets.length;
  }

  /** One axis for this and the next, if every stream runs on from one row into the next. */
  @Nullable Ruler mergedWith(Ruler inner) {
    if (inner.intervals() > 1) {
      return null;
    }
    long[] scaled = breaks.clone();
    long[][] sums = new long[intervals()][];
    long[][] steps = new long[intervals()][];
    for (int k = 0; k < intervals(); k++) {
      scaled[k + 1] *= inner.length();
      sums[k] = offsets[k].clone();
      steps[k] = inner.strides[0].clone();
      for (int s = 0; s < sums[k].length; s++) {
        if (strides[k][s] != steps[k][s] * inner.length()) {
          return null;
        }
        sums[k][s] += inner.offsets[0][s];
      }
    }
    return new Ruler(scaled, sums, steps);
  }
}
