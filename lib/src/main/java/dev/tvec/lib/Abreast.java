package dev.tvec.lib;

import dev.tvec.Border;
import dev.tvec.TVec;

/**
 * Puts {@code side} neighbouring transforms of a batch {@code [outer, n, inner]} side by side, so
 * that they fill the lanes. The length of the middle axis may change in between.
 */
record Abreast(long outer, long side, long inner) {
  <V extends TVec<V>> V enter(V part) {
    long n = part.dims()[1];
    long groups = Math.ceilDiv(outer, side);
    return side == 1
        ? part
        : part.pad(0, 0, groups * side - outer, Border.ZERO)
            .reshape(groups, side, n, inner)
            .transpose(0, 2, 1, 3)
            .reshape(groups, n, -1);
  }

  <V extends TVec<V>> V leave(V part) {
    long n = part.dims()[1];
    return side == 1
        ? part
        : part.reshape(-1, n, side, inner)
            .transpose(0, 2, 1, 3)
            .reshape(-1, n, inner)
            .slice(0, outer);
  }
}
