package dev.tvec.llo.call;

import java.util.Arrays;

/**
 * Where a box starts in a buffer: a linear function of its low corner.
 *
 * @param window the buffer whose current origin is subtracted, or {@link #NONE}
 */
public record Address(int window, long base, long[] strides, Leaves leaves) {
  public static final int NONE = -1;

  /** Adds {@code stride} for each {@code 2^shift} positions on an axis. */
  public record Leaves(int axis, int shift, long stride) {
    public static final Leaves NONE = new Leaves(0, 0, 0);
  }

  /** Before the origin is subtracted. It may wrap around, as the origin then does too. */
  public long at(long[] low) {
    long address = base + (low[leaves.axis] >> leaves.shift) * leaves.stride;
    for (int axis = 0; axis < strides.length; axis++) {
      address += strides[axis] * low[axis];
    }
    return address;
  }

  public boolean isSameAs(Address other) {
    return window == other.window
        && base == other.base
        && leaves == other.leaves
        && Arrays.equals(strides, other.strides);
  }
}
