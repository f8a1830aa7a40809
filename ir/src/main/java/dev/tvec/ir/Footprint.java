package dev.tvec.ir;

import dev.tvec.mm.ElementType;
import org.jspecify.annotations.Nullable;

/**
 * An estimate of what an unevaluated node keeps alive, made in constant time. Summing over operands
 * would count shared ones again and again, so the largest counts in full and the others only for
 * what they are likely to add.
 *
 * @param weight roughly the nodes beneath it; always more than any operand's
 * @param bytes the stored bytes beneath it
 * @param arrays how many stored operands those bytes are in
 * @param newest the serial number of the youngest of them
 * @param owned whether the youngest is the engine's, so that probably only this graph holds it
 * @param pinned whether it must not be evaluated early, since it reads confined memory or a stream
 */
public record Footprint(
    int weight, long bytes, int arrays, long newest, boolean owned, boolean pinned) {
  private static final Footprint LEAF = new Footprint(1, 0, 0, 0, false, false);

  private static final long START = System.nanoTime() - 1;

  /** The most that a lighter operand adds: beyond a few nodes, it is likely to be shared. */
  private static final int SIDE_WEIGHT = 8;

  /** A smaller array takes no more than a few nodes do, so their weight accounts for it. */
  private static final int SMALL_BYTES = 1024;

  /**
   * Later than any that this thread has made. A clock, because a counter would be memory that all
   * threads write.
   */
  private static long serial() {
    return System.nanoTime() - START;
  }

  /** A sum of many such results would hold them all at once, so they count as stored already. */
  private static boolean needsBuffer(Operation operation) {
    return !(operation instanceof Operation.Apply)
        && (operation instanceof Operation.MatMul
            || operation instanceof Operation.Collective
            || operation instanceof Operation.Scatter
            || operation instanceof Operation.Sort
            || operation instanceof Operation.Order
            || operation instanceof Operation.Concat
            || operation instanceof Operation.Replace);
  }

  /** {@code earlier} is the node's last estimate, if it has one. */
  static Footprint of(Form form, ElementType type, @Nullable Footprint earlier) {
    if (form.operation() instanceof Operation.Stored stored) {
      long bytes = stored.storage().bytes();
      boolean confined = stored.storage().isConfined();
      return bytes < SMALL_BYTES && !confined
          ? LEAF
          : new Footprint(1, bytes, 1, serial(), stored.owned(), confined);
    }
    if (form.arity() == 0 && form.isSettled()) {
      return LEAF;
    }
    Footprint heaviest = LEAF;
    Footprint largest = LEAF;
    int sides = 0;
    boolean pinned = form.operation() instanceof AwaitsValues.Streamed;
    for (int i = 0; i < form.arity(); i++) {
      Footprint operand = form.operand(i).footprint();
      heaviest = operand.weight > heaviest.weight ? operand : heaviest;
      largest = operand.bytes > largest.bytes ? operand : largest;
      sides += Math.min(operand.weight, SIDE_WEIGHT);
      pinned |= operand.pinned;
    }
    // A loop's accumulator is the heaviest, but may be no larger than the fresh array beside it.
    boolean accumulates =
        heaviest.newest < largest.newest
            && heaviest.bytes + largest.bytes / largest.arrays > largest.bytes;
    Footprint base = accumulates ? heaviest : largest;
    long bytes = base.bytes;
    int arrays = base.arrays;
    long newest = base.newest;
    boolean owned = base.owned;
    for (int i = 0; i < form.arity(); i++) {
      Footprint operand = form.operand(i).footprint();
      if (operand.newest > newest) {
        bytes += operand.bytes / operand.arrays;
        arrays++;
        newest = operand.newest;
        owned = operand.owned;
      }
    }
    if (needsBuffer(form.operation()) && form.dims().length() >= SMALL_BYTES) {
      bytes += form.dims().length() * type.bytes();
      arrays++;
      // With a new serial number, it would seem to hold already every array made since.
      newest = earlier == null ? serial() : Math.max(Math.max(newest, earlier.newest), 1);
      owned = false;
    }
    int weight = 1 + Math.max(0, heaviest.weight - SIDE_WEIGHT) + sides;
    return new Footprint(Math.min(weight, 1 << 30), bytes, arrays, newest, owned, pinned);
  }
}
