package dev.tvec.llo.schedule;

import java.util.BitSet;

/**
 * Where the buffers of a run lie, as far as its calls depend on that.
 *
 * @param segments those that are no heap array, which kernels reach through scratch
 * @param overwriting results that are written over an input while it is being read
 * @param loose those that are gathered from, and whose arrays are longer than they are
 */
public record Placement(BitSet segments, BitSet overwriting, BitSet loose) {
  boolean isSameAs(Placement other) {
    return segments.equals(other.segments)
        && overwriting.equals(other.overwriting)
        && loose.equals(other.loose);
  }
}
