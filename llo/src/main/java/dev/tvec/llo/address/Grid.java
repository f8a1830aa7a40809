package dev.tvec.llo.address;

import dev.tvec.ir.Dims;
import dev.tvec.ir.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stage's positions on as few axes as its streams allow, and each stream's address there. */
public final class Grid {
  public static final int NO_AXIS = -1;

  /** Rows this long keep their border rows apart, which a nest takes without extra calls. */
  private static final int LONG_ROW = 64;

  /** At least one. */
  public final long[] lengths;

  public final Access[] accesses;

  /** The axis that was kept apart, or {@link #NO_AXIS}. */
  public final int pinned;

  /** Drops axes of length 1 and merges the others, except for {@code apart}. */
  public Grid(Dims domain, Access[] logical, int apart) {
    List<Polyline[]> axes = new ArrayList<>();
    long[] merged = new long[domain.rank() + 1];
    long[] bases = new long[logical.length];
    int kept = NO_AXIS;
    for (int axis = 0; axis < domain.rank(); axis++) {
      long length = domain.get(axis);
      Polyline[] lines = new Polyline[logical.length];
      for (int s = 0; s < lines.length; s++) {
        lines[s] = logical[s].axes()[axis];
      }
      boolean free = axis != apart && (axes.isEmpty() || kept != axes.size() - 1);
      Polyline[] both =
          free && length > 1 && !axes.isEmpty() ? merge(axes.getLast(), lines, length) : null;
      if (both != null) {
        axes.set(axes.size() - 1, both);
        merged[axes.size() - 1] *= length;
      } else if (axis == apart || length > 1) {
        kept = axis == apart ? axes.size() : kept;
        merged[axes.size()] = length;
        axes.add(lines);
        continue;
      }
      for (int s = 0; s < lines.length; s++) {
        bases[s] += lines[s].offset(0);
      }
    }
    // A short axis is folded with the lanes across it, so they need an axis, if only of one
    // position.
    if (axes.isEmpty()
        || (axes.size() == 1 && kept == 0 && merged[0] < Scope.Axis.SHORTEST_SPLIT)) {
      Polyline[] zeros = new Polyline[logical.length];
      Arrays.fill(zeros, Polyline.ZERO);
      merged[axes.size()] = 1;
      axes.add(zeros);
    }
    this.pinned = kept;
    this.lengths = Arrays.copyOf(merged, axes.size());
    this.accesses = new Access[logical.length];
    for (int s = 0; s < logical.length; s++) {
      Polyline[] own = new Polyline[lengths.length];
      for (int axis = 0; axis < own.length; axis++) {
        own[axis] = axes.get(axis)[s];
      }
      accesses[s] = new Access(logical[s].base() + bases[s], own);
    }
  }

  /**
   * One axis for two, less the inner offsets, if every stream runs on from one row into the next.
   */
  private static Polyline @Nullable [] merge(Polyline[] outer, Polyline[] inner, long length) {
    Polyline[] both = new Polyline[outer.length];
    for (int s = 0; s < both.length; s++) {
      boolean apart = inner[s].count() > 1 || (outer[s].count() > 1 && length >= LONG_ROW);
      Polyline line = apart ? null : outer[s].flattened(length, inner[s].slope(0));
      if (line == null) {
        return null;
      }
      both[s] = line;
    }
    return both;
  }

  /** Row-major strides, as if {@code skipped} were not there. */
  public static long[] rowMajor(long[] lengths, int skipped) {
    long[] strides = new long[lengths.length];
    long stride = 1;
    for (int axis = lengths.length - 1; axis >= 0; axis--) {
      if (axis != skipped) {
        strides[axis] = stride;
        stride *= lengths[axis];
      }
    }
    return strides;
  }
}
