package dev.tvec.llo.schedule;

import java.util.BitSet;

/**
 * Where the buffers of a run lie, as far as its calls depend on that.
 *
 * @param segments those that are no heap array, which kernels reach through scratch
 * @param overwriting results that are written over an input while it is being read
 */
public record Placement(BitSet segments, BitSet overwriting) {
  boolean isSameAs(Placement other) {
    return segments.equals(other.segments) && overwriting.equals(other.overwriting);
  }
}
